"""The call of `Lab` that checks a whole set of captions, and hands it back cleaned."""

from dataclasses import replace
from pathlib import Path

from arena.errors import ArenaError, message
from arena.exchange.cleaning.output import check_destination, write_cleaned
from arena.exchange.imports.captions import holds_captions, read_captions
from arena.exchange.training.new_captions import new_suffix
from arena.lab.arguments import MaxTokens, Names, Positive, checked, listed
from arena.lab.auditing_progress import finish_checking
from arena.lab.host import Host
from arena.records.answers import CAPTION_PROMPT, Detail
from arena.workflows.audit.auditing import AuditJob, AuditPlan
from arena.workflows.audit.captions import CaptionSource
from arena.workflows.audit.estimates import size_text
from arena.workflows.audit.results import AuditResult, audit_result


class AuditCalls:
    _host: Host

    @checked
    def audit(
        self,
        source: str | Path | None = None,
        *,
        verifier: str,
        out: str | Path | None = None,
        drop_flagged: bool = False,
        column: str | dict[str, str] | None = None,
        columns: dict[str, str] | None = None,
        run: Names | None = None,
        models: Names | None = None,
        prompt: str = CAPTION_PROMPT,
        limit: Positive | None = None,
        max_tokens: MaxTokens | None = None,
        detail: Detail | None = None,
        encoding: str | None = None,
        lazy: bool = False,
    ) -> AuditResult:
        """Check every claim in a training set, or in a run. The same call resumes.

        `out` gets the set in its own layout, repaired. `column` names the captions' column, and `columns` any
        role's. A folder is captioned first if it has no captions, or if `models` are given.
        With `out` or `lazy`, a large result's `answers` are no list, but are read as they are used.
        """
        if bool(source) == bool(run):
            raise ArenaError("Give either a table or folder, or a run.")
        host, store = self._host, self._host.arena.store
        roles = {**(columns or {}), **({"response": column} if isinstance(column, str) else column or {})}
        plan = AuditPlan(
            source=(
                CaptionSource(Path(source).expanduser(), roles, encoding, limited=bool(limit))
                if source
                else [*map(store.runs.get, listed(run))]
            ),
            verifier=host.model(verifier),
            owner=host.actor,
            read_table=read_captions,
            detail=detail,
            limit=limit,
            writers=[*map(host.model, listed(models))],
            prompt=prompt,
            max_tokens=max_tokens,
            holds_captions=holds_captions,
        )
        target = _target(host, plan, out, drop_flagged)
        job = AuditJob("audit", plan)
        finish_checking(host, job)
        if job.audit is None:
            raise ArenaError.of(job.error or message("Stopped"))
        result = audit_result(store, job.audit, job.error, lazy=lazy or target is not None)
        if target is None:
            return result
        if cause := job.unfinished:
            error = message("Nothing was written, since checks failed. Run it again. {cause}", cause=cause)
            return replace(result, error=error)
        with host.progress_line("Writing"):
            return replace(result, output=write_cleaned(store, job.audit, target, drop_flagged=drop_flagged))


def _target(host: Host, plan: AuditPlan, out: str | Path | None, drop_flagged: bool) -> Path | None:
    if out is None:
        if drop_flagged:
            raise ArenaError("Flagged captions are dropped from the output, so give --out too.")
        return None
    if not isinstance(plan.source, CaptionSource):
        raise ArenaError("--out hands back a set, and these captions are a run's. Export them instead.")
    if plan.captions_afresh():
        new_suffix(plan.source, len(plan.writers))
    target = Path(out).expanduser()
    host.tell(f"The cleaned set needs about {size_text(check_destination(plan.source, target))} of disk.")
    return target
