"""What differs between a lab on its owner's machine and one that serves a caller over HTTP."""

import sys
from collections.abc import Callable
from contextlib import closing
from typing import Never

from tqdm import tqdm

from arena.lab.arguments import Names, Systems, listed, prompts_listed
from arena.models.catalog import ModelSpec
from arena.records.answers import Actor, Detail
from arena.workflows.asking import under_prompts
from arena.workflows.compare.comparing import Comparison, load_comparison
from arena.workflows.context import Arena
from arena.workflows.jobs import Job, Jobs
from arena.workflows.rank.matchmaking import draw_pair

_REDRAW_SECONDS = 1


def is_watched() -> bool:
    """A notebook's output is no terminal, but it too redraws a line."""
    return sys.stderr.isatty() or "ipykernel" in sys.modules


class Host:
    """The owner's: any model, every record, and progress on the screen. The server's is stricter."""

    def __init__(self, arena: Arena, actor: Actor, *, progress: bool = False) -> None:
        self.arena, self.actor = arena, actor
        self._progress = progress

    def model(self, reference: str) -> ModelSpec:
        return self.arena.catalog.resolve(reference)

    def contenders(self, references: Names | None, system: Systems | None) -> list[ModelSpec]:
        """The models named, or else the lineup, under these system prompts."""
        specs = [*map(self.model, listed(references))] or self.arena.catalog.lineup()
        return under_prompts(specs, prompts_listed(system))

    def blind_pair(self, detail: Detail | None, system: Systems | None) -> list[ModelSpec]:
        return under_prompts(draw_pair(self.arena, detail), prompts_listed(system))

    def comparison(self, comparison_id: str) -> Comparison:
        return load_comparison(self.arena, comparison_id, self.actor)

    def readable(self, comparison: Comparison) -> Comparison:
        """As much of it as this person may be told."""
        return comparison

    def finish(self, job: Job, describe: Callable[[], str]) -> None:
        """Run a job to its end. Ctrl-C stops it, and is passed on once what was done is stored."""
        with closing(Jobs(self.arena)) as jobs, self.progress_line() as line:
            jobs.start(job)
            while not jobs.wait(job, _REDRAW_SECONDS):
                line.set_description_str(describe())

    def tell(self, line: str) -> None:
        """A line that stays, on the screen or in a log. A terminal would obey a file's escape codes."""
        if self._progress:
            tqdm.write("".join(filter(str.isprintable, line)), file=sys.stderr)
            sys.stderr.flush()

    def progress_line(self, text: str = "") -> "tqdm[Never]":
        return tqdm(
            desc=text,
            bar_format="{desc} [{elapsed}]",
            leave=False,
            disable=not (is_watched() and self._progress),
        )
