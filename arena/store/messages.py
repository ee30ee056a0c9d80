"""Errors and warnings as JSON cells, and back."""

from collections.abc import Mapping
from typing import Any

from arena.errors import Message


def message_cell(told: Message | None) -> dict[str, Any] | None:
    return told.parts() if told else None


def stored_message(cell: Mapping[str, Any] | None) -> Message | None:
    return Message.from_parts(cell) if cell else None
