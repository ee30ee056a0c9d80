"""A run's responses in the layout that the benchmark's own scorer reads."""

import re
from pathlib import Path

from arena.io.atomic import write_durably
from arena.records.answers import REFINED
from arena.records.runs import Run
from arena.store import Store
from arena.workflows.benchmark.results import benchmark_of
from arena.workflows.benchmark.sets import official_layout
from arena.workflows.check.refining import Refinement
from evaluators.reasoning import split_reasoning


def write_official_files(store: Store, run: Run, folder: Path) -> Path:
    """Into a folder named after the model. A refined caption stands in for the first."""
    layout = official_layout(benchmark_of(run))
    entries = [entry for entry in store.runs.entries(run.id) if entry.answered]
    ids = [entry.refined_id or entry.answer_id or "" for entry in entries]
    texts = store.answers.texts(ids)
    target = folder / _safe(run.model.label + _ending(run))
    answered = [
        (entry.stored.item, "" if entry.only_reasoned else split_reasoning(texts[id_]).answer)
        for entry, id_ in zip(entries, ids, strict=True)
    ]
    for name, content in layout(answered).items():
        write_durably(target / _safe(name), content.encode(errors="replace"))
    return target


def _ending(run: Run) -> str:
    """Runs that were refined in other ways must not write over one another."""
    if not run.refine:
        return ""
    return REFINED if run.refine == Refinement().name else f"{REFINED}-{run.refine}"


def _safe(name: str) -> str:
    return re.sub(r"[^\w.+-]", "-", name)
