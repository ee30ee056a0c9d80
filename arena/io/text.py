"""Reading text and settings files as people really save them."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from arena.errors import ArenaError
from evaluators.reading.charsets import read_text

MAX_SETTINGS_BYTES = 1_000_000
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")


class Strict(BaseModel):
    """A record read from a user's file or browser, where a mistyped key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


T = TypeVar("T", bound=BaseModel)


def encodable(text: str) -> str:
    """UTF-8 cannot hold half a surrogate pair. One character stands in for it, so offsets stay right."""
    return text if text.isascii() else _HALF_A_PAIR.sub("\ufffd", text)


def read_toml(path: Path, record: type[T]) -> T:
    text = read_text(path, MAX_SETTINGS_BYTES).replace("\r\n", "\n").replace("\r", "\n")
    try:
        return record.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(path, text, str(error)) from error
    except ValidationError as error:
        raise ArenaError("{path} has a mistake: {cause}.", path=path, cause=describe(error)) from error
    except (RecursionError, ValueError) as error:  # endless brackets or digits
        raise _not_toml(path, text, str(error)) from error


def _not_toml(path: Path, text: str, cause: str) -> ArenaError:
    if cause.startswith(("Unescaped", "Invalid hex value", "Escaped character")):
        return ArenaError(
            "{path} is not valid TOML: {cause}. Put a Windows path in single quotes.", path=path, cause=cause
        )
    # Input methods and web pages bring spaces and quotes that look just like the right ones.
    if place := re.search(r"line (\d+), column (\d+)", cause):
        found = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
        if not found.isascii():
            cause += f", found {found!r} ({unicodedata.name(found, 'unnamed')})"
    return ArenaError("{path} is not valid TOML: {cause}.", path=path, cause=cause)


def describe(error: ValidationError) -> str:
    """The first problem, by key. The value is left out, since it could be a secret."""
    # A mistyped key also makes the right one missing; the typo is the one to show.
    problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    key = ".".join(str(part) for part in problem["loc"])
    if problem["type"] == "extra_forbidden":
        return f"unknown key '{key}'"
    return f"'{key}': {problem['msg']}" if key else problem["msg"]
