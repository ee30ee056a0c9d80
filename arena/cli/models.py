"""`vlm-arena models`"""

from typing import Annotated

import typer

import arena
from arena.cli.common import DetailOption, JsonOption, print_result


def models(
    name: Annotated[
        str | None,
        typer.Option(
            "--try",
            metavar="NAME",
            help="See whether this model works here: its self-check, one answer and a few probes.",
        ),
    ] = None,
    max_tokens: Annotated[
        int | None, typer.Option(min=1, max=8192, help="The longest answer in that trial.")
    ] = None,
    detail: DetailOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the presets and your own models, with the memory that each needs here, or try one."""
    from arena.lab.setup import SetupCalls

    if name is None:
        if max_tokens or detail:
            raise typer.BadParameter("--max-tokens and --detail go with --try NAME.")
        print_result(SetupCalls().models(), as_json)
        return
    with arena.open() as lab:
        result = lab.try_model(name, max_tokens=max_tokens, detail=detail)
    print_result(result, as_json)
    if not result.ok:
        raise typer.Exit(1)
