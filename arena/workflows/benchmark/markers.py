"""What each verifier and each judge found in a set of answers: any hallucination, and how much was true."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from arena.records.checks import Check
from arena.store import Store
from arena.store.database import pages
from arena.workflows.check.evidence import is_of_every_kind
from arena.workflows.check.results import claim_results
from evaluators.claims.grammar import Offsets, overlap
from evaluators.claims.triggers import grammar_for
from evaluators.sentences import sentence_spans
from evaluators.verification import METHODS

_CHECKED = ("rewritten", "flagged", "nothing_refuted", "unconfirmed", "nothing_confirmed")


@dataclass(frozen=True)
class Reading:
    """One marker's view of one answer."""

    text: str
    wrong: tuple[Offsets, ...]
    supported: int | None = None  # claims; a judge marks only what is wrong
    asked: bool = True  # False for an answer that says nothing, which reads the same to every marker

    @cached_property
    def true_claims(self) -> int:
        if self.supported is not None:
            return self.supported
        claims = _claims(self.text)
        doubted = {key for key, focus in claims if any(map(self._is_marked, focus))}
        return len({key for key, _ in claims} - doubted)

    @property
    def true_sentences(self) -> int:
        spans = (span for span in sentence_spans(self.text) if self.text[slice(*span)].strip())
        return sum(not self._is_marked(span) for span in spans)

    def _is_marked(self, span: Offsets) -> bool:
        return any(overlap(span, each) for each in self.wrong)


@dataclass
class Marker:
    """One judge, or one verifier with one calibration. Two are never pooled."""

    name: str
    short_names: set[str]
    is_judge: bool
    readings: dict[str, Reading] = field(default_factory=dict)  # by answer id
    latest: float = 0

    def add(self, answer_id: str, reading: Reading, time: float) -> None:
        self.readings[answer_id], self.latest = reading, max(self.latest, time)


def markers_of(store: Store, answer_ids: Iterable[str]) -> list[Marker]:
    """An answer has no reading where its check or judgment failed. Of several goes, the latest counts."""
    markers: dict[str, Marker] = {}
    silent: dict[str, Reading] = {}
    claimless: dict[str, Reading] = {}
    for page in pages(answer_ids):
        texts = store.answers.texts(page)
        silent |= {id_: Reading(text, (), 0, asked=False) for id_, text in texts.items() if not text.strip()}
        for judgment in store.judgments.of_answers(page):
            if judgment.kind == "spans" and judgment.verdict and not judgment.repeat:
                name, id_ = judgment.judge.name, judgment.target.answer_id
                judge = markers.setdefault(name, Marker(name, {name.partition(" (")[0]}, is_judge=True))
                wrong = tuple((span.start, span.end) for span in judgment.verdict.spans)
                judge.add(id_, Reading(texts[id_], wrong), judgment.created_at)
        for check in filter(_asks_about_every_claim, store.checks.of_captions(page)):
            id_ = check.caption_id
            if _says_nothing_to_check(check):
                claimless[id_] = Reading(texts[id_], (), 0, asked=False)
            elif check.outcome in _CHECKED and (verifier := _verifier(check)):
                marker = markers.setdefault(verifier.name, verifier)
                marker.add(id_, _reading(check, texts[id_]), check.created_at)
    for marker in markers.values():
        marker.readings = silent | ({} if marker.is_judge else claimless) | marker.readings
    return [*markers.values()]


def _asks_about_every_claim(check: Check) -> bool:
    """The paper's method asks only about what the writer was unsure of, which differs between writers."""
    return check.mode in METHODS and not METHODS[check.mode].needs_writer


def _says_nothing_to_check(check: Check) -> bool:
    """Such an answer has no true content. Were it left out, a candidate could say "OK" at no cost."""
    failed_to = any(each.reason in ("language", "unavailable") for each in check.findings)
    return check.outcome in ("no_claims", "unchecked") and not failed_to


def _verifier(check: Check) -> Marker | None:
    """Named as an audit names it, which would never check an answer again for another kernel's sake."""
    if check.verifier is None:
        return None
    model = check.verifier.as_asked_for
    calibration = f", calibration {check.calibration_id[:8]}" if check.calibration_id else ""
    kinds = "" if any(map(is_of_every_kind, check.findings)) else ", few kinds of claim"
    return Marker(
        f"{model.label} (#{model.id[:6]}{calibration}{kinds})", {model.label, model.name}, is_judge=False
    )


def _reading(check: Check, text: str) -> Reading:
    """As in an audit's rate, a whole sentence is left out, since it repeats the claims in it."""
    claims = [each for each in claim_results(text, check.findings) if each.kind != "statement"]
    supported = sum(claim.verdict == "supported" and not claim.repeat for claim in claims)
    # One true claim in ten is unsure, so nearly every long answer has one.
    refuted = tuple((claim.start, claim.end) for claim in claims if claim.verdict == "refuted")
    return Reading(text, refuted, supported)


@lru_cache(20_000)
def _claims(text: str) -> Sequence[tuple[str, tuple[Offsets, ...]]]:
    """Each one's key and words. Parsing is slow, and the page asks again for each page of items."""
    grammar = grammar_for(text)
    claims = grammar.claims(text) if grammar else []
    return [(claim.key, claim.focus or (claim.span,)) for claim in claims if claim.kind != "statement"]
