"""The `dpo` export: preference pairs in TRL's vision form, from votes, corrections and refined captions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from more_itertools import chunked

from arena.errors import message
from arena.exchange.exports.battles import ExportedVote, votes
from arena.exchange.exports.chat import ChatTurn, asked, first_question, prompt_turns, reply_turn
from arena.exchange.exports.corrections import CorrectionOrigin, corrections
from arena.exchange.exports.people import PeoplesWord, marked_wrong
from arena.exchange.exports.rows import ExportSource, ImageChange, PicturePath
from arena.records.answers import Actor, Answer

PreferenceOrigin = Literal["vote", CorrectionOrigin]
_PAGE = 200  # votes


@dataclass(frozen=True)
class DpoRow:
    images: list[PicturePath]
    prompt: list[ChatTurn]
    chosen: list[ChatTurn]
    rejected: list[ChatTurn]
    origin: PreferenceOrigin
    model_made: bool
    preferred_by: str
    chosen_model: str | None  # None for corrected spans
    rejected_model: str
    chosen_id: str | None
    rejected_id: str
    uncorrected_spans: int  # marked as wrong, and still in `chosen`
    image_author: str | None
    image_licence: str | None
    image_url: str | None
    image_change: ImageChange | None

    @property
    def subject(self) -> str:
        return self.images[0] if self.images else first_question(self.prompt)


@dataclass(frozen=True)
class _Preference:
    origin: PreferenceOrigin
    actor: Actor
    chosen: Answer | str
    rejected: Answer
    uncorrected: int

    @property
    def text(self) -> str:
        return self.chosen if isinstance(self.chosen, str) else self.chosen.reply.text


def dpo_rows(source: ExportSource) -> Iterator[DpoRow]:
    for preference in _preferences(source):
        chosen, rejected = preference.text.strip(), preference.rejected.reply.text.strip()
        if chosen and rejected and chosen != rejected:
            yield _row(source, preference)
        else:
            source.lost(message("Pairs left out because a text is empty or the two are the same"))


def _preferences(source: ExportSource) -> Iterator[_Preference]:
    for page in chunked(votes(source), _PAGE):
        people = PeoplesWord(
            source.store, (side.answer for vote in page for side in (vote.a, vote.b) if side.answer)
        )
        for vote in page:
            yield from _voted(source, vote, people)
    for each in corrections(source):
        yield _Preference(each.origin, each.actor, each.stored or each.text, each.original, each.uncorrected)


def _voted(source: ExportSource, vote: ExportedVote, people: PeoplesWord) -> Iterator[_Preference]:
    a, b = vote.a.answer, vote.b.answer
    if not (a and b) or vote.winner not in ("model_a", "model_b"):
        return
    voter, (winner, loser) = vote.ballot.actor, (a, b) if vote.winner == "model_a" else (b, a)
    if a.reply.model.system != b.reply.model.system:
        source.lost(message("Votes left out because the system prompts differ, so no prompt fits both"))
    elif asked(source, a) != asked(source, b):
        source.lost(
            message("Votes left out because the models' earlier turns differ, so no prompt fits both")
        )
    elif voter.kind == "model" and people.overrule(winner, loser):
        source.lost(message("Judges' votes left out because people's labels or votes go against them"))
    else:
        labels = people.labels(winner)
        yield _Preference("vote", voter, winner, loser, len(marked_wrong(labels)) if labels else 0)


def _row(source: ExportSource, preference: _Preference) -> DpoRow:
    rejected, image = preference.rejected, source.image(preference.rejected.picture_id)
    chosen = None if isinstance(preference.chosen, str) else preference.chosen
    return DpoRow(
        images=[image] if image else [],
        prompt=prompt_turns(source, rejected),
        chosen=[reply_turn(preference.text)],
        rejected=[reply_turn(rejected.reply.text)],
        origin=preference.origin,
        model_made=preference.actor.kind == "model",
        preferred_by=source.labeller(preference.actor, f"{preference.origin}s"),
        chosen_model=source.author(chosen) if chosen else None,
        rejected_model=source.author(rejected),
        chosen_id=source.id(chosen.id) if chosen else None,
        rejected_id=source.id(rejected.id),
        uncorrected_spans=preference.uncorrected,
        **source.credit(rejected.picture_id),
    )
