"""What an audit keeps of each check, so that a page of results reads only the checks that it shows."""

from collections.abc import Iterable
from dataclasses import replace

from more_itertools import chunked

from arena.errors import Message, message
from arena.records.answers import Answer
from arena.records.audits import Audit, AuditItem, CheckSummary
from arena.records.checks import Check
from arena.store import Store
from arena.workflows.check.checking import NOTHING_CHECKED, statement
from arena.workflows.check.results import ClaimResult, claim_results, missing_witnesses

NOT_YET = message("Not checked yet.")
UNSETTLED = ("failed", "stopped")  # trying again may end otherwise
_LONGEST_PHRASE = 200  # PostgreSQL's indexes have a limit
_AT_A_TIME = 500


def checks_of(store: Store, items: Iterable[AuditItem]) -> dict[str, Check]:
    """By id. An earlier release's repair may have left no text, which mends nothing."""
    checks = store.checks.get_many(item.verification_id for item in items if item.verification_id)
    repaired = [check for check in checks.values() if check.outcome == "rewritten"]
    texts = store.answers.texts(check.refined_id for check in repaired)
    emptied = (check for check in repaired if not texts[check.refined_id].strip())
    return {**checks, **{c.id: replace(c, outcome="flagged", refined_id=c.caption_id) for c in emptied}}


def problem_of(check: Check | None) -> Message | None:
    """Why its caption counts as unchecked."""
    if check is None:
        return NOT_YET
    return statement(check) if check.outcome in NOTHING_CHECKED else None


def gravity(claim: ClaimResult) -> tuple[bool, float]:
    """What was refuted comes first, since doubts of other kinds of claim are less to be trusted."""
    return claim.verdict == "refuted", claim.doubt or 0


def summary_of(caption: Answer, check: Check) -> CheckSummary:
    claims, problem = claim_results(caption.reply.text, check.findings), problem_of(check)
    rated = check.rated
    return CheckSummary(
        outcome="unanswered" if caption.reply.error else check.outcome,
        writer_id=caption.reply.model.id,
        rewrite=caption.relation == "refines",
        picture_id=caption.picture_id,
        problem=problem,
        warnings=missing_witnesses(claims),
        doubt=max(map(gravity, claims))[1] if claims else None,
        phrases=_refuted_phrases(claims),
        claims=None if problem else len(rated),
        doubtful=None if problem else sum(claim.doubtful for claim in rated),
        refuted=None if problem else sum(claim.verdict == "refuted" for claim in rated),
    )


def _refuted_phrases(claims: list[ClaimResult]) -> list[str]:
    """A whole sentence counts only where nothing narrower in it was refuted."""
    refuted = [claim for claim in claims if claim.verdict == "refuted"]
    narrow = [claim for claim in refuted if claim.kind != "statement"]
    whole = [c for c in refuted if not any(c.start <= n.start and n.end <= c.end for n in narrow)]
    return sorted({" ".join(claim.phrase.lower().split())[:_LONGEST_PHRASE] for claim in narrow + whole})


def summarise(store: Store, audit: Audit) -> None:
    """Call it before reading an audit's results. It has work only once, after an earlier release."""
    for items in chunked(store.audits.unsummarised(audit.id), _AT_A_TIME):
        captions = store.answers.get_many(item.answer_id for item in items)
        checks = checks_of(store, items)
        summaries = (summary_of(captions[i.answer_id], checks[i.verification_id or ""]) for i in items)
        store.audits.update(audit.id, [*zip(items, summaries, strict=True)])
