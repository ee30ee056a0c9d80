"""One board for people and one for each judge."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arena.errors import Message, message
from arena.records.answers import REFINED, distinct_labels
from arena.store import Store
from arena.store.bulk import in_bulk
from arena.store.votes.tallies import Vote, VoteFilter
from evaluators.agreement import numbered
from evaluators.ratings import ENOUGH_BATTLES, Caveat, Rating, Votes, rate

_OUTCOMES = {"model_a": 1.0, "model_b": 0.0}
_CAVEATS: dict[Caveat, Message] = {
    "unbeaten": message("Has never lost, so the votes set no upper limit. The rating is a cautious guess."),
    "winless": message("Has never won, so the votes set no lower limit. The rating is a cautious guess."),
    "one_sided": message("All votes that link it to the rest went one way. The rating is a cautious guess."),
    "few_votes": message("Has fewer than {count} battles.", count=ENOUGH_BATTLES),
    "few_pictures": message(
        "Many of its battles share a picture, so they count as fewer than {count}.", count=ENOUGH_BATTLES
    ),
}


@dataclass(frozen=True)
class Standing:
    id: str  # the model's, perhaps with REFINED
    label: str
    rating: Rating
    note: Message | None
    system: str = ""  # the prompt that its label's tag stands for


@dataclass(frozen=True)
class Board:
    judge: str | None  # None for people
    votes: int
    left_out: int  # not blind, or flagged
    standings: list[Standing]
    records: list[tuple[int, int, int, int, int]]  # two places in `standings`; the first's wins, ties, losses
    notes: list[Message]
    filtered: bool = False  # so that an empty one may only be hiding its votes


class _Name(NamedTuple):
    label: str
    system: str


def counts_on_board(vote: Vote, only: VoteFilter) -> bool:
    return (vote.fair or not only.blind_only) and vote.a.contender != vote.b.contender


@in_bulk()
def boards(store: Store, only: VoteFilter, *, control_length: bool = False) -> list[Board]:
    """People's comes first, even if it is empty."""
    by_judge: dict[str | None, list[Vote]] = defaultdict(list, {None: []})
    for vote in store.tallies.votes(only, lengths=control_length):
        by_judge[vote.judge].append(vote)
    models, labels = store.tallies.models(), distinct_labels(store.answers.models())
    names = {id_: _Name(labels.get(id_, model.label), model.system) for id_, model in models.items()}
    return [
        _board(judge, by_judge[judge], only, control_length, names)
        for judge in sorted(by_judge, key=lambda judge: judge or "")
    ]


def _board(
    judge: str | None,
    given: Sequence[Vote],
    only: VoteFilter,
    control_length: bool,
    names: dict[str, _Name],
) -> Board:
    counted = [vote for vote in given if counts_on_board(vote, only)]
    numbers = dict[str, int]()
    sides = [
        numbers.setdefault(side.contender, len(numbers)) for vote in counted for side in (vote.a, vote.b)
    ]
    a, b = np.array(sides, dtype=np.int64).reshape(-1, 2).T
    votes = Votes(
        a=a,
        b=b,
        outcome=np.array([_OUTCOMES.get(vote.winner, 0.5) for vote in counted]),
        battle=numbered([vote.battle_id for vote in counted]),
        cluster=numbered([vote.cluster for vote in counted]),
        length=np.array([_longer_by(vote) for vote in counted]) if control_length else None,
    )
    ids, ratings = list(numbers), rate(votes)
    standings = [_standing(ids[rating.model], rating, names) for rating in ratings]
    notes = list(_notes(ratings, counted, control_length))
    if only.narrows and not counted:
        notes.append(
            message("No blind votes match these filters.")
            if given
            else message("No votes match these filters.")
        )
    left_out, records = len(given) - len(counted), _records(votes, ratings)
    return Board(judge, len(counted), left_out, standings, records, notes, only.narrows)


def _standing(id_: str, rating: Rating, names: dict[str, _Name]) -> Standing:
    label, system = names[id_.removesuffix(REFINED)]
    label += REFINED if id_.endswith(REFINED) else ""
    return Standing(id_, label, rating, _CAVEATS[rating.caveat] if rating.caveat else None, system)


def _longer_by(vote: Vote) -> float:
    a, b = vote.a.length or 0, vote.b.length or 0
    return (a - b) / (a + b) if a + b else 0


def _records(votes: Votes, ratings: Sequence[Rating]) -> list[tuple[int, int, int, int, int]]:
    place = np.argsort([each.model for each in ratings])
    a, b = place[votes.a], place[votes.b]
    lost_by_first = np.rint(2 * np.where(a < b, 1 - votes.outcome, votes.outcome)).astype(int)
    table = np.zeros((len(ratings), len(ratings), 3), dtype=int)
    np.add.at(table, (np.minimum(a, b), np.maximum(a, b), lost_by_first), 1)
    records = []
    for first, second in np.argwhere(table.any(axis=2)).tolist():
        wins, ties, losses = table[first, second].tolist()
        records.append((first, second, wins, ties, losses))
    return records


def _notes(ratings: Sequence[Rating], counted: Sequence[Vote], control_length: bool) -> Iterator[Message]:
    if (groups := len({each.group for each in ratings})) > 1:
        yield message(
            "These models fall into {count} groups that never met. Compare ratings only within a group.",
            count=groups,
        )
    if len(ratings) > 1 and all(each.rank == 1 for each in ratings):
        yield message("The votes cannot yet separate any of these models.")
    if control_length and (unknown := sum(vote.a.length is None for vote in counted)):
        yield message("{count} votes came without answers, so their lengths are unknown.", count=unknown)
