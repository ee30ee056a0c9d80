"""`vlm-arena export`"""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.common import JsonOption, print_json


def export(
    kind: Annotated[str, typer.Argument(help="answers or battles")],
    out: Annotated[Path, typer.Argument(help="The folder to write to.")],
    format: Annotated[str, typer.Option(help="The file format.")] = "jsonl",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an earlier export.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Write answers or votes to a folder, with their pictures."""
    from rich.console import Console

    from arena.exchange import exporting
    from arena.workflows.context import Arena

    with Arena() as arena, Console(stderr=True).status("Exporting"):
        rows = exporting.export(arena.store, kind, out, format, overwrite=overwrite)
    path = out / f"{kind}.{format}"
    if as_json:
        print_json({"rows": rows, "path": str(path)})
    else:
        print(f"Wrote {rows} {'row' if rows == 1 else 'rows'} to {path}")
