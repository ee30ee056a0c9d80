"""A Markdown table that compares the methods on one set of pictures."""

from collections.abc import Callable, Mapping, Sequence

from scripts.verification.intervals import ratio
from scripts.verification.scoring import Score, score
from scripts.verification.trials import Attempt, Trial
from scripts.verification.truth import Thing

_Figure = Callable[[Score], float]
_Cell = Callable[[Sequence[Score]], str]


def _total(figure: _Figure) -> _Cell:
    return lambda scores: f"{sum(map(figure, scores)):g}"


def _share(part: _Figure, whole: _Figure, sign: str = "") -> _Cell:
    def cell(scores: Sequence[Score]) -> str:
        if (found := ratio(list(map(part, scores)), list(map(whole, scores)))) is None:
            return "n/a"
        return f"{found.value:{sign}.0%} ({100 * found.low:{sign}.0f} to {100 * found.high:{sign}.0f})"

    return cell


def _seconds(scores: Sequence[Score]) -> str:
    found = ratio([each.seconds for each in scores], [1] * len(scores))
    assert found
    return f"{found.value:.1f} ({found.low:.1f} to {found.high:.1f})"


_ROWS: dict[str, _Cell] = {
    "False claims refuted": _share(lambda s: s.false.refuted, lambda s: s.false.original),
    "False claims refuted or unsure": _share(lambda s: s.false.doubted, lambda s: s.false.original),
    "True claims refuted": _share(lambda s: s.true.refuted, lambda s: s.true.original),
    "True claims refuted or unsure": _share(lambda s: s.true.doubted, lambda s: s.true.original),
    "Captions changed": _total(lambda s: s.rewritten),
    "False claims in final captions": _total(lambda s: s.false.final),
    "True claims in final captions": _total(lambda s: s.true.final),
    "**Change in false claims**": _share(
        lambda s: s.false.final - s.false.original, lambda s: s.false.original, "+"
    ),
    "**Original true claims kept**": _share(lambda s: s.true.kept, lambda s: s.true.original),
    "Share of final claims that are false": _share(
        lambda s: s.false.final, lambda s: s.false.final + s.true.final
    ),
    "Seconds added to a caption": _seconds,
}


def table(trials: Sequence[Trial], things: Mapping[str, Sequence[Thing]]) -> str:
    """`things` is by the picture's name."""
    columns: dict[str, list[Score]] = {}
    for trial in trials:
        untouched = Attempt((), trial.caption, "no_triggers", 0.0)
        for name, attempt in {"None": untouched, **trial.attempts}.items():
            columns.setdefault(name, []).append(score(trial.caption, attempt, things[trial.picture]))
    rows = [
        ["", *columns],
        ["---"] * (len(columns) + 1),
        *([title, *map(cell, columns.values())] for title, cell in _ROWS.items()),
    ]
    seconds = sum(trial.seconds for trial in trials) / len(trials)
    heading = f"{len(trials)} pictures. A caption takes {seconds:.1f} s.\n\n"
    return heading + "\n".join(f"| {' | '.join(row)} |" for row in rows)
