"""Checks quoted words against what OCR reads."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import LCSseq, Levenshtein

from evaluators.claims.grammar import Claim, Grammar
from evaluators.language import has_japanese
from evaluators.verification.protocol import Edges, Probe
from evaluators.verification.witnesses.passages import WORD, passages, plain, script_of
from evaluators.verification.witnesses.senses import Line, Read

_READ, _MISREAD, _CONTRADICTED = 0.99, 0.5, 0.05  # agreements
_CONFIDENT = 0.95
_NEAR = 0.6  # the share of characters that two wordings of one text have in common
_SHORTEST_NEAR = 4  # characters: shorter texts resemble each other by chance
_LARGE = 0.05  # of the picture, which a watermark's letters are not
_DOMINANT = 2  # times the size of any other line's letters


@dataclass(frozen=True)
class _Reading:
    text: str
    lines: Sequence[Line]

    @property
    def box(self) -> Edges:
        lefts, tops, rights, bottoms = zip(*(line.box for line in self.lines), strict=True)
        return min(lefts), min(tops), max(rights), max(bottoms)

    @property
    def is_whole(self) -> bool:
        return plain(self.text) == plain("".join(line.text for line in self.lines))


class Writing:
    def __init__(self, name: str, read: Read) -> None:
        self.name, self._read = name, read

    def sees(self, claim: Claim, grammar: Grammar) -> bool:
        return claim.kind == "writing"

    def evidence(self, claims: Sequence[Claim], grammar: Grammar) -> list[Probe | None]:
        lines = self._read()
        quoted = {plain(claim.value) for claim in claims}
        return [self._probe(claim.value, lines, quoted) for claim in claims]

    def _probe(self, words: str, lines: Sequence[Line], quoted: set[str]) -> Probe | None:
        wanted = plain(words)
        readings = (each for passage in passages(lines) for each in _readings(passage, len(wanted)))
        nearest = max(readings, key=lambda each: (_likeness(wanted, each), each.is_whole), default=None)
        if nearest is None or not wanted:
            return None
        likeness = _likeness(wanted, nearest)
        every_word = {plain(word) for line in lines for word in WORD.findall(line.text)}
        if likeness == 1:
            return Probe("reading", words, nearest.text, _READ, self.name, box=nearest.box)
        script = script_of(words)
        if likeness < _NEAR and script and script != script_of("".join(line.text for line in lines)):
            return None  # a translation, or a script that OCR cannot read
        scattered = script == "en" and every_word.issuperset(map(plain, WORD.findall(words)))
        is_near = likeness >= _NEAR and len(wanted) >= _SHORTEST_NEAR
        instead = nearest if is_near else _dominant(lines)
        agreement = _MISREAD * likeness**2
        if instead and not scattered and _corrects(instead, words, quoted):
            agreement = min(agreement, _CONTRADICTED)
            return Probe("reading", words, instead.text, agreement, self.name, instead.text, instead.box)
        return Probe("reading", words, nearest.text, agreement, self.name, box=nearest.box)


def _likeness(wanted: str, reading: _Reading) -> float:
    return Levenshtein.normalized_similarity(wanted, plain(reading.text))


def _readings(passage: Sequence[Line], length: int) -> Iterator[_Reading]:
    """From each word on, the runs of words that come nearest to that many characters."""
    text, words = "", list[tuple[int, int, int]]()
    for number, line in enumerate(passage):
        text += "" if has_japanese(text[-1:]) else " "
        own = unicodedata.normalize("NFKC", line.text)
        words += [(len(text) + word.start(), len(text) + word.end(), number) for word in WORD.finditer(own)]
        text += own
    for place, (start, _, first) in enumerate(words):
        ends, size = [], 0
        for word_start, end, last in words[place : place + length + 1]:
            ends.append((end, last))
            if (size := size + end - word_start) > length:
                break
        yield from (_Reading(text[start:end], passage[first : last + 1]) for end, last in ends[-3:])


def _dominant(lines: Sequence[Line]) -> _Reading | None:
    *others, largest = sorted(lines, key=_letter_size)
    if _letter_size(largest) < max([_LARGE, *(_DOMINANT * _letter_size(each) for each in others)]):
        return None
    return _Reading(largest.text.strip(), [largest])


def _letter_size(line: Line) -> float:
    left, top, right, bottom = line.box
    return min(right - left, bottom - top)


def _corrects(reading: _Reading, words: str, quoted: set[str]) -> bool:
    """OCR drops characters and swaps a letter for its like, however confident it is. Digits it gets right."""
    wanted, read = plain(words), plain(reading.text)
    if min(line.confidence for line in reading.lines) < _CONFIDENT or read in quoted:
        return False
    if script_of(read) != script_of(wanted) or (has_japanese(read) and not reading.is_whole):
        return False
    if LCSseq.similarity(wanted, read) == min(len(wanted), len(read)):  # one is a part of the other
        return False
    differs_in_digits_only = re.sub(r"\d", "0", wanted) == re.sub(r"\d", "0", read)
    return differs_in_digits_only or Levenshtein.distance(wanted, read) > max(1, len(wanted) // 8)
