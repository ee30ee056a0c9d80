"""A check's repair as corrections of spans, which a person can accept one by one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate

from arena.records.annotations import Mark
from arena.records.checks import Check
from arena.workflows.label.correcting import corrected
from evaluators.claims.grammar import Claim, ClaimKind, Edit, Grammar, Offsets
from evaluators.claims.prose import ProseLine, prose_lines
from evaluators.claims.triggers import grammar_for
from evaluators.sentences import sentence_spans
from evaluators.verification import Finding

_LABEL_OF_CLAIM = {"object": "invention", "count": "miscounting", "writing": "OCR"}
_PIECE = re.compile(r"[0-9A-Za-z]+|.", re.DOTALL)


def label_of(kind: ClaimKind) -> str:
    return _LABEL_OF_CLAIM.get(kind, "mischaracterization")


def mark_of(finding: Finding, check: Check, text: str) -> Mark:
    start, end = finding.start, finding.end
    return Mark(start, end, text[start:end], label_of(finding.kind), origin="verifier", origin_id=check.id)


def mended_claims(check: Check, text: str) -> dict[Finding, Mark]:
    """Each refuted claim with its own change: of "a red apple" that is green, only "red" is marked."""
    refuted = [each for each in check.findings if each.verdict == "refuted" and each.kind != "statement"]
    if not (check.repaired and (grammar := grammar_for(text))):
        return {}
    claims = {
        (claim.kind, *line.original(claim.span)): (line, claim)
        for line in prose_lines(text)
        for claim in grammar.claims_in_prose(line.text)
    }
    # Only a claim's first mention has its evidence.
    better = {each.question: probe.better for each in refuted for probe in each.probes[::-1] if probe.better}
    marks = {}
    for finding in refuted:
        edit = Edit(finding.start, finding.end, finding.correction or "")
        if found := claims.get((finding.kind, finding.start, finding.end)):
            edit = _change(*found, finding.correction, better.get(finding.question), grammar)
        mark = mark_of(replace(finding, start=edit.start, end=edit.end), check, text)
        marks[finding] = replace(mark, correction=edit.text)
    return marks


def _change(line: ProseLine, claim: Claim, words: str | None, better: str | None, grammar: Grammar) -> Edit:
    """With the words that must agree, as in "are three boats" and "is one boat", unless markup parts them."""
    focus = Edit(*line.original((claim.focus[0][0], claim.focus[-1][1])), words or "")
    edits = grammar.correction(line.text, claim, better) if words and better else []
    if not edits or edits[0].text != words:
        return focus
    first, last = min(each.start for each in edits), max(each.end for each in edits)
    start, end = line.original((first, last))
    changed = line.text[first:last]
    for edit in sorted(edits, key=lambda each: each.start, reverse=True):
        changed = changed[: edit.start - first] + edit.text + changed[edit.end - first :]
    return Edit(start, end, changed) if end - start == last - first else focus


def leading_to(repaired: str, text: str, marks: Sequence[Mark]) -> list[Mark]:
    """The marks, and a wider one wherever they alone would not give the repair that is stored."""
    if not marks or corrected(text, marks)[0].strip() == repaired.strip():
        return list(marks)
    result = []
    for (start, end), new in _stretches(text, repaired):
        old, own = text[start:end], [mark for mark in marks if start <= mark.start < end]
        moved = [replace(mark, start=mark.start - start, end=min(mark.end, end) - start) for mark in own]
        if old == new:
            own = [replace(mark, correction=None) for mark in own]
        elif corrected(old, moved)[0].strip() != new.strip():
            edit = _narrowed(old, new, moved)
            place = start + edit.start, start + edit.end
            wide = replace((own or marks)[0], start=place[0], end=place[1], text=text[slice(*place)])
            own = [replace(wide, correction=edit.text), *(m for m in own if (m.start, m.end) != place)]
        result += own
    return result


def _stretches(text: str, repaired: str) -> Iterator[tuple[Offsets, str]]:
    """Runs of whole sentences that spell the text, each with what became of it."""
    olds, news = ([each[a:b] for a, b in sentence_spans(each)] for each in (text, repaired))
    ends = list(accumulate(map(len, olds), initial=0))
    matcher = SequenceMatcher(None, [each.strip() for each in olds], [each.strip() for each in news], False)
    for change, first, last, start, end in matcher.get_opcodes():
        span = ends[first], ends[last]
        if first < last:
            yield span, text[slice(*span)] if change == "equal" else "".join(news[start:end])


def _narrowed(old: str, new: str, marks: Sequence[Mark]) -> Edit:
    """Without the words that both begin or end with. It stays around the marks, and so wins over them."""
    olds, news = _PIECE.findall(old.rstrip()), _PIECE.findall(new.rstrip())
    start, end = 0, len(old.rstrip())
    first = min((mark.start for mark in marks), default=end - 1)
    last = max((mark.end for mark in marks), default=0)
    while len(news) > 1 and len(olds) > 1 and olds[-1] == news[-1] and end - len(olds[-1]) >= last:
        end -= len(olds.pop())
        news.pop()
    while len(news) > 1 and len(olds) > 1 and olds[0] == news[0] and start + len(olds[0]) <= first:
        start += len(olds.pop(0))
        news.pop(0)
    return Edit(start, end, "".join(news))
