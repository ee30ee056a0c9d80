"""What a user is told when something cannot be done."""

from evaluators.errors import ArenaError, Message, cannot_read, first_line, message

__all__ = ["ArenaError", "Message", "NoSharedItems", "cannot_read", "explain", "first_line", "message"]


class NoSharedItems(ArenaError):
    """To a gate this is nothing to compare, and no mistake in the command."""


def explain(error: BaseException) -> Message:
    """Any exception as one line for a user."""
    if isinstance(error, ArenaError):
        return error.message
    return message("{kind}: {detail}", kind=type(error).__name__, detail=first_line(error))
