"""Deciding a stored check again, from its evidence and with no call."""

import time
from dataclasses import replace

from arena.records.answers import Actor, Answer, Reply
from arena.records.checks import Check, Pass
from arena.records.ids import derived_id
from arena.workflows.calibrate.in_use import own_rules
from arena.workflows.check.checking import is_calibrated
from arena.workflows.check.examining import outcome_of, readable
from arena.workflows.context import Arena
from evaluators.verification import Caption, thorough
from evaluators.verification.thorough import Case


def evidence_in(check: Check, answer: Answer) -> tuple[Caption, dict[str, Case]] | None:
    """None if the check has none, or if it is of other claims than are found in the caption today."""
    if not (check.verifier and check.passes and check.mode == thorough.METHOD.name):
        return None
    caption = readable(
        thorough.METHOD, Caption(answer.reply.text, answer.reply.tokens, answer.reply.cut_short)
    )
    model = "" if check.verifier.method == "endpoint" else check.verifier.source
    cases = thorough.recall(caption, check.findings, model)
    return None if cases is None else (caption, cases)


def recalibrated(arena: Arena, check: Check, owner: Actor) -> Check:
    """The check itself if it stands under its verifier's calibration, and otherwise a new one that does."""
    store = arena.store
    if check.verifier is None:
        return check
    own = own_rules(store, check.verifier)
    calibration_id = own.id if own else None
    if calibration_id == check.calibration_id:
        return check
    answer = store.answers.get(check.caption_id)
    if (evidence := evidence_in(check, answer)) is None:
        return check
    caption, cases = evidence
    checked = thorough.decide(caption, cases, own.rules if own else {})
    outcome = outcome_of(thorough.METHOD, caption, checked)
    id_ = derived_id("recalibrated", check.id, calibration_id)  # so that two processes store it once
    repairs = []
    if outcome == "rewritten":
        earlier = store.answers.get(check.refined_id)
        reply = Reply(answer.reply.model, checked.repaired.strip(), answer.reply.stop_reason)
        prompt = store.answers.original(answer).prompt
        new = Answer(prompt, answer.picture_id, reply, None, owner, answer.id, "refines", derived_id(id_))
        # The same repair stays the same answer, with whatever people have said of it.
        repairs = [earlier if check.repaired and earlier.reply.text == reply.text else new]
    repair_id = repairs[0].id if repairs else None
    again = replace(
        check,
        id=id_,
        refined_id=repair_id or answer.id,
        outcome=outcome,
        passes=(Pass(answer.id, tuple(checked.findings), repair_id, tokens=check.passes[0].tokens),),
        owner=owner,
        created_at=time.time(),
        calibrated=bool(own) or is_calibrated(check.verifier),
        calibration_id=calibration_id,
    )
    store.checks.add(again, repairs)
    return again
