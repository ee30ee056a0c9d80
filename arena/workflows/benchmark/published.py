"""Published scores as lines of a table of runs, under the columns whose runs followed the same protocol."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.errors import ArenaError, message
from arena.workflows.benchmark.run_result import RunResult
from evaluators.benchmarks import heron, jdocqa, jmmmu
from evaluators.benchmarks.published import COLUMNS, JUDGE, PublishedRow, published_rows

# The fourth column's set of diagrams is not published, so no run here is comparable with it.
_FULL_SIZES = {"heron": heron.DOCUMENTED, "jmmmu": jmmmu.DOCUMENTED, "jdocqa": jdocqa.DOCUMENTED}
ABOUT_PUBLISHED = message(
    "Published rows are from SB Intuitions' evaluation of Sarashina2-Vision (2025). They were not measured "
    "here and take no rank. Our scorers mend some parsing faults, and our judge's prompt is our own."
)


@dataclass(frozen=True)
class PublishedLine:
    model: str
    scores: dict[str, float]  # by the set's id


def follows_the_article(run: RunResult) -> bool:
    """It has a score on the whole set, with the pictures, and by the article's judge where one is needed."""
    whole = run.set.items == _FULL_SIZES.get(run.set.benchmark) and not (run.set.limit or run.set.starter)
    same_judge = not run.judged_headline or JUDGE in (run.judge or "")
    return whole and same_judge and not run.control and run.headline.value is not None


def published_lines(names: Sequence[str], runs: Sequence[RunResult]) -> list[PublishedLine]:
    """The best first. Empty if none of the runs can stand beside them."""
    rows = {row.model: row for name in names for row in _rows_named(name)}
    columns = {run.set.id: COLUMNS.index(run.set.benchmark) for run in runs if follows_the_article(run)}
    lines = [
        PublishedLine(row.model, {id_: row.scores[place] for id_, place in columns.items()})
        for row in rows.values()
    ]
    return sorted(lines, key=lambda line: -sum(line.scores.values())) if columns else []


def require_comparable(runs: Sequence[RunResult]) -> None:
    if not any(map(follows_the_article, runs)):
        raise ArenaError(
            "Published scores stand only beside a run of the same protocol: the whole of JMMMU or JDocQA, "
            "or the whole of Heron-Bench judged by {judge}.",
            judge=JUDGE,
        )


def _rows_named(name: str) -> list[PublishedRow]:
    """A model with or without its maker, one of the article's two tables, or all."""
    rows, wanted = published_rows(), name.strip().lower()
    found = [r for r in rows if wanted in ("all", r.table, r.model.lower(), r.model.lower().split("/")[-1])]
    if not found:
        known = ["all", *(row.table for row in rows), *(row.model for row in rows)]
        raise ArenaError(
            "'{given}' is not on offer here. Use one of: {known}.",
            given=name[:80],
            known=", ".join(dict.fromkeys(known)),
        )
    return found
