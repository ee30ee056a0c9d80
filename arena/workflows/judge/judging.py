"""Running a judge. Every reply is stored as it arrives, so nothing is paid for twice."""

import threading
from collections import Counter, deque
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from arena.config.settings import DEFAULT_JUDGE
from arena.errors import ArenaError, Message
from arena.models.call_cap import CallCap
from arena.models.protocol import Done, Progress, Request
from arena.models.reasoning import ONLY_REASONED, OUT_OF_TOKENS
from arena.records.answers import Decoding, Reply, StopReason
from arena.records.battles import Ballot
from arena.records.ids import derived_id
from arena.records.judgments import JudgeCall, Judgment, Status
from arena.store.bulk import in_bulk
from arena.workflows.compare.voting import gives_itself_away
from arena.workflows.context import Arena
from arena.workflows.jobs import Job
from arena.workflows.judge import succession
from arena.workflows.judge.notes import notes_on
from arena.workflows.judge.plan import ATTEMPTS, Judge, Planned, estimate, judge_actor, never_answered, plan
from arena.workflows.judge.results import JudgeResult
from arena.workflows.judge.tasks import Ask, JudgeTask
from evaluators.judging.prompts import JudgmentKind
from evaluators.judging.replies import Verdict, both_orders, closing_block
from evaluators.reasoning import split_reasoning
from evaluators.votes import Pair, choice_of

_REASONING_TOKENS = 4096  # reasoning counts against the limit
_UNANSWERED: dict[str, StopReason] = {str(OUT_OF_TOKENS): "length", str(ONLY_REASONED): "finished"}
_FAILURES_IN_A_ROW = 20  # then the server is down, and going on would only fill the store with failures


class _Abandoned(Exception):
    """The task stays unjudged, for the next job to resume."""


class JudgeJob(Job):
    """Making one calls nothing, so its first `result` is the estimate."""

    def __init__(
        self,
        key: str,
        arena: Arena,
        judge: Judge,
        tasks: Iterable[JudgeTask],
        *,
        kinds: Collection[JudgmentKind] = (),  # those that were looked for, to say why none was found
        repeats: int = 1,
        again: bool = False,
        max_calls: int | None = None,
        background: bool = True,
    ) -> None:
        super().__init__(key)
        self.judge, self.background = judge, background
        with in_bulk():
            tasks = [*tasks]
            ungraded = plan(arena, judge, tasks, repeats, again=True)
            new = never_answered(ungraded)
            self._planned = ungraded if again else new
            self._estimate = estimate(arena, judge, self._planned)
        self._notes = notes_on(tasks, kinds, len(ungraded))
        self._asked_before = len(ungraded) - len(new)
        self._left_ungraded = len(ungraded) - len(self._planned)
        self._statuses: Counter[Status] = Counter()
        self._tokens = 0
        self._capped = False
        self._failure: Message | None = None  # why the latest judgment that got no reply got none
        self._cap = CallCap(max_calls)
        self._lock = threading.Lock()
        self._delays: dict[int, Message] = {}  # by thread
        self._halted = threading.Event()  # unlike Stop, lets calls that are already paid for arrive
        self._fatal: Message | None = None
        self._failed_in_a_row = 0
        self._settled: set[Planned] = set()
        self._retired = self._answered = self._was_delayed = False

    def result(self) -> JudgeResult:
        """As it stands."""
        ended = self.ended  # read first, so that what follows is final if it has
        with self._lock:
            graded, settled = self._statuses["graded"], self._statuses.total()
            return JudgeResult(
                judge=self.judge.spec.reference,
                estimate=self._estimate,
                remaining=self._estimate.judgments - settled,
                graded=graded,
                ungraded=settled - graded,
                calls=self._cap.used,
                tokens=self._tokens,
                capped=self._capped,
                error=self.error,
                notice=self.judge.notice,
                notes=self._notes,
                failed=self._statuses["failed"],
                failure=self._failure,
                left_ungraded=self._left_ungraded,
                name=self.judge.spec.name,
                hosted=self.judge.spec.entry.hosted,
                problem=self.judge.problem(),
                asked_before=self._asked_before,
                delay=next(reversed(self._delays.values()), None),
                ended=ended,
            )

    def work(self, arena: Arena) -> None:
        self._settle_all(arena)
        first = self.judge
        if self._retired and first.successor:
            self._hand_over(first.successor)
            self._settle_all(arena)
            if self._answered:  # or else it is the address or the account that is wrong
                succession.note_retired(arena.home, first.key)
        elif self._retired and first.spec.name == DEFAULT_JUDGE:
            self._fatal = succession.CHOOSE_ANOTHER
        down = self._was_delayed and not self._answered  # unlike a server that turns single inputs away
        if cause := self._fatal or (self._failure if down else None):
            self._capped = False  # a higher cap would not have helped
            raise ArenaError.of(cause)

    def _settle_all(self, arena: Arena) -> None:
        entry = self.judge.spec.entry
        if self._planned and (problem := self.judge.problem()):
            raise ArenaError.of(problem)
        waiting, used = deque(self._planned), self._cap.used
        # One call first finds the settings that the server takes. Several could spend a cap on being refused.
        while waiting and self._cap.most is not None and self._cap.used == used:
            self._settle(arena, waiting.popleft())
        with ThreadPoolExecutor(entry.concurrency if entry.hosted else 1) as threads:
            list(threads.map(lambda planned: self._settle(arena, planned), waiting))

    def _hand_over(self, successor: Judge) -> None:
        """Only what is left of this job, which is what its cost was estimated for."""
        self._planned = [each._replace(asked=0) for each in self._planned if each not in self._settled]
        self.judge, self._fatal, self._answered = successor, None, False
        self._halted.clear()

    def _settle(self, arena: Arena, planned: Planned) -> None:
        if self.stop.is_set() or self._halted.is_set():
            return
        try:
            judgment = self._judgment(arena, planned)
            arena.store.judgments.add(judgment, _ballot(arena, judgment))
        except _Abandoned:
            return
        except BaseException:
            self._halted.set()  # replies that cannot be stored must not be bought
            raise
        with self._lock:
            self._settled.add(planned)
            self._statuses[judgment.status] += 1
            self._failure = judgment.error or self._failure
            self._failed_in_a_row = self._failed_in_a_row + 1 if judgment.status == "failed" else 0
            if self._failed_in_a_row >= _FAILURES_IN_A_ROW:
                self._halt(judgment.error)

    def _halt(self, cause: Message | None) -> None:
        self._fatal = self._fatal or cause
        self._halted.set()

    def _judgment(self, arena: Arena, planned: Planned) -> Judgment:
        task, calls, verdicts = planned.task, list[JudgeCall](), list[Verdict]()
        status: Status = "graded"
        for ask in map(task.ask, range(len(task.texts))):
            # The attempts of an earlier asking are in the cache, so an order that was answered stays so.
            for attempt in range(ATTEMPTS * (planned.asked + 1)):
                calls.append(self._call(arena, planned, ask, attempt))
                status, verdict = _read(calls[-1].reply, ask)
                if status in ("graded", "failed"):  # the client has already retried a failure
                    break
            if verdict is None:
                break
            verdicts.append(verdict)
        last, task_id = calls[-1].reply, self.judge.task_id(task, planned.repeat)
        return Judgment(
            id=derived_id(task_id, status == "failed", asked=planned.asked),
            task_id=task_id,
            kind=task.kind,
            prompt_version=task.version,
            # A reply from an earlier release's cache does not name the options that it was asked with.
            judge=judge_actor(replace(last.model, options=self.judge.options), task),
            target=task.target,
            repeat=planned.repeat,
            status=status,
            verdict=_combined(verdicts) if status == "graded" else None,
            call_ids=tuple(call.id for call in calls if not call.reply.error),
            error=last.error,
        )

    def _call(self, arena: Arena, planned: Planned, ask: Ask, attempt: int) -> JudgeCall:
        call_id = self.judge.call_id(ask.prompt, planned.task.picture_id, planned.repeat, attempt)
        # An identical request, from this process or another, waits for this one and finds it in the cache.
        with arena.store.leases.wait_for([call_id], self.stop) as held:
            if not held:
                raise _Abandoned
            if cached := arena.store.judgments.call(call_id):
                return cached
            call = JudgeCall(call_id, self._buy(arena, self._request(arena, planned, ask, attempt)))
            if not call.reply.error:
                arena.store.judgments.add_call(call)
            return call

    def _request(self, arena: Arena, planned: Planned, ask: Ask, attempt: int) -> Request:
        prompt = ask.prompt
        room = prompt.max_tokens + (_REASONING_TOKENS if self.judge.spec.reasoning else 0)
        return Request(
            turns=(prompt.text,),
            picture=arena.store.pictures.path_of(planned.task.picture_id),
            detail=self.judge.detail,
            # A retry has more room, and a repeat another seed; otherwise both would only copy the first.
            decoding=Decoding(room * (attempt % ATTEMPTS + 1), seed=planned.repeat * ATTEMPTS + attempt),
            system=prompt.system,
            schema=prompt.schema,
            stream=False,
        )

    def _buy(self, arena: Arena, request: Request) -> Reply:
        if self._halted.is_set():
            raise _Abandoned
        if self.judge.spec.entry.hosted:
            request = replace(request, cap=self._cap)
        elif not self._cap.take():
            self._note_cap()
            raise _Abandoned
        for update in arena.pool.generate(self.judge.spec, [request], self.stop, background=self.background):
            self._note_delay(update.delay if isinstance(update, Progress) else None)
            self._note_cap()
            if isinstance(update, Done):
                done = update
        with self._lock:
            self._tokens += (done.reply.usage.prompt_tokens or 0) + (done.reply.usage.output_tokens or 0)
            self._answered |= not done.reply.error or str(done.reply.error) in _UNANSWERED
            self._retired |= done.retired
            if done.fatal:
                self._halt(done.reply.error)
        if done.fatal or done.reply.stop_reason == "stopped":
            raise _Abandoned
        # One that only reasoned was paid for, so it is kept, and asked again with more room.
        if ending := _UNANSWERED.get(str(done.reply.error)):
            return replace(done.reply, stop_reason=ending, error=None)
        return done.reply

    def _note_cap(self) -> None:
        with self._lock:
            self._capped = self._cap.reached
            if self._capped:
                self._halted.set()

    def _note_delay(self, cause: Message | None) -> None:
        with self._lock:
            self._delays.pop(threading.get_ident(), None)
            if cause:
                self._delays[threading.get_ident()], self._was_delayed = cause, True


def _read(reply: Reply, ask: Ask) -> tuple[Status, Verdict | None]:
    if reply.stop_reason == "failed" or reply.stop_reason == "refused":
        return reply.stop_reason, None
    if reply.stop_reason == "length":
        return "cut_off", None
    text = split_reasoning(reply.text).answer  # a reply cached by the first release still holds its reasoning
    verdict = ask.read(text) or ask.read(closing_block(text, ask.prompt.text) or "")
    return ("graded" if verdict else "unreadable"), verdict


def _combined(verdicts: Sequence[Verdict]) -> Verdict:
    return both_orders(verdicts) if len(verdicts) > 1 else verdicts[0]


def _ballot(arena: Arena, judgment: Judgment) -> Ballot | None:
    """A pairwise verdict is the judge's vote. Repeats measure its variance, and cast none."""
    target, verdict = judgment.target, judgment.verdict
    if not (target.battle_id and verdict and verdict.winner) or judgment.repeat:
        return None
    ids = (target.answer_id, target.other_answer_id)
    answers, battle = arena.store.answers, arena.store.battles.get(target.battle_id)
    a, b = (side.position for side in battle.sides if side.answer_id in ids)
    pair = Pair(a, b, verdict.winner)
    read = [turn for id_ in ids if id_ for turn in answers.conversation(answers.get(id_))]
    return Ballot(
        id=derived_id("ballot", judgment.id),
        battle_id=target.battle_id,
        actor=judgment.judge,
        choice=choice_of(pair),
        pairs=(pair,),
        blind=True,
        leaked=any(gives_itself_away(arena, answer) for answer in read),
        reason=verdict.reason,
    )
