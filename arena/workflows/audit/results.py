"""What an audit found: its captions, most doubtful first, and each model's rate of doubtful claims."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, overload

import numpy as np
from more_itertools import chunked

from arena.display.blocks import Block, Cell, Heading, Notes, Paragraph, PictureBlock, Readable, Table
from arena.errors import ArenaError, Message, message
from arena.records.answers import REFINED, distinct_labels
from arena.records.audits import Audit, AuditItem
from arena.records.page_fields import PAGE_ONLY, PictureFile, page_field
from arena.store import Store
from arena.store.checks.audit_results import AuditCounts, PictureTally
from arena.workflows.audit.auditing import NEW_CAPTIONS, OWN_CAPTIONS
from arena.workflows.audit.summaries import NOT_YET, UNSETTLED, checks_of, gravity, problem_of, summarise
from arena.workflows.benchmark.units import interval_text, score_text
from arena.workflows.check.checking import is_calibrated
from arena.workflows.check.results import (
    UNCALIBRATED,
    ClaimCounts,
    ClaimResult,
    caption_heading,
    claim_counts,
    claim_results,
    marked_caption,
    repair_of,
    verdict_line,
)
from evaluators.agreement import Estimate
from evaluators.claims.diff import Change
from evaluators.clusters import clustered_share

_CAPTIONS_SHOWN, _CLAIMS_SHOWN, _PHRASES_SHOWN = 5, 4, 5
_MOST_PHRASES = 20
_MOST_HELD = 1000  # captions with their evidence, in memory at once
_AT_A_TIME = 200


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
class RefutedPhrase:
    phrase: str
    captions: int


@dataclass(frozen=True)
class CleanedSet:
    """A set as it was handed back. The figures count captions."""

    path: Path
    log: Path
    changed: int
    flagged: int  # could not be mended, whether they stayed or were dropped
    dropped: int
    unchecked: int  # passed through, though they could not be checked
    decided: int  # by people, whose word stands above the verifier's

    @page_field
    def text(self) -> Message:
        return message(
            "Captions changed: {changed}. Could not be mended: {flagged}. Dropped: {dropped}. "
            "Passed through unchecked: {unchecked}. Decided by people: {decided}.",
            **{name: count for name, count in vars(self).items() if isinstance(count, int)},
        )


@dataclass(frozen=True)
class AuditResult(Readable):
    """Everything here but `output` is model-made: no person has vouched for it."""

    id: str
    name: str
    verifier: str
    calibrated: bool
    calibration: str | None  # the id of your own, if the verdicts follow one
    origin: Message | None  # whether a source's own captions were checked, or new ones
    captions: int
    repaired: int
    flagged: int
    models: list[DoubtRate]
    phrases: list[RefutedPhrase]  # the commonest first
    unchecked: dict[Message, int]  # answers, by reason
    warnings: list[Message]  # of witnesses that could not be had
    error: Message | None  # what ended it early
    answers: Sequence[AuditedAnswer]  # the most doubtful first
    waiting: int = field(repr=False, metadata=PAGE_ONLY)  # captions that resuming would try
    output: CleanedSet | None = None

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
        if phrases := self.phrases[:_PHRASES_SHOWN]:
            counts = [[Cell(each.phrase), Cell(str(each.captions))] for each in phrases]
            blocks.append(Table(("Refuted most often", "Captions"), counts))
        for each in self.answers[:_CAPTIONS_SHOWN]:
            worst = sorted(each.claims, key=gravity, reverse=True)
            if doubts := [verdict_line(claim) for claim in worst if claim.doubtful and not claim.repeat]:
                heading = caption_heading(f"{each.item_id}: {each.model}", flagged=each.flagged)
                notes = [*doubts[:_CLAIMS_SHOWN], each.counts.text]
                caption = marked_caption(heading, each.text, each.claims, notes)
                blocks += [caption, PictureBlock(str(each.picture))]
        if self.origin:
            blocks.append(Paragraph(self.origin))
        if output := self.output:
            blocks += [Paragraph(f"Wrote {output.path}, and the log {output.log}."), Paragraph(output.text)]
        return blocks


_Reader = Callable[[Sequence[AuditItem]], list[AuditedAnswer]]


class _StoredAnswers(Sequence[AuditedAnswer]):
    """Read from the store as they are used. Checks never change, so neither do these."""

    def __init__(self, items: Sequence[AuditItem], read: _Reader) -> None:
        self._items, self._read = items, read

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[AuditedAnswer]:
        for some in chunked(self._items, _AT_A_TIME):
            yield from self._read(some)

    @overload
    def __getitem__(self, index: int) -> AuditedAnswer: ...
    @overload
    def __getitem__(self, index: slice) -> list[AuditedAnswer]: ...
    def __getitem__(self, index: int | slice) -> AuditedAnswer | list[AuditedAnswer]:
        if isinstance(index, slice):
            return [*_StoredAnswers(self._items[index], self._read)]
        return self._read([self._items[index]])[0]

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle cannot take the store along."""
        return list, ([*self],)


def audit_result(
    store: Store, audit: Audit, error: Message | None = None, *, lazy: bool = False
) -> AuditResult:
    """`lazy` leaves a large audit's answers in the store until they are used."""
    summarise(store, audit)
    counts = store.audits.counts(audit.id)
    answers = _StoredAnswers(store.audits.worst_first(audit.id), partial(_audited, store, counts))
    return _result(store, audit, counts, answers if lazy and len(answers) > _MOST_HELD else [*answers], error)


def audit_page(
    store: Store, audit: Audit, start: int, size: int, *, phrase: str | None = None, refuted: bool = False
) -> tuple[AuditResult, int]:
    """With only some of the captions that were tried, and how many of those pass the filters."""
    summarise(store, audit)
    counts = store.audits.counts(audit.id)
    items, total = store.audits.page(audit.id, start, size, phrase=phrase, refuted=refuted)
    return _result(store, audit, counts, _audited(store, counts, items), None), total


def _result(
    store: Store, audit: Audit, counts: AuditCounts, answers: Sequence[AuditedAnswer], error: Message | None
) -> AuditResult:
    outcomes, source = counts.outcomes, audit.source
    unchecked = (
        counts.problems + Counter({NOT_YET: outcomes[None]}) + Counter(source.left_out if source else {})
    )
    warnings = [*counts.warnings]
    if source and source.limit:
        warnings.append(message("Any captions after the first {limit} were not checked.", limit=source.limit))
    calibration = _calibration_of(store, audit)
    return AuditResult(
        id=audit.id,
        name=audit.name,
        verifier=audit.verifier.label,
        calibrated=bool(calibration) or is_calibrated(audit.verifier),
        calibration=calibration,
        origin=(NEW_CAPTIONS if source.captioned else OWN_CAPTIONS) if source else None,
        captions=outcomes.total(),
        repaired=outcomes["rewritten"],
        flagged=outcomes["flagged"],
        models=_rates(counts),
        phrases=[RefutedPhrase(*each) for each in store.audits.phrases(audit.id, _MOST_PHRASES)],
        unchecked=dict(unchecked.most_common()),
        warnings=warnings,
        error=error,
        answers=answers,
        waiting=sum(outcomes[each] for each in (None, *UNSETTLED)),
    )


def _calibration_of(store: Store, audit: Audit) -> str | None:
    """That of its checks, since a newer one changes them only when the audit is run again."""
    worst, _ = store.audits.page(audit.id, 0, 1)
    check = store.checks.get(worst[0].verification_id or "") if worst else None
    return check.calibration_id if check else None


def _audited(store: Store, counts: AuditCounts, items: Sequence[AuditItem]) -> list[AuditedAnswer]:
    answers = store.answers.get_many(item.answer_id for item in items)
    checks = checks_of(store, items)
    refined = store.answers.texts(check.refined_id for check in checks.values())
    files = store.pictures.paths_of(answer.picture_id for answer in answers.values() if answer.picture_id)
    labels, audited = distinct_labels(counts.writers), []
    for item in items:
        if (answer := answers.get(item.answer_id)) is None:
            raise ArenaError("That answer is not in the store.")
        reply, check = answer.reply, checks.get(item.verification_id or "")
        claims = claim_results(reply.text, check.findings if check else ())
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
                error=problem_of(check),
                picture=files.get(answer.picture_id or ""),
                check_id=check.id if check else None,
                cut_off=reply.stop_reason == "length",
            )
        )
    return audited


def _rates(counts: AuditCounts) -> list[DoubtRate]:
    labels, by_model = distinct_labels(counts.writers), defaultdict(list)
    for tally in counts.tallies:
        by_model[labels[tally.writer_id] + REFINED * tally.rewrite].append(tally)
    return [_rate(model, own) for model, own in sorted(by_model.items())]


def _rate(model: str, tallies: Sequence[PictureTally]) -> DoubtRate:
    repeats = [each.pictures if each.claims else 0 for each in tallies]
    doubtful = np.repeat([float(each.doubtful) for each in tallies], repeats)
    claims = np.repeat([float(each.claims) for each in tallies], repeats)
    captions, refuted = sum(each.captions for each in tallies), sum(each.refuted for each in tallies)
    rate = clustered_share(doubtful, claims)
    return DoubtRate(model, captions, int(claims.sum()), int(doubtful.sum()), refuted, rate)
