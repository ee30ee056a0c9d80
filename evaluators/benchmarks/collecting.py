"""The set that rows add up to."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

from evaluators.benchmarks.protocol import Example, Loaded
from evaluators.errors import ArenaError, Message, message

GOLD_NO_OPTION = message("the gold answer is not an option")


class GoldNoOption(ArenaError):
    """No reply could be right. A user cannot mend a published set, so its loader leaves the row out."""


def not_one_of(column: str, written: str, known: Iterable[str]) -> Message:
    return message(
        "The {column} {written} is not one of {known}.",
        column=column,
        written=written,
        known=", ".join(known),
    )


def one_spelling(examples: Iterable[Example]) -> list[Example]:
    """Categories that were typed in another case or width take the spelling that came first."""
    first: dict[str, str] = {}

    def spelt(category: str) -> str:
        return first.setdefault(unicodedata.normalize("NFKC", category).casefold().rstrip(".。"), category)

    return [replace(each, item=replace(each.item, category=spelt(each.item.category))) for each in examples]


def collect(
    examples: Sequence[Example],
    origin: str,
    terms: str,
    *,
    excluded: Iterable[Message] = (),
    documented: int | None = None,
    notes: Iterable[Message] = (),
) -> Loaded:
    """`excluded` holds one reason for each item left out; `documented` is the size of the full set."""
    reasons = Counter(excluded)
    if not examples:
        raise ArenaError.of(_nothing_usable(origin, reasons))
    [(commonest, uses)] = Counter(example.item.id for example in examples).most_common(1)
    if uses > 1:
        raise ArenaError("{path} uses the id {id} for {count} items.", path=origin, id=commonest, count=uses)
    if documented not in (None, len(examples)):
        count, full = f"{len(examples):,}", f"{documented:,}"
        notes = (
            message("Loaded {count} items, where the full set has {full}.", count=count, full=full),
            *notes,
        )
    return Loaded(examples, origin, terms, reasons, tuple(notes))


def _nothing_usable(origin: str, reasons: Counter[Message]) -> Message:
    if not reasons:
        return message("{path} has no usable items.", path=origin)
    counted = (message("{what}: {count}", what=why, count=count) for why, count in reasons.items())
    listed = reduce(lambda one, other: message("{one}, {other}", one=one, other=other), counted)
    return message("{path} has no usable items ({reasons}).", path=origin, reasons=listed)
