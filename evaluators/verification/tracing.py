"""An edited text that knows where each of its characters came from, and the Markdown around it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate
from operator import itemgetter

from evaluators.claims.grammar import Edit, Offsets
from evaluators.claims.markup import groundings, markup_places
from evaluators.claims.prose import ProseLine
from evaluators.claims.tag_lists import tag_lists

_EMPHASIS = re.compile(
    r"(\*{1,3}|`|~~|(?<!\w)_{1,2})(?P<text>\S(?:.*?\S)??)\1|!?\[(?P<label>[^]]+)]\([^()\s]*\)"
)
_LINE_END = re.compile(r"[^\r\n]*")
_PIECE = re.compile(r"[0-9A-Za-z]+|.", re.DOTALL)  # in a script without spaces, each character
_ANYWHERE = frozenset((" ", "a", "an"))  # too common to tell where they came from

Traced = list[tuple[str, int]]  # each character of an edited text, with the place that it came from
place_of = itemgetter(1)


def spelt(traced: Traced) -> str:
    return "".join(character for character, _ in traced)


def applied(traced: Traced, edits: Sequence[Edit]) -> Traced:
    """The places stay in order: new words take the place of a character that they replace."""
    result = list(traced)
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end), reverse=True):
        before = place_of(traced[max(edit.start - 1, 0)])  # for words that replace none
        result[edit.start : edit.end] = _aligned(traced[edit.start : edit.end], edit.text, before)
    return result


def _aligned(old: Traced, text: str, before: int) -> Traced:
    """A word that an edit writes again keeps its own place, and so its emphasis."""
    olds, news = _PIECE.findall(spelt(old)), _PIECE.findall(text)
    ends = list(accumulate(map(len, olds), initial=0))
    matcher = SequenceMatcher(
        lambda piece: piece in _ANYWHERE, [each.lower() for each in olds], [each.lower() for each in news]
    )
    result: Traced = []
    for change, first, last, start, end in matcher.get_opcodes():
        words, places = "".join(news[start:end]), list(map(place_of, old[ends[first] : ends[last]]))
        if change == "equal":
            result += zip(words, places, strict=True)
        elif places:
            # The "an" for "a red" stands for its first word. A new phrase is not its first word's to stress.
            place = places[-1] if " " in words.strip() else places[0]
            result += ((character, place) for character in words)
        else:
            place = place_of(result[-1]) if result else before
            result += ((character, place) for character in words)
    return result


def with_prose(text: str, changed: Sequence[tuple[ProseLine, Traced]]) -> Traced:
    """The text with other prose in these lines, which are in order. A line that has no word left goes."""
    result = [(character, place) for place, character in enumerate(text)]
    markup, lasting = markup_places(text), _lasting(text)
    for line, prose in reversed(changed):
        start, end = line_around(text, line.places[0], line.places[-1])
        if any(character.isalnum() for character, _ in prose):
            line = replace(line, places=tuple(place for place in line.places if place not in markup))
            prose = _without_stand_ins(prose, markup)
            new = sorted([*prose, *_markup(text, (start, end), line, prose)], key=place_of)
        elif not (new := [(text[place], place) for place in range(start, end) if place in lasting]):
            start, end = with_its_break(text, start, end)
        result[start:end] = new
        text = text[:start] + spelt(new) + text[end:]
    return result


def _lasting(text: str) -> set[int]:
    """What outlives the prose on its line: tags, and special tokens that are no thing's box."""
    boxed = {place for each in groundings(text) for place in range(*each.span)}
    return (markup_places(text) - boxed) | {place for each in tag_lists(text) for place in range(*each.span)}


def _without_stand_ins(prose: Traced, markup: set[int]) -> Traced:
    """The spaces that markup was read as."""
    firsts = {place: index for index, (_, place) in reversed(list(enumerate(prose))) if place in markup}
    return [each for index, each in enumerate(prose) if each[0] != " " or firsts.get(place_of(each)) != index]


def _markup(text: str, extent: Offsets, line: ProseLine, prose: Traced) -> Traced:
    """Without the marks that would be left around nothing, or against a space, where they mark nothing."""
    left: dict[int, str] = {}
    for character, place in prose:
        left[place] = left.get(place, "") + character
    former = set(line.places)
    gone = set(former)
    for pair in _EMPHASIS.finditer(text, *extent):
        inside = range(*pair.span("text" if pair["text"] else "label"))
        words = "".join(left.get(place, "") for place in inside)
        if not former.isdisjoint(inside) and (not words or (pair["text"] and words != words.strip())):
            gone.update(range(*pair.span()))
    return [(text[place], place) for place in range(*extent) if place not in gone]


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
