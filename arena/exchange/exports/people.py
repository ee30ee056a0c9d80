"""What people have said about some answers, which outranks what a model says in training data."""

from collections import defaultdict
from collections.abc import Iterable

from arena.records.annotations import Mark
from arena.records.answers import Answer
from arena.store import Store
from arena.workflows.label.review import Labels
from arena.workflows.label.twins import labels_on


def marked_wrong(labels: Labels) -> list[Mark]:
    """In the ruling, or without one by anybody. One mark for each place, with a correction if any has one."""
    speaking = [labels.final] if labels.final else labels.people
    marks = sorted((mark for each in speaking for mark in each.work.marks), key=lambda m: bool(m.correction))
    return list({(mark.start, mark.end): mark for mark in marks}.values())


class PeoplesWord:
    """Their labels and votes everywhere, so that no filter brings back what they overruled.

    A caption that is checked twice is stored twice, so what is said of an answer holds for its twins.
    """

    def __init__(self, store: Store, answers: Iterable[Answer]) -> None:
        self._twins = store.finder.twins({answer.id for answer in answers})
        ids = {id_ for twins in self._twins.values() for id_ in twins}
        self._annotations = labels_on(store, ids)
        self._called_true = store.calibrations.called_true(ids)
        self._votes = _votes(store, ids)

    def labels(self, answer: Answer) -> Labels | None:
        # By id, since twins may have borrowed the same ones.
        given = {each.id: each for id_ in self._twins[answer.id] for each in self._annotations.get(id_, ())}
        return Labels.of(sorted(given.values(), key=lambda each: each.created_at)) if given else None

    def call_true(self, answer: Answer) -> bool:
        """In a table for a calibration, where it has no labels."""
        return not self._called_true.isdisjoint(self._twins[answer.id]) and self.labels(answer) is None

    def vote_down(self, text: str, rival: Answer) -> bool:
        """Whether they have voted between the two, and no more than half chose the text."""
        chose = [won for id_ in self._twins[rival.id] for won in self._votes.get((text.strip(), id_), ())]
        return bool(chose) and 2 * sum(chose) <= len(chose)

    def overrule(self, winner: Answer, loser: Answer) -> bool:
        """Whether their votes or their labels go against a judge's vote."""
        return self.vote_down(winner.reply.text, loser) or self._standing(winner) < self._standing(loser)

    def _standing(self, answer: Answer) -> int:
        """An answer that nobody has read lies between a wrong one and a clean one."""
        if (labels := self.labels(answer)) is None:
            return 0
        return -1 if labels.agreed else 1


def _votes(store: Store, answer_ids: set[str]) -> dict[tuple[str, str], list[bool]]:
    """By a text and its rival's id: whether the text won, in each person's vote between them."""
    battles = store.battles.get_many(store.finder.voted_battles(answer_ids))
    texts = store.answers.texts(side.answer_id or "" for each in battles.values() for side in each.sides)
    found = defaultdict(list)
    for ballot in store.ballots.of_battles(battles):
        at = {side.position: side.answer_id for side in battles[ballot.battle_id].sides}
        for pair in ballot.pairs if ballot.actor.kind == "person" else ():
            if (a := at[pair.a]) and (b := at[pair.b]):
                found[texts[a].strip(), b].append(pair.winner == "model_a")
                found[texts[b].strip(), a].append(pair.winner == "model_b")
    return found
