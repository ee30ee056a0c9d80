"""Running a checking method on a stored caption, and storing all that it asked and found."""

import time
from dataclasses import dataclass, replace

from arena.errors import ArenaError, Message, message
from arena.models.catalog import ModelSpec
from arena.models.protocol import Request
from arena.records.answers import Actor, Answer, Detail, ModelIdentity, Reply
from arena.records.calibrations import OwnRules
from arena.records.checks import Check, CheckOutcome, Pass
from arena.records.ids import new_id
from arena.workflows.asking import ask, question_like, refuse_controls, request_for
from arena.workflows.calibrate.in_use import own_rules
from arena.workflows.check.evidence import is_of_every_kind
from arena.workflows.check.examining import Ended, ending, examine, outcome_of, readable
from arena.workflows.check.refining import asked_in, check_triggers, with_rewrite
from arena.workflows.check.verifier import Asking
from arena.workflows.context import Arena
from arena.workflows.probing import Watch
from evaluators.claims.triggers import THRESHOLD
from evaluators.verification import METHODS, Caption, CheckedCaption
from evaluators.verification.calibration import calibration_of

DEFAULT_MODE = "thorough"

STATEMENTS: dict[CheckOutcome, Message] = {
    "rewritten": message("The model wrote the caption again."),
    "flagged": message("A claim was refuted, but the caption could not be mended, so it is left as it is."),
    "nothing_refuted": message("Every claim that was found is supported."),
    "unconfirmed": message("Nothing was refuted, but not every claim could be confirmed."),
    "nothing_confirmed": message("Nothing could be confirmed, and nothing was refuted."),
    "unchecked": message("None of the caption's claims could be checked."),
    "no_claims": message("The caption makes no claim that can be checked."),
    "no_triggers": message("No claim was under the threshold, so nothing was checked."),
    "unreadable": message(
        "None of the verifier's replies could be read as an answer, so nothing is confirmed."
    ),
    "empty_caption": message("The caption is empty, so there is nothing to check."),
    "no_probabilities": message("This model gives no token probabilities, so triggers cannot be found."),
    "verifier_without_probabilities": message("The verifier gives no token probabilities. Choose another."),
    "other_language": message("Only English and Japanese captions can be checked, and this is neither."),
    "verifier_lacks_japanese": message(
        "The verifier cannot read Japanese, so nothing was checked. Choose one that can."
    ),
    "stopped": message("Stopped"),
}
_REPAIRED = message("The refuted claims were corrected or taken out, and the rest is unchanged.")
# Earlier releases stored these outcomes of fewer kinds of claim.
_FEW_REPAIRED = message(
    "The refuted claims were taken out. Only objects, attributes and counts were checked, "
    "so the rest may be wrong."
)
_FEW_SUPPORTED = message(
    "Nothing was refuted. Only objects, attributes and counts were checked, so the rest may be wrong."
)
UNREAD_LANGUAGE = ("other_language", "verifier_lacks_japanese")
CANNOT_CHECK = ("failed", "no_probabilities", "verifier_without_probabilities", *UNREAD_LANGUAGE)
NOTHING_CHECKED = (*CANNOT_CHECK, "stopped", "unchecked", "unreadable", "empty_caption")


@dataclass(frozen=True)
class CheckPlan:
    mode: str = DEFAULT_MODE  # a name in METHODS
    threshold: float = THRESHOLD
    verifier: ModelSpec | None = None  # by default, the caption's own model
    detail: Detail | None = None  # by default the caption's, or another verifier's own
    triggers: int = 1  # how many the paper's method asks about in a round
    rounds: int = 1  # at most; each checks what the one before it wrote

    def __post_init__(self) -> None:
        if self.mode not in METHODS:
            raise ArenaError(
                "Unknown method '{given}'. Use one of: {known}.", given=self.mode, known=", ".join(METHODS)
            )
        if METHODS[self.mode].needs_writer and self.verifier:
            raise ArenaError("In paper mode a model checks itself. Use thorough mode for another verifier.")
        check_triggers(self.mode, self.triggers)


def check_caption(
    arena: Arena,
    caption: Answer,
    plan: CheckPlan,
    owner: Actor,
    watch: Watch | None = None,
    id_: str | None = None,
) -> Check:
    """Check a stored answer, and store all that was asked. However it ends, `outcome` says how."""
    refuse_controls([caption.reply.model])
    if caption.picture_id is None:
        raise ArenaError("This answer has no picture to check it against.")
    started, run, error = time.perf_counter(), _Run(arena, caption, plan, owner, watch or Watch()), None
    try:
        outcome = run.finish()
    except Ended as ended:
        outcome, error = ended.outcome, ended.error
    verifier = run.verifier
    check = Check(
        id=id_ or new_id(),
        caption_id=caption.id,
        refined_id=run.refined.id,
        mode=plan.mode,
        threshold=plan.threshold,
        rounds=plan.rounds,
        verifier=verifier,
        outcome=outcome,
        passes=run.passes,
        seconds=time.perf_counter() - started,
        owner=owner,
        error=error,
        calibrated=bool(run.own or (verifier and is_calibrated(verifier))),
        calibration_id=run.own.id if run.own else None,
    )
    arena.store.checks.add(check, run.made)
    return check


def is_calibrated(verifier: ModelIdentity) -> bool:
    """At another precision or detail a verifier gets the same weights, but nobody has measured them."""
    measured_at = calibration_of(verifier.source).measured_at
    return verifier.method != "endpoint" and measured_at == f"{verifier.quantization}@{verifier.detail}"


def statement(check: Check) -> Message:
    """How it ended, in plain words."""
    every_kind = any(map(is_of_every_kind, check.findings))
    if check.repaired:
        return _REPAIRED if every_kind else _FEW_REPAIRED
    if check.outcome == "nothing_refuted" and not every_kind:
        return _FEW_SUPPORTED
    return check.error or STATEMENTS[check.outcome]


class _Run:
    def __init__(self, arena: Arena, caption: Answer, plan: CheckPlan, owner: Actor, watch: Watch) -> None:
        self._arena, self._plan, self._method, self._watch = arena, plan, METHODS[plan.mode], watch
        self._caption = self.refined = caption
        first = arena.store.answers.original(caption)
        self._question = question_like(first, first.prompt, owner)
        self._previous = arena.store.answers.get(first.parent_id) if first.parent_id else None
        self.passes: tuple[Pass, ...] = ()
        self.made: list[Answer] = []
        self.verifier: ModelIdentity | None = None
        self.own: OwnRules | None = None

    def finish(self) -> CheckOutcome:
        """The first round's outcome, unless a later one fails. Rounds end when one changes nothing."""
        outcome = latest = self._round()
        while latest == "rewritten" and len(self.passes) < self._plan.rounds:
            self._caption = self.refined
            try:
                latest = self._round()
            except Ended as ended:
                if ended.outcome in ("failed", "stopped"):
                    raise
                break  # the rewrite cannot be checked, and stands
        return outcome

    def _round(self) -> CheckOutcome:
        caption, (spec, about) = self._readable(), self._asking()
        if not self._method.needs_writer:
            self.own = own_rules(self._arena.store, spec.identity(about.detail))
        asking = Asking(self._arena, spec, about, self._watch, self.own)
        try:
            checked = examine(self._method, caption, asking)
        finally:
            self.verifier = asking.answered_by or self.verifier
        self.passes += (Pass(self._caption.id, tuple(checked.findings), tokens=asking.tokens),)
        if self._plan.verifier and not self.verifier:
            # It had nothing to ask. Without its name, its rates would miss just the clean captions.
            self.verifier = replace(spec, system="").identity(about.detail)
        outcome = outcome_of(self._method, caption, checked)
        if outcome == "rewritten":
            prompt = checked.rewrite_prompt
            self._keep(self._rewritten(prompt) if prompt else self._repaired(checked))
        return outcome

    def _readable(self) -> Caption:
        reply = self._caption.reply
        if reply.error:
            raise Ended("failed", reply.error)
        if self._watch.stop.is_set():
            raise Ended("stopped")
        caption = Caption(
            reply.text, reply.tokens, reply.cut_short, self._question.prompt, self._plan.threshold
        )
        caption = replace(caption, triggers=self._plan.triggers, earlier=asked_in(self.passes))
        return readable(self._method, caption)

    def _asking(self) -> tuple[ModelSpec, Request]:
        spec = self._plan.verifier or self._writer()
        own = spec.entry.id == self._caption.reply.model.source
        looking = replace(
            self._question, detail=self._plan.detail or (self._question.detail if own else None)
        )
        return spec, request_for(self._arena, spec, looking)

    def _writer(self) -> ModelSpec:
        try:
            return self._arena.catalog.spec_of(self._caption.reply.model)
        except ArenaError as error:
            advice = message("{problem} Choose another model to check its caption.", problem=error.message)
            raise Ended("failed", advice) from error

    def _repaired(self, checked: CheckedCaption) -> Answer:
        written, asked = self._caption.reply, self._question
        reply = Reply(written.model, checked.repaired.strip(), written.stop_reason)
        return Answer(asked.prompt, asked.picture_id, reply, None, asked.asker)

    def _rewritten(self, prompt: str) -> Answer:
        self._watch.on_step("rewriting")
        return ask(
            self._arena,
            self._writer(),
            replace(self._question, prompt=prompt),
            previous=self._previous,
            stop=self._watch.stop,
            on_update=self._watch.on_update,
            background=self._watch.background,
        )

    def _keep(self, answer: Answer) -> None:
        self.made.append(answer := replace(answer, parent_id=self._caption.id, relation="refines"))
        if answer.reply.stop_reason in ("failed", "stopped"):
            raise ending(answer.reply)
        self.refined = answer
        self.passes = with_rewrite(self.passes, answer, by_writer=self._method.needs_writer)
