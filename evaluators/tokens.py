"""From a model's byte tokens to characters, and from characters to a word's confidence."""

import codecs
import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean


@dataclass(frozen=True, slots=True)
class Token:
    """One generated token, as a half-open range of code points.

    The tokens that spell one kanji byte by byte all cover that same character.
    """

    start: int
    end: int
    logprob: float


@dataclass(frozen=True, slots=True)
class ScoredWord:
    start: int
    end: int
    probability: float


class Transcript:
    """Collects a reply token by token, keeping each token's place in the text."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._pieces: list[tuple[bytes, float | None]] = []
        self._raw = ""

    def __len__(self) -> int:
        return len(self._pieces)

    def add(self, data: bytes, logprob: float | None) -> None:
        self._pieces.append((data, logprob))
        self._raw += self._decoder.decode(data)

    @property
    def text(self) -> str:
        """The whole characters so far, without the space that tokenizers put around a reply."""
        return self._raw.strip()

    def tokens(self) -> tuple[Token, ...] | None:
        """Every token that shows in `text`, or None unless all came with a probability."""
        owners = _character_of_each_byte(b"".join(data for data, _ in self._pieces))
        skipped = len(self._raw) - len(self._raw.lstrip())
        tokens, position = [], 0
        for data, logprob in self._pieces:
            if logprob is None:
                return None
            if data:
                first, last = owners[position], owners[position + len(data) - 1]
                tokens.append(Token(first - skipped, last + 1 - skipped, logprob))
            position += len(data)
        return clip(tokens, len(self.text))


def _character_of_each_byte(data: bytes) -> list[int]:
    """Index into `data.decode(errors="replace")` for each byte."""
    widths: list[int] = []
    while data:
        try:
            valid, broken = data.decode(), 0
        except UnicodeDecodeError as error:
            valid, broken = data[: error.start].decode(), error.end - error.start
        widths += [len(character.encode()) for character in valid]
        if broken:
            widths.append(broken)
        data = data[len(valid.encode()) + broken :]
    return [index for index, width in enumerate(widths) for _ in range(width)]


def clip(tokens: Iterable[Token], length: int) -> tuple[Token, ...]:
    """The tokens of a text cut to its first `length` characters."""
    clipped = (Token(max(token.start, 0), min(token.end, length), token.logprob) for token in tokens)
    return tuple(token for token in clipped if token.start < token.end)


def probability(tokens: Sequence[Token], start: int, end: int) -> float | None:
    """Mean probability of the tokens that wrote any part of `text[start:end]`."""
    index = bisect_right(tokens, start, key=lambda token: token.end)
    found = []
    while index < len(tokens) and tokens[index].start < end:
        found.append(math.exp(tokens[index].logprob))
        index += 1
    return fmean(found) if found else None


_KANJI = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff々"
_MARKS = "\u0300-\u036f\u3099\u309a\ufe00-\ufe0f\U000e0100-\U000e01ef"
_LETTER = f"(?:[^\\W_\u3040-\u30ff{_KANJI}][{_MARKS}]*)"
# Japanese has no spaces; a change of script is a fair word boundary for display.
_WORD = re.compile(
    f"(?:[{_KANJI}][{_MARKS}]*){{1,4}}|(?:[ぁ-ゖ][{_MARKS}]*)+|(?:[ァ-ヺー][{_MARKS}]*)+"
    f"|{_LETTER}+(?:['’]{_LETTER}+)*"
)


def score_words(text: str, tokens: Sequence[Token]) -> list[ScoredWord]:
    """Each word of `text`, in any language, with the model's confidence in it."""
    scored = ((word, probability(tokens, *word.span())) for word in _WORD.finditer(text))
    return [ScoredWord(*word.span(), value) for word, value in scored if value is not None]
