"""The calls of `Lab` that read what is stored, and ask no model."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

from arena.errors import ArenaError
from arena.exchange.exports import exporting
from arena.exchange.exports.pseudonyms import naming
from arena.lab import boards, exports, frames
from arena.lab.arguments import Day, Names, checked, listed, period
from arena.lab.boards import BoardResult
from arena.lab.exports import ExportResult, FilterArguments, filters_of
from arena.lab.host import Host
from arena.lab.rates import RateRow, rate_rows
from arena.store.votes.tallies import VoteFilter
from arena.workflows.benchmark.results import run_judges
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.judge.names import judge_named
from arena.workflows.label.rates import MARGIN
from arena.workflows.rank import leaderboard
from arena.workflows.rank.profiles import profiles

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
        """Each model's hallucination rate by people, by each judge or verifier, and by PPI++ from both."""
        return frames.records_frame(rate_rows(self._store, queue, listed(run), judge, margin), RateRow)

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
        found = leaderboard.boards(self._store, only, control_length=control_length)
        beside = profiles(self._arena, Scoreboard(self._store))
        return [
            boards.board_result(each, beside)
            for each in ([boards.board_of(judge, found)] if judge else found)
        ]

    @checked
    def export(
        self,
        kind: str,
        folder: str | Path,
        *,
        format: str | None = None,
        test_fraction: float | None = None,
        seed: int = 0,
        names: bool = False,
        push: str | None = None,
        public: bool = False,
        overwrite: bool = False,
        battles: bool = False,
        judge: str | None = None,
        **filters: Unpack[FilterArguments],
    ) -> ExportResult:
        """Write a dataset or a report to a folder, as `vlm-arena export` does.

        A report's baseline is its first run. `battles` is for a report, and `judge` for that or for battles.
        """
        if public and not push:
            raise ArenaError("--public needs --push REPO.")
        chosen, folder = replace(filters_of(filters), battles=battles, judge=judge), Path(folder).expanduser()
        split = None if test_fraction is None else exporting.Split(test_fraction, seed)
        if push and not format and "parquet" in exporting.kind_of(kind, chosen).formats:
            format = "parquet"
        hub = exports.destination(push, kind, format, public=public, overwrite=overwrite) if push else None
        with self._host.progress_line("Exporting") as line:
            exported = exporting.export(
                self._store,
                kind,
                folder,
                format,
                filters=chosen,
                split=split,
                name_of=naming(self._store, names=names),
                overwrite=overwrite,
                on_row=line.update,
            )
        return exports.export_result(folder, exported, hub)
