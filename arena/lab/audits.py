"""What an audit gives back."""

from dataclasses import dataclass
from pathlib import Path

from arena.errors import Message
from arena.io.html import h
from arena.lab import display
from arena.lab.verifications import ClaimResult, claim_results, doubtful_marked
from arena.records.audits import Audit
from arena.store import Store
from arena.workflows.audit.auditing import AuditProgress
from arena.workflows.audit.results import AuditedCaption, DoubtRate, audit_findings

_SHOWN = 5
UNCALIBRATED = "This verifier is uncalibrated: its doubts have not been measured against labelled pictures."


@dataclass(frozen=True)
class AuditedAnswer:
    id: str
    item_id: str
    model: str
    text: str
    refined: str  # the text itself if nothing was refuted
    doubt: float | None  # that of its most doubtful claim
    claims: list[ClaimResult]
    error: str | None  # why it could not be checked
    picture: Path | None


@dataclass(frozen=True)
class AuditResult:
    """Everything here is model-made: no person has vouched for it."""

    id: str
    name: str
    verifier: str
    calibrated: bool
    models: list[DoubtRate]
    unchecked: dict[str, int]  # answers, by reason
    error: str | None  # what ended it early
    answers: list[AuditedAnswer]  # the most doubtful first

    @property
    def notes(self) -> list[str]:
        return [
            *([] if self.calibrated else [UNCALIBRATED]),
            *(f"{count} could not be checked: {reason}" for reason, count in self.unchecked.items()),
        ]

    def _repr_html_(self) -> str:
        rates = ((each.model, each.answers, each.claims, rate_text(each)) for each in self.models)
        parts = [
            display.notes([f"Model-made, by {self.verifier}.", *self.notes, self.error]),
            display.table(("Model", "Answers", "Claims", "Doubtful"), rates),
        ]
        for each in self.answers[:_SHOWN]:
            card = display.card(f"{each.item_id}: {each.model}", doubtful_marked(each.text, each.claims))
            parts.append(display.side_by_side([h("div", display.picture(each.picture)), card]))
        return display.shown(*parts)


def rate_text(found: DoubtRate) -> str:
    rate = found.rate
    if rate.value is None:
        return "no claims"
    return f"{rate.value:.1%}" + ("" if rate.lower is None else f" ({rate.lower:.1%} to {rate.upper:.1%})")


def progress_of(progress: AuditProgress) -> str:
    stage = f" ({progress.stage.stage})" if progress.stage else ""
    return f"{progress.step.capitalize()}: {progress.done} of {progress.total}{stage}"


def audit_result(store: Store, audit: Audit, error: Message | None) -> AuditResult:
    found = audit_findings(store, audit)
    return AuditResult(
        id=audit.id,
        name=audit.name,
        verifier=audit.verifier.label,
        calibrated=found.calibrated,
        models=found.rates,
        unchecked={str(each.reason): each.answers for each in found.unchecked},
        error=str(error) if error else None,
        answers=[_answer(store, each) for each in found.captions],
    )


def _answer(store: Store, caption: AuditedCaption) -> AuditedAnswer:
    answer = caption.answer
    return AuditedAnswer(
        id=answer.id,
        item_id=caption.item.item_id,
        model=caption.model,
        text=answer.reply.text,
        refined=caption.refined,
        doubt=caption.doubt,
        claims=claim_results(answer.reply.text, caption.findings),
        error=str(caption.problem) if caption.problem else None,
        picture=store.pictures.path_of(answer.picture_id),
    )
