"""Comparisons in a report: each turn's answers side by side, and the votes on them."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from arena.display.blocks import (
    AnswerColumn,
    Block,
    Bullets,
    Heading,
    Paragraph,
    PictureBlock,
    Section,
    SideBySide,
)
from arena.errors import ArenaError, message
from arena.exchange.exports.report.answers import answer_column, model_made, typed
from arena.exchange.exports.report.disputes import disputes
from arena.exchange.exports.rows import ExportSource
from arena.io.translation import Text
from arena.records.battles import Ballot, Battle

LATEST = 50


def latest_comparisons(source: ExportSource) -> list[str]:
    ids = source.store.battles.recent_comparisons()
    if len(ids) > LATEST:
        source.lost(message("Older comparisons left out"), len(ids) - LATEST)
    return ids[:LATEST]


def comparison_sections(source: ExportSource, ids: Sequence[str], level: int = 2) -> Iterator[Section]:
    for id_ in dict.fromkeys(ids):
        if not (turns := source.store.battles.of_comparisons([id_])):
            raise ArenaError("The comparison '{id}' is not in the store.", id=id_[:40])
        first = turns[0]
        mode = message("Blind comparison") if first.mode == "blind" else message("Comparison")
        image = source.image(first.picture_id)
        yield Section(
            [
                Paragraph((mode, " · ", moment(first.created_at)), small=True),
                *([PictureBlock(image)] if image else []),
                *(block for battle in turns for block in _turn(source, battle, level)),
            ]
        )


def moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"


def _turn(source: ExportSource, battle: Battle, level: int) -> list[Block]:
    answers = source.store.answers.get_many(side.answer_id for side in battle.sides if side.answer_id)
    columns = {
        side.position: answer_column(source, answer, source.author(answer))
        if (answer := answers.get(side.answer_id or ""))
        else AnswerColumn(source.label(side.model), "", [message("The answer was not kept.")])
        for side in battle.sides
    }
    votes = [_vote(source, ballot, columns) for ballot in source.store.ballots.of_battles([battle.id])]
    return [
        Heading(battle.prompt, level),
        SideBySide([*columns.values()]),
        *disputes(source, [battle.id], answers),
        Bullets(votes, small=True),
    ]


def _vote(source: ExportSource, ballot: Ballot, columns: dict[int, AnswerColumn]) -> Text:
    name = source.name_of(ballot.actor)
    if isinstance(ballot.choice, int):
        choice = message("{model} is best", model=columns[ballot.choice].heading)
    else:
        choice = message("a tie") if ballot.choice == "tie" else message("all are bad")
    if ballot.leaked:
        how = message("an answer named its model")
    else:
        how = message("blind") if ballot.blind else message("names shown")
    who = model_made(name) if ballot.actor.kind == "model" else name
    reason = typed(source, ballot.actor, ballot.reason)
    return message(
        "Vote by {who}: {choice} ({how}). {reason}", who=who, choice=choice, how=how, reason=reason
    )
