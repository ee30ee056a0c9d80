"""Messages in Japanese, for the page and for reports."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal

from arena.errors import Message

# A `Message` is translated, and any other string is someone's own text. A tuple is its parts in a row.
Text = str | tuple["Text", ...]
Say = Callable[[Text], str]

_FOLDER = Path(__file__).with_name("translations")  # a file for each feature


@cache
def japanese() -> dict[str, str]:
    files = (json.loads(path.read_text(encoding="utf-8")) for path in sorted(_FOLDER.glob("*.json")))
    return {english: text for file in files for english, text in file.items()}


def translated(text: Text, language: Literal["en", "ja"] = "en") -> str:
    if isinstance(text, tuple):
        return "".join(translated(part, language) for part in text)
    if not isinstance(text, Message):
        return text
    template = japanese().get(text.template, text.template) if language == "ja" else text.template
    return template.format(**{name: translated(value, language) for name, value in text.values.items()})


def joined(separator: Text, parts: list[Text]) -> Text:
    return tuple(each for part in filter(None, parts) for each in (separator, part))[1:]
