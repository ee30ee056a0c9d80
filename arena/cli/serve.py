"""`vlm-arena serve`"""

from typing import Annotated

import typer


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="[default: the first free from 7860]")
    ] = None,
    preload: Annotated[bool, typer.Option(help="Download and load the default models at the start.")] = True,
) -> None:
    """Serve the arena to a browser."""
    from arena.ui import launch

    launch(host, port, preload=preload)
