"""The `sft` export: corrected answers in TRL's vision form."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.errors import message
from arena.exchange.exports.chat import ChatTurn, first_question, prompt_turns, reply_turn
from arena.exchange.exports.corrections import Correction, CorrectionOrigin, corrections
from arena.exchange.exports.rows import ExportSource, ImageChange, PicturePath


@dataclass(frozen=True)
class SftRow:
    images: list[PicturePath]
    # Apart, since TRL would train on all of one conversation, with its uncorrected earlier answers.
    prompt: list[ChatTurn]
    completion: list[ChatTurn]
    origin: CorrectionOrigin
    model_made: bool
    corrected_by: str
    original_model: str
    original_id: str
    uncorrected_spans: int  # as in `dpo`, where it can be more than 0
    image_author: str | None
    image_licence: str | None
    image_url: str | None
    image_change: ImageChange | None

    @property
    def subject(self) -> str:
        return self.images[0] if self.images else first_question(self.prompt)


def sft_rows(source: ExportSource) -> Iterator[SftRow]:
    for correction in corrections(source):
        if correction.text.strip() in ("", correction.original.reply.text.strip()):
            source.lost(message("Corrections left out because they leave no text or change nothing"))
        elif correction.uncorrected:
            source.lost(message("Corrections left out because they still hold a span that is marked wrong"))
        else:
            yield _row(source, correction)


def _row(source: ExportSource, correction: Correction) -> SftRow:
    original, image = correction.original, source.image(correction.original.picture_id)
    return SftRow(
        images=[image] if image else [],
        prompt=prompt_turns(source, original),
        completion=[reply_turn(correction.text)],
        origin=correction.origin,
        model_made=correction.actor.kind == "model",
        corrected_by=source.labeller(correction.actor, f"{correction.origin}s"),
        original_model=source.author(original),
        original_id=source.id(original.id),
        uncorrected_spans=correction.uncorrected,
        **source.credit(original.picture_id),
    )
