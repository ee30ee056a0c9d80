"""Runs as a table of models by benchmarks, in the order of their mean rank."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from arena.errors import Message, message
from arena.records.answers import distinct_labels
from arena.records.runs import Run
from arena.workflows.benchmark.published import PublishedLine, published_lines
from arena.workflows.benchmark.run_result import RunResult, RunSet
from arena.workflows.benchmark.run_settings import Setting, verbatim
from evaluators.benchmarks.statistics import mean_ranks
from evaluators.benchmarks.tally import grouped

_OF_THE_RUN = ("max_tokens", "temperature", "refine")  # the other settings are the model's, and in its label


@dataclass(frozen=True)
class SetColumn:
    set: RunSet
    counted: bool  # in the mean score and rank


@dataclass(frozen=True)
class Line:
    model_id: str  # several lines have it, where a model ran more than once on the same items
    label: str
    apart: list[Message]  # what tells it from that model's other lines: settings, or else a run's name
    cells: dict[str, RunResult]  # by the set's id
    mean: float | None = None  # both None unless its run in every counted column is complete
    mean_rank: float | None = None
    control: bool = False  # listed last, and never ranked


@dataclass(frozen=True)
class ScoreTable:
    columns: list[SetColumn]
    lines: list[Line]
    published: list[PublishedLine]  # never ranked


def usual_runs(runs: Sequence[Run]) -> list[Run]:
    """Until others are asked for, a table has no archived run, and no import with its own questions."""
    asked_here = {run.selection.id for run in runs if run.decoding}
    return [
        run
        for run in runs
        if not run.archived and (run.selection.benchmark != "own" or run.selection.id in asked_here)
    ]


def score_table(
    results: Sequence[RunResult], counted: Collection[str] | None = None, published: Sequence[str] = ()
) -> ScoreTable:
    """Every run that has an answer gets a cell. `counted` is the ids of the sets that the means cover."""
    answered = [each for each in results if each.answered]
    lines = score_lines(answered)
    sets = {each.set.id: each.set for each in answered}
    controls, others = ([line for line in lines if line.control is it] for it in (True, False))
    counted = _usual_columns(sets.values(), others) if counted is None else counted
    columns = [SetColumn(each, id_ in counted) for id_, each in sets.items()]
    ranked = _ranked(others, [c.set.id for c in columns if c.counted])
    return ScoreTable(columns, [*ranked, *controls], published_lines(published, answered))


def score_lines(results: Sequence[RunResult]) -> list[Line]:
    # A run with no answer does not know its model's revision yet, which must not rename the others.
    labels = distinct_labels(each.identity for each in results if each.answered)
    return [
        Line(model_id, labels.get(model_id, own[0].label), apart, cells, control=bool(own[0].control))
        for model_id, own in grouped(results, lambda each: each.identity.id).items()
        for apart, cells in _one_model(own)
    ]


def run_labels(results: Sequence[RunResult]) -> dict[str, Message]:
    """By run id, what to call runs that stand side by side: their names, or their models told apart."""
    labels = {}
    for line in score_lines(results):
        label = verbatim(line.label)
        for part in line.apart:
            label = message("{label} ({apart})", label=label, apart=part)
        for run in line.cells.values():
            labels[run.id] = verbatim(run.name) if run.name else label
    return labels


def _one_model(results: Sequence[RunResult]) -> Iterator[tuple[list[Message], dict[str, RunResult]]]:
    """One line, unless it ran twice on the same items: then a line for each value of what was changed."""
    keys = {key for rivals in _by_items(results) for key in _differing(rivals)}
    alike: dict[tuple[str, ...], list[RunResult]] = {}
    for each in results:
        alike.setdefault(tuple(str(setting.value) for setting in _settings(each, keys)), []).append(each)
    for own in alike.values():
        apart = [setting.told for setting in _settings(own[0], keys)]
        repeats = [sorted(rivals, key=_standing, reverse=True) for rivals in _by_items(own)]
        first = {best.set.id: best for best, *_ in repeats}
        # A line with runs on several sets is not any one of them.
        named = [_named(best) for best, *others in repeats if others and len(first) == 1]
        yield [*apart, *named], first
        for other in (other for _, *others in repeats for other in others):
            yield [*apart, _named(other)], {other.set.id: other}


def _by_items(results: Sequence[RunResult]) -> Collection[list[RunResult]]:
    return grouped(results, lambda each: each.set.id).values()


def _settings(result: RunResult, keys: Collection[str]) -> list[Setting]:
    return [setting for setting in result.settings if setting.key in keys]


def _differing(rivals: Sequence[RunResult]) -> list[str]:
    return [key for key in _OF_THE_RUN if len({str(_settings(each, [key])[0].value) for each in rivals}) > 1]


def _standing(result: RunResult) -> tuple[bool, int, float]:
    return result.complete, result.answered, result.created_at


def _named(run: RunResult) -> Message:
    return verbatim(run.name) if run.name else message("Run {id}", id=run.short_id)


def _final_score(line: Line, set_id: str) -> float | None:
    cell = line.cells.get(set_id)
    return cell.headline.value if cell and cell.complete else None


def _usual_columns(sets: Collection[RunSet], lines: Collection[Line]) -> set[str]:
    """Of each set, the sample on which most lines have a score, as long as some line still has them all."""

    def scored(run_set: RunSet, among: Collection[Line]) -> list[Line]:
        return [line for line in among if _final_score(line, run_set.id) is not None]

    chosen, left = dict[str, str](), lines
    for each in sorted(sets, key=lambda each: (len(scored(each, lines)), each.items))[::-1]:
        if each.name not in chosen and (still := scored(each, left)):
            chosen[each.name], left = each.id, still
    return set(chosen.values())


def _ranked(lines: Sequence[Line], counted: Sequence[str]) -> list[Line]:
    finals = ([_final_score(line, id_) for id_ in counted] for line in lines)
    scores = {
        place: [score for score in own if score is not None]
        for place, own in enumerate(finals)
        if own and None not in own
    }
    ranks = zip(scores.items(), mean_ranks(list(scores.values())), strict=True)
    ranked = [replace(lines[place], mean=fmean(own), mean_rank=rank) for (place, own), rank in ranks]
    rest = [line for place, line in enumerate(lines) if place not in scores]
    return [*sorted(ranked, key=lambda line: (line.mean_rank, -(line.mean or 0))), *rest]
