"""Writes the page's types from the actions' signatures. With `--check`, fails if they are stale."""

import collections.abc
import dataclasses
import inspect
import json
import sys
import types
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, NewType, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from arena.errors import Message
from arena.records.answers import Picture
from arena.records.page_fields import PictureFile, page_fields
from arena.ui.blocks import ALL_ACTIONS

FILE = Path(__file__).parents[1] / "arena" / "ui" / "static" / "lib" / "records.d.ts"
_HEAD = """// Written by `make types` from the Python records. Do not edit.

/** For `told` to put into the page's language. */
export interface Message {
  template: string;
  values: Record<string, Message | string>;
}

/** A record as an argument, where the server fills in the defaults and checks the rest. */
export type Given<T> = { [Field in keyof T]?: T[Field] };
"""
_PLAIN: dict[object, str] = {
    str: "string",
    Path: "string",
    date: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    type(None): "null",
    Any: "unknown",
    object: "unknown",
    Message: "Message",
}


class Declarations:
    """Follows `arena.ui.encoding`, and collects each record that it meets."""

    def __init__(self) -> None:
        self.records: dict[str, type] = {}
        self.texts: dict[str, str] = {}

    def of(self, kind: Any) -> str:
        origin, arguments = get_origin(kind), get_args(kind)
        if kind is PictureFile:
            return self.of(Picture)
        if isinstance(kind, NewType):
            return self.of(kind.__supertype__)
        if origin is Annotated:
            return self.of(arguments[0])
        if origin is Literal:
            return " | ".join(map(json.dumps, arguments))
        if origin in (Union, types.UnionType):
            return " | ".join(dict.fromkeys(map(self.of, arguments)))
        if origin is tuple and Ellipsis not in arguments:
            return f"[{', '.join(map(self.of, arguments))}]"
        if origin and issubclass(origin, collections.abc.Mapping):
            return f"Record<string, {self.of(arguments[-1]) if len(arguments) > 1 else 'number'}>"
        if origin and issubclass(origin, collections.abc.Iterable):
            item = self.of(arguments[0])
            return f"({item})[]" if " | " in item else f"{item}[]"
        return _PLAIN.get(kind) or self._record(kind)

    def _record(self, kind: type) -> str:
        name = kind.__name__
        if name not in self.records:
            self.records[name] = kind
            lines = "".join(f"  {field}: {self.of(hint)};\n" for field, hint in _fields_of(kind).items())
            self.texts[name] = f"export interface {name} {{\n{lines}}}\n"
        if (other := self.records[name]) is not kind:
            sys.exit(f"{name} has two meanings, in {other.__module__} and {kind.__module__}. Rename one.")
        return name

    def action(self, action: collections.abc.Callable[..., object]) -> str:
        hints = get_type_hints(action)
        _caller, *parameters = inspect.signature(action).parameters.values()
        given = "; ".join(
            f"{each.name}{'' if each.default is each.empty else '?'}: {self._argument(hints[each.name])}"
            for each in parameters
        )
        arguments = f"{{ {given} }}" if given else "Record<string, never>"
        return f"  {action.__name__}: {{ given: {arguments}; result: {self.of(hints['return'])} }};\n"

    def _argument(self, kind: Any) -> str:
        names = self.of(kind).split(" | ")
        return " | ".join(f"Given<{name}>" if name in self.records else name for name in names)


def _fields_of(kind: Any) -> dict[str, Any]:
    if issubclass(kind, BaseModel):
        return {name: field.annotation for name, field in kind.model_fields.items()}
    hints = get_type_hints(kind)
    derived = {name: get_type_hints(each.fget)["return"] for name, each in page_fields(kind).items()}
    return {**{field.name: hints[field.name] for field in dataclasses.fields(kind)}, **derived}


def declarations() -> str:
    found = Declarations()
    actions = "".join(found.action(each) for each in sorted(ALL_ACTIONS, key=lambda each: each.__name__))
    records = (found.texts[name] for name in sorted(found.texts))
    return "\n".join([_HEAD, *records, f"export interface Actions {{\n{actions}}}\n"])


def main() -> None:
    text = declarations()
    if "--check" not in sys.argv:
        FILE.write_text(text, encoding="utf-8", newline="\n")
    elif FILE.read_text(encoding="utf-8") != text:
        sys.exit(f"{FILE.name} does not match the Python records. Run: make types")


if __name__ == "__main__":
    main()
