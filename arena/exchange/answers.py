"""The `answers` export: one row for each answer."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from arena.exchange.rows import Source
from arena.records import Decoding
from evaluators.tokens import Token


@dataclass(frozen=True)
class AnswerRow:
    id: str
    image: str | None
    image_author: str | None
    image_licence: str | None
    prompt: str
    text: str
    model: str
    model_source: str
    revision: str
    quantization: str
    method: str
    detail: str
    decoding: Decoding | None
    stop_reason: str
    error: str | None
    prompt_tokens: int | None
    output_tokens: int | None
    first_token_seconds: float | None
    seconds: float | None
    runtime: str
    parent_id: str | None
    relation: str | None
    created_at: float
    tokens: tuple[Token, ...] | None


def answer_rows(source: Source) -> Iterator[AnswerRow]:
    for answer in source.store.answers.all():
        reply, model, image = answer.reply, answer.reply.model, source.image(answer.picture_id)
        yield AnswerRow(
            id=answer.id,
            image=image.path if image else None,
            image_author=image.author if image else None,
            image_licence=image.licence if image else None,
            prompt=answer.prompt,
            text=reply.text,
            model=source.label(model),
            model_source=model.source,
            revision=model.revision,
            quantization=model.quantization,
            method=model.method,
            detail=model.detail,
            decoding=answer.decoding,
            stop_reason=reply.stop_reason,
            error=str(reply.error) if reply.error else None,
            parent_id=answer.parent_id,
            relation=answer.relation,
            created_at=answer.created_at,
            tokens=reply.tokens,
            **asdict(reply.usage),
        )
