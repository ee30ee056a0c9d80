"""`vlm-arena leaderboard`"""

from typing import Annotated, Literal

import typer

import arena
from arena.cli.common import (
    AllVotesOption,
    JsonOption,
    SinceOption,
    UntilOption,
    json_fields,
    print_json,
    print_result,
)


def leaderboard(
    judge: Annotated[str | None, typer.Option(help="Only this judge's board. [default: all]")] = None,
    everything: AllVotesOption = False,
    language: Annotated[Literal["en", "ja"] | None, typer.Option(help="Of the question.")] = None,
    collection: Annotated[
        str | None, typer.Option("--collection", "--set", help="arena, a set's name or an import's.")
    ] = None,
    since: SinceOption = None,
    until: UntilOption = None,
    control_length: Annotated[bool, typer.Option("--control-length", help="Allow for length.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Rate the models by people's votes, and apart from that by each judge's."""
    with arena.open() as lab:
        boards = lab.boards(
            judge=judge,
            blind_only=not everything,
            language=language,
            collection=collection,
            since=since,
            until=until,
            control_length=control_length,
        )
    if as_json:
        print_json({**json_fields(boards[0]), "judges": boards[1:]})
    else:
        print_result(boards[0], as_json, [block for board in boards for block in board.blocks()])
