"""The part of a check that needs no store: a caption and a verifier go in, and an outcome comes out."""

from collections.abc import Sequence
from dataclasses import replace

from arena.errors import ArenaError, Message
from arena.records.answers import Reply
from arena.records.checks import CheckOutcome
from arena.workflows.check.verifier import Asking, Unanswered
from evaluators.claims.triggers import grammar_for
from evaluators.reasoning import split_reasoning
from evaluators.verification import Caption, CheckedCaption, Finding, Method


class Ended(Exception):
    """The check goes no further."""

    def __init__(self, outcome: CheckOutcome, error: Message | None = None) -> None:
        self.outcome, self.error = outcome, error


def ending(reply: Reply) -> Ended:
    return Ended("stopped" if reply.stop_reason == "stopped" else "failed", reply.error)


def readable(method: Method, caption: Caption) -> Caption:
    """With blanks in place of any reasoning, which the first release stored with the answer."""
    written = split_reasoning(caption.text)
    if not written.answer:
        raise Ended("empty_caption")
    if method.needs_writer and not caption.tokens:
        raise Ended("no_probabilities")
    if grammar_for(written.answer) is None:
        raise Ended("other_language")
    return replace(caption, text=" " * written.start + written.answer)


def examine(method: Method, caption: Caption, asking: Asking) -> CheckedCaption:
    stop = asking.watch.stop
    try:
        verifier = asking.verifier(as_the_writer=method.needs_writer)
        if method.needs_writer and not verifier.reads_japanese and caption.grammar.language == "ja":
            raise Ended("verifier_lacks_japanese")
        checked = method.check(caption, verifier)
    except Unanswered as unanswered:
        raise ending(unanswered.reply) from None
    except ArenaError as error:  # from a closer look, or the user's list of places
        raise (Ended("stopped") if stop.is_set() else Ended("failed", error.message)) from error
    if stop.is_set() and any(each.reason == "unavailable" for each in checked.findings):
        raise Ended("stopped")  # while a witness was loading
    return checked


def outcome_of(method: Method, caption: Caption, checked: CheckedCaption) -> CheckOutcome:
    if checked.flagged:
        return "flagged"
    if checked.rewrite_prompt or checked.repaired != caption.text:
        return "rewritten"
    return "no_triggers" if method.needs_writer else _without_repair(checked.findings)


def _without_repair(findings: Sequence[Finding]) -> CheckOutcome:
    verdicts = {each.verdict for each in findings}
    if not verdicts:
        return "no_claims"
    if verdicts == {"supported"}:
        return "nothing_refuted"
    if verdicts - {"unchecked"} == {"unreadable"}:
        return "unreadable"
    if verdicts == {"unchecked"}:
        return "unchecked"
    return "unconfirmed" if "supported" in verdicts else "nothing_confirmed"
