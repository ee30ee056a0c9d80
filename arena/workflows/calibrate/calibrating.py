"""Checking labelled captions as an audit, and fitting the verifier's rules to what was found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from arena.errors import ArenaError, Message, message
from arena.models.catalog import ModelSpec
from arena.records.answers import Actor, Answer, Detail
from arena.records.audits import Audit
from arena.records.calibrations import CalibrationItem, OwnCalibration
from arena.records.ids import new_id
from arena.store import Store
from arena.workflows.audit.auditing import AuditJob, AuditProgress, create_audit
from arena.workflows.audit.captions import Captions
from arena.workflows.calibrate.again import evidence_in
from arena.workflows.calibrate.in_use import calibrated_as, calibration_in_use
from arena.workflows.calibrate.labels import Label, Labels, require_enough
from arena.workflows.calibrate.moving import change_in, true_first
from arena.workflows.calibrate.results import CalibrationResult, calibration_result
from arena.workflows.check.checking import statement
from arena.workflows.context import Arena
from arena.workflows.jobs import Job
from evaluators.verification import Caption, thorough
from evaluators.verification.curve import KEEP, fitted_curve
from evaluators.verification.labelled import LabelledCaption
from evaluators.verification.thorough import Case


@dataclass(frozen=True)
class CalibrationPlan:
    read_labels: Callable[[], Labels]  # given, since the imports are built on the workflows
    verifier: ModelSpec
    owner: Actor
    detail: Detail | None = None
    keep: float = KEEP


@dataclass(frozen=True)
class _Checked:
    answer: Answer
    label: Label
    check_id: str
    evidence: tuple[Caption, dict[str, Case]]


class CalibrationJob(Job):
    """Its calls are an audit's, so it resumes, and asks nothing about a caption that has been checked."""

    background = True

    def __init__(self, key: str, plan: CalibrationPlan) -> None:
        super().__init__(key, plan.owner)
        self.plan = plan
        self._auditing: AuditJob | None = None
        self.result: CalibrationResult | None = None

    @property
    def progress(self) -> AuditProgress:
        return self._auditing.progress if self._auditing else AuditProgress("reading")

    @property
    def notices(self) -> list[Message]:
        return self._auditing.notices if self._auditing else []

    def work(self, arena: Arena) -> None:
        plan, store = self.plan, arena.store
        labels = plan.read_labels()
        audit = create_audit(arena, _captions(store, labels, plan), plan.verifier, plan.detail, plan.owner)
        self._auditing = AuditJob(self.key, audit)
        self._auditing.stop = self.stop
        self._auditing.work(arena)
        if not self.stop.is_set():
            self.result = _calibrate(store, audit, labels, plan)


def _captions(store: Store, labels: Labels, plan: CalibrationPlan) -> Captions:
    """Where the verifier has checked the same words on the same picture, that answer stands in."""
    pictures = {label.picture for _, label in labels.captions}
    checked = store.calibrations.checked_answers(pictures, plan.verifier.entry.id)
    items, made = [], []
    for number, (answer, label) in enumerate(labels.captions, 1):
        items.append((str(number), checked.get((label.picture, label.text), answer.id)))
        if (label.picture, label.text) not in checked:
            made.append(answer)
    return Captions(labels.name, items, made)


def _with_evidence(store: Store, audit: Audit, labels: Labels) -> list[_Checked]:
    items = store.audits.items(audit.id)
    checks = store.checks.get_many(item.verification_id for item in items if item.verification_id)
    found = []
    for item in items:
        _, label = labels.captions[item.position]
        answer, check = store.answers.get(item.answer_id), checks.get(item.verification_id or "")
        if check and (evidence := evidence_in(check, answer)):
            found.append(_Checked(answer, label, check.id, evidence))
    return found


def _calibrate(store: Store, audit: Audit, labels: Labels, plan: CalibrationPlan) -> CalibrationResult:
    checked, notes = _with_evidence(store, audit, labels), [*labels.notes]
    if len(checked) < len(labels.captions):
        notes.append(_unchecked(store, audit, checked))
        try:
            require_enough(each.label for each in checked)
        except ArenaError as error:
            raise ArenaError("{cause} {problem}", cause=notes[-1], problem=error.message) from error
    curve = fitted_curve([*map(_labelled, checked)])
    if not any(each.rule != "built_in" and each.topic != "statement" for each in curve.kinds):
        raise ArenaError(
            "These labels do not show that the verifier tells true from false in any kind of claim. "
            "Label more captions, or choose another verifier."
        )
    rules, verifier = curve.rules_at(curve.point(plan.keep)), calibrated_as(audit.verifier)
    before = calibration_in_use(store, verifier)
    if before and (before.rules, before.curve) == (rules, curve):  # so that no check has to be decided again
        calibration, items = replace(before, keep=plan.keep), []
    else:
        calibration = OwnCalibration(new_id(), labels.name, verifier, plan.owner, plan.keep, rules, curve)
        items = [_item(each, calibration) for each in checked]
    both = (before.rules if before else {}, rules)
    changed = [change_in(store, c.answer, c.evidence, both, true=bool(c.label.true)) for c in checked]
    store.calibrations.use(calibration, items)
    return calibration_result(calibration, true_first(changed), notes)


def _unchecked(store: Store, audit: Audit, checked: Sequence[_Checked]) -> Message:
    used = {each.check_id for each in checked}
    left = [item for item in store.audits.items(audit.id) if item.verification_id not in used]
    first = store.checks.get(left[0].verification_id or "")
    return message(
        "Captions that could not be checked, and are tried again next time: {count}. {cause}",
        count=len(left),
        cause=statement(first) if first else "",
    )


def _labelled(each: _Checked) -> LabelledCaption:
    (caption, cases), label = each.evidence, each.label
    return LabelledCaption(
        label.picture, caption.grammar.language, [*cases.values()], bool(label.true), label.spans
    )


def _item(each: _Checked, calibration: OwnCalibration) -> CalibrationItem:
    findings = thorough.decide(*each.evidence, calibration.curve.rules).findings
    doubts = sorted({finding.doubt for finding in findings if finding.doubt is not None})
    return CalibrationItem(each.check_id, bool(each.label.true), doubts)
