"""Heron-Bench's protocol on any folder in its layout."""

from pathlib import Path

from evaluators.benchmarks import heron
from evaluators.benchmarks.protocol import Benchmark, Loaded
from evaluators.errors import ArenaError


def load(path: Path | None, encoding: str | None = None) -> Loaded:
    if path is None:
        raise ArenaError(
            "The complex diagram set is not published. With --source, give a folder that holds "
            "{questions}, {references} and images.",
            questions=heron.QUESTIONS,
            references=heron.REFERENCES,
        )
    return heron.read_set(heron.local_source(path, encoding), terms="", need_pictures=True)


BENCHMARK = Benchmark("diagrams", "Complex diagrams", load, heron.score, heron.figures, heron.terms)
