"""Choosing what to export, and writing it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from arena.errors import ArenaError
from arena.exchange.exports import exporting
from arena.exchange.exports.exporting import Exported
from arena.exchange.exports.filters import Filters
from arena.lab import display
from arena.lab.arguments import Day, Names, listed, period
from evaluators.language import Language

if TYPE_CHECKING:
    from arena.exchange.exports.hub import Destination, Pushed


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


@dataclass(frozen=True)
class ExportResult:
    rows: int
    path: Path
    paths: list[Path]  # two for a split
    splits: dict[str, int]
    warnings: list[str]
    pushed: "Pushed | None"

    def _repr_html_(self) -> str:
        return display.shown(
            display.notes([written_text(self), *self.warnings, self.pushed.url if self.pushed else None])
        )


def written_text(result: ExportResult) -> str:
    rows = f"{result.rows} {'row' if result.rows == 1 else 'rows'}"
    written = "the report" if result.path.stem == "report" else rows
    return f"Wrote {written} to {' and '.join(map(str, result.paths))}"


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


def destination(repo: str, kind: str, format: str | None, *, public: bool, overwrite: bool) -> "Destination":
    """Refused now if it can be, rather than after a long export."""
    from arena.exchange.exports.hub import Destination

    hub = Destination(repo, exporting.file_names(kind, format), public=public, overwrite=overwrite)
    hub.check()
    return hub


def export_result(folder: Path, exported: Exported, hub: "Destination | None") -> ExportResult:
    try:
        pushed = hub.push(folder, exported) if hub else None
    except ArenaError as error:
        raise ArenaError("{cause} The files are in {path}.", cause=error.message, path=folder) from error
    paths = [folder / table for table in exported.tables]
    return ExportResult(
        exported.rows, paths[0], paths, exported.splits, [*map(str, exported.warnings)], pushed
    )
