"""What only an admin may read: the server's folders and addresses, and what other programs said."""

import re
from dataclasses import fields, is_dataclass, replace
from typing import Any

from arena.errors import Message
from arena.records.answers import ModelIdentity

_WITHHELD = "(…)"
# A library's or an endpoint's own words can hold anything, part of a key included.
_PRIVATE_VALUES = frozenset(("path", "folder", "place", "host", "variable", "cause", "detail"))
_PLACE = re.compile(r"[/\\~.]|[A-Za-z]:[/\\]|\w+://")  # how a folder or an address starts


def redacted(value: Any) -> Any:
    """An action's result or error, with every message and model in it made fit for anyone."""
    match value:
        case Message(template=template, values=values):  # before str, which it is too
            return Message(template, {name: _message_value(name, each) for name, each in values.items()})
        case str() | int() | float() | None:
            return value
        case ModelIdentity(source=source, revision=revision):  # llama.cpp gives a file's path as its revision
            return replace(value, source=_unless_a_place(source), revision=_unless_a_place(revision))
        case list():
            return [*map(redacted, value)]
        case tuple():
            return tuple(map(redacted, value))
        case dict():
            return {redacted(key): redacted(each) for key, each in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{field.name: redacted(getattr(value, field.name)) for field in fields(value)})
    return value


def _message_value(name: str, value: str) -> Any:
    if isinstance(value, Message):
        return redacted(value)
    return _WITHHELD if name in _PRIVATE_VALUES else _unless_a_place(value)


def _unless_a_place(text: str) -> str:
    return _WITHHELD if _PLACE.match(text) else text
