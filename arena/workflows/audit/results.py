"""What an audit found: its captions, most doubtful first, and each model's rate of doubtful claims."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from arena.errors import Message, message
from arena.records.answers import REFINED, Answer, distinct_labels
from arena.records.audits import Audit, AuditItem
from arena.records.checks import Check, Finding
from arena.store import Store
from arena.store.database import pages
from arena.workflows.audit.auditing import is_settled
from arena.workflows.check.checking import CANNOT_CHECK, is_calibrated, statement
from evaluators.agreement import Estimate
from evaluators.clusters import clustered_rate

_NOT_YET = message("Not checked yet.")


@dataclass(frozen=True)
class AuditedCaption:
    item: AuditItem
    answer: Answer
    model: str  # its writer's label
    check: Check | None
    refined: str

    @property
    def findings(self) -> Sequence[Finding]:
        return self.check.findings if self.check else ()

    @property
    def problem(self) -> Message | None:
        """Why it could not be checked."""
        if self.check is None:
            return _NOT_YET
        return (
            statement(self.check)
            if self.check.outcome in (*CANNOT_CHECK, "unreadable", "empty_caption")
            else None
        )

    @property
    def doubt(self) -> float | None:
        return max((each.doubt for each in self.findings if each.doubt is not None), default=None)

    @property
    def claims(self) -> list[Finding]:
        """Those with a doubt, each once however often it is repeated."""
        return [each for each in self.findings if each.probes and each.doubt is not None]


@dataclass(frozen=True)
class DoubtRate:
    """Model-made: the share of a writer's claims that the verifier refuted or was unsure of."""

    model: str
    answers: int
    claims: int
    doubtful: int
    refuted: int
    rate: Estimate  # with a 95% interval that takes pictures, not claims, as independent


@dataclass(frozen=True)
class Unchecked:
    reason: Message
    answers: int


@dataclass(frozen=True)
class AuditFindings:
    audit: Audit
    calibrated: bool
    captions: list[AuditedCaption]
    rates: list[DoubtRate]
    unchecked: list[Unchecked]
    waiting: int  # captions that resuming would try


def audit_findings(store: Store, audit: Audit) -> AuditFindings:
    items = store.audits.items(audit.id)
    answers = {
        k: v for page in pages(i.answer_id for i in items) for k, v in store.answers.get_many(page).items()
    }
    checks = store.checks.get_many(item.verification_id for item in items if item.verification_id)
    refined = store.answers.texts(check.refined_id for check in checks.values())
    labels = distinct_labels(answer.reply.model for answer in answers.values() if not answer.reply.error)
    captions = []
    for item in items:
        answer, check = answers[item.answer_id], checks.get(item.verification_id or "")
        model, text = answer.reply.model, refined[check.refined_id] if check else answer.reply.text
        writer = labels.get(model.id, model.label) + REFINED * (answer.relation == "refines")
        captions.append(AuditedCaption(item, answer, writer, check, text))
    # What was refuted comes first, since doubts of other kinds of claim are less to be trusted.
    captions.sort(
        key=lambda c: max(((f.verdict == "refuted", f.doubt or 0) for f in c.findings), default=(False, -1)),
        reverse=True,
    )
    problems = {str(c.problem): c.problem for c in captions if c.problem}
    counts = Counter(str(c.problem) for c in captions if c.problem)
    return AuditFindings(
        audit=audit,
        calibrated=is_calibrated(audit.verifier),
        captions=captions,
        rates=_rates([each for each in captions if not each.problem]),
        unchecked=[Unchecked(problems[text], count) for text, count in counts.most_common()],
        waiting=sum(not is_settled(c.check) and not c.answer.reply.error for c in captions),
    )


def _rates(captions: Sequence[AuditedCaption]) -> list[DoubtRate]:
    by_model = defaultdict(list)
    for caption in captions:
        by_model[caption.model].append(caption)
    return [_rate(model, own) for model, own in sorted(by_model.items())]


def _rate(model: str, captions: Sequence[AuditedCaption]) -> DoubtRate:
    claims = [claim for caption in captions for claim in caption.claims]
    pictures = [each.answer.picture_id or each.answer.id for each in captions for _ in each.claims]
    rate = clustered_rate([claim.doubtful for claim in claims], pictures)
    doubtful, refuted = sum(c.doubtful for c in claims), sum(c.verdict == "refuted" for c in claims)
    return DoubtRate(model, len(captions), len(claims), doubtful, refuted, rate)
