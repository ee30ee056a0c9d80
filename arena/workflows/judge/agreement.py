"""The trust report and the agreement on spans as one result, and how it reads."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.display.blocks import Block, Bullets, Cell, Heading, Readable, Table
from arena.errors import ArenaError
from arena.store import Store
from arena.workflows.benchmark.units import estimate_text
from arena.workflows.judge.trust import JudgeTrust, TrustReport, trust_report
from arena.workflows.label.review import SpanReport, span_report
from evaluators.agreement import Estimate, Leanings

_CHOICES = ("A", "B", "tie")
_UNKNOWN, _NO_INTERVAL = "not measurable", "(too few for an interval)"


@dataclass(frozen=True)
class AgreementResult(TrustReport, Readable):
    spans: SpanReport

    def blocks(self) -> list[Block]:
        votes = self.votes
        left_out = f"{self.left_out} named or flagged votes are left out; --all counts them"
        among_people = [
            *([left_out] if self.left_out else []),
            f"agreement {_share(votes.agreement)}, alpha {_coefficient(votes.alpha)}",
            _leanings(votes.leanings),
        ]
        blocks: list[Block] = [
            Heading(
                f"People: {votes.votes} votes on {votes.items} pairs, {votes.shared_items} with several votes"
            ),
            Bullets(among_people),
        ]
        for judge in self.judges:
            blocks += _judge(judge)
        for each in self.rivalries:
            blocks += [
                Heading(f"{' minus '.join(each.judges)}, on {each.items} pairs"),
                Bullets([f"match {_share(each.difference, difference=True)}"]),
            ]
        if self.conduct:
            blocks += [Heading("How the judges behave"), Bullets([each.line for each in self.conduct])]
        if self.spans.labelled:
            blocks += _spans(self.spans)
        return blocks


def agreement_result(store: Store, *, blind_only: bool, collection: str | None) -> AgreementResult:
    """`collection` is one of votes, or a queue's name or id."""
    named = [queue.id for queue in store.queues.all() if queue.name == collection]
    if len(named) > 1:
        raise ArenaError(
            "Several queues are called '{name}'. Give one's id: {ids}.", name=collection, ids=", ".join(named)
        )
    trust = trust_report(store, blind_only=blind_only, collection=collection)
    queue_id = named[0] if named else collection
    return AgreementResult(**vars(trust), spans=span_report(store, queue_id))


def _judge(trust: JudgeTrust) -> Iterator[Block]:
    people = trust.people
    yield Heading(f"{trust.judge}: against {people.votes} votes on {people.items} pairs")
    yield Bullets(
        [
            f"match {_share(trust.match)}, kappa {_coefficient(trust.kappa)}",
            f"people on the same pairs: agreement {_share(people.agreement)}",
            _leanings(trust.leanings),
        ]
    )
    rows = [
        [Cell(choice), *(Cell(str(count)) for count in counts)]
        for choice, counts in zip(_CHOICES, trust.confusion, strict=True)
    ]
    yield Table(("judge / people", *_CHOICES), rows)


def _spans(report: SpanReport) -> Iterator[Block]:
    yield Heading(
        f"Spans: {report.marks} on {report.labelled} answers, {report.accepted} accepted from a model"
    )
    for name, each in (("People", report), *report.models.items()):
        yield Heading(f"{name} against people, on {each.answers} answers", level=3)
        yield Bullets(
            [
                f"IoU {_coefficient(each.iou)}; marking nothing scores {_coefficient(each.baseline_iou)}",
                f"precision {_share(each.precision)}, recall {_share(each.recall)}",
                f"type {_share(each.type)}, alpha {_coefficient(each.alpha)}",
            ]
        )


def _leanings(leanings: Leanings) -> str:
    ties, first, longer = map(_share, (leanings.ties, leanings.first, leanings.longer))
    return f"ties {ties}, A wins {first}, longer wins {longer}"


def _share(estimate: Estimate, *, difference: bool = False) -> str:
    if estimate.value is None:
        return _UNKNOWN
    text = estimate_text(estimate, difference=difference)
    return f"{text} {_NO_INTERVAL}" if estimate.lower is None else text


def _coefficient(estimate: Estimate) -> str:
    if estimate.value is None:
        return _UNKNOWN
    interval = _NO_INTERVAL if estimate.lower is None else f"[{estimate.lower:.4f}, {estimate.upper:.4f}]"
    return f"{estimate.value:.4f} {interval}"
