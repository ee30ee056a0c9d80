"""`vlm-arena serve` and `vlm-arena demo`"""

import os
from typing import Annotated

import typer

PortOption = Annotated[int | None, typer.Option(min=1, max=65535, help="[default: the first free from 7860]")]
OpenOption = Annotated[bool, typer.Option("--open/--no-open", help="Open the owner's link in a browser.")]


def demo(port: PortOption = None, open_browser: OpenOption = True) -> None:
    """Serve an arena that is filled with recorded answers. It needs no model, and has a folder of its own."""
    from arena.lab.setup import demo_folder
    from arena.ui import launch

    os.environ["VLM_ARENA_HOME"] = str(demo_folder())
    launch("127.0.0.1", port, preload=False, open_browser=open_browser)


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: PortOption = None,
    preload: Annotated[bool, typer.Option(help="Download and load the default models at the start.")] = True,
    open_browser: OpenOption = True,
) -> None:
    """Serve the arena to a browser."""
    from arena.ui import launch

    launch(host, port, preload=preload, open_browser=open_browser)
