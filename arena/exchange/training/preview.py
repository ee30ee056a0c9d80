"""A first look at a training set, so that the user can say which column holds the captions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from arena.errors import ArenaError, Message
from arena.exchange.training.opening import open_set
from arena.workflows.audit.captions import CaptionSource
from evaluators.reading.columns import MissingColumns

_READ, _SHOWN = 50, 3


@dataclass(frozen=True)
class Peek:
    """All empty for a folder without captions."""

    layout: str = ""
    columns: Sequence[str] = ()  # what `response` may be given
    column: str = ""  # the one that would be used
    captions: Sequence[str] = ()
    problem: Message | None = None


def peek(source: CaptionSource) -> Peek:
    try:
        with open_set(source) as opened:
            if not opened.parts:
                return Peek()
            layout, first = opened.parts[0].layout.name, list(islice(opened.parts[0].captions(), _READ))
    except ArenaError as error:
        missing = next((each for each in (error, error.__cause__) if isinstance(each, MissingColumns)), None)
        return Peek(columns=[*filter(None, missing.header if missing else ())], problem=error.message)
    columns = [*dict.fromkeys(name for each in first for name in each.columns if name)]
    texts = [each.reply.text for each in first if each.reply and each.reply.text]
    return Peek(layout, columns, next((each.column for each in first if each.column), ""), texts[:_SHOWN])
