"""What becomes of each audited caption. A person's word outranks the verifier's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from arena.exchange.exports.edits import overlap
from arena.exchange.exports.people import PeoplesWord, marked_wrong
from arena.records.annotations import Mark
from arena.records.answers import Answer
from arena.records.audits import AuditItem
from arena.records.checks import Check
from arena.store import Store
from arena.workflows.audit.summaries import checks_of
from arena.workflows.label.correcting import corrected
from arena.workflows.label.repairs import leading_to, mended_claims
from arena.workflows.label.review import Labels
from evaluators.claims.markup import without_markup


@dataclass(frozen=True)
class Decision:
    item: AuditItem
    caption: Answer
    check: Check | None
    text: str
    flagged: bool  # something in `text` is wrong, and could not be mended
    by: Literal["verifier", "people"] = "verifier"
    marks: Sequence[Mark] = ()  # what people found wrong


def decisions(store: Store, items: Sequence[AuditItem]) -> list[Decision]:
    """For up to a few hundred at a time."""
    checks = checks_of(store, items)
    answers = store.answers.get_many(
        {*(i.answer_id for i in items), *(c.refined_id for c in checks.values())}
    )
    people, decided = PeoplesWord(store, answers.values()), []
    for item in items:
        caption, check = answers[item.answer_id], checks.get(item.verification_id or "")
        repair = answers[check.refined_id] if check and check.outcome == "rewritten" else None
        flagged = bool(check and check.outcome == "flagged")
        decision = Decision(item, caption, check, (repair or caption).reply.text, flagged)
        decided.append(_never_empty(_by_people(decision, repair, people)))
    return decided


def _by_people(decision: Decision, repair: Answer | None, people: PeoplesWord) -> Decision:
    original = decision.caption.reply.text
    if labels := people.labels(decision.caption):
        mending = _mending(decision) if repair else []
        decision = _labelled(decision, original, labels, mending)
    elif people.call_true(decision.caption):
        decision = replace(decision, text=original, flagged=False, by="people")
    elif repair and people.vote_down(repair.reply.text, decision.caption):
        decision = replace(decision, text=original, by="people")
    if repair and decision.text == repair.reply.text and (labels := people.labels(repair)):
        decision = _labelled(decision, repair.reply.text, labels, [])
    return decision


def _mending(decision: Decision) -> list[Mark]:
    """The verifier's repair, as corrections of spans."""
    assert decision.check
    original = decision.caption.reply.text
    return leading_to(decision.text, original, [*mended_claims(decision.check, original).values()])


def _labelled(decision: Decision, text: str, labels: Labels, mending: Sequence[Mark]) -> Decision:
    """The ruling, or else what most people marked. Whatever anyone marked and is still there flags it."""
    wrong = marked_wrong(labels)
    opinions = {frozenset((m.start, m.end, m.correction) for m in each.work.marks) for each in labels.people}
    chosen = wrong if labels.final or len(opinions) == 1 else labels.consensus_marks(text)
    # Where they marked a fault and gave no better words, the verifier's stand in.
    bare = [mark for mark in chosen if mark.correction is None]
    edits = [*chosen, *(own for own in mending if any(overlap(own, mark) for mark in bare))]
    result, _ = corrected(text, edits)
    _, standing = corrected(text, [*edits, *(replace(mark, correction=None) for mark in wrong)])
    # Corrections may leave other white space at the ends than the caption or its repair has.
    result = next((each for each in (text, decision.text) if each.strip() == result.strip()), result)
    return replace(decision, text=result, flagged=standing > 0, by="people", marks=[*decision.marks, *wrong])


def _never_empty(decision: Decision) -> Decision:
    """A caption with everything cut has not been mended, and would teach a model to say nothing."""
    original = decision.caption.reply.text
    if decision.text == original or any(map(str.isalnum, without_markup(decision.text))):
        return decision
    return replace(decision, text=original, flagged=True)
