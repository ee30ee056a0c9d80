"""`vlm-arena backup` and `restore`"""

from pathlib import Path
from typing import Annotated

import typer

import arena
from arena.cli.common import JsonOption, print_result


def backup(
    out: Annotated[Path, typer.Argument(help="The zip file to write, or a folder for it.")] = Path(),
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an earlier backup.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Write the whole store, pictures included, to one file. The app may be running."""
    from rich.console import Console

    with arena.open() as lab, Console(stderr=True).status("Backing up"):
        done = lab.backup(out, overwrite=overwrite)
    print_result(done, as_json)


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or a folder to take the latest from.")],
    as_json: JsonOption = False,
) -> None:
    """Add a backup's contents to the store. Nothing that is there is removed or replaced."""
    from rich.console import Console

    with arena.open() as lab, Console(stderr=True).status("Restoring"):
        done = lab.restore(file)
    print_result(done, as_json)
