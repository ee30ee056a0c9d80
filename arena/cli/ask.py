"""`vlm-arena ask`"""

from typing import Annotated

import typer

import arena
from arena.cli.common import (
    DetailOption,
    JsonOption,
    MaxTokensOption,
    ModelsOption,
    NameOption,
    PageOption,
    SystemOption,
    print_result,
)
from arena.cli.verify import WITNESSES_HELP


def ask(
    picture: Annotated[str, typer.Argument(help="A picture or PDF, or - to ask without one.")],
    prompt: Annotated[str, typer.Argument(help="The question.")],
    references: ModelsOption = None,
    system: SystemOption = None,
    max_tokens: MaxTokensOption = None,
    detail: DetailOption = None,
    temperature: Annotated[float, typer.Option(min=0, max=2)] = 0.0,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1)] = 0,
    page: PageOption = 1,
    check: Annotated[
        bool, typer.Option("--check", help="Check the answers, and show where they disagree.")
    ] = False,
    verifier: Annotated[
        str | None, typer.Option(help=f"The model that checks them. {WITNESSES_HELP} [default: smolvlm-500m]")
    ] = None,
    name: NameOption = "me",
    as_json: JsonOption = False,
) -> None:
    """Ask one or more models about a picture, and store the answers. Exits with 1 if any fails."""
    with arena.open(name=name) as lab:
        result = lab.ask(
            None if picture == "-" else picture,
            prompt,
            models=references,
            system=system,
            max_tokens=max_tokens,
            detail=detail,
            temperature=temperature,
            seed=seed,
            page=page,
            check=check,
            verifier=verifier,
        )
    print_result(result, as_json, result.latest_blocks())
    if result.check_error or any(answer.error for answer in result.answers):
        raise typer.Exit(1)
