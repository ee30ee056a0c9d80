"""Options and output that the commands share."""

import json
import re
import time
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arena.errors import ArenaError

if TYPE_CHECKING:
    from arena.workflows.context import Arena
    from arena.workflows.jobs import Job

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
ModelsOption = Annotated[
    list[str] | None,
    typer.Option("--model", "-m", help="NAME[:nf4|:int8|:none]; repeat to compare. [default: the lineup]"),
]
MaxTokensOption = Annotated[
    int | None, typer.Option(min=1, max=8192, help="The longest answer. [default: 512]")
]
DetailOption = Annotated[
    Literal["low", "high"] | None,
    typer.Option(help="high is the model's own resolution. [default: low on a CPU, high on a GPU]"),
]
PageOption = Annotated[int, typer.Option(min=1, help="The page of a PDF.")]
NameOption = Annotated[str, typer.Option("--as", help="The name to store this under.")]


def run_job(arena: "Arena", job: "Job", progress: Callable[[], str]) -> None:
    """Run a job to its end, showing its progress. Ctrl-C stops it and keeps what was written."""
    from rich.console import Console
    from rich.text import Text

    from arena.workflows.jobs import Jobs

    with closing(Jobs(arena)) as jobs, Console(stderr=True).status("") as status:
        jobs.start(job)
        while not job.ended:
            status.update(Text(progress()))
            time.sleep(0.1)
    if job.error:
        raise ArenaError.of(job.error)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))  # ASCII, so that it survives any console's encoding


def print_text(text: str) -> None:
    """A model's text may hold escape codes, which a terminal would obey."""
    typer.echo(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text))
