"""The `battles` export: one row for each pairwise vote, in VisionArena-Battle's columns."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.errors import message
from arena.exchange.exports.rows import ExportSource, ImageChange, ImageRef
from arena.records.answers import Actor, Answer
from arena.records.battles import Ballot, Battle, Side
from arena.workflows.judge.names import judge_named
from evaluators.votes import Winner


@dataclass(frozen=True)
class ConversationTurn:
    role: str
    content: str


@dataclass(frozen=True)
class Metadata:
    """In characters, over the whole conversation, for readers that control for length."""

    length_a: int
    length_b: int


@dataclass(frozen=True)
class BattleRow:
    question_id: str
    model_a: str
    model_b: str
    winner: str
    judge: str
    conversation_a: list[ConversationTurn]
    conversation_b: list[ConversationTurn]
    images: list[ImageRef]
    num_turns: int
    language: str
    conv_metadata: Metadata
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
    image_author: str | None
    image_licence: str | None
    image_url: str | None
    image_change: ImageChange | None
    system_a: str
    system_b: str

    @property
    def subject(self) -> str:
        if self.images:
            return self.images[0].path
        return self.conversation_a[0].content if self.conversation_a else self.battle_id


@dataclass(frozen=True)
class VotedSide:
    side: Side
    answer: Answer | None  # an imported vote may have names alone


@dataclass(frozen=True)
class ExportedVote:
    ballot: Ballot
    battle: Battle
    a: VotedSide
    b: VotedSide
    winner: Winner


def votes(source: ExportSource) -> Iterator[ExportedVote]:
    store = source.store
    for ballots in source.scope.ballots():
        battles = store.battles.get_many({ballot.battle_id for ballot in ballots})
        taken = [
            (ballot, battles[ballot.battle_id], pair)
            for ballot in ballots
            for pair in ballot.pairs
            if source.scope.takes_vote(ballot, battles[ballot.battle_id], (pair.a, pair.b))
        ]
        answers = store.answers.get_many({s.answer_id for _, b, _ in taken for s in b.sides if s.answer_id})
        for ballot, battle, pair in taken:
            at = {side.position: VotedSide(side, answers.get(side.answer_id or "")) for side in battle.sides}
            yield ExportedVote(ballot, battle, at[pair.a], at[pair.b], pair.winner)


def contender_label(source: ExportSource, contender: VotedSide) -> str:
    return source.label(contender.side.model, source.rewrites(contender.answer))


def battle_rows(source: ExportSource) -> Iterator[BattleRow]:
    """People's votes or one judge's, since whoever rates models from these rows pools them."""
    asked = source.scope.filters.judge
    judge = Actor(judge_named(asked, source.store.finder.voting_judges()), "model") if asked else None
    for vote in votes(source):
        voter = vote.ballot.actor
        if voter == judge or (not judge and voter.kind == "person"):
            yield _row(source, vote)
        elif not judge:
            source.lost(
                message("Votes by {judge} left out, which come when you name that judge", judge=voter.name)
            )


def _row(source: ExportSource, vote: ExportedVote) -> BattleRow:
    ballot, battle, a, b = vote.ballot, vote.battle, vote.a.side, vote.b.side
    conversations = [_conversation(source, each.answer) for each in (vote.a, vote.b)]
    path, credit = source.image(battle.picture_id), source.credit(battle.picture_id)
    terms = credit["image_author"], credit["image_licence"]
    battle_id = source.id(battle.id)
    # A person's ballot id is a hash of their name, and a judge's is one of the battle's id.
    from_a_name = ballot.actor.kind == "person" or battle_id != battle.id
    return BattleRow(
        # Readers take rows that share an id for votes on the same two answers.
        question_id=battle_id if len(battle.sides) == 2 else f"{battle_id}-{a.position}{b.position}",
        model_a=contender_label(source, vote.a),
        model_b=contender_label(source, vote.b),
        winner="tie (bothbad)" if vote.winner == "both_bad" else vote.winner,
        judge=source.labeller(ballot.actor, "votes"),
        conversation_a=conversations[0],
        conversation_b=conversations[1],
        images=[ImageRef(path, source.pictures[path].id, *terms)] if path else [],
        num_turns=len(conversations[0]) // 2 or 1,
        language={"en": "English", "ja": "Japanese"}.get(battle.language, "unknown"),
        conv_metadata=Metadata(*(sum(len(turn.content) for turn in turns[1::2]) for turns in conversations)),
        tstamp=ballot.created_at,
        judge_kind=ballot.actor.kind,
        blind=ballot.blind,
        name_leaked=ballot.leaked,
        reason=source.name_of.typed(ballot.actor, ballot.reason),
        ballot_id=source.name_of.keyed(ballot.id) if from_a_name else ballot.id,
        battle_id=battle_id,
        collection=battle.collection,
        answer_id_a=source.id(a.answer_id),
        answer_id_b=source.id(b.answer_id),
        **credit,
        system_a=a.model.system,
        system_b=b.model.system,
    )


def _conversation(source: ExportSource, last: Answer | None) -> list[ConversationTurn]:
    exchanges = source.store.answers.exchanges(last) if last else []
    return [
        turn
        for prompt, text in exchanges
        for turn in (ConversationTurn("user", prompt), ConversationTurn("assistant", text))
    ]
