"""Having detectors mark the labelled answers that they have not marked yet."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from arena.errors import ArenaError, Message, message
from arena.models.catalog import ModelSpec
from arena.models.witnesses.own import WitnessFile
from arena.records.annotations import Queue
from arena.records.answers import Actor, Detail
from arena.store import Store
from arena.workflows.audit.auditing import AuditJob, captions_of_answers, create_audit
from arena.workflows.check.checking import CheckPlan, check_caption, statement
from arena.workflows.check.witnesses import own_witnesses
from arena.workflows.context import Arena
from arena.workflows.detectors.detections import Case, Cost, Detector, on_claim, stored_detectors
from arena.workflows.detectors.results import DetectorsResult, detectors_result
from arena.workflows.jobs import Job
from arena.workflows.judge.judging import JudgeJob
from arena.workflows.judge.plan import Judge
from arena.workflows.judge.tasks import JudgeScope, tasks_in
from arena.workflows.label.settled import labelled_answers
from arena.workflows.label.suggestions import CHECKED
from arena.workflows.probing import Watch
from evaluators.detection import Detected, Detection
from evaluators.verification import paper
from evaluators.verification.calibration import LEANS_TO_NO


@dataclass(frozen=True)
class DetectorsPlan:
    """The detectors to run. Those that have marked the answers already are compared too."""

    queue: Queue | None = None  # None for every label
    verifiers: Sequence[ModelSpec] = ()
    detail: Detail | None = None
    paper: bool = False
    judges: Sequence[Judge] = ()
    witnesses: Sequence[WitnessFile] = ()


def labelled_cases(store: Store, queue: Queue | None) -> list[Case]:
    if cases := [*map(Case, labelled_answers(store, queue))]:
        return cases
    raise ArenaError("Nobody has labelled these answers yet.")


class DetectorsJob(Job):
    background = True

    def __init__(self, key: str, plan: DetectorsPlan, owner: Actor) -> None:
        super().__init__(key, owner)
        self.plan, self._owner = plan, owner
        self.result: DetectorsResult | None = None
        self._warnings: list[Message] = []
        self._name, self._done, self._total = "", 0, 0
        self._inner: AuditJob | JudgeJob | None = None

    @property
    def progress(self) -> Message:
        done, total = self._done, self._total
        if isinstance(inner := self._inner, AuditJob):
            done, total = inner.progress.done, inner.progress.total
        elif inner:
            total = (judged := inner.result()).estimate.judgments
            done = total - judged.remaining
        if not self._name:
            return message("Loading…")
        return message("{name}: {done} of {total}", name=self._name, done=done, total=total)

    def work(self, arena: Arena) -> None:
        plan, cases = self.plan, labelled_cases(arena.store, self.plan.queue)
        # The witnesses go first, so that a mistake in a file shows before anything is paid for.
        witnesses = [self._hear(arena.store, file, cases) for file in plan.witnesses]
        for verifier in plan.verifiers:
            self._audit(arena, verifier, cases)
        if plan.paper:
            self._check_by_paper(arena, cases)
        for judge in plan.judges:
            self._judge(arena, judge, cases)
        self._begin("", 0)
        self.result = detectors_result(
            cases, [*stored_detectors(arena.store, cases), *witnesses], self._warnings
        )

    def _begin(self, name: str, total: int) -> None:
        self._inner, self._name, self._total = None, name, total
        self._step(0)

    def _step(self, done: int) -> None:
        if self.stop.is_set():
            raise ArenaError("Stopped")
        self._done = done

    def _run(self, arena: Arena, name: str, job: AuditJob | JudgeJob) -> None:
        self._begin(name, 0)
        job.stop, self._inner = self.stop, job
        job.work(arena)

    def _audit(self, arena: Arena, verifier: ModelSpec, cases: Sequence[Case]) -> None:
        """As an audit, which resumes by itself and shows each claim's evidence."""

        def checked_twin(ids: Sequence[str]) -> str:
            checks = arena.store.checks.of_captions(ids)
            own = (each for each in checks if each.verifier and each.verifier.name == verifier.name)
            return next((each.caption_id for each in own), ids[0])

        name = self.plan.queue.name if self.plan.queue else "Labelled answers"
        captions = captions_of_answers(arena.store, name[:60], [checked_twin(c.labelled.ids) for c in cases])
        audit = create_audit(arena, captions, verifier, self.plan.detail, self._owner)
        self._run(arena, verifier.name, AuditJob(self.key, audit))

    def _judge(self, arena: Arena, judge: Judge, cases: Sequence[Case]) -> None:
        tasks = tasks_in(arena, JudgeScope(["spans"], answer_ids=[case.labelled.ids[0] for case in cases]))
        self._run(arena, judge.spec.name, job := JudgeJob(self.key, arena, judge, tasks, kinds=["spans"]))
        judged = job.result()
        self._warnings += filter(None, (judged.failure, *judged.notes))

    def _check_by_paper(self, arena: Arena, cases: Sequence[Case]) -> None:
        """It needs the writer's own probabilities, so it takes whichever twin has those."""
        store, mode, written = arena.store, paper.METHOD.name, []
        for case in cases:
            twins = store.answers.get_many(case.labelled.ids).values()
            written += [each for each in twins if each.reply.tokens and each.picture_id][:1]
        if not written:
            self._warnings.append(
                message("The paper's mode needs token probabilities, and no labelled answer has them.")
            )
        self._begin(mode, len(written))
        for done, answer in enumerate(written):
            self._step(done)
            if any(
                each.mode == mode and each.outcome in CHECKED
                for each in store.checks.of_captions([answer.id])
            ):
                continue
            check = check_caption(
                arena, answer, CheckPlan(mode), self._owner, Watch(self.stop, background=True)
            )
            if check.outcome == "failed":
                raise ArenaError.of(statement(check))

    def _hear(self, store: Store, file: WitnessFile, cases: Sequence[Case]) -> Detector:
        """By itself, and anew each time, since the file is its writer's work in progress."""
        detector, failures = Detector(file.name, "witness"), list[str]()
        self._begin(file.name, len(cases))
        file.load()
        for place, case in enumerate(cases):
            self._step(place)
            if (picture_id := case.labelled.answer.picture_id) is None:
                continue
            (witness,) = own_witnesses([file], store.pictures.path(store.pictures.get(picture_id)))
            started, spans = time.perf_counter(), list[Detected]()
            claims = [each for each in case.truth.claims if (each.kind, each.value) != ("name", "person")]
            for claim in claims:
                if (probe := witness(claim)) and probe.agreement is not None:
                    spans += on_claim(claim, 1 - probe.agreement, 1 - probe.agreement >= LEANS_TO_NO)
                elif probe:
                    failures.append(probe.reply)
            cost = Cost(len(claims), None, time.perf_counter() - started)
            detector.found[place] = Detection(spans, by_claim=True), cost
        if failures and not any(found.spans for found, _ in detector.found.values()):
            raise ArenaError("The witness checked no claim. {cause}", cause=failures[0])
        if failures:
            detector.note = message(
                "{count} claims were not checked, and count as not flagged. {cause}",
                count=len(failures),
                cause=failures[0],
            )
        if not detector.found:
            detector.note = message("A witness needs pictures, and no labelled answer has one.")
        return detector
