"""The smallest cut that takes a claim out of Japanese prose: a word, a list's item, or the sentence."""

import re
from collections.abc import Sequence

from evaluators.claims.grammar import Claim, Edit
from evaluators.sentences import sentence_spans

_REFERS_BACK = re.compile("それ|その|これは|これら|彼")
_JOINER = re.compile("[とや]、?|、")


def removal(text: str, claim: Claim, neighbours: Sequence[Claim]) -> list[Edit]:
    """`neighbours` are all the claims in the text."""
    start, end = claim.focus[0][0], claim.focus[-1][1]
    if claim.kind != "object" and end < claim.span[1]:  # 赤い塔, 赤色の塔, 3隻の船
        return [Edit(start, end + (text[end] in "のな"))]
    return (_from_list(text, claim, neighbours) if claim.kind == "object" else []) or _sentence(text, claim)


def _from_list(text: str, claim: Claim, neighbours: Sequence[Claim]) -> list[Edit]:
    def phrase(thing: Claim) -> tuple[int, int]:
        return min(c.span[0] for c in neighbours if c.span[1] == thing.span[1]), thing.span[1]

    start, end = phrase(claim)
    others = [phrase(each) for each in neighbours if each.kind == "object"]
    if text[:start].endswith(("の", "た", "る", "い")):  # more describes it, and would pass to its neighbour
        return []
    if (joiner := _JOINER.match(text, end)) and any(first == joiner.end() for first, _ in others):
        return [Edit(start, joiner.end())]
    before = [last for _, last in others if last < start and _JOINER.fullmatch(text, last, start)]
    return [Edit(before[0], end)] if before and not text.startswith("の", end) else []


def _sentence(text: str, claim: Claim) -> list[Edit]:
    (start, end), *following = (span for span in sentence_spans(text) if span[1] >= claim.span[1])
    for _, further in following if claim.kind == "object" else ():
        if not _REFERS_BACK.match(text, end):
            break
        end = further
    return [Edit(start, end)]
