"""Choosing what to export, and writing it."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from arena.errors import ArenaError
from arena.exchange.exports import exporting
from arena.exchange.exports.filters import Filters
from arena.exchange.exports.pseudonyms import naming
from arena.exchange.exports.results import ExportResult
from arena.lab.arguments import Day, Names, checked, listed, period
from arena.lab.host import Host
from evaluators.language import Language

if TYPE_CHECKING:
    from arena.exchange.exports.hub import Destination


@with_config(ConfigDict(extra="forbid"))
class FilterArguments(TypedDict, total=False):
    """The options of `vlm-arena export`. Those that repeat take one value or a list."""

    model: Names | None
    models: Names | None  # the same, as `ask` and `run` spell it
    run: Names | None
    queue: str | None
    collection: str | None
    language: Language | None
    since: Day | None
    until: Day | None
    only_labelled: bool
    blind_only: bool
    comparison: Names | None


class ExportCalls:
    _host: Host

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
        metric: str | None = None,
        published: Names | None = None,
        category: Names | None = None,
        **filters: Unpack[FilterArguments],
    ) -> ExportResult:
        """Write a dataset or a report to a folder, as `vlm-arena export` does.

        A report's baseline is its first run. `battles`, `metric`, `published` and `category` are for a
        report, and `judge` for that or for battles.
        """
        if public and not push:
            raise ArenaError("--public needs --push REPO.")
        store, chosen = self._host.arena.store, replace(filters_of(filters), battles=battles, judge=judge)
        chosen = replace(chosen, metric=metric, published=listed(published), categories=listed(category))
        split = None if test_fraction is None else exporting.Split(test_fraction, seed)
        if push and not format and "parquet" in exporting.kind_of(kind, chosen).formats:
            format = "parquet"
        hub = _destination(push, kind, format, public=public, overwrite=overwrite) if push else None
        with self._host.progress_line("Exporting") as line:
            return exporting.export(
                store,
                kind,
                Path(folder).expanduser(),
                format,
                filters=chosen,
                split=split,
                name_of=naming(store, names=names),
                overwrite=overwrite,
                on_row=line.update,
                hub=hub,
            )


def filters_of(given: FilterArguments) -> Filters:
    since, until = period(given.get("since"), given.get("until"))
    return Filters(
        models=listed(given.get("model")) + listed(given.get("models")),
        runs=listed(given.get("run")),
        queue=given.get("queue"),
        collection=given.get("collection"),
        language=given.get("language"),
        since=since,
        until=until,
        only_labelled=given.get("only_labelled", False),
        blind_only=given.get("blind_only", False),
        comparisons=listed(given.get("comparison")),
    )


def _destination(repo: str, kind: str, format: str | None, *, public: bool, overwrite: bool) -> "Destination":
    """Refused now if it can be, rather than after a long export."""
    from arena.exchange.exports.hub import Destination

    hub = Destination(repo, exporting.file_names(kind, format), public=public, overwrite=overwrite)
    hub.check()
    return hub
