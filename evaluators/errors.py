"""Errors and warnings that keep their wording apart from their values, so that they can be translated."""

from collections.abc import Mapping
from typing import Any, Self


class Message(str):
    """English text to any program, which remembers its template and values for the page to translate."""

    template: str
    values: dict[str, str]  # any of them may be a message too

    def __new__(cls, template: str, values: Mapping[str, str] | None = None) -> Self:
        told = super().__new__(cls, template.format_map(values or {}))
        told.template, told.values = template, dict(values or {})
        return told

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.template, self.values

    def parts(self) -> dict[str, Any]:
        """As it is stored, and as the page gets it."""
        values = {
            name: each.parts() if isinstance(each, Message) else each for name, each in self.values.items()
        }
        return {"template": self.template, "values": values}

    @classmethod
    def from_parts(cls, parts: Mapping[str, Any]) -> Self:
        given = parts["values"].items()
        return cls(parts["template"], {k: cls.from_parts(v) if isinstance(v, dict) else v for k, v in given})

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> Any:
        from pydantic_core import core_schema

        return core_schema.no_info_plain_validator_function(
            lambda given: given if isinstance(given, cls) else cls.from_parts(given),
            serialization=core_schema.plain_serializer_function_ser_schema(cls.parts),
        )


def message(template: str, **values: object) -> Message:
    """A value that is a message stays one, and is translated too."""
    return Message(template, {k: v if isinstance(v, Message) else str(v) for k, v in values.items()})


class ArenaError(Exception):
    """A fault that the user can act on. Its message names the cause and, where there is one, the remedy."""

    def __init__(self, template: str, **values: object) -> None:
        self.message = message(template, **values)
        super().__init__(self.message)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.of, (self.message,)

    @classmethod
    def of(cls, told: Message) -> Self:
        error = cls.__new__(cls)
        ArenaError.__init__(error, told.template, **told.values)
        return error


def cannot_read(path: object, error: BaseException) -> ArenaError:
    cause = error.strerror if isinstance(error, OSError) else None  # without the number and the path again
    return ArenaError("Cannot read {path}: {cause}.", path=path, cause=cause or first_line(error))


def first_line(error: object) -> str:
    return str(error).strip().split("\n")[0][:400]
