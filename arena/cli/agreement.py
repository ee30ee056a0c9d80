"""`vlm-arena agreement`"""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.common import AllVotesOption, JsonOption, print_json, print_text

if TYPE_CHECKING:
    from arena.workflows.judge.reliability import Conduct
    from arena.workflows.judge.trust import TrustReport
    from arena.workflows.label.review import SpanReport
    from evaluators.agreement import Estimate, Leanings


def agreement(
    collection: Annotated[
        str | None, typer.Option("--collection", "--queue", help="Only this collection of votes, or queue.")
    ] = None,
    everything: AllVotesOption = False,
    as_json: JsonOption = False,
) -> None:
    """Show how far people agree on votes and spans, and how models do against them."""
    from arena.workflows.context import Arena
    from arena.workflows.judge.trust import trust_report
    from arena.workflows.label.review import span_report

    with Arena() as arena:
        report = trust_report(arena.store, blind_only=not everything, collection=collection)
        named = (queue.id for queue in arena.store.queues.all() if queue.name == collection)
        spans = span_report(arena.store, next(named, collection))
    if as_json:
        document = asdict(report, dict_factory=_flatten_estimates)
        marked = asdict(replace(spans, disputes=[]), dict_factory=_flatten_estimates)
        del marked["disputes"]
        print_json({"votes": document.pop("people"), "spans": {**marked.pop("people"), **marked}, **document})
    else:
        print_text("\n".join((*_lines(report), *_span_lines(spans))))


def _flatten_estimates(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """`alpha` is a plain number, with `alpha_interval` beside it."""
    flat = {}
    for name, value in fields:
        if isinstance(value, dict) and set(value) == {"value", "lower", "upper"}:
            flat[name] = value["value"]
            flat[f"{name}_interval"] = None if value["lower"] is None else [value["lower"], value["upper"]]
        else:
            flat[name] = value
    return flat


def _shown(estimate: "Estimate", style: str = ".1%") -> str:
    if estimate.value is None:
        return "not measurable"
    interval = (
        " (too few for an interval)"
        if estimate.lower is None
        else f" ({estimate.lower:{style}} to {estimate.upper:{style}})"
    )
    return f"{estimate.value:{style}}{interval}"


def _leanings(leanings: "Leanings") -> str:
    ties, first, longer = map(_shown, (leanings.ties, leanings.first, leanings.longer))
    return f"  ties {ties}, A wins {first}, longer wins {longer}"


def _lines(report: "TrustReport") -> Iterator[str]:
    people = report.people
    yield f"People: {people.votes} votes on {people.items} pairs, {people.shared_items} with several votes"
    if report.left_out:
        yield f"  {report.left_out} named or flagged votes are left out; --all counts them"
    yield f"  agreement {_shown(people.agreement)}, alpha {_shown(people.alpha, '.4f')}"
    yield _leanings(people.leanings)
    for each in report.judges:
        yield f"\n{each.judge}: against {each.people.votes} votes on {each.people.items} pairs"
        yield f"  match {_shown(each.match)}, kappa {_shown(each.kappa, '.4f')}"
        yield f"  people on the same pairs: agreement {_shown(each.people.agreement)}"
        yield _leanings(each.leanings)
        yield f"  {'judge / people':<14}{'A':>7}{'B':>7}{'tie':>7}"
        for label, row in zip(("A", "B", "tie"), each.confusion, strict=True):
            yield f"  {label:<14}" + "".join(f"{count:>7}" for count in row)
    for rivalry in report.rivalries:
        names = " minus ".join(rivalry.judges)
        yield f"\n{names}, on {rivalry.items} pairs: match {_shown(rivalry.difference)}"
    if report.conduct:
        yield ""
        yield from map(conduct_line, report.conduct)


def _span_lines(report: "SpanReport") -> Iterator[str]:
    if not report.labelled:
        return
    yield f"\nSpans: {report.marks} on {report.labelled} answers, {report.accepted} accepted from a model"
    for name, each in {"people": report.people, **report.models}.items():
        iou, baseline = _shown(each.iou, ".4f"), _shown(each.baseline_iou, ".4f")
        yield f"  {name} against people, {each.answers} answers: IoU {iou}; marking nothing scores {baseline}"
        yield f"    precision {_shown(each.precision)}, recall {_shown(each.recall)}"
        yield f"    type {_shown(each.type)}, alpha {_shown(each.alpha, '.4f')}"


def conduct_line(each: "Conduct") -> str:
    facts = [f"{each.graded} graded", *(f"{count} {status}" for status, count in each.ungraded.items())]
    if each.flip_rate is not None:
        facts.append(f"{each.flip_rate:.0%} flip with the order")
    if each.dropped_quotes:
        facts.append(f"{each.dropped_quotes} quotes not found")
    if each.changed_rate is not None:
        facts.append(f"{each.changed_rate:.0%} of {each.repeated} change on repeating")
    if each.score_deviation is not None:
        facts.append(f"scores vary by {each.score_deviation:.2f}")
    return f"{each.judge}: {', '.join(facts)}"
