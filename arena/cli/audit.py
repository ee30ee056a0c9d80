"""`vlm-arena audit`"""

from pathlib import Path
from typing import Annotated

import typer

import arena
from arena.cli.common import (
    DetailOption,
    EncodingOption,
    JsonOption,
    NameOption,
    print_result,
)
from arena.cli.verify import WITNESSES_HELP


def audit(
    verifier: Annotated[str, typer.Option(help=f"The model that checks the claims. {WITNESSES_HELP}")],
    source: Annotated[
        Path | None, typer.Argument(help="A table of pictures and captions, or a folder of pictures.")
    ] = None,
    runs: Annotated[
        list[str] | None, typer.Option("--run", help="Audit this run's answers; may repeat.")
    ] = None,
    models: Annotated[
        list[str] | None,
        typer.Option("--model", "-m", help="Captions a folder; may repeat. [default: the verifier]"),
    ] = None,
    prompt: Annotated[str, typer.Option(help="For a folder.")] = "Describe this picture in detail.",
    limit: Annotated[int | None, typer.Option(min=1, help="Only this many rows or pictures.")] = None,
    max_tokens: Annotated[
        int | None, typer.Option(min=1, max=8192, help="For a folder. [default: 256]")
    ] = None,
    detail: DetailOption = None,
    encoding: EncodingOption = None,
    name: NameOption = "me",
    as_json: JsonOption = False,
) -> None:
    """Check every claim in a set of captions, and repair them. The same command resumes."""
    with arena.open(name=name) as lab:
        result = lab.audit(
            source,
            verifier=verifier,
            run=runs,
            models=models,
            prompt=prompt,
            limit=limit,
            max_tokens=max_tokens,
            detail=detail,
            encoding=encoding,
        )
    print_result(result, as_json)
    if result.error:
        raise arena.ArenaError.of(result.error)
