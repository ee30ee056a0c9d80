"""The `battles` export: one row for each pairwise vote, in VisionArena-Battle's columns."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.exchange.rows import ImageRef, Source, pseudonym
from arena.records import Answer, Ballot, Battle, Side


@dataclass(frozen=True)
class Turn:
    role: str
    content: str


@dataclass(frozen=True)
class BattleRow:
    question_id: str
    model_a: str
    model_b: str
    winner: str
    judge: str
    conversation_a: list[Turn]
    conversation_b: list[Turn]
    images: list[ImageRef]
    num_turns: int
    language: str
    tstamp: float
    # Ours
    judge_kind: str
    blind: bool
    name_leaked: bool
    reason: str
    ballot_id: str
    battle_id: str
    collection: str
    answer_id_a: str | None
    answer_id_b: str | None


def battle_rows(source: Source) -> Iterator[BattleRow]:
    store = source.store
    for ballots in store.ballots.all_standing():
        battles = store.battles.get_many({ballot.battle_id for ballot in ballots})
        answers = store.answers.get_many(
            s.answer_id for b in battles.values() for s in b.sides if s.answer_id
        )
        for ballot in ballots:
            yield from _rows_of(source, ballot, battles[ballot.battle_id], answers)


def _rows_of(
    source: Source, ballot: Ballot, battle: Battle, answers: dict[str, Answer]
) -> Iterator[BattleRow]:
    sides = {side.position: side for side in battle.sides}
    image = source.image(battle.picture_id)
    for pair in ballot.pairs:
        a, b = sides[pair.a], sides[pair.b]
        conversation_a = _conversation(source, answers.get(a.answer_id or ""))
        yield BattleRow(
            # Readers take rows that share an id for votes on the same two answers.
            question_id=battle.id if len(sides) == 2 else f"{battle.id}-{pair.a}{pair.b}",
            model_a=_label(source, a, answers),
            model_b=_label(source, b, answers),
            winner="tie (bothbad)" if pair.winner == "both_bad" else pair.winner,
            judge=pseudonym(ballot.actor),
            conversation_a=conversation_a,
            conversation_b=_conversation(source, answers.get(b.answer_id or "")),
            images=[image] if image else [],
            num_turns=len(conversation_a) // 2 or 1,
            language={"en": "English", "ja": "Japanese"}.get(battle.language, "unknown"),
            tstamp=ballot.created_at,
            judge_kind=ballot.actor.kind,
            blind=ballot.blind,
            name_leaked=ballot.leaked,
            reason=ballot.reason,
            ballot_id=ballot.id,
            battle_id=battle.id,
            collection=battle.collection,
            answer_id_a=a.answer_id,
            answer_id_b=b.answer_id,
        )


def _label(source: Source, side: Side, answers: dict[str, Answer]) -> str:
    """A model with self-verification is a contender of its own, and another for each further rewrite."""
    answer, rewrites = answers.get(side.answer_id or ""), 0
    while answer and answer.relation == "refines" and answer.parent_id:
        answer, rewrites = source.store.answers.get(answer.parent_id), rewrites + 1
    return source.label(side.model) + "+refined" * rewrites


def _conversation(source: Source, last: Answer | None) -> list[Turn]:
    exchanges = source.store.answers.exchanges(last) if last else []
    return [turn for prompt, text in exchanges for turn in (Turn("user", prompt), Turn("assistant", text))]
