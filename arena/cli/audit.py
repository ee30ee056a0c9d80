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
    chosen_columns,
    print_result,
)
from arena.cli.verify import WITNESSES_HELP
from arena.records.answers import CAPTION_PROMPT


def audit(
    verifier: Annotated[str, typer.Option(help=f"The model that checks the claims. {WITNESSES_HELP}")],
    source: Annotated[
        Path | None,
        typer.Argument(help="A training set as it is: a file or a folder, with or without captions."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="Write the cleaned set here, in the same layout, with a log beside it."),
    ] = None,
    drop_flagged: Annotated[
        bool, typer.Option("--drop-flagged", help="Leave captions that could not be mended out of --out.")
    ] = False,
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--column",
            metavar="[ROLE=]NAME",
            help="The column of captions, or of another role such as picture or id; may repeat. "
            "[default: by their usual names]",
        ),
    ] = None,
    runs: Annotated[
        list[str] | None, typer.Option("--run", help="Audit this run's answers; may repeat.")
    ] = None,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            "-m",
            help="Captions a folder afresh; may repeat. [default: the verifier, if it has no captions]",
        ),
    ] = None,
    prompt: Annotated[str, typer.Option(help="For a folder.")] = CAPTION_PROMPT,
    limit: Annotated[int | None, typer.Option(min=1, help="Only this many captions or pictures.")] = None,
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
            out=out,
            drop_flagged=drop_flagged,
            columns=chosen_columns([each if "=" in each else f"response={each}" for each in columns or ()]),
            run=runs,
            models=models,
            prompt=prompt,
            limit=limit,
            max_tokens=max_tokens,
            detail=detail,
            encoding=encoding,
            lazy=True,
        )
    print_result(result, as_json)
    if result.error:
        raise arena.ArenaError.of(result.error)
