"""The prose of a caption, without Markdown, a model's markup or tags, with each character's place in it.

A Markdown parser would give the text but not those places, which spans and token probabilities need.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from evaluators.claims.grammar import Claim, Offsets
from evaluators.claims.markup import hidden_places
from evaluators.claims.tag_lists import tag_lists

_MARKER = re.compile(r"[ \t>]*(?P<bullet>(?:[-*+]|\d{1,3}[.)])[ \t]+|[•・][ \t]*)?")
_RULE = re.compile(r"[\s|:]*[-=*_]{3,}[-=*_\s|:]*")  # a thematic break, or what stands under a heading
_UNDERLINE = re.compile(r"\s*={3,}\s*|(?=.*\|)[\s|:]*-{3,}[-\s|:]*")  # of a title, or of a table's first row
_HEADING = re.compile(r"#{1,6}(?:\s.*)?|```.*|[*_]*[^\s、。:：]{1,15}(?: [^\s:：]+){0,2}[:：][*_]*\s*")
_BOLD_TITLE = re.compile(r"(\*\*|__)[^*_.!?。！？]+\1\s*")
_LABEL = re.compile(r"(\*\*|__)[^*_]{1,60}?(?:[:：]\1|\1[ \t]*[:：])[ \t]*")  # "**Colours:** red and white"
_INLINE = re.compile(r"\*+|`+|~~|(?<!\w)_+|_+(?!\w)|!?\[(?=[^\[\]]*\]\()|\]\([^()\s]*\)")


@dataclass(frozen=True)
class ProseLine:
    text: str
    places: tuple[int, ...]  # for each character. Markup that reads as a space lends it its first place.

    def original(self, span: Offsets) -> Offsets:
        return self.places[span[0]], self.places[span[1] - 1] + 1


def prose_lines(text: str) -> Iterator[ProseLine]:
    """Without headings, labels, list markers, emphasis and links' addresses."""
    lines = list(re.finditer(r"[^\r\n]+", text))
    tags = {place for each in tag_lists(text) for place in range(*each.span)}
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        marker = _MARKER.match(line[0])
        assert marker  # all of it is optional
        start, rest = line.start() + marker.end(), line[0][marker.end() :]
        titled = _HEADING.fullmatch(rest) or (not marker["bullet"] and _BOLD_TITLE.fullmatch(rest))
        if titled or _RULE.fullmatch(line[0]) or (following and _UNDERLINE.fullmatch(following[0])):
            continue
        label = _LABEL.match(rest)
        hidden, spaces = hidden_places(rest)
        hidden.update(index for found in _INLINE.finditer(rest) for index in range(*found.span()))
        hidden -= spaces
        shown = range(label.end() if label else 0, len(rest))
        kept = [index for index in shown if index not in hidden and start + index not in tags]
        words = "".join(" " if index in spaces else rest[index] for index in kept)
        yield ProseLine(words, tuple(start + index for index in kept))


ReadClaims = Callable[[str], list[Claim]]


def through_markup(claims_of_line: ReadClaims, claims_of_tag: ReadClaims) -> ReadClaims:
    """Line by line and tag by tag, so that neither a denial nor a phrase reaches into the next."""

    def claims(text: str) -> list[Claim]:
        tags = (ProseLine(tag.text, tag.places) for each in tag_lists(text) for tag in each.tags)
        read = [(line, claims_of_line) for line in prose_lines(text)] + [(tag, claims_of_tag) for tag in tags]
        return [
            replace(claim, span=line.original(claim.span), focus=tuple(map(line.original, claim.focus)))
            for line, claims_of in sorted(read, key=lambda each: each[0].places[:1])
            for claim in claims_of(line.text)
        ]

    return claims


def before_the_cut(text: str) -> int:
    """How far a claim may reach in a text that a token limit ended: "a fire" may be half of "a fire hose"."""
    return len(re.sub(r"\w[\s*_`]*\Z", "", text))
