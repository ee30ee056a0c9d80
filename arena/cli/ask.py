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
        )
    print_result(result, as_json, result.latest_blocks())
    if any(answer.error for answer in result.answers):
        raise typer.Exit(1)
