"""Correcting refuted claims or taking them out, and leaving every other character as it is.

No model writes here: a small one drops true sentences and invents new ones whenever it is asked to.
"""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from evaluators.claims.grammar import Grammar
from evaluators.claims.prose import prose_lines
from evaluators.claims.tag_lists import tag_lists
from evaluators.verification.boxes import without_empty_boxes
from evaluators.verification.mending import Mending
from evaluators.verification.tag_repair import TagRepair
from evaluators.verification.tracing import place_of


@dataclass(frozen=True)
class Repair:
    text: str
    flagged: bool  # it could not be mended, so `text` is the caption as it was
    corrections: Mapping[str, str]  # by a claim's key, the words that were put in, or would have been


def repair(text: str, refuted: Mapping[str, str | None], supported: Set[str], grammar: Grammar) -> Repair:
    """Claims are given by key, and a refuted one with a better value if one is known."""
    if not refuted:
        return Repair(text, False, {})
    mending = Mending(text, refuted, supported, grammar)
    faults = {mention for mention in mending.mentions if mention.claim.key in refuted}
    tags = TagRepair(text, refuted, supported, grammar)
    traced = tags.mended(mending.without(faults))
    left = set(map(place_of, traced))
    corrections = tags.corrections | {
        fault.claim.key: words
        for fault, words in mending.corrected.items()
        if not left.isdisjoint(range(fault.start, fault.end))  # a later cut may have taken it
    }
    mended = without_empty_boxes(text, traced, refuted.keys() - corrections.keys(), grammar)
    changed = faults or mended != text
    if changed and (mending.failed or not _has_words(mended) or _still_claims(mended, refuted, grammar)):
        return Repair(text, True, tags.corrections | _right_words(text, refuted, grammar))
    return Repair(mended, False, corrections)


def _has_words(text: str) -> bool:
    return any(each.tags for each in tag_lists(text)) or any(
        each.isalnum() for line in prose_lines(text) for each in line.text
    )


def _still_claims(text: str, refuted: Mapping[str, str | None], grammar: Grammar) -> bool:
    """A value that a correction put in is no fault: the colours of two cars may have been swapped."""
    right = {(key.partition("/")[0], better) for key, better in refuted.items()}
    return any(
        claim.key in refuted
        and claim.kind != "statement"
        and (claim.kind, claim.value or claim.subject) not in right
        for claim in grammar.claims(text)
    )


def _right_words(text: str, refuted: Mapping[str, str | None], grammar: Grammar) -> dict[str, str]:
    words: dict[str, str] = {}
    for line in prose_lines(text):
        for key, claim in {claim.key: claim for claim in grammar.claims_in_prose(line.text)}.items():
            if (better := refuted.get(key)) and (edits := grammar.correction(line.text, claim, better)):
                words.setdefault(key, edits[0].text)
    return words
