"""`vlm-arena import`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.common import JsonOption, print_json

app = typer.Typer(help="Bring in data made elsewhere.", rich_markup_mode=None)


@app.command()
def votes(
    file: Annotated[Path, typer.Argument(help="CSV or JSON Lines.")],
    collection: Annotated[
        str | None,
        typer.Option(help="Rows that share an id within it are one battle. [default: the file's name]"),
    ] = None,
    judge: Annotated[
        str | None, typer.Option(help="The model that cast these votes. [default: people]")
    ] = None,
    blind: Annotated[
        bool, typer.Option("--blind/--not-blind", help="Whether the voters saw no names.")
    ] = True,
    as_json: JsonOption = False,
) -> None:
    """Import pairwise votes. Importing a file again adds nothing."""
    from rich.console import Console

    from arena.exchange.import_votes import import_votes
    from arena.workflows.context import Arena

    with Arena() as arena, Console(stderr=True).status("Importing"):
        result = import_votes(arena.store, file, collection=collection, judge=judge, blind=blind)
    if as_json:
        print_json(asdict(result))
    else:
        print(f"Imported {result.imported} votes into '{result.collection}'; {result.skipped} were there.")
