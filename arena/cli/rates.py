"""`vlm-arena rates`"""

from typing import Annotated

import typer

import arena
from arena.cli.common import JsonOption, print_result


def rates(
    queue: Annotated[str | None, typer.Option(help="The answers that this queue was drawn from.")] = None,
    runs: Annotated[list[str] | None, typer.Option("--run", help="Or a run's answers; may repeat.")] = None,
    judge: Annotated[str | None, typer.Option(help="Only this judge or verifier. [default: each]")] = None,
    margin: Annotated[float, typer.Option(help="The wanted precision: 0.05 is 5 points either way.")] = 0.05,
    as_json: JsonOption = False,
) -> None:
    """Estimate each model's hallucination rate from a few labels and a judge's marks on all."""
    with arena.open() as lab:
        print_result(lab.hallucination_rates(queue=queue, run=runs, judge=judge, margin=margin), as_json)
