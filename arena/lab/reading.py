"""The calls of `Lab` that read what is stored, and ask no model."""

from dataclasses import replace
from typing import TYPE_CHECKING, Literal, Unpack

from arena.errors import ArenaError
from arena.exchange.exports.filters import Filters, Scope
from arena.lab import boards, frames
from arena.lab.arguments import Day, Names, checked, listed, period
from arena.lab.exports import FilterArguments, filters_of
from arena.lab.host import Host
from arena.store.votes.tallies import VoteFilter
from arena.workflows.benchmark.results import run_judges
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.judge.agreement import AgreementResult, agreement_result
from arena.workflows.judge.names import judge_named
from arena.workflows.label.rate_results import HallucinationRate, RatesResult
from arena.workflows.label.rates import MARGIN, hallucination_rates, queue_rates
from arena.workflows.label.samples import answers_of_runs
from arena.workflows.rank import leaderboard
from arena.workflows.rank.profiles import profiles
from arena.workflows.rank.results import BoardResult

if TYPE_CHECKING:
    from pandas import DataFrame


class ReadingCalls:
    def __init__(self, host: Host) -> None:
        self._host, self._arena, self._store = host, host.arena, host.arena.store

    @checked
    def answers(self, *, names: bool = False, **filters: Unpack[FilterArguments]) -> "DataFrame":
        """The `answers` export as a frame. `names` gives people's names, and what they typed."""
        return frames.export_frame(self._store, "answers", filters_of(filters), names=names)

    @checked
    def votes(
        self, *, names: bool = False, judge: str | None = None, **filters: Unpack[FilterArguments]
    ) -> "DataFrame":
        """The `battles` export as a frame: people's votes, or one judge's."""
        chosen = replace(filters_of(filters), judge=judge)
        return frames.export_frame(self._store, "battles", chosen, names=names)

    @checked
    def spans(self, *, names: bool = False, **filters: Unpack[FilterArguments]) -> "DataFrame":
        """The `spans` export as a frame."""
        return frames.export_frame(self._store, "spans", filters_of(filters), names=names)

    @checked
    def runs(self, *, judge: str | None = None, **filters: Unpack[FilterArguments]) -> "DataFrame":
        """A row for each run, with its headline score and a column for each overall figure."""
        return frames.runs_frame(
            self._store, filters_of(filters), judge and judge_named(judge, run_judges(self._store))
        )

    @checked
    def rates(
        self,
        *,
        queue: str | None = None,
        run: Names | None = None,
        judge: str | None = None,
        margin: float = MARGIN,
    ) -> "DataFrame":
        """The rows of `hallucination_rates` as a frame."""
        found = self.hallucination_rates(queue=queue, run=run, judge=judge, margin=margin)
        return frames.records_frame(found.rates, HallucinationRate)

    @checked
    def hallucination_rates(
        self,
        *,
        queue: str | None = None,
        run: Names | None = None,
        judge: str | None = None,
        margin: float = MARGIN,
    ) -> RatesResult:
        """Each model's hallucination rate by people, by each judge or verifier, and by PPI++ from both."""
        store, runs = self._store, listed(run)
        if bool(queue) == bool(runs):
            raise ArenaError("Give either a queue or runs.")
        chosen = Scope(store, Filters(queue=queue, runs=runs))
        if chosen.queue:
            found = queue_rates(store, chosen.queue, margin)
        else:
            found = hallucination_rates(store, answers_of_runs(store, chosen.run_ids), margin)
        if not judge:
            return found
        name = judge_named(judge, sorted({each.judge for each in found.rates if each.judge}))
        return replace(found, rates=[each for each in found.rates if each.judge in (None, name)])

    @checked
    def agreement(self, *, collection: str | None = None, blind_only: bool = True) -> AgreementResult:
        """How far people agree on votes and spans, and how models do against them.

        `collection` limits it to one collection of votes, or to one queue.
        """
        return agreement_result(self._store, blind_only=blind_only, collection=collection)

    @checked
    def leaderboard(
        self,
        *,
        judge: str | None = None,
        blind_only: bool = True,
        language: Literal["en", "ja"] | None = None,
        collection: str | None = None,
        since: Day | None = None,
        until: Day | None = None,
        control_length: bool = False,
    ) -> "DataFrame":
        """The ratings from people's votes, or from one judge's."""
        found = self.boards(
            judge=judge,
            blind_only=blind_only,
            language=language,
            collection=collection,
            since=since,
            until=until,
            control_length=control_length,
        )
        return frames.board_frame(found[0])

    @checked
    def boards(
        self,
        *,
        judge: str | None = None,
        blind_only: bool = True,
        language: Literal["en", "ja"] | None = None,
        collection: str | None = None,
        since: Day | None = None,
        until: Day | None = None,
        control_length: bool = False,
    ) -> list[BoardResult]:
        """People's board and then each judge's, or one judge's alone, with the models' profiles."""
        collection = collection and boards.collection_named(self._store, collection)
        only = VoteFilter(blind_only, language, collection, *period(since, until))
        beside = profiles(self._arena, Scoreboard(self._store))
        found = leaderboard.boards(self._store, only, control_length=control_length, profiles=beside)
        return [boards.board_of(judge, found)] if judge else found
