"""One board for people and one for each judge."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from arena.errors import Message, message
from arena.records.answers import REFINED, distinct_labels
from arena.store import Store
from arena.store.bulk import in_bulk
from arena.store.votes.tallies import Vote, VoteFilter
from arena.workflows.rank.profiles import Profile
from arena.workflows.rank.refuted import RefutedClaims, refuted_claims
from arena.workflows.rank.results import BoardResult, HeadToHead, RatingResult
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


class _Contender(NamedTuple):
    id: str
    label: str
    system: str
    profile: Profile | None
    refuted: list[RefutedClaims]


def counts_on_board(vote: Vote, only: VoteFilter) -> bool:
    return (vote.fair or not only.blind_only) and vote.a.contender != vote.b.contender


@in_bulk()
def boards(
    store: Store,
    only: VoteFilter,
    *,
    control_length: bool = False,
    profiles: Mapping[str, Profile] | None = None,
) -> list[BoardResult]:
    """People's comes first, even if it is empty. Each rating holds its model's among `profiles`."""
    by_judge: dict[str | None, list[Vote]] = defaultdict(list, {None: []})
    for vote in store.tallies.votes(only, lengths=control_length):
        by_judge[vote.judge].append(vote)
    rated = {side.contender for own in by_judge.values() for vote in own for side in (vote.a, vote.b)}
    contenders = _contenders(store, profiles or {}, refuted_claims(store, rated))
    return [
        _board(judge, by_judge[judge], only, control_length, contenders)
        for judge in sorted(by_judge, key=lambda judge: judge or "")
    ]


@in_bulk()
def ratings_by_people(store: Store, only: VoteFilter) -> dict[str, Rating]:
    """Those of people's board, by contender id."""
    given = store.tallies.votes(only)
    counted = [vote for vote in given if vote.judge is None and counts_on_board(vote, only)]
    ids, votes = _as_arrays(counted, control_length=False)
    return {ids[rating.model]: rating for rating in rate(votes)}


def _contenders(
    store: Store, profiles: Mapping[str, Profile], refuted: Mapping[str, list[RefutedClaims]]
) -> dict[str, _Contender]:
    labels, found = distinct_labels(store.answers.models()), {}
    for model_id, model in store.tallies.models().items():
        for ending in ("", REFINED):
            id_, label = model_id + ending, labels.get(model_id, model.label) + ending
            found[id_] = _Contender(id_, label, model.system, profiles.get(id_), refuted.get(id_, []))
    return found


def _board(
    judge: str | None,
    given: Sequence[Vote],
    only: VoteFilter,
    control_length: bool,
    contenders: Mapping[str, _Contender],
) -> BoardResult:
    counted = [vote for vote in given if counts_on_board(vote, only)]
    ids, votes = _as_arrays(counted, control_length)
    ratings = rate(votes)
    notes = list(_notes(ratings, counted, control_length))
    if only.narrows and not counted:
        notes.append(
            message("No blind votes match these filters.")
            if given
            else message("No votes match these filters.")
        )
    return BoardResult(
        judge=judge,
        votes=len(counted),
        left_out=len(given) - len(counted),
        notes=notes,
        ratings=[_rating_result(rating, contenders[ids[rating.model]]) for rating in ratings],
        records=_records(votes, ratings),
        filtered=only.narrows,
    )


def _as_arrays(counted: Sequence[Vote], control_length: bool) -> tuple[list[str], Votes]:
    """The contenders' ids, and the votes with each contender as its place among those."""
    numbers = dict[str, int]()
    sides = [
        numbers.setdefault(side.contender, len(numbers)) for vote in counted for side in (vote.a, vote.b)
    ]
    a, b = np.array(sides, dtype=np.int64).reshape(-1, 2).T
    return list(numbers), Votes(
        a=a,
        b=b,
        outcome=np.array([_OUTCOMES.get(vote.winner, 0.5) for vote in counted]),
        battle=numbered([vote.battle_id for vote in counted]),
        cluster=numbered([vote.cluster for vote in counted]),
        length=np.array([_longer_by(vote) for vote in counted]) if control_length else None,
    )


def _rating_result(rating: Rating, contender: _Contender) -> RatingResult:
    return RatingResult(
        rank=rating.rank,
        model=contender.label,
        rating=rating.rating,
        lower=rating.lower,
        upper=rating.upper,
        votes=rating.votes,
        group=rating.group,
        caveat=rating.caveat,
        note=_CAVEATS[rating.caveat] if rating.caveat else None,
        profile=contender.profile,
        system=contender.system,
        position=rating.position,
        worst_rank=rating.worst_rank,
        refuted=contender.refuted,
        id=contender.id,
    )


def _longer_by(vote: Vote) -> float:
    a, b = vote.a.length or 0, vote.b.length or 0
    return (a - b) / (a + b) if a + b else 0


def _records(votes: Votes, ratings: Sequence[Rating]) -> list[HeadToHead]:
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
