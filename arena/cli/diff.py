"""`vlm-arena diff`"""

from typing import Annotated

import typer

import arena
from arena.cli.common import JsonOption, print_json, print_note, print_result
from arena.errors import NoSharedItems

_WIDTH = 160  # of a question or an answer; --json has them whole
_WORSE, _UNDECIDED = 3, 4  # exit statuses; 1 and 2 are for mistakes


def diff(
    baseline: Annotated[str, typer.Argument(help="A run's name or id, or the start of its id.")],
    candidate: Annotated[str, typer.Argument(help="Another run on the same items.")],
    metric: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Any figure of the runs, such as f1 or subject.math, or hallucinations. "
            "[default: the main score, or without one hallucinations]",
        ),
    ] = None,
    fail_if_worse: Annotated[
        bool,
        typer.Option(
            "--fail-if-worse",
            help=f"Exit with {_WORSE} if the candidate is worse beyond chance, "
            f"and with {_UNDECIDED} if nothing could be compared.",
        ),
    ] = False,
    judge: Annotated[
        str | None,
        typer.Option(
            "--judge",
            "--verifier",
            help="The judge or verifier, as listed. [default: the one that read most]",
        ),
    ] = None,
    items: Annotated[int, typer.Option(min=0, help="How many regressed and fixed items to print.")] = 10,
    as_json: JsonOption = False,
) -> None:
    """Compare a candidate run with a baseline: overall, by category and item by item."""
    try:
        with arena.open() as lab:
            result = lab.diff(baseline, candidate, metric=metric, judge=judge)
    except NoSharedItems as error:
        if not fail_if_worse:
            raise
        if as_json:
            print_json({"cases": 0, "outcome": "untested", "verdict": str(error), "gate": "undecided"})
        print_note(f"Gate undecided. {error}")
        raise typer.Exit(_UNDECIDED) from None
    print_result(result, as_json, result.blocks(items, _WIDTH))
    if not fail_if_worse or result.gate == "passed":
        return
    if result.gate == "failed":
        print_note(f"Gate failed. {result.verdict}")
        raise typer.Exit(_WORSE)
    why = "Too few items could be compared." if result.better else f"{result.metric} has no better direction."
    print_note(f"Gate undecided. {why}")
    raise typer.Exit(_UNDECIDED)
