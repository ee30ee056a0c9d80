"""From a person's filter to the store's query, and what there is to filter by."""

from dataclasses import dataclass, replace

from arena.errors import ArenaError
from arena.io.folding import folded, search_terms
from arena.records.answers import Actor
from arena.records.browsing import AnswerFilter, AnswerOutcome, Facets
from arena.records.runs import Run
from arena.store import Store
from arena.store.search.conditions import AnswerQuery
from arena.workflows.benchmark.results import ItemResults, check_same_items, is_right
from arena.workflows.benchmark.scoreboard import Scoreboard, matching

MOST_TERMS = 12
_QUOTATION_MARKS = '"“”「」'
_OF_A_RUN: tuple[AnswerOutcome, ...] = ("correct", "wrong", "disagree", "right_without", "contradicts")


@dataclass(frozen=True)
class Browsing:
    """The store as one person looks through it."""

    store: Store
    scoreboard: Scoreboard
    viewer: Actor
    owner: Actor | None = None  # whose records alone they may see

    def query(self, asked: AnswerFilter, *, revealed: bool = False) -> AnswerQuery:
        for_admins = (asked.set, asked.run, asked.category, asked.columns, asked.labels, asked.span_type)
        if self.owner and any(for_admins):
            raise ArenaError("This needs an account with more rights. Sign in.")
        if len(terms := search_terms(asked.search)) > MOST_TERMS:
            raise ArenaError(
                "Search for up to {most} words, or put them in quotation marks.", most=MOST_TERMS
            )
        runs = self.runs(asked)
        return AnswerQuery(
            asked,
            self.viewer,
            self.owner,
            run_ids=None if runs is None else [run.id for run in runs],
            positions=self._positions(runs[0], asked) if asked.run and runs else None,
            also_found=self._also_found(asked.search.strip(), terms) if terms else (),
            span_keys=self.span_types().get(asked.span_type, {}) if asked.span_type else {},
            revealed=revealed,
        )

    def runs(self, asked: AnswerFilter) -> list[Run] | None:
        """Those that a filter is limited to, if any."""
        if asked.run:
            return [self.store.runs.get(asked.run)]
        return (
            [run for run in self.store.runs.all() if run.selection.name == asked.set] if asked.set else None
        )

    def facets(self, asked: AnswerFilter) -> Facets:
        """Within the filter's kind, set and run, so that its other choices do not hide each other."""
        place = AnswerFilter(kind=asked.kind, set=asked.set, run=asked.run)
        found = self.store.finder.facets(self.query(place))
        if not asked.run:
            return found
        run = self.store.runs.get(asked.run)
        others = [each for each in _OF_A_RUN if self._positions(run, replace(asked, outcome=each))]
        return replace(found, outcomes=list(dict.fromkeys([*found.outcomes, *others])))

    def span_types(self) -> dict[str, dict[str, list[str]]]:
        """By its name today: the keys under which a type is stored, and in which queues."""
        found: dict[str, dict[str, list[str]]] = {}
        for queue in self.store.queues.all():
            for name in queue.labels if queue.kind == "spans" else ():
                found.setdefault(name, {}).setdefault(queue.type_keys.get(name, name), []).append(queue.id)
        return found

    def _also_found(self, search: str, terms: list[str]) -> list[str]:
        notes = self.store.stars.notes(self.viewer)
        noted = [id_ for id_, note in notes.items() if all(term in folded(note) for term in terms)]
        return (
            noted if self.owner else [*noted, *self.store.finder.answers_to(search.strip(_QUOTATION_MARKS))]
        )

    def _positions(self, run: Run, asked: AnswerFilter) -> list[int] | None:
        """The outcomes that take a benchmark's rules, a judge's marks or another run."""
        outcome = asked.outcome
        if outcome in ("correct", "wrong"):  # where a judge marks the set, there is no score to go by
            if not self.store.judgments.judges_of_runs("heron"):
                return None
            focus = self.scoreboard.item_results(run, asked.judge)
            if not any(result.marks for result in focus.results.values()):
                return None
            return _right(focus) if outcome == "correct" else matching(focus, [], "wrong")
        if outcome not in ("disagree", "right_without", "contradicts"):
            return None
        others = [] if outcome == "contradicts" else [*map(self.store.runs.get, asked.against)]
        check_same_items([run, *others])
        focus, *loaded = (self.scoreboard.item_results(each, asked.judge) for each in (run, *others))
        return matching(focus, loaded, outcome)


def _right(run: ItemResults) -> list[int]:
    return [position for position, result in run.results.items() if is_right(result)]
