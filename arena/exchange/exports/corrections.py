"""Answers as people, judges and verifiers have corrected them, for the `dpo` and `sft` exports."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from arena.errors import message
from arena.exchange.exports.edits import Rewrite, Stretch, overlap
from arena.exchange.exports.labels import Labelled, labelled_pages
from arena.exchange.exports.people import PeoplesWord, marked_wrong
from arena.exchange.exports.rows import ExportSource
from arena.records.annotations import Mark
from arena.records.answers import Actor, Answer
from arena.records.checks import Check
from arena.store import Store
from arena.workflows.label.correcting import corrected
from arena.workflows.label.repairs import mended_claims
from arena.workflows.label.suggestions import ModelMarks, model_marks
from evaluators.verification import Finding

CorrectionOrigin = Literal["correction", "judge_correction", "refinement"]


@dataclass(frozen=True)
class Correction:
    origin: CorrectionOrigin
    actor: Actor
    original: Answer
    text: str
    faults: Sequence[Stretch]  # what the actor found wrong in the original
    uncorrected: int  # spans that were marked as wrong, and are still in the text
    stored: Answer | None = None  # a refinement is an answer of its own


def corrections(source: ExportSource) -> Iterator[Correction]:
    for page in labelled_pages(source, need="corrections"):
        for item in page:
            yield from _by_people(item)
        if not source.scope.filters.only_labelled:
            yield from _by_models(source, page)


def _by_people(item: Labelled) -> Iterable[Correction]:
    """A ruling speaks for everyone."""
    annotations = [item.labels.final] if item.labels.final else item.labels.people
    marked = ((each.actor, each.work.marks) for each in annotations)
    return _from_marks("correction", item.answer, marked, marked_wrong(item.labels))


def _by_models(source: ExportSource, page: Sequence[Labelled]) -> Iterator[Correction]:
    captions = {item.answer.id: item.answer for item in page}
    traces = [
        each for each in _standing(source.store.checks.of_captions(captions)) if each.outcome == "rewritten"
    ]
    repairs = source.store.answers.get_many(trace.refined_id for trace in traces)
    people = PeoplesWord(source.store, [*captions.values(), *repairs.values()])
    by_judges = (each for item in page for each in _by_judges(item, people))
    for correction in (*by_judges, *_by_verifiers(source.store, traces, captions | repairs, people)):
        if _overruled(correction, people):
            source.lost(
                message("Models' corrections left out because people's labels or votes go against them")
            )
        else:
            yield correction


def _standing(checks: Sequence[Check]) -> list[Check]:
    """Without those that the same verifier has since decided again, under another calibration."""
    latest = {(each.caption_id, each.mode, each.verifier): each.calibration_id for each in checks}
    return [
        each for each in checks if latest[each.caption_id, each.mode, each.verifier] == each.calibration_id
    ]


def _overruled(correction: Correction, people: PeoplesWord) -> bool:
    """Where people have labelled the answer, a model must change what they marked, and fault nothing else."""
    original = correction.original
    if people.vote_down(correction.text, original) or people.call_true(original):
        return True
    if (labels := people.labels(original)) is None:
        return False
    text, agreed = original.reply.text, labels.agreed
    # By its words, since a verifier faults every mention of a claim, and a person may mark only one.
    faulted = {text[fault.start : fault.end] for fault in correction.faults}
    shared = {text[f.start : f.end] for f in correction.faults if any(overlap(f, span) for span in agreed)}
    unchanged = all(map(Rewrite(text, correction.text).keeps_all, agreed))
    return faulted != shared or unchanged or _contradicts(correction.faults, marked_wrong(labels))


def _contradicts(faults: Sequence[Stretch], by_people: Sequence[Mark]) -> bool:
    """Whether a model gives other words for a span than a person did. A cut says nothing wrong."""
    pairs = (
        (own, theirs) for own in faults for theirs in by_people if theirs.correction and overlap(own, theirs)
    )
    return any(
        (isinstance(own, Mark) and own.correction and own.correction != theirs.correction)
        or (isinstance(own, Finding) and own.correction and not _agree(own, theirs))
        for own, theirs in pairs
    )


def _agree(finding: Finding, mark: Mark) -> bool:
    """A person may write more than the claim's own words: "a green apple" for "green"."""
    return bool(finding.correction and finding.correction.lower() in (mark.correction or "").lower())


def _by_judges(item: Labelled, people: PeoplesWord) -> Iterable[Correction]:
    judged = (each for each in item.by_models if any(mark.origin == "judge" for mark in each.marks))
    marked, labels = (
        ((Actor(each.marker, "model"), each.marks) for each in judged),
        people.labels(item.answer),
    )
    return _from_marks("judge_correction", item.answer, marked, marked_wrong(labels) if labels else [])


def _from_marks(
    origin: CorrectionOrigin,
    answer: Answer,
    marked: Iterable[tuple[Actor, Sequence[Mark]]],
    by_people: Sequence[Mark],
) -> Iterable[Correction]:
    """Those who arrive at the same text make one correction. What any person marked must be gone too."""
    before, found = answer.reply.text, dict[str, Correction]()
    for actor, marks in marked:
        places = {(mark.start, mark.end) for mark in marks}
        others = [replace(m, correction=None) for m in by_people if (m.start, m.end) not in places]
        (text, _), (_, uncorrected) = corrected(before, marks), corrected(before, [*marks, *others])
        if text != before and (text not in found or uncorrected < found[text].uncorrected):
            found[text] = Correction(origin, actor, answer, text, marks, uncorrected)
    return found.values()


def _by_verifiers(
    store: Store, traces: Sequence[Check], answers: dict[str, Answer], people: PeoplesWord
) -> Iterator[Correction]:
    marked = model_marks(store, {each.refined_id: answers[each.refined_id].reply.text for each in traces})
    seen = set()
    for trace in traces:
        caption, repair = answers[trace.caption_id], answers[trace.refined_id]
        if (key := (caption.id, repair.reply.text)) not in seen:
            seen.add(key)
            verifier = Actor((trace.verifier or repair.reply.model).label, "model")
            left = _left_in(repair, caption, trace, people, marked.get(repair.id, []))
            faults = _refuted(trace, caption)
            yield Correction("refinement", verifier, caption, repair.reply.text, faults, left, repair)


def _left_in(
    repair: Answer, caption: Answer, trace: Check, people: PeoplesWord, by_models: Sequence[ModelMarks]
) -> int:
    """How many wrong spans a repair holds, by whoever knows best."""
    if labels := people.labels(repair):
        return len(marked_wrong(labels))
    edit = Rewrite(caption.reply.text, repair.reply.text)
    if labels := people.labels(caption):
        mended = mended_claims(trace, caption.reply.text)
        standing = (mark for mark in marked_wrong(labels) if not _is_corrected(mark, mended))
        return sum(map(edit.keeps_any, standing))
    return max(
        sum(edit.keeps_all(each) for each in _refuted(trace, caption) if not each.correction),
        len(_refuted(trace, repair)),
        *(len(each.survivors) for each in trace.passes if each.rewrite_id == repair.id),
        *(len(each.marks) for each in by_models),
    )


def _is_corrected(mark: Mark, mended: Mapping[Finding, Mark]) -> bool:
    """Some of its words may well stay: "Tokyo Tower" mends "Eiffel Tower"."""
    return any(
        (own.start <= mark.start and mark.end <= own.end) or (overlap(own, mark) and _agree(finding, mark))
        for finding, own in mended.items()
        if finding.correction
    )


def _refuted(trace: Check, answer: Answer) -> list[Finding]:
    findings = (finding for each in trace.passes if each.caption_id == answer.id for finding in each.findings)
    return [finding for finding in findings if finding.verdict == "refuted"]
