"""The edits that give a claim in Japanese prose another value, in the text's own style."""

from evaluators.claims.grammar import SIDES, Claim, Edit
from evaluators.claims.japanese_questions import SIDE_NAMES, amount_like
from evaluators.claims.japanese_vocabulary import COLOURS


def correction(text: str, claim: Claim, value: str) -> list[Edit]:
    start, end = claim.focus[0]
    if claim.kind == "count" and value.isdecimal() and int(value):
        return [Edit(start, end, amount_like(text[start:end], value))]
    if claim.kind == "attribute" and claim.value in COLOURS and value in COLOURS:
        return _recoloured(text, start, end, value)
    if claim.kind == "position" and claim.value in SIDES and value in SIDES:
        return [Edit(start, end, SIDE_NAMES[value] + text[start + 1 : end])]
    return [Edit(start, end, value)] if claim.kind in ("name", "writing") else []


def _recoloured(text: str, start: int, end: int, colour: str) -> list[Edit]:
    """Some colours are adjectives and others only nouns, so what follows may change too: 赤い車, 緑色の車."""
    old, spellings = text[start:end], COLOURS[colour]
    noun = next((each for each in spellings if each.endswith("色")), spellings[0])
    adjective = next((each for each in spellings if each.endswith("い")), None)
    if not old.endswith(("い", "く")):
        return [Edit(start, end, noun if old.endswith("色") else spellings[0])]
    if adjective:
        return [Edit(start, end, adjective[:-1] + old[-1])]
    if old.endswith("く"):
        return [Edit(start, end, noun), Edit(end, end + text.startswith("て", end), "で")]
    if text.startswith(("です", "。", "！"), end) or end == len(text):
        return [Edit(start, end, noun)]
    return [Edit(start, end, noun), Edit(end, end, "だ" if text.startswith("が、", end) else "の")]
