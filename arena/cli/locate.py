"""`vlm-arena locate`"""

from pathlib import Path
from typing import Annotated

import typer

import arena
from arena.cli.common import DetailOption, JsonOption, NameOption, PageOption, print_result


def locate(
    picture: Annotated[Path, typer.Argument(help="A picture or PDF.")],
    phrase: Annotated[str, typer.Argument(help="What to look for, such as 'tower'.")],
    model: Annotated[
        str | None, typer.Option("--model", "-m", help="A local model. [default: the lineup's largest]")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "--out", "-o", help="Save the picture with its map, as a PNG.")
    ] = None,
    detail: DetailOption = None,
    page: PageOption = 1,
    name: NameOption = "me",
    as_json: JsonOption = False,
) -> None:
    """Show where a model looks for a phrase. Places are fractions of the picture, from its top left."""
    with arena.open(name=name) as lab:
        result = lab.locate(picture, phrase, model=model, detail=detail, page=page)
    print_result(result, as_json)
    if output:
        result.save(output)
