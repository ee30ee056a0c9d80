"""`vlm-arena erase`"""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from arena.cli.common import JsonOption, print_json, print_note
from arena.errors import ArenaError


def erase(
    what: Annotated[Literal["picture", "person", "import"], typer.Argument(help="picture, person or import")],
    which: Annotated[
        str, typer.Argument(help="A picture's id or file, a person's name, or an import's name or id.")
    ],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Erase a picture, a person or an import for good, with everything attached, from the mirror too."""
    from arena.io.pictures import normalise_file
    from arena.workflows import erasing
    from arena.workflows.context import Arena

    is_file = what == "picture" and os.path.isfile(which)
    with Arena() as arena:
        going = erasing.preview(arena, what, normalise_file(Path(which)).picture.id if is_file else which)
        print_note("\n  ".join([f"What goes with the {what} {which}:", *map(str, going.lines)]))
        if not (yes or (sys.stdin.isatty() and typer.confirm("Erase it for good?", err=True))):
            raise ArenaError("Nothing was erased. Add --yes to erase without being asked.")
        erased = erasing.erase(arena, what, going.which)
    if as_json:
        print_json({"erased": erased, "counts": going.counts, "account": going.account})
    else:
        print(f"Erased {erased} records.")
