"""The log beside a cleaned set: a line for each caption in which someone found a fault."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from arena.errors import Message, message
from arena.exchange.cleaning.decisions import Decision
from arena.workflows.audit.summaries import problem_of
from arena.workflows.check.results import claim_results

_Action = Literal["repaired", "flagged", "dropped", "undone", "unchecked"]
_ROW_MATE = message("Another caption in its row was flagged.")


@dataclass(frozen=True)
class _Fault:
    claim: str
    start: int
    end: int
    correction: str | None
    evidence: list[str]


@dataclass(frozen=True)
class LogLine:
    row: str
    id: str
    action: _Action
    by: str
    before: str
    after: str | None
    claims: list[_Fault]
    reason: Message | None  # why it could not be checked, or went though it was not flagged

    def as_json(self) -> str:
        return json.dumps(self, default=vars, ensure_ascii=False)


def log_beside(out: Path) -> Path:
    return Path(f"{out.absolute()}.changes.jsonl")


def log_line(decision: Decision, *, dropped: bool) -> LogLine | None:
    """None for a caption that stays, and in which nobody found a fault."""
    item, check, before = decision.item, decision.check, decision.caption.reply.text
    reason = problem_of(check) if decision.by == "verifier" else None
    action: _Action
    if dropped:
        action, reason = "dropped", None if decision.flagged else _ROW_MATE
    elif decision.flagged:
        action = "flagged"
    elif decision.text != before:
        action = "repaired"
    elif reason:
        action = "unchecked"
    elif check and check.outcome in ("rewritten", "flagged"):
        action = "undone"
    else:
        return None
    after = None if dropped else decision.text
    row = item.source_row or item.item_id  # a folder that was captioned afresh has only its pictures' names
    return LogLine(row, item.item_id, action, decision.by, before, after, _faults(decision), reason)


def _faults(decision: Decision) -> list[_Fault]:
    """What people marked, where they did, with any evidence for it. Otherwise what the verifier refuted."""
    findings = decision.check.findings if decision.check else ()
    refuted = [c for c in claim_results(decision.caption.reply.text, findings) if c.verdict == "refuted"]
    if not decision.marks:
        first = {claim.question: claim.evidence for claim in reversed(refuted) if claim.evidence}
        return [
            _Fault(c.phrase, c.start, c.end, c.correction, [*(c.evidence or first.get(c.question, []))])
            for c in refuted
        ]
    return [
        _Fault(
            mark.text,
            mark.start,
            mark.end,
            mark.correction,
            [*filter(None, [mark.note]), *(e for c in refuted if c.phrase in mark.text for e in c.evidence)],
        )
        for mark in decision.marks
    ]
