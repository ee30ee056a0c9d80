"""What models have marked in an answer: a judge's spans, and the claims that a verifier doubted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from arena.records.annotations import Mark
from arena.records.checks import Check
from arena.store import Store
from evaluators.claims.triggers import grammar_for

_LABEL_OF_CLAIM = {"object": "invention", "count": "miscounting"}
_CHECKED = ("rewritten", "nothing_refuted", "unconfirmed", "nothing_confirmed", "no_claims", "no_triggers")


@dataclass(frozen=True)
class ModelMarks:
    marker: str  # two judges, or two ways of verifying, are never pooled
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
    traces = [trace for trace in store.checks.of_captions(texts) if trace.outcome in _CHECKED]
    models = store.answers.models_of(trace.caption_id for trace in traces)
    for trace in traces:
        writer = models[trace.caption_id]
        # One that was asked nothing never gave its revision or method.
        own = trace.verifier in (writer, replace(writer, revision="", method=""), replace(writer, method=""))
        by = "" if own or not trace.verifier else f", {trace.verifier.label}"
        name = f"self-verification ({trace.mode}{by})"
        doubted = tuple(_doubted(trace, texts[trace.caption_id]))
        found.setdefault(trace.caption_id, {})[name] = ModelMarks(name, doubted)
    return {answer_id: list(markers.values()) for answer_id, markers in found.items()}


def _doubted(trace: Check, text: str) -> Iterator[Mark]:
    for finding in trace.findings:
        if finding.verdict == "refuted" or (finding.doubt is not None and finding.doubtful):
            start, end = finding.start, finding.end
            label = _LABEL_OF_CLAIM.get(finding.kind, "mischaracterization")
            yield Mark(start, end, text[start:end], label, origin="verifier", origin_id=trace.id)


def suggestions_for(store: Store, answer_id: str, text: str) -> list[Mark]:
    markers = model_marks(store, {answer_id: text}).get(answer_id, [])
    checks = {trace.id: trace for trace in store.checks.of_captions([answer_id])}
    marks = _with_repairs(text, [mark for each in markers for mark in each.marks], checks)
    distinct: dict[tuple[int, int], Mark] = {}
    for mark in sorted(marks, key=lambda mark: mark.correction is None):  # one with a correction says more
        distinct.setdefault((mark.start, mark.end), mark)
    return [distinct[place] for place in sorted(distinct)]


def _with_repairs(text: str, marks: Sequence[Mark], checks: Mapping[str, Check]) -> list[Mark]:
    """What a check's repair cut is suggested for deletion: of "a red apple" that is green, only "red"."""
    cut = {
        (check.id, finding.start, finding.end)
        for check in checks.values()
        for finding in check.findings
        if check.repaired and finding.verdict == "refuted"
    }
    grammar = grammar_for(text) if cut else None
    foci = {claim.span: claim.focus for claim in grammar.claims(text)} if grammar else {}

    def with_repair(mark: Mark) -> Mark:
        if (mark.origin_id, mark.start, mark.end) not in cut:
            return mark
        focus = foci.get((mark.start, mark.end), [(mark.start, mark.end)])
        start, end = focus[0][0], focus[-1][1]
        return replace(mark, start=start, end=end, text=text[start:end], correction="")

    return [with_repair(mark) for mark in marks]
