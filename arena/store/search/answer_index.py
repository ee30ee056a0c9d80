"""What answers are searched, filtered and sorted by: a narrow row for each, worked out from it alone."""

from functools import lru_cache
from statistics import fmean

import sqlalchemy as sa

from arena.io.folding import folded
from arena.records.answers import Answer
from arena.store.schema import answer_index, answers
from evaluators.language import detect_language

_IMPOSSIBLE = -100.0  # stands for the logarithm of zero, which no mean survives


def index_row(answer: Answer) -> dict[str, object]:
    reply, rewrite = answer.reply, answer.relation == "refines"
    # A rewrite's prompt is ours. What the person asked is found with the caption.
    question, language = ("", "") if rewrite else _question(answer.prompt)
    return {
        "answer_id": answer.id,
        "model_id": reply.model.id,
        "source": "rewrite" if rewrite else "asked" if answer.decoding else "given",
        "stop_reason": reply.stop_reason,
        "language": language,
        "created_at": answer.created_at,
        "length": len(reply.text),
        "doubt": doubt_of(answer),
        "folded": f"{question}\n{folded(reply.text)}",
    }


def doubt_of(answer: Answer) -> float | None:
    """The mean surprisal of its tokens."""
    tokens = answer.reply.tokens
    return -fmean([max(_IMPOSSIBLE, token.logprob) for token in tokens]) if tokens else None


@lru_cache(256)  # a run or an import often asks one question throughout
def _question(prompt: str) -> tuple[str, str]:
    return folded(prompt), detect_language(prompt)


def unindexed(connection: sa.Connection) -> list[str]:
    """Answers from an earlier release's store, mirror or backup."""
    stored, indexed = (
        sa.select(sa.func.count()).select_from(t).scalar_subquery() for t in (answers, answer_index)
    )
    if not connection.scalar(sa.select(stored - indexed)):
        return []
    return list(connection.scalars(sa.select(answers.c.id).except_(sa.select(answer_index.c.answer_id))))
