"""Options and output that the commands share."""

import json
import re
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from arena.records.page_fields import PAGE_ONLY

if TYPE_CHECKING:
    from arena.display.blocks import Block, Readable

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
ModelsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--model", "-m", help="NAME[+reasoning][:nf4|:int8|:none]; repeat to compare. [default: the lineup]"
    ),
]
SystemOption = Annotated[
    list[str] | None,
    typer.Option(
        help="A system prompt, or '' for none. Repeat to give each model its own, or one model several."
    ),
]
MaxTokensOption = Annotated[
    int | None, typer.Option(min=1, max=8192, help="The longest answer. [default: 512]")
]
DetailOption = Annotated[
    Literal["low", "high"] | None,
    typer.Option(
        help="high is the model's own resolution. [default: low on a CPU, high on a GPU or a server]"
    ),
]
EncodingOption = Annotated[
    str | None, typer.Option(help="Of the text file, such as cp1251 or gbk. [default: detected]")
]
_DAY = ["%Y-%m-%d", "%Y/%m/%d"]
SinceOption = Annotated[datetime | None, typer.Option(formats=_DAY, help="The first day, in local time.")]
UntilOption = Annotated[datetime | None, typer.Option(formats=_DAY, help="The last day, in local time.")]
RunJudgeOption = Annotated[
    str | None, typer.Option(help="The judge, as listed. [default: the one that has graded most]")
]
AllVotesOption = Annotated[bool, typer.Option("--all", help="Count named and flagged votes too.")]
PageOption = Annotated[int, typer.Option(min=1, help="The page of a PDF.")]
NameOption = Annotated[str, typer.Option("--as", help="The name to store this under.")]
ColumnsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="ROLE=NAME",
        help="The column that plays a role, or ROLE= for none; may repeat. [default: by their usual names]",
    ),
]


def chosen_columns(given: list[str] | None) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for role, equals, name in (each.partition("=") for each in given or ()):
        if not equals or chosen.setdefault(role.strip().lower(), name.strip()) != name.strip():
            raise typer.BadParameter("give ROLE=NAME, once for each role.", param_hint="--column")
    return chosen


def print_result(result: "Readable", as_json: bool, shown: "Sequence[Block] | None" = None) -> None:
    """As JSON, or as its blocks. `shown` stands in for those where an option changes what is printed."""
    from arena.display.terminal import terminal_notes, terminal_text  # late, so that --help starts at once

    content = result.blocks() if shown is None else shown
    if as_json:
        print_json(result)
    elif text := terminal_text(content):
        print_text(text)
    for note in terminal_notes(content):
        print_note(note)


def print_json(document: object) -> None:
    """In ASCII, which survives any console's encoding."""
    members = json_fields(document) if is_dataclass(document) else {}
    if not any(map(_is_read_late, members.values())):
        print(json.dumps(document, indent=2, default=_plain))
        return
    for number, (name, value) in enumerate(members.items()):
        print("," if number else "{", f'\n  "{name}": ', sep="", end="")
        if _is_read_late(value):
            _print_rows(value)
        else:
            print(json.dumps(value, default=_plain), end="")
    print("\n}")


def _is_read_late(value: object) -> bool:
    """A list that is too long to hold in memory comes as another kind of sequence."""
    return isinstance(value, Sequence) and not isinstance(value, str | list | tuple)


def _print_rows(rows: Sequence[object]) -> None:
    print("[", end="")
    for number, row in enumerate(rows):
        print("," if number else "", "\n    ", json.dumps(row, default=_plain), sep="", end="")
    print("\n  ]", end="")


def _plain(value: object) -> object:
    return json_fields(value) if is_dataclass(value) else str(value)


def json_fields(record: Any) -> dict[str, Any]:
    return {each.name: getattr(record, each.name) for each in fields(record) if each.metadata != PAGE_ONLY}


def print_text(text: str) -> None:
    typer.echo(printable(text))


def print_note(text: object) -> None:
    """To standard error, so that `--json` stays one document."""
    typer.echo(printable(str(text)), err=True)


def printable(text: str) -> str:
    """A model's or a file's text may hold escape codes, which a terminal would obey, and half an emoji."""
    text = re.sub("[\ud800-\udfff]", "\ufffd", text.replace("\r\n", "\n"))
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda code: f"\\x{ord(code[0]):02x}", text)
