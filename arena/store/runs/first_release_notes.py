"""Runs of the first release hold their set's warnings and exclusions as finished English."""

import re
from typing import Any

from arena.errors import Message, message
from arena.records.runs import Exclusion

# Every wording with values that it wrote. Nothing is ever added: runs now store their messages.
_TEMPLATES = (
    "Loaded {count} items, where the full set has {full}.",
    "{count} pictures could not be read.",
    "{count} questions lack their picture, so they can be judged but not run.",
    "The task {task} was not found.",
    "{task} has {count} of the {full} wordings.",
    "The wordings of {task} do not list the same answers in the same order.",
    "{task} has {count} kanji, where the full set has {full}.",
)
_PATTERNS = {each: re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>\\S+)", re.escape(each)) for each in _TEMPLATES}


def with_messages(selection: dict[str, Any]) -> dict[str, Any]:
    """A stored selection of either form, in today's."""
    if not isinstance(excluded := selection.get("excluded"), dict):
        return selection
    return {
        **selection,
        "excluded": [Exclusion(_message(reason), count) for reason, count in excluded.items()],
        "warnings": [_message(text) for text in selection["warnings"]],
    }


def _message(text: str) -> Message:
    for template, pattern in _PATTERNS.items():
        if found := re.fullmatch(pattern, text):
            return Message(template, dict(found.groupdict()))
    return message("{cause}", cause=text) if {"{", "}"} & set(text) else Message(text)
