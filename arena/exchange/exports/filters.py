"""Which answers and votes an export takes."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

from more_itertools import chunked

from arena.errors import ArenaError
from arena.records.annotations import Queue
from arena.records.answers import Answer, ModelIdentity, distinct_labels
from arena.records.battles import Ballot, Battle
from arena.store import Store
from arena.store.search.for_export import Attached, Wanted
from evaluators.language import Language

_BALLOTS = 500  # at a time


@dataclass(frozen=True)
class FoundAnswers:
    """Those that a filter in History found."""

    ids: frozenset[str] = field(repr=False)
    run_ids: tuple[str, ...] = ()  # those of the filter's run or set
    named: bool = False  # the filter names a run or a model

    def __str__(self) -> str:  # for a dataset's card
        return f"{len(self.ids)} chosen in History"


@dataclass(frozen=True)
class Filters:
    models: tuple[str, ...] = ()  # names or labels; either side of a pair will do
    runs: tuple[str, ...] = ()
    queue: str | None = None  # an id or a name
    collection: str | None = None
    language: Language | None = None  # of the question
    since: float | None = None
    until: float | None = None  # exclusive
    only_labelled: bool = False  # by a person
    blind_only: bool = False
    answers: FoundAnswers | None = None  # either side of a pair will do
    judge: str | None = None  # whose votes stand in for people's, or whose marks a report shows
    # For a report, which also takes `language` for the one that it is written in
    comparisons: tuple[str, ...] = ()
    battles: bool = False  # those made from the runs
    metric: str | None = None  # by which the runs are compared
    published: tuple[str, ...] = ()  # models whose published scores stand beside the runs'
    categories: tuple[str, ...] = ()  # the only ones to chart

    def given(self) -> list[str]:
        return [each.name for each in fields(self) if getattr(self, each.name) != each.default]

    def allow_only(self, names: Collection[str], kind: str) -> None:
        if unused := [each for each in self.given() if each not in names]:
            raise ArenaError(
                "The filter '{filter}' does not apply to {kind}.",
                filter=unused[0].replace("_", "-"),
                kind=kind,
            )


class Scope:
    """Filters, looked up in a store. A name that matches nothing is a mistake, not an empty export."""

    def __init__(self, store: Store, filters: Filters) -> None:
        if filters.since is not None and filters.until is not None and filters.since >= filters.until:
            raise ArenaError("The first day is after the last.")
        self._store, self.filters = store, filters
        self._models = _named_models(store.answers.models(), filters.models)
        self.queue = _named_queue(store.queues.all(), filters.queue) if filters.queue else None
        if filters.collection and filters.collection not in (known := store.battles.collections()):
            raise _unknown(filters.collection, known)
        self.run_ids = [store.runs.get(id_).id for id_ in filters.runs]

    @property
    def chosen_runs(self) -> Collection[str]:
        """Runs share answers, so an answer's row says which of these it is in."""
        return self.run_ids or (self.filters.answers.run_ids if self.filters.answers else ())

    @property
    def names_its_answers(self) -> bool:
        """By run or by model, so that a control among them was asked for."""
        filters = self.filters
        return bool(filters.runs or filters.models or (filters.answers and filters.answers.named))

    @cached_property
    def _in_runs(self) -> Collection[str]:
        return self._store.finder.in_runs(self.run_ids)

    @cached_property
    def _queued(self) -> set[str]:
        return set(self._store.queues.positions(self.queue.id)) if self.queue else set()

    @cached_property
    def _wanted(self) -> Wanted:
        filters = self.filters
        named = [model.id for model in self._store.tallies.models().values() if self._is_named(model)]
        return Wanted(
            model_ids=named if filters.models else None,
            run_ids=self.run_ids or None,
            answer_ids=filters.answers.ids if filters.answers else None,
            queue_id=self.queue.id if self.queue else None,
            collection=filters.collection or None,
            language=filters.language,
            since=filters.since,
            until=filters.until,
            by_people=filters.only_labelled,
            blind=filters.blind_only,
        )

    def answer_ids(self, attached: Attached | None = None) -> list[str]:
        """Found in SQL, without reading them. `takes_answer` has the last word."""
        attached = "labels" if self.filters.only_labelled else attached
        return self._store.finder.answers_to_export(replace(self._wanted, attached=attached))

    def ballots(self) -> Iterator[list[Ballot]]:
        """Those that stand, oldest first, a page at a time. `takes_vote` has the last word."""
        found = self._store.finder.ballots_to_export(self._wanted)
        for page in map(dict, chunked(found.items(), _BALLOTS)):
            yield [each for each in self._store.ballots.of_battles(set(page.values())) if each.id in page]

    def takes_answer(self, answer: Answer, language: str) -> bool:
        return self._takes([answer.reply.model], language, answer.created_at)

    def takes_run(self, model: ModelIdentity, created_at: float) -> bool:
        return self._takes([model], "", created_at)

    def takes_vote(self, ballot: Ballot, battle: Battle, positions: Collection[int]) -> bool:
        filters, sides = self.filters, [side for side in battle.sides if side.position in positions]
        ids = {side.answer_id for side in sides}
        return (
            self._takes([side.model for side in sides], battle.language or "other", ballot.created_at)
            and filters.collection in (None, battle.collection)
            and (not filters.runs or any(id_ in self._in_runs for id_ in ids))
            and (not filters.answers or not filters.answers.ids.isdisjoint(ids))
            and (not self.queue or not self._queued.isdisjoint({battle.id, *ids}))
            and (not filters.only_labelled or ballot.actor.kind == "person")
            and (not filters.blind_only or (ballot.blind and not ballot.leaked))
        )

    def _is_named(self, model: ModelIdentity) -> bool:
        return model in self._models or _goes_by(model, self.filters.models)

    def _takes(self, models: Collection[ModelIdentity], language: str, time: float) -> bool:
        filters = self.filters
        return (
            (not filters.models or any(map(self._is_named, models)))
            and filters.language in (None, language)
            and (filters.since is None or time >= filters.since)
            and (filters.until is None or time < filters.until)
        )


def _goes_by(model: ModelIdentity, names: Collection[str]) -> bool:
    """A model's bare name does not take in its controls, whose scores would pass for its own."""
    return not model.control and (model.name in names or f"{model.name}:{model.quantization}" in names)


def _named_models(models: Collection[ModelIdentity], names: Collection[str]) -> set[ModelIdentity]:
    labels, found = distinct_labels(models), set[ModelIdentity]()
    for name in names:
        alike = {m for m in models if name in (m.variant, m.label, labels[m.id]) or _goes_by(m, [name])}
        if not alike:
            raise _unknown(name, labels.values())
        found |= alike
    return found


def _named_queue(queues: Collection[Queue], name: str) -> Queue:
    found = [queue for queue in queues if name in (queue.id, queue.name)]
    if len(found) != 1:
        raise _unknown(name, [queue.id for queue in found] or [queue.name for queue in queues])
    return found[0]


def _unknown(given: str, known: Collection[str]) -> ArenaError:
    return ArenaError(
        "'{given}' does not name one thing in the store. Use one of: {known}.",
        given=given[:80],
        known=", ".join(sorted(set(known))[:30]) or "–",
    )
