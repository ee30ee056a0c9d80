"""`vlm-arena verify`"""

from pathlib import Path
from typing import Annotated

import typer

import arena
from arena.cli.common import (
    DetailOption,
    JsonOption,
    MaxTokensOption,
    NameOption,
    PageOption,
    print_result,
)
from arena.records.answers import CAPTION_PROMPT

WITNESSES_HELP = (
    "NAME+witnesses adds an image-text model for places and sides, and OCR for writing; "
    "smolvlm-500m has them already."
)
TriggersOption = Annotated[int, typer.Option(min=1, help="Paper mode: how many triggers to ask about.")]
RoundsOption = Annotated[
    int, typer.Option(min=1, max=5, help="Check the changed caption again, up to this many rounds in all.")
]


def verify(
    picture: Annotated[Path, typer.Argument(help="A picture or PDF.")],
    model: Annotated[
        str | None, typer.Option("--model", "-m", help="The model that writes the caption.")
    ] = None,
    caption: Annotated[str | None, typer.Option(help="Check this text instead of writing a caption.")] = None,
    verifier: Annotated[
        str | None, typer.Option(help=f"The model that checks it. {WITNESSES_HELP} [default: the same]")
    ] = None,
    mode: Annotated[str, typer.Option(help="thorough, or paper for ConBench's own method.")] = "thorough",
    threshold: Annotated[float, typer.Option(min=0, max=1, help="Less probable words are triggers.")] = 0.85,
    triggers: TriggersOption = 1,
    rounds: RoundsOption = 1,
    prompt: Annotated[str, typer.Option(help="What to ask for.")] = CAPTION_PROMPT,
    max_tokens: MaxTokensOption = None,
    detail: DetailOption = None,
    page: PageOption = 1,
    name: NameOption = "me",
    as_json: JsonOption = False,
) -> None:
    """Check a caption's claims, and correct or cut what is refuted. Exits with 1 if it cannot be checked."""
    with arena.open(name=name) as lab:
        result = lab.verify(
            picture,
            model=model,
            caption=caption,
            verifier=verifier,
            mode=mode,
            threshold=threshold,
            triggers=triggers,
            rounds=rounds,
            prompt=prompt,
            max_tokens=max_tokens,
            detail=detail,
            page=page,
        )
    # One that could not be made ends in its cause, as any error does.
    print_result(result, as_json, None if result.checked or result.claims else [])
    if not result.checked:
        raise arena.ArenaError.of(result.message)
