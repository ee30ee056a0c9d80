"""`vlm-arena backup` and `restore`"""

import time
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.common import JsonOption, print_json


def backup(
    out: Annotated[Path, typer.Argument(help="The zip file to write, or a folder for it.")] = Path(),
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an earlier backup.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Write the whole store, pictures included, to one file. The app may be running."""
    from rich.console import Console

    from arena.exchange import backup as backups
    from arena.workflows.context import Arena

    path = out / time.strftime("vlm-arena-%Y%m%d-%H%M%S.zip") if out.is_dir() else out
    with Arena() as arena, Console(stderr=True).status("Backing up"):
        done = backups.backup(arena, path, overwrite=overwrite)
    missing = f" {done.missing_pictures} picture files were already missing." if done.missing_pictures else ""
    if as_json:
        print_json(asdict(done))
    else:
        print(f"Wrote {path}, with {done.pictures} pictures.{missing}")


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or a folder to take the latest from.")],
    as_json: JsonOption = False,
) -> None:
    """Add a backup's contents to the store. Nothing that is there is removed or replaced."""
    from rich.console import Console

    from arena.exchange import backup as backups
    from arena.workflows.context import Arena

    path = max(file.glob("vlm-arena-*.zip"), default=file) if file.is_dir() else file
    with Arena() as arena, Console(stderr=True).status("Restoring"):
        done = backups.restore(arena, path)
    kept = f" Kept your own {', '.join(done.kept)}." if done.kept else ""
    summary = f"Restored {done.records} records and {done.pictures} pictures.{kept}"
    if as_json:
        print_json(asdict(done))
    else:
        print(summary)
