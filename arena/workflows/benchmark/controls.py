"""Control runs, which ask without the item's picture, and how much of a score the picture accounts for."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from arena.errors import ArenaError
from arena.records.answers import Control
from arena.records.runs import Run, StoredItem
from arena.store import Store
from arena.workflows.benchmark.measures import paired_change
from arena.workflows.benchmark.results import ItemResults, is_right
from arena.workflows.benchmark.run_result import Gain, PictureEffect
from arena.workflows.benchmark.servers import SERVER
from evaluators.benchmarks.protocol import Benchmark, Result
from evaluators.benchmarks.statistics import PicturesByCase


def stand_ins(control: Control, items: Iterable[StoredItem], seed: int) -> dict[str, str | None]:
    """What is shown in place of each picture, by id.

    Pictures are swapped, not items, so questions that share a picture never get it from one another.
    """
    pictures = sorted({item.picture_id for item in items if item.picture_id})
    if not pictures:
        raise ArenaError("These items have no pictures, so a control would be the same run.")
    if control == "none":
        return dict.fromkeys(pictures)
    if len(pictures) < 2:
        raise ArenaError("Swapping needs two different pictures, and these items have one. Take more cases.")
    random.Random(seed).shuffle(pictures)
    return dict(zip(pictures, [*pictures[1:], pictures[0]], strict=True))


def controlled_pairs(store: Store, run: Run, stored: Iterable[Run]) -> list[tuple[Run, Run]]:
    """A run with each kind of control that it has, or a control with its run. The run comes first."""
    best: dict[str, tuple[int, Run]] = {}
    for other in stored:  # oldest first, so that of equally full ones the latest stays
        opposite = bool(other.model.control) != bool(run.model.control)
        if opposite and not other.archived and _same_but_for_picture(store, run, other):
            answered = store.runs.coverage(other.id).answered
            if answered >= best.get(other.model.control, (1,))[0]:
                best[other.model.control] = answered, other
    return [(other, run) if run.model.control else (run, other) for _, (_, other) in sorted(best.items())]


def _same_but_for_picture(store: Store, one: Run, other: Run) -> bool:
    if (one.selection.id, one.decoding) != (other.selection.id, other.decoding):
        return False
    if len({run.versions[SERVER] for run in (one, other) if SERVER in run.versions}) > 1:
        return False
    # By what really answered, so that a new revision is not credited to the picture.
    first, second = (store.runs.coverage(run.id).model for run in (one, other))
    return bool(first and second and replace(first, control="") == replace(second, control=""))


def picture_effect(seeing: ItemResults, control: ItemResults) -> PictureEffect:
    pairs = [(own, control.results[at]) for at, own in seeing.results.items() if at in control.results]
    categories = defaultdict(list)
    for pair in pairs:
        categories[pair[0].item.category].append(pair)
    pictures = seeing.pictures
    gains = {name: _gain(seeing.benchmark, own, pictures) for name, own in sorted(categories.items()) if name}
    assert control.run.model.control
    return PictureEffect(
        control=control.run.model.control,
        run_id=seeing.run.id,
        control_run_id=control.run.id,
        overall=_gain(seeing.benchmark, pairs, pictures),
        by_category={name: gain for name, gain in gains.items() if gain},
        right_without=[result.item.id for result in control.results.values() if is_right(result)],
    )


def _gain(
    benchmark: Benchmark, pairs: Sequence[tuple[Result, Result]], pictures: PicturesByCase
) -> Gain | None:
    """The control is the baseline, which the picture improves on."""
    change = paired_change(benchmark, [(control, seeing) for seeing, control in pairs], pictures)
    if change is None:
        return None
    return Gain(change.cases, change.candidate, change.baseline, change.difference, change.p_value)
