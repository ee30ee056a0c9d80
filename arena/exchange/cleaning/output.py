"""Writing an audited set in its own layout, with a log of what changed. It asks no model."""

import json
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from more_itertools import chunked

from arena.errors import ArenaError, Message
from arena.exchange.cleaning.decisions import Decision, decisions
from arena.exchange.training.writing import destination, size_of, write_captions
from arena.io.atomic import cannot_write, scratch_folder
from arena.records.audits import Audit
from arena.store import Store
from arena.workflows.audit.captions import CaptionSource, Edit
from arena.workflows.audit.estimates import size_text
from arena.workflows.audit.results import CleanedSet
from arena.workflows.audit.summaries import problem_of, summarise
from arena.workflows.check.results import claim_results

_LOG = ".changes.jsonl"
_AT_A_TIME = 500
_Action = Literal["repaired", "flagged", "dropped", "undone", "unchecked"]


@dataclass(frozen=True)
class _Fault:
    claim: str
    start: int
    end: int
    correction: str | None
    evidence: list[str]


@dataclass(frozen=True)
class _LogLine:
    row: str | None
    id: str
    action: _Action
    by: str
    before: str
    after: str | None
    claims: list[_Fault]
    reason: Message | None  # why it could not be checked


def check_destination(source: CaptionSource, out: Path) -> int:
    """Refuses, before any work, an `out` that cannot be written. Returns the bytes that it needs."""
    path, size = destination(source, out), size_of(source)
    log = _log_beside(path)
    if log.is_dir() or log.resolve() == source.path.resolve():
        raise ArenaError("The log cannot be written to {path}. Choose another name for the output.", path=log)
    folder = next(each for each in path.parents if each.exists())
    with _scratch(folder):
        if (free := shutil.disk_usage(folder).free) < size:
            raise ArenaError(
                "The cleaned set needs about {size}, and only {free} is free in {folder}.",
                size=size_text(size),
                free=size_text(free),
                folder=folder,
            )
    return size


def write_cleaned(store: Store, audit: Audit, out: Path, *, drop_flagged: bool = False) -> CleanedSet:
    if not (audit.source and audit.can_be_written):
        raise ArenaError("These captions did not come from a set, so there is none to write. Export them.")
    _refuse_unfinished(store, audit)
    source = CaptionSource(audit.source.path, audit.source.columns, audit.source.encoding)
    path = destination(source, out)
    log, edits, counts = _log_beside(path), dict[int, Edit](), Counter[str]()
    with _scratch(path.parent) as scratch:
        with (scratch / "log").open("w", encoding="utf-8", errors="backslashreplace") as file:
            for decision in _all_decisions(store, audit):
                line = _log_line(decision, drop_flagged)
                counts.update(flagged=decision.flagged, decided=decision.by == "people")
                if line is None:
                    continue
                counts[line.action] += line.action == "unchecked"
                file.write(json.dumps(line, default=vars, ensure_ascii=False) + "\n")
                if line.after != line.before and decision.item.place is not None:
                    edits[decision.item.place] = Edit(line.before, line.after)
        written = write_captions(source, path, edits)
        (scratch / "log").replace(log)
    unchecked = counts["unchecked"] + sum(audit.source.left_out.values())
    return CleanedSet(
        written.path, log, written.changed, counts["flagged"], written.dropped, unchecked, counts["decided"]
    )


def _refuse_unfinished(store: Store, audit: Audit) -> None:
    """What came back would pass for clean."""
    summarise(store, audit)
    counts = store.audits.counts(audit.id)
    if untried := counts.outcomes[None]:
        raise ArenaError(
            "Nothing was written, since the audit has captions left to check: {count}. Resume it.",
            count=untried,
        )
    if not counts.tallies:
        raise ArenaError(
            "Nothing was written, since no caption could be checked. {cause}",
            cause=counts.problems.most_common(1)[0][0],
        )


def _log_beside(path: Path) -> Path:
    return Path(f"{path.absolute()}{_LOG}")


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    try:
        with scratch_folder(folder) as scratch:
            yield scratch
    except OSError as error:
        raise cannot_write(folder, error) from error


def _all_decisions(store: Store, audit: Audit) -> Iterator[Decision]:
    for items in chunked(store.audits.items(audit.id), _AT_A_TIME):
        yield from decisions(store, items)


def _log_line(decision: Decision, drop_flagged: bool) -> _LogLine | None:
    """None for a caption in which nobody found a fault."""
    item, check, before = decision.item, decision.check, decision.caption.reply.text
    reason = problem_of(check) if decision.by == "verifier" else None
    action: _Action
    if decision.flagged:
        action = "dropped" if drop_flagged else "flagged"
    elif decision.text != before:
        action = "repaired"
    elif reason:
        action = "unchecked"
    elif check and check.outcome in ("rewritten", "flagged"):
        action = "undone"
    else:
        return None
    after = None if action == "dropped" else decision.text
    return _LogLine(
        item.source_row, item.item_id, action, decision.by, before, after, _faults(decision), reason
    )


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
