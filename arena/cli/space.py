"""`vlm-arena space`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from arena.cli.common import JsonOption, print_result


def space(
    out: Annotated[Path, typer.Argument(help="The folder to write.")],
    hardware: Annotated[
        Literal["cpu", "zerogpu", "none"] | None,
        typer.Option(
            help="cpu needs a paid plan. none runs no models: visitors vote on and label stored answers. "
            "[default: zerogpu when pushing to a free account or a ZeroGPU Space, otherwise cpu]"
        ),
    ] = None,
    demo: Annotated[
        bool,
        typer.Option("--demo", help="Show the recorded demo. It needs no model, as with --hardware none."),
    ] = False,
    admin: Annotated[
        list[str] | None, typer.Option(metavar="HF_USERNAME", help="An admin's account; repeat for more.")
    ] = None,
    mirror: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="Where the bucket is on the Space. [default: /data, if mounted]"),
    ] = None,
    seed: Annotated[
        Path | None,
        typer.Option(metavar="BACKUP", help="Turn a backup into a folder, OUT-bucket, for the bucket."),
    ] = None,
    push: Annotated[str | None, typer.Option(metavar="REPO", help="Upload it as a private Space.")] = None,
    public: Annotated[bool, typer.Option("--public", help="Make or push to a public Space.")] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an earlier Space, here and on the Hub.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Write a folder that is ready to run as a Hugging Face Space."""
    from rich.console import Console

    from arena.lab.setup import SetupCalls

    with Console(stderr=True).status("Writing the Space"):
        written = SetupCalls().space(
            out,
            hardware=hardware,
            demo=demo,
            admin=admin,
            mirror=mirror,
            seed=seed,
            push=push,
            public=public,
            overwrite=overwrite,
        )
    print_result(written, as_json)
