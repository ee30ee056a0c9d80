"""Correcting the refuted claims in lists of tags, or taking them out."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set

from evaluators.claims.grammar import Claim, Edit, Grammar
from evaluators.claims.tag_lists import PROSE_FROM, Tag, tag_lists
from evaluators.verification.tag_cuts import places_of_tags
from evaluators.verification.tracing import Traced, applied, place_of, spelt

_THINGS = ("object", "name")


class TagRepair:
    """Of one text. `better` has the refuted claims, with the values to correct to. All go by key."""

    def __init__(
        self, text: str, better: Mapping[str, str | None], supported: Set[str], grammar: Grammar
    ) -> None:
        self._text, self._better, self._supported, self._grammar = text, better, supported, grammar
        self._gone, self._new = set[int](), Traced()
        self._named = Counter[str]()  # how many tags still name each thing
        self.corrections: dict[str, str] = {}

    def mended(self, traced: Traced) -> Traced:
        """`traced` is the text, in which only the prose has been changed."""
        lists = tag_lists(self._text)
        self._named.update(c.key for each in lists for tag in each.tags for c in self._claims(tag.text))
        for each in lists:
            dropped = {tag for tag in each.tags if not self._stays(tag)}
            self._gone |= places_of_tags(self._text, each, dropped)
        return sorted(
            [*self._new, *(each for each in traced if place_of(each) not in self._gone)], key=place_of
        )

    def _claims(self, words: str) -> list[Claim]:
        return [claim for claim in self._grammar.claims_in_tag(words) if claim.kind != "statement"]

    def _stays(self, tag: Tag) -> bool:
        """Mends it, if anything of it is to be kept."""
        claims = self._claims(tag.text)
        faults = sorted((c for c in claims if c.key in self._better), key=lambda c: c.kind not in _THINGS)
        if not faults:
            return True
        words = list(zip(tag.text, tag.places, strict=True))
        for fault in faults:
            now = self._claims(spelt(words))
            if claim := next((each for each in now if each.key == fault.key), None):
                words = self._without(words, claim, now)
        self._named.subtract(claim.key for claim in claims)
        self._named.update(claim.key for claim in self._claims(spelt(words)))
        if words:
            self._write(tag, words)
        return bool(words)

    def _without(self, words: Traced, fault: Claim, claims: Sequence[Claim]) -> Traced:
        text = spelt(words)
        if (better := self._better[fault.key]) and (edits := self._grammar.correction(text, fault, better)):
            self.corrections[fault.key] = edits[0].text
            return applied(words, edits)
        things = [c for c in claims if c.kind in _THINGS and c.key not in self._better]
        if fault.kind in (*_THINGS, "denial"):  # "woman holding kite" may be all that names the woman
            things = [c for c in things if c.key in self._supported and self._named[c.key] < 2]
        if not things and len(text.split()) < PROSE_FROM:
            return []
        start, end = fault.focus[0][0], fault.focus[-1][1]
        plainly = [Edit(start, end + text.startswith((" ", "の"), end))]
        for edits in (self._grammar.removal(text, fault), *([] if fault.kind in _THINGS else [plainly])):
            after = applied(words, edits)
            left = {claim.key for claim in self._claims(spelt(after))}
            if fault.key not in left and all(thing.key in left for thing in things):
                return after if any(map(str.isalnum, spelt(after))) else []
        return words[slice(*things[0].span)] if things else []

    def _write(self, tag: Tag, words: Traced) -> None:
        """In the tag's own spelling: with underscores, and "2girls" as one word."""
        space = (
            "_" if "_" in tag.written else " " if " " in tag.written or not tag.text[0].isdecimal() else ""
        )
        self._gone.update(tag.places)
        written = ((space if character == " " else character, place) for character, place in words)
        self._new += (each for each in written if each[0])
