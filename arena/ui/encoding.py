"""A record as the JSON that the page gets. `scripts/page_types.py` writes the matching types."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from arena.errors import Message
from arena.records.page_fields import page_fields
from arena.store.answers.pictures import Pictures


def encoded(value: Any, pictures: Pictures) -> Any:
    """Every field keeps its name. A message comes in parts, and a picture's file as its record."""
    match value:
        case Message():
            return value.parts()
        case str() | int() | float() | None:
            return value
        case list() | tuple() | set() | frozenset():
            return [encoded(each, pictures) for each in value]
        case Mapping():
            return {str(key): encoded(each, pictures) for key, each in value.items()}
        case Path():
            return encoded(pictures.at(value) or str(value), pictures)
    if is_dataclass(value):
        kind: type = type(value)
        return {name: encoded(getattr(value, name), pictures) for name in _sent_names(kind)}
    return to_jsonable_python(value)


@cache
def _sent_names(kind: type) -> tuple[str, ...]:
    return (*(field.name for field in fields(kind)), *page_fields(kind))
