"""Taking refuted claims out of a caption, and leaving every other character as it is.

No model writes here: a small one drops true sentences and invents new ones whenever it is asked to.
"""

import re
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass

from evaluators.claims.grammar import Claim, Grammar, Offsets
from evaluators.claims.prose import ProseLine, prose_lines

_EMPHASIS = re.compile(
    r"(\*{1,3}|`|~~|(?<!\w)_{1,2})(?P<text>\S(?:.*?\S)??)\1|!?\[(?P<label>[^]]+)]\([^()\s]*\)"
)
_LINE_END = re.compile(r"[^\r\n]*")

Traced = list[tuple[str, int]]  # each character of an edited text, with the place that it came from


@dataclass(frozen=True)
class Repair:
    text: str
    flagged: bool
    corrections: Mapping[str, str]


def repair(text: str, refuted: Mapping[str, str | None], supported: Set[str], grammar: Grammar) -> Repair:
    mended = repaired(text, refuted, grammar)
    return Repair(mended, False, {}) if mended.strip() else Repair(text, True, {})


def repaired(text: str, refuted: Collection[str], grammar: Grammar) -> str:
    """`refuted` holds claims' keys. Every mention goes, one at a time, since a cut changes its sentence."""
    while refuted and (shorter := _without_one(text, refuted, grammar)) is not None:
        text = shorter
    return text


def _without_one(text: str, refuted: Collection[str], grammar: Grammar) -> str | None:
    for line in prose_lines(text):
        if found := [claim for claim in grammar.claims_in_prose(line.text) if claim.key in refuted]:
            return "".join(character for character, _ in without_first(text, line, found, grammar))
    return None


def without_first(text: str, line: ProseLine, claims: Sequence[Claim], grammar: Grammar) -> Traced:
    """The text without one of this line's claims. A thing goes before what is said of it."""
    edits = grammar.removal(line.text, min(claims, key=lambda claim: claim.kind != "object"))
    gone = {line.places[index] for edit in edits for index in range(edit.start, edit.end)}
    added = {
        line.places[edit.start]: [(character, line.places[edit.end - 1]) for character in edit.text]
        for edit in edits
        if edit.text
    }
    extent = line_around(text, line.places[0], line.places[-1])
    if not added and not any(text[place].isalnum() for place in set(line.places) - gone):
        gone = set(range(*with_its_break(text, *extent)))
    for pair in _EMPHASIS.finditer(text, *extent):
        inside = set(range(*pair.span("text" if pair["text"] else "label"))) & set(line.places)
        if inside and inside <= gone and not inside & added.keys():  # its marks would be left around nothing
            gone.update(range(*pair.span()))
    left: Traced = []
    for place, character in enumerate(text):
        left += added.get(place, [])
        if place not in gone:
            left.append((character, place))
    return left


def line_around(text: str, start: int, end: int) -> Offsets:
    """The whole line in the text, markup and all."""
    rest = _LINE_END.match(text, end)
    assert rest
    return max(text.rfind(mark, 0, start) for mark in "\r\n") + 1, rest.end()


def with_its_break(text: str, start: int, end: int) -> Offsets:
    """What goes with a line. Of the breaks before and after it, the wider stays."""
    first, last = len(text[:start].rstrip("\r\n")), len(text) - len(text[end:].lstrip("\r\n"))
    if first == 0 or last == len(text):
        return first, last
    return (start, last) if start - first >= last - end else (first, end)
