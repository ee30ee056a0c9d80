"""How often `diff --fail-if-worse` fails a candidate, on planted samples: `python -m scripts.gate_power`.

Pictures differ in how hard they are, so the answers about one picture are not independent.
"""

from collections.abc import Sequence

import numpy as np

from arena.records.runs import Entry, StoredItem
from arena.workflows.benchmark.diff_result import HALLUCINATIONS, Metric, ScoreChange
from arena.workflows.benchmark.diffing import outcome_of
from arena.workflows.benchmark.hallucinations import Hallucinations
from arena.workflows.benchmark.markers import Marker, Reading
from evaluators.benchmarks import pope
from evaluators.benchmarks.paired_figures import paired_figure
from evaluators.benchmarks.protocol import Figure, Item, Result, Score

SAMPLES = 400
DRAW = np.random.default_rng(0)


def faults(rate: float, hardness: np.ndarray, each: int) -> list[bool]:
    """For `each` answers a picture. A model also has hard pictures of its own."""
    own = hardness * DRAW.choice([0.5, 1.5], len(hardness))
    return [bool(fault) for fault in DRAW.random(len(own) * each) < np.repeat(rate * own, each)]


def hallucinations_fail(pictures: int, each: int, rates: tuple[float, float], kept: float = 1) -> bool:
    """An answer has five true claims on average, of which the candidate's has the share `kept`."""
    hardness, marker = DRAW.choice([0.7, 1.3], pictures), Marker("planted", set(), is_judge=False)
    for side, (rate, claims) in enumerate(zip(rates, (5, 5 * kept), strict=True)):
        for n, fault in enumerate(faults(rate, hardness, each)):
            marker.add(f"{side}/{n}", Reading("", ((0, 1),) * fault, DRAW.poisson(claims)), 0)
    items = [StoredItem(str(n), Item(str(n), "", case=str(n)), None) for n in range(pictures * each)]
    pairs = [(Entry(n, item, f"0/{n}"), Entry(n, item, f"1/{n}")) for n, item in enumerate(items)]
    measure = Hallucinations(marker, [], [], {str(n): str(n // each) for n in range(len(items))})
    return outcome_of(measure.change(pairs), HALLUCINATIONS, measure.true_content(pairs)) == "worse"


def f1_fails(pictures: int, each: int, rates: tuple[float, float]) -> bool:
    def result(n: int, wrong: bool) -> Result:
        gold, said = ("yes", "no")[n % 2], ("yes", "no")[(n + wrong) % 2]
        return Result(Item(str(n), "", case=str(n), gold=(gold,)), Score(said, float(not wrong)))

    def read(results: Sequence[Result]) -> Figure:
        return next(figure for figure in pope.figures(results) if figure.name == "f1")

    hardness = DRAW.choice([0.7, 1.3], pictures)
    old, new = ([result(*answer) for answer in enumerate(faults(rate, hardness, each))] for rate in rates)
    by_case = {str(n): str(n // each) for n in range(len(old))}
    found = paired_figure((read, read), [*zip(old, new, strict=True)], by_case)
    assert found
    change = ScoreChange.of(found.baseline, found.candidate, found.test)
    return outcome_of(change, Metric("f1", "F1", "higher"), None) == "worse"


def main() -> None:
    for pictures, each in ((30, 1), (100, 1), (300, 1), (30, 4)):
        for rates, kept in (((0.12, 0.12), 1), ((0.12, 0.25), 1), ((0.12, 0.5), 1), ((0.12, 0.06), 0.5)):
            failed = np.mean([hallucinations_fail(pictures, each, rates, kept) for _ in range(SAMPLES)])
            print(f"hallucinations, {pictures} pictures x {each}, rates {rates}, kept {kept}: {failed:.1%}")
    for rates in ((0.12, 0.12), (0.12, 0.25)):
        failed = np.mean([f1_fails(30, 4, rates) for _ in range(SAMPLES)])
        print(f"f1, 30 pictures x 4, error rates {rates}: {failed:.1%}")


if __name__ == "__main__":
    main()
