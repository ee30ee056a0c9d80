"""`vlm-arena erase`"""

import sys
from typing import Annotated, Literal

import typer

import arena
from arena.cli.common import JsonOption, print_note, print_result


def erase(
    what: Annotated[Literal["picture", "person", "import"], typer.Argument(help="picture, person or import")],
    which: Annotated[
        str, typer.Argument(help="A picture's id or file, a person's name, or an import's name or id.")
    ],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Erase a picture, a person or an import for good, with everything attached, from the mirror too."""
    with arena.open() as lab:
        going = lab.preview_erasure(what, which)
        print_note("\n  ".join([f"What goes with the {what} {which}:", *going.lines]))
        if not (yes or (sys.stdin.isatty() and typer.confirm("Erase it for good?", err=True))):
            raise arena.ArenaError("Nothing was erased. Add --yes to erase without being asked.")
        gone = lab.erase(what, going.which)
    print_result(gone, as_json)
