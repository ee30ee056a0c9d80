"""What models have marked in an answer: a judge's spans, and the claims that a verifier doubted."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from arena.records.annotations import Mark
from arena.records.checks import Check
from arena.store import Store
from arena.workflows.label.repairs import leading_to, mark_of, mended_claims
from evaluators.verification import Finding

CHECKED = (
    "rewritten",
    "flagged",
    "nothing_refuted",
    "unconfirmed",
    "nothing_confirmed",
    "no_claims",
    "no_triggers",
)


@dataclass(frozen=True)
class ModelMarks:
    marker: str  # two judges, two ways of verifying or two calibrations are never pooled
    marks: tuple[Mark, ...]


def model_marks(store: Store, texts: Mapping[str, str]) -> dict[str, list[ModelMarks]]:
    """By answer id, given each answer's text. Of a marker's several goes at an answer, the latest counts."""
    found: dict[str, dict[str, ModelMarks]] = {}
    for judgment in store.judgments.of_answers(texts):
        if judgment.kind == "spans" and judgment.verdict and not judgment.repeat:
            marks = tuple(
                Mark(span.start, span.end, span.text, span.type, span.correction, "", "judge", judgment.id)
                for span in judgment.verdict.spans
            )
            name = judgment.judge.name
            found.setdefault(judgment.target.answer_id, {})[name] = ModelMarks(name, marks)
    traces = [trace for trace in store.checks.of_captions(texts) if trace.outcome in CHECKED]
    models = store.answers.models_of(trace.caption_id for trace in traces)
    for trace in traces:
        writer = models[trace.caption_id]
        # One that was asked nothing never gave its revision or method.
        own = trace.verifier in (writer, writer.as_asked_for, replace(writer, method=""))
        by = "" if own or not trace.verifier else f", {trace.verifier.label}"
        calibration = f", calibration {trace.calibration_id[:8]}" if trace.calibration_id else ""
        name = f"self-verification ({trace.mode}{by}{calibration})"
        doubted = tuple(mark_of(each, trace, texts[trace.caption_id]) for each in _doubted(trace))
        found.setdefault(trace.caption_id, {})[name] = ModelMarks(name, doubted)
    return {answer_id: list(markers.values()) for answer_id, markers in found.items()}


def _doubted(check: Check) -> list[Finding]:
    """A doubt about a whole sentence points to no words."""
    parts = (each for each in check.findings if each.kind != "statement")
    return [each for each in parts if each.verdict == "refuted" or (each.doubt is not None and each.doubtful)]


def suggestions_for(store: Store, answer_id: str, text: str) -> list[Mark]:
    checks = {check.id: check for check in store.checks.of_captions([answer_id])}
    marks: list[Mark] = []
    for marker in model_marks(store, {answer_id: text}).get(answer_id, []):
        check = checks.get(marker.marks[0].origin_id or "") if marker.marks else None
        marks += _with_repair(store, check, text) if check and check.repaired else marker.marks
    distinct: dict[tuple[int, int], Mark] = {}
    for mark in sorted(marks, key=lambda mark: mark.correction is None):  # one with a correction says more
        distinct.setdefault((mark.start, mark.end), mark)
    return [distinct[place] for place in sorted(distinct)]


def _with_repair(store: Store, check: Check, text: str) -> list[Mark]:
    """Accepting them all gives the check's repaired caption. A mere doubt changes nothing."""
    mended = mended_claims(check, text)
    repaired = store.answers.texts([check.refined_id]).get(check.refined_id)
    marks = list(mended.values())
    doubts = [mark_of(each, check, text) for each in _doubted(check) if each not in mended]
    return [*(marks if repaired is None else leading_to(repaired, text, marks)), *doubts]
