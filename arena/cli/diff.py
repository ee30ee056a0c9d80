"""`vlm-arena diff`"""

from typing import Annotated

import typer

import arena
from arena.cli.common import JsonOption, RunJudgeOption, print_result

_WIDTH = 160  # of a question or an answer; --json has them whole


def diff(
    baseline: Annotated[str, typer.Argument(help="A run's name or id, or the start of its id.")],
    candidate: Annotated[str, typer.Argument(help="Another run on the same items.")],
    judge: RunJudgeOption = None,
    items: Annotated[int, typer.Option(min=0, help="How many regressed and fixed items to print.")] = 10,
    as_json: JsonOption = False,
) -> None:
    """Compare a candidate run with a baseline: overall, by category and item by item."""
    with arena.open() as lab:
        result = lab.diff(baseline, candidate, judge=judge)
    print_result(result, as_json, result.blocks(items, _WIDTH))
