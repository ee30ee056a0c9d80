"""What an audit found: its captions, most doubtful first, and each model's rate of doubtful claims."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.display.blocks import Block, Cell, Heading, Notes, PictureBlock, Readable, Table
from arena.errors import Message, message
from arena.records.answers import REFINED, distinct_labels
from arena.records.audits import Audit
from arena.records.checks import Check
from arena.records.page_fields import PAGE_ONLY, PictureFile, page_field
from arena.store import Store
from arena.store.database import pages
from arena.workflows.audit.auditing import is_settled
from arena.workflows.benchmark.units import interval_text, score_text
from arena.workflows.check.checking import CANNOT_CHECK, is_calibrated, statement
from arena.workflows.check.results import (
    UNCALIBRATED,
    ClaimCounts,
    ClaimResult,
    caption_heading,
    claim_counts,
    claim_results,
    marked_caption,
    missing_witnesses,
    repair_of,
    verdict_line,
)
from evaluators.agreement import Estimate
from evaluators.claims.diff import Change
from evaluators.clusters import clustered_rate

_NOT_YET = message("Not checked yet.")
_NOTHING_CHECKED = (*CANNOT_CHECK, "unchecked", "unreadable", "empty_caption")
_CAPTIONS_SHOWN, _CLAIMS_SHOWN = 5, 4


@dataclass(frozen=True)
class AuditedAnswer:
    id: str
    item_id: str
    model: str  # its writer's label
    text: str
    refined: str  # the text itself if nothing was refuted, or if it is flagged
    flagged: bool  # something in it was refuted, and it could not be mended
    doubt: float | None  # that of its most doubtful claim
    claims: list[ClaimResult]
    counts: ClaimCounts
    error: Message | None  # why it could not be checked
    picture: PictureFile | None
    check_id: str | None = field(repr=False, metadata=PAGE_ONLY)
    cut_off: bool = field(repr=False, metadata=PAGE_ONLY)

    @page_field
    def changes(self) -> list[Change] | None:
        return repair_of(self.text, self.refined)


@dataclass(frozen=True)
class DoubtRate:
    """Model-made: the share of a writer's claims that the verifier refuted or was unsure of.

    Whole sentences are left out, since they repeat the claims in them, and so is what was not checked.
    """

    model: str
    answers: int
    claims: int
    doubtful: int
    refuted: int
    rate: Estimate  # with a 95% interval that takes pictures, not claims, as independent


@dataclass(frozen=True)
class AuditResult(Readable):
    """Everything here is model-made: no person has vouched for it."""

    id: str
    name: str
    verifier: str
    calibrated: bool
    models: list[DoubtRate]
    unchecked: dict[Message, int]  # answers, by reason
    warnings: list[Message]  # of witnesses that could not be had
    error: Message | None  # what ended it early
    answers: list[AuditedAnswer]  # the most doubtful first
    waiting: int = field(repr=False, metadata=PAGE_ONLY)  # captions that resuming would try

    @page_field
    def reasons(self) -> list[tuple[Message, int]]:
        """`unchecked` as pairs, since a JSON key cannot be a message in parts."""
        return [*self.unchecked.items()]

    @property
    def notes(self) -> list[str]:
        unchecked = (f"{count} could not be checked: {reason}" for reason, count in self.unchecked.items())
        return [*([] if self.calibrated else [UNCALIBRATED]), *unchecked, *self.warnings]

    def blocks(self) -> list[Block]:
        rows = [
            [
                Cell(each.model),
                Cell(score_text(each.rate.value), interval_text(each.rate)),
                *(Cell(str(count)) for count in (each.answers, each.claims, each.refuted)),
            ]
            for each in self.models
        ]
        blocks: list[Block] = [
            Heading(f"Audit {self.id[:8]} of {self.name}, model-made by {self.verifier}"),
            Table(("Model", "Doubtful", "Captions", "Claims", "Refuted"), rows),
            Notes(self.notes),
        ]
        for each in self.answers[:_CAPTIONS_SHOWN]:
            worst = sorted(each.claims, key=_gravity, reverse=True)
            if doubts := [verdict_line(claim) for claim in worst if claim.doubtful and not claim.repeat]:
                heading = caption_heading(f"{each.item_id}: {each.model}", flagged=each.flagged)
                notes = [*doubts[:_CLAIMS_SHOWN], each.counts.text]
                caption = marked_caption(heading, each.text, each.claims, notes)
                blocks += [caption, PictureBlock(str(each.picture))]
        return blocks


def audit_result(store: Store, audit: Audit, error: Message | None = None) -> AuditResult:
    items = store.audits.items(audit.id)
    answers = {
        k: v for page in pages(i.answer_id for i in items) for k, v in store.answers.get_many(page).items()
    }
    checks = store.checks.get_many(item.verification_id for item in items if item.verification_id)
    refined = store.answers.texts(check.refined_id for check in checks.values())
    files = store.pictures.paths_of(answer.picture_id for answer in answers.values() if answer.picture_id)
    labels = distinct_labels(answer.reply.model for answer in answers.values() if not answer.reply.error)
    audited, waiting = [], 0
    for item in items:
        answer, check = answers[item.answer_id], checks.get(item.verification_id or "")
        reply = answer.reply
        claims = claim_results(reply.text, check.findings if check else ())
        waiting += not is_settled(check) and not reply.error
        audited.append(
            AuditedAnswer(
                id=answer.id,
                item_id=item.item_id,
                model=labels.get(reply.model.id, reply.model.label)
                + REFINED * (answer.relation == "refines"),
                text=reply.text,
                refined=refined[check.refined_id] if check else reply.text,
                flagged=bool(check and check.outcome == "flagged"),
                doubt=max((claim.doubt for claim in claims if claim.doubt is not None), default=None),
                claims=claims,
                counts=claim_counts(claims, repaired=bool(check and check.repaired)),
                error=_problem(check),
                picture=files.get(answer.picture_id or ""),
                check_id=check.id if check else None,
                cut_off=reply.stop_reason == "length",
            )
        )
    audited.sort(key=lambda each: max(map(_gravity, each.claims), default=(False, -1)), reverse=True)
    return AuditResult(
        id=audit.id,
        name=audit.name,
        verifier=audit.verifier.label,
        calibrated=is_calibrated(audit.verifier),
        models=_rates([each for each in audited if not each.error]),
        unchecked=dict(Counter(each.error for each in audited if each.error).most_common()),
        warnings=missing_witnesses(claim for each in audited for claim in each.claims),
        error=error,
        answers=audited,
        waiting=waiting,
    )


def _problem(check: Check | None) -> Message | None:
    if check is None:
        return _NOT_YET
    return statement(check) if check.outcome in _NOTHING_CHECKED else None


def _gravity(claim: ClaimResult) -> tuple[bool, float]:
    """What was refuted comes first, since doubts of other kinds of claim are less to be trusted."""
    return claim.verdict == "refuted", claim.doubt or 0


def _rates(answers: Sequence[AuditedAnswer]) -> list[DoubtRate]:
    by_model = defaultdict(list)
    for answer in answers:
        by_model[answer.model].append(answer)
    return [_rate(model, own) for model, own in sorted(by_model.items())]


def _rate(model: str, answers: Sequence[AuditedAnswer]) -> DoubtRate:
    claims, pictures = [], []
    for answer in answers:
        own = [c for c in answer.claims if not c.repeat and c.doubt is not None and c.kind != "statement"]
        claims += own
        pictures += [str(answer.picture or answer.id)] * len(own)
    doubtful, refuted = [claim.doubtful for claim in claims], sum(c.verdict == "refuted" for c in claims)
    rate = clustered_rate(doubtful, pictures)
    return DoubtRate(model, len(answers), len(claims), sum(doubtful), refuted, rate)
