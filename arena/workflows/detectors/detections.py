"""What each detector said of the labelled answers, in one form, and what that cost."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from more_itertools import chunked

from arena.errors import Message, message
from arena.records.answers import Reply, distinct_labels
from arena.records.checks import Check
from arena.records.judgments import IMPORTED, Judgment
from arena.store import Store
from arena.workflows.label.settled import LabelledAnswer
from arena.workflows.label.suggestions import CHECKED
from evaluators.claims.grammar import Claim
from evaluators.claims.triggers import THRESHOLD, grammar_for
from evaluators.detection import Detected, Detection, Truth
from evaluators.verification import Finding, paper

Source = Literal["verifier", "paper", "judge", "imported", "witness"]
_AT_A_TIME = 200


@dataclass(frozen=True)
class Cost:
    """None where it is not known."""

    calls: int | None = None
    tokens: int | None = None
    seconds: float | None = None

    @classmethod
    def of_reply(cls, reply: Reply) -> "Cost":
        used = reply.usage
        tokens = None if used.prompt_tokens is None else used.prompt_tokens + (used.output_tokens or 0)
        return cls(1, tokens, used.seconds)

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            None if self.calls is None or other.calls is None else self.calls + other.calls,
            None if self.tokens is None or other.tokens is None else self.tokens + other.tokens,
            None if self.seconds is None or other.seconds is None else self.seconds + other.seconds,
        )


FREE = Cost(0, 0, 0)


@dataclass(frozen=True)
class Case:
    labelled: LabelledAnswer

    @cached_property
    def truth(self) -> Truth:
        answer = self.labelled.answer
        text = answer.reply.text
        claims = grammar.claims(text) if (grammar := grammar_for(text)) else []
        # Without a picture, the answers to one question go together.
        picture = answer.picture_id or answer.prompt or answer.id
        return Truth(len(text), picture, self.labelled.spans, self.labelled.false, claims)


@dataclass
class Detector:
    name: str
    source: Source
    found: dict[int, tuple[Detection, Cost]] = field(default_factory=dict)  # by the case's place
    note: Message | None = None


def stored_detectors(store: Store, cases: Sequence[Case]) -> list[Detector]:
    """Of a detector's several goes at an answer or its twins, the latest counts."""
    places = {id_: place for place, case in enumerate(cases) for id_ in case.labelled.ids}
    pages = list(chunked(places, _AT_A_TIME))
    judgments = sorted(
        (j for page in pages for j in store.judgments.of_answers(page)), key=lambda j: j.created_at
    )
    checks = sorted((c for page in pages for c in store.checks.of_captions(page)), key=lambda c: c.created_at)
    found: dict[tuple[Source, str], Detector] = {}
    for check, detector in _by_whom(store, [each for each in checks if each.outcome in CHECKED]):
        place = places[check.caption_id]
        detection = (
            _of_paper(check) if detector.source == "paper" else _of_check(check, cases[place].truth.claims)
        )
        own = found.setdefault((detector.source, detector.name), detector)
        own.found[place] = detection, _cost_of_check(store, check)
    for judgment in judgments:
        if judgment.kind == "spans" and judgment.verdict and not judgment.repeat:
            source: Source = "imported" if judgment.prompt_version == IMPORTED else "judge"
            own = found.setdefault((source, judgment.judge.name), Detector(judgment.judge.name, source))
            own.found[places[judgment.target.answer_id]] = (
                _of_judgment(judgment),
                _cost_of_calls(store, judgment),
            )
    return sorted(found.values(), key=lambda each: each.name)


def _by_whom(store: Store, checks: Sequence[Check]) -> Iterator[tuple[Check, Detector]]:
    writers = store.answers.models_of(check.caption_id for check in checks)
    # One that was asked nothing never gave its revision or method.
    verifiers = [check.verifier or writers[check.caption_id] for check in checks]
    answering = {each.as_asked_for: each for each in verifiers if each.method}
    verifiers = [each if each.method else answering.get(each.as_asked_for, each) for each in verifiers]
    labels = distinct_labels(verifiers)
    for check, verifier in zip(checks, verifiers, strict=True):
        if check.mode == paper.METHOD.name:
            name = "paper" if check.threshold == THRESHOLD else f"paper (threshold {check.threshold})"
            yield check, Detector(name, "paper")
        elif check.calibration_id:
            name = f"{labels[verifier.id]} (calibration {check.calibration_id[:8]})"
            note = message("If it was calibrated on these labels, its figures here are flattered.")
            yield check, Detector(name, "verifier", note=note)
        else:
            yield check, Detector(labels[verifier.id], "verifier")


def on_claim(claim: Claim, score: float, flagged: bool) -> Iterable[Detected]:
    """On the words that make the claim, as people mark: of "red car", only "red"."""
    return (Detected(start, end, score, flagged, claim.kind) for start, end in claim.focus)


def _of_check(check: Check, claims: Sequence[Claim]) -> Detection:
    by_place, spans = {(claim.kind, *claim.span): claim for claim in claims}, list[Detected]()
    for each in check.findings:
        if each.doubt is None and each.verdict != "refuted":
            continue
        score = 1 if each.doubt is None else each.doubt
        if claim := by_place.get((each.kind, each.start, each.end)):
            spans += on_claim(claim, score, each.doubtful)
        else:  # an earlier release found other claims
            spans.append(Detected(each.start, each.end, score, each.doubtful, each.kind))
    return Detection(spans, by_claim=True)


def _of_paper(check: Check) -> Detection:
    def score(word: Finding) -> float:
        """The answer settles a word that was asked about. Another is as doubtful as it was improbable."""
        if word.verdict in ("refuted", "supported"):
            return float(word.verdict == "refuted")
        return 0 if word.probability is None else 1 - word.probability

    return Detection([Detected(w.start, w.end, score(w), w.verdict == "refuted") for w in check.findings])


def _of_judgment(judgment: Judgment) -> Detection:
    assert judgment.verdict
    marked, scores = judgment.verdict.spans, judgment.verdict.scores
    spans = [Detected(span.start, span.end, float(not scores), True) for span in marked]
    spans += [Detected(span.start, span.end, span.score, False) for span in scores or ()]
    return Detection(spans, scored=scores is not None)


def _cost_of_check(store: Store, check: Check) -> Cost:
    """With any caption that the model wrote again, since the check's time includes that."""
    cost = FREE
    for each in check.passes:
        calls = sum(probe.witness == "verifier" for finding in each.findings for probe in finding.probes)
        cost += Cost(calls, each.tokens if calls else 0, 0)
        if each.rewrite_id and check.mode == paper.METHOD.name:
            cost += Cost.of_reply(store.answers.get(each.rewrite_id).reply)
    return replace(cost, seconds=check.seconds)


def _cost_of_calls(store: Store, judgment: Judgment) -> Cost:
    if judgment.prompt_version == IMPORTED:
        return Cost()
    calls = map(store.judgments.call, judgment.call_ids)
    return sum((Cost.of_reply(call.reply) if call else Cost(1) for call in calls), FREE)
