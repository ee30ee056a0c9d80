"""Which of a text's spans are still in a rewrite of it, where the rewrite does not say what it changed."""

import re
from difflib import SequenceMatcher
from functools import cached_property
from typing import Protocol

_WORD = re.compile(r"[0-9A-Za-zÀ-ɏ]+|\w")  # in a script without spaces, each character


class Stretch(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def overlap(one: Stretch, other: Stretch) -> bool:
    return one.start < other.end and other.start < one.end


class Rewrite:
    def __init__(self, before: str, after: str) -> None:
        self._before, self._after = before, after

    @cached_property
    def _words(self) -> list[tuple[int, int, bool]]:
        """Each one's start and end in the first text, and whether it was kept."""
        words = list(_WORD.finditer(self._before))
        old, new = [word[0].lower() for word in words], [word.lower() for word in _WORD.findall(self._after)]
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        kept = {block.a + offset for block in blocks for offset in range(block.size)}
        return [(word.start(), word.end(), number in kept) for number, word in enumerate(words)]

    def _kept(self, span: Stretch) -> list[bool]:
        return [kept for start, end, kept in self._words if start < span.end and span.start < end]

    def keeps_all(self, span: Stretch) -> bool:
        quote = self._before[span.start : span.end]
        moved = self._after.count(quote) >= self._before.count(quote)
        return moved or all(self._kept(span))

    def keeps_any(self, span: Stretch) -> bool:
        return self.keeps_all(span) or any(self._kept(span))
