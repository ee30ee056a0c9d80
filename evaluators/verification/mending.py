"""Correcting or cutting claims a sentence at a time. Each edit is read before it is made.

Sentences are taken from the last to the first, so that an "it" still means what it meant when it was checked.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache

from evaluators.claims.grammar import Claim, Edit, Grammar, Offsets
from evaluators.claims.prose import ProseLine, prose_lines
from evaluators.sentences import sentence_spans
from evaluators.verification.tracing import Traced, applied, place_of, spelt, with_prose

_THINGS = ("object", "name")
_NEIGHBOURS = 2  # sentences on either side that are read with one
_RUNAWAY = 1000  # characters. A longer sentence is a loop, and is too slow to read again after every edit.
_FEW = 3  # faults that are mended one by one even in such a sentence


@dataclass(frozen=True)
class Mention:
    """A claim, with its focus in the caption as it was given. An edit may change the key, but not that."""

    claim: Claim
    start: int
    end: int

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end

    def is_like(self, other: "Mention") -> bool:
        return self.claim.kind == other.claim.kind and self.overlaps(other)


@dataclass(frozen=True)
class _Passage:
    traced: Traced
    text: str
    mentions: Sequence[Mention]


def _mentions(claims: Sequence[Claim], places: Sequence[int]) -> list[Mention]:
    """A whole sentence is never a fault of its own."""
    parts = (claim for claim in claims if claim.kind != "statement")
    return [Mention(claim, places[claim.focus[0][0]], places[claim.focus[-1][1] - 1] + 1) for claim in parts]


class Mending:
    """Of one text. `better` holds the values to correct to, and `supported` the things to keep, by key."""

    def __init__(
        self, text: str, better: Mapping[str, str | None], supported: Set[str], grammar: Grammar
    ) -> None:
        self._text, self._better, self._supported, self._grammar = text, better, supported, grammar
        # A looping caption asks the same again and again.
        self._claims, self._removal = cache(grammar.claims_in_prose), cache(grammar.removal)
        self._lines = [(line, _mentions(self._claims(line.text), line.places)) for line in prose_lines(text)]
        self.mentions = [mention for _, mentions in self._lines for mention in mentions]
        self._keys = {mention.claim.key for mention in self.mentions}
        self._wrong_things = set[int]()  # their places
        self._named = Counter[str]()  # how often the text still names each thing to keep
        self.corrected: dict[Mention, str] = {}  # with the words that were put in
        self.failed = False

    def without(self, faults: Set[Mention]) -> Traced:
        things = (fault for fault in faults if fault.claim.kind in _THINGS)
        self._wrong_things = {place for thing in things for place in range(thing.start, thing.end)}
        self._named = Counter(thing.claim.key for thing in self._to_keep(self.mentions))
        changed = [
            (line, self._line(line, own))
            for line, mentions in reversed(self._lines)
            if (own := [mention for mention in mentions if mention in faults])
        ]
        return with_prose(self._text, changed[::-1])

    def _line(self, line: ProseLine, faults: Sequence[Mention]) -> Traced:
        starts = [line.places[start] for start, _ in sentence_spans(line.text)]
        by_sentence: dict[int, list[Mention]] = {}
        for fault in sorted(faults, key=self._turn):
            by_sentence.setdefault(bisect_right(starts, fault.start) - 1, []).append(fault)
        now = list(zip(line.text, line.places, strict=True))
        starts.append(line.places[-1] + 1)
        for number, own in sorted(by_sentence.items(), reverse=True):
            start, end = starts[number : number + 2]
            earlier = starts[max(number - _NEIGHBOURS, 0) : number + 1]
            opening = next(place for place in earlier if start - place <= _RUNAWAY)
            whole = end - start > _RUNAWAY and len(own) > _FEW
            for fault in own[:1] if whole else own:
                self._mend(now, (opening, end), fault, whole)
        return now

    def _turn(self, fault: Mention) -> tuple[bool, bool, bool]:
        """Cuts first, and a thing before what is said of it. A name is corrected after what is said of it."""
        corrects, kind = self._better.get(fault.claim.key) is not None, fault.claim.kind
        return corrects, (kind in _THINGS) == corrects, kind != "count"

    def _mend(self, now: Traced, extent: Offsets, fault: Mention, whole: bool) -> None:
        start, own_end = (bisect_left(now, place, key=place_of) for place in extent)
        following = _NEIGHBOURS
        while True:
            end = _after_sentences(now, own_end, following)
            before = self._read(now[start:end])
            if (mention := self._standing(fault, before)) is None:
                return  # it went with another
            after = (None if whole else self._corrected(before, fault, mention)) or self._cut(
                before, fault, mention, whole
            )
            if after is None:
                self.failed = True
                return
            # A cut takes the sentences that go on about its thing, and there may be more of them.
            following *= 2
            reaches_the_end = _last_letters(after) != _last_letters(before)
            if not reaches_the_end or _after_sentences(now, own_end, following) == end:
                break
        self._named.subtract(thing.claim.key for thing in self._to_keep(before.mentions))
        self._named.update(thing.claim.key for thing in self._to_keep(after.mentions))
        now[start:end] = after.traced

    def _read(self, traced: Traced) -> _Passage:
        text = spelt(traced)
        return _Passage(traced, text, _mentions(self._claims(text), list(map(place_of, traced))))

    def _standing(self, fault: Mention, passage: _Passage) -> Mention | None:
        """By its key, or else by its words: the count of "three red boats" is another without "red"."""
        alike = [each for each in passage.mentions if each.is_like(fault)]
        same = (each for each in alike if each.claim.key == fault.claim.key)
        better = self._better.get(fault.claim.key)
        reworded = (each for each in alike if each.claim.key not in self._keys and each.claim.value != better)
        return next(same, None) or next(reworded, None)

    def _corrected(self, before: _Passage, fault: Mention, mention: Mention) -> _Passage | None:
        if (better := self._better.get(fault.claim.key)) is None:
            return None
        shared = [each for each in before.mentions if each.is_like(mention) and each != mention]
        if any(self._better.get(each.claim.key) != better for each in shared):
            return None  # one word gives the side of both in "a cat and a dog are on the left"
        if not (edits := self._grammar.correction(before.text, mention.claim, better)):
            return None
        after = self._read(applied(before.traced, edits))
        stands = any(each.is_like(mention) and each.claim.key == mention.claim.key for each in after.mentions)
        adds = any(
            not each.overlaps(mention) and not any(map(each.is_like, before.mentions))
            for each in _new(before, after)
        )
        if stands or adds or self._lost(before, after, mention):
            return None
        self.corrected |= dict.fromkeys((fault, *shared), edits[0].text)
        return after

    def _cut(self, before: _Passage, fault: Mention, mention: Mention, whole: bool) -> _Passage | None:
        for edits in self._cuts(before.text, mention.claim, whole):
            after = self._read(applied(before.traced, edits))
            if lost := self._lost(before, after):
                after = self._read(
                    applied(before.traced, _with_listing(before.text, edits, lost, self._grammar))
                )
            adds = any(not _was_said(each, before, mention) for each in _new(before, after))
            if not (adds or self._standing(fault, after) or self._lost(before, after)):
                return after
        return None

    def _cuts(self, text: str, claim: Claim, whole: bool) -> Iterator[Sequence[Edit]]:
        """The narrowest first: the grammar's, the sentence, and that with those which follow."""
        if not whole and (edits := self._removal(text, claim)):
            yield edits
        spans = [span for span in sentence_spans(text) if span[1] > claim.focus[0][0]]
        start = spans[0][0]
        for _, end in spans:
            # The last sentence takes the space before it, and any at the end of the line stays.
            yield [
                Edit(start, end) if end < len(text) else Edit(len(text[:start].rstrip()), len(text.rstrip()))
            ]

    def _to_keep(self, mentions: Sequence[Mention]) -> list[Mention]:
        things = (
            each for each in mentions if each.claim.kind in _THINGS and each.claim.key in self._supported
        )
        return [thing for thing in things if thing.start not in self._wrong_things]

    def _lost(self, before: _Passage, after: _Passage, corrected: Mention | None = None) -> list[Claim]:
        """The things to keep that the text would name nowhere."""
        things = self._to_keep(before.mentions)
        here = Counter(thing.claim.key for thing in things)
        left = {thing.claim.key for thing in self._to_keep(after.mentions)}
        lost: dict[str, Claim] = {}
        for thing in things:
            key = thing.claim.key
            if (
                key not in left
                and self._named[key] <= here[key]
                and not (corrected and thing.overlaps(corrected))
            ):
                lost.setdefault(key, thing.claim)
        return list(lost.values())


def _after_sentences(traced: Traced, start: int, count: int) -> int:
    """Where so many sentences from here end, or fewer if they run on."""
    ahead = spelt(traced[start : start + count * _RUNAWAY // _NEIGHBOURS])
    ends = [end for _, end in sentence_spans(ahead)]
    if start + len(ahead) < len(traced):
        ends.pop()  # it is not whole
    return start + max(ends[:count], default=0)


def _last_letters(passage: _Passage) -> Traced:
    return [each for each in passage.traced if each[0].isalnum()][-1:]


def _new(before: _Passage, after: _Passage) -> list[Mention]:
    keys = {each.claim.key for each in before.mentions}
    return [each for each in after.mentions if each.claim.key not in keys]


def _was_said(mention: Mention, before: _Passage, cut: Mention) -> bool:
    """Whether a claim with a new key says no more than the text did before the cut."""
    if alike := [each for each in before.mentions if each.is_like(mention)]:
        return any(mention.claim.subject in each.claim.subject for each in alike)  # of the same thing
    # Words of its own sentence that are only read now: "a cup is [on a desk] near the man".
    end = next(end for _, end in sentence_spans(before.text) if end > cut.claim.focus[0][0])
    return mention.claim.kind in ("position", "action") and mention.start <= place_of(before.traced[end - 1])


def _with_listing(text: str, cuts: Sequence[Edit], things: Sequence[Claim], grammar: Grammar) -> list[Edit]:
    """The cuts, with a listing after the last sentence that they touch, or in its place if it goes whole."""
    if not (listing := grammar.listing(things)):
        return list(cuts)
    stop, gap = (".", " ") if grammar.language == "en" else ("。", "")
    *others, last = sorted(cuts, key=lambda edit: edit.start)
    end = next(end for _, end in sentence_spans(text) if end >= last.end)
    end = max(len(text[:end].rstrip()), last.start)
    rest = text[last.end : end]
    ending = (text[: last.start] + last.text + rest)[-1:]
    lead = stop + gap if ending.isalnum() else gap * bool(ending.strip())
    if any(map(str.isalnum, rest)):
        return [*others, last, Edit(end, end, lead + listing)]
    return [*others, *_around(text, Edit(last.start, end, last.text + rest + lead + listing), things)]


def _around(text: str, edit: Edit, things: Sequence[Claim]) -> Iterator[Edit]:
    """The edit in parts, so that each thing which it names again keeps its place."""
    start, words = edit.start, edit.text
    for thing in things:
        first, last = thing.focus[0][0], thing.focus[-1][1]
        found = re.search(re.escape(text[first:last]), words, re.IGNORECASE)
        if found and start <= first and last <= edit.end:
            yield Edit(start, first, words[: found.start()])
            yield Edit(first, last, found[0])
            start, words = last, words[found.end() :]
    yield Edit(start, edit.end, words)
