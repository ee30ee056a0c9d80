"""Checking an audit's captions side by side, in threads and with any other process that wants the same."""

import shutil
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from dataclasses import dataclass, replace
from itertools import count

from more_itertools import chunked

from arena.errors import ArenaError, Message, message
from arena.models.protocol import Done, Progress, Update
from arena.records.answers import Answer
from arena.records.audits import Audit, AuditItem
from arena.records.checks import Check
from arena.workflows.audit.estimates import Pace, check_bytes, duration_text, size_text
from arena.workflows.audit.summaries import UNSETTLED, summarise, summary_of
from arena.workflows.calibrate.again import evidence_in, recalibrated
from arena.workflows.check.checking import DEFAULT_MODE, CheckPlan, check_caption, statement
from arena.workflows.check.evidence import is_of_every_kind
from arena.workflows.context import Arena
from arena.workflows.probing import Watch
from evaluators.claims.markup import markup_places
from evaluators.claims.tag_lists import tag_lists

_FAILURES_IN_A_ROW = 5
_FEW = 0.1  # of an audit's captions
_AT_A_TIME = 500


@dataclass(frozen=True)
class _Piece:
    """The work under one lease: a caption or, so that a local verifier reads it once, a whole picture."""

    id: str
    items: Sequence[AuditItem]
    contested: bool = False  # someone else held it at the first try


class Workers:
    def __init__(
        self, arena: Arena, audit: Audit, stop: threading.Event, notify: Callable[[Message], None]
    ) -> None:
        self._arena, self._store, self._audit = arena, arena.store, audit
        self._stop, self._notify = stop, notify
        spec = arena.catalog.spec_asked_for(audit.verifier)
        self._plan = CheckPlan(verifier=spec, detail="low" if audit.verifier.detail == "low" else "high")
        self._hosted = spec.entry.hosted
        # Some are always parsing or storing. The pool keeps a server's own limit on calls.
        self._threads = 2 * spec.entry.concurrency - 1 if self._hosted else 2
        self._lock, self._device = threading.Lock(), threading.Lock()
        self._answering, self._halted = threading.Event(), threading.Event()
        self._pieces: deque[_Piece] = deque()
        self._numbers, self._failed = count(), set[int]()
        self._failed_before: set[str] = set()
        self._faltered = not self._hosted  # only a server turns single inputs away
        self._failure: Message | None = None
        self._pace = Pace(1)
        self.done = self.total = 0
        self.stage: Progress | None = None
        self.seconds_left: float | None = None

    @property
    def outage(self) -> Message | None:
        """Why some checks failed, where the fault may be the verifier's and not their captions'."""
        return self._failure if self._faltered else None

    def check_all(self) -> None:
        self._plan_work()
        with ThreadPoolExecutor(self._threads) as threads:
            # ZeroGPU looks in the context for whose quota to use.
            workers = [threads.submit(copy_context().run, self._work, n == 0) for n in range(self._threads)]
        self.stage = self.seconds_left = None
        for worker in workers:
            worker.result()

    def _plan_work(self) -> None:
        summarise(self._store, self._audit)
        items = self._store.audits.items(self._audit.id)
        self.total, needed = len(items), 0
        waiting: dict[tuple[str, str], list[AuditItem]] = defaultdict(list)
        for item, caption in self._unfinished(items):
            picture_id = caption.picture_id or ""
            waiting[picture_id, caption.id if self._hosted else picture_id].append(item)
            needed += check_bytes(caption.reply.text)
        pieces = (_Piece(id_, own) for (_, id_), own in sorted(waiting.items()))
        self._pieces += sorted(pieces, key=lambda piece: piece.items[0].answer_id in self._failed_before)
        if len(self._failed_before) > _FEW * self.total:
            self._failed_before.clear()
        if left := self.total - self.done:
            self._pace = Pace(max(1, min(self._threads + 2, left // 2)))
            self._notify(
                message(
                    "Captions to check: {count}. They need about {size} of disk, and {free} is free.",
                    count=left,
                    size=size_text(needed),
                    free=size_text(shutil.disk_usage(self._arena.home).free),
                )
            )

    def _unfinished(self, items: Sequence[AuditItem]) -> Iterator[tuple[AuditItem, Answer]]:
        for some in chunked(items, _AT_A_TIME):
            captions = self._store.answers.get_many(item.answer_id for item in some)
            checks = self._store.checks.get_many(item.verification_id or "" for item in some)
            for item in some:
                if self._stop.is_set():
                    return
                caption, check = captions[item.answer_id], checks.get(item.verification_id or "")
                if check and (caption.reply.error or _stands(check, caption)):
                    if (again := recalibrated(self._arena, check, self._audit.owner)) is not check:
                        self._keep(item, caption, again)
                    self.done += 1
                    continue
                if check and check.outcome == "failed":
                    self._failed_before.add(caption.id)
                yield item, caption

    def _work(self, first: bool) -> None:
        """One goes ahead until the verifier has answered, so that a wrong key costs few calls."""
        if not first:
            self._answering.wait()
        try:
            while piece := self._next():
                with self._lease(piece) as held:
                    if held:
                        self._check_piece(piece)
                    elif not piece.contested:
                        self._pieces.append(replace(piece, contested=True))
        except BaseException:
            self._halted.set()  # replies that cannot be stored must not be bought
            raise
        finally:
            self._answering.set()

    def _next(self) -> _Piece | None:
        with self._lock:
            return self._pieces.popleft() if self._pieces and not self._ended() else None

    def _ended(self) -> bool:
        return self._stop.is_set() or self._halted.is_set()

    @contextmanager
    def _lease(self, piece: _Piece) -> Iterator[bool]:
        """What someone else holds is waited for only at the end, since they may die before it is done."""
        ids, leases = [f"check of {piece.id} by {self._audit.verifier.id}"], self._store.leases
        with leases.wait_for(ids, self._stop) if piece.contested else leases.take(ids) as held:
            yield bool(held)

    def _check_piece(self, piece: _Piece) -> None:
        with self._watch() as watch:
            for some in chunked(piece.items, _AT_A_TIME):
                stored = {each.position: each for each in self._store.audits.items_at(self._audit.id, some)}
                for item in some:
                    if self._ended():
                        return
                    # Otherwise someone else has tried it meanwhile, or it has been erased.
                    if self._is_due(item, stored.get(item.position)) and not self._check(item, watch):
                        return
                    self._note_done()

    def _is_due(self, planned: AuditItem, stored: AuditItem | None) -> bool:
        if stored is None or stored.verification_id == planned.verification_id:
            return stored is not None
        check = self._store.checks.get(stored.verification_id or "")
        return check is None or check.outcome in UNSETTLED

    @contextmanager
    def _watch(self) -> Iterator[Watch]:
        """A local verifier is asked about one picture at a time, and the next waits with its questions ready.

        Taking turns between two pictures would read each many times, if they do not both fit in its cache.
        """
        has_turn = self._hosted

        def take_turn(_step: str) -> None:
            nonlocal has_turn
            if not has_turn:
                has_turn = turn.enter_context(self._device)

        with ExitStack() as turn:
            yield Watch(self._stop, take_turn, self._on_update, background=True)

    def _on_update(self, update: Update) -> None:
        if isinstance(update, Progress):
            self.stage = update
            if update.delay:
                self._faltered = True
        elif isinstance(update, Done) and update.fatal:
            self._faltered = True
        elif isinstance(update, Done) and not update.reply.error:
            self._answering.set()

    def _check(self, item: AuditItem, watch: Watch) -> bool:
        """False if it was stopped."""
        caption = self._store.answers.get(item.answer_id)
        check, number = self._earlier(caption), None
        if check is None:
            number = next(self._numbers)
            check = check_caption(self._arena, caption, self._plan, self._audit.owner, watch)
        if check.outcome == "stopped":
            return False
        self._keep(item, caption, check)
        if number is not None:
            with self._lock:
                self._pace.note_one()
                # A few pictures that a server always turns away must not keep an audit from ending.
                if check.outcome == "failed" and not (
                    caption.reply.error or caption.id in self._failed_before
                ):
                    self._note_failure(number, check)
        return True

    def _keep(self, item: AuditItem, caption: Answer, check: Check) -> None:
        checked = replace(item, verification_id=check.id)
        self._store.audits.update(self._audit.id, [(checked, summary_of(caption, check))])

    def _note_failure(self, number: int, check: Check) -> None:
        """In a row as they were started. Failures end sooner than answers, so they often end in a row."""
        self._failed.add(number)
        self._failure = statement(check)
        most = min(_FAILURES_IN_A_ROW, self.total)
        if any(self._failed.issuperset(range(n, n + most)) for n in range(number - most + 1, number + 1)):
            raise ArenaError.of(self._failure)

    def _note_done(self) -> None:
        with self._lock:
            self.done, self.stage = self.done + 1, None
            told = self.seconds_left is not None
            self.seconds_left = self._pace.seconds_for(self.total - self.done)
            if self.seconds_left is not None and not told:
                self._notify(
                    message("Checking will take about {time}.", time=duration_text(self.seconds_left))
                )

    def _earlier(self, caption: Answer) -> Check | None:
        """This verifier's check in another audit, such as one of fewer rows, or that of a run's failure."""
        for check in reversed(self._store.checks.of_captions([caption.id])):
            same = check.verifier and check.verifier.as_asked_for == self._audit.verifier
            doubted = any(finding.doubt is not None for finding in check.findings)
            if (
                same and doubted and check.mode == DEFAULT_MODE and _stands(check, caption)
            ) or caption.reply.error:
                return recalibrated(self._arena, check, self._audit.owner)
        return None


def _stands(check: Check, caption: Answer) -> bool:
    """Not if it is of other claims than are found today: earlier releases took tags and units for things.

    Finding claims takes time, so prose in which nothing was refuted is not read again.
    """
    if check.outcome in UNSETTLED or not _is_whole(check):
        return False
    text, refuted = caption.reply.text, any(each.verdict == "refuted" for each in check.findings)
    may_differ = refuted or tag_lists(text) or markup_places(text)
    return not may_differ or not check.passes or evidence_in(check, caption) is not None


def _is_whole(check: Check) -> bool:
    """Not if a witness could not be had, nor if an earlier release made it, which saw few kinds of claim."""
    sees_every_kind = any(map(is_of_every_kind, check.findings))
    return (sees_every_kind or not check.findings) and all(f.reason != "unavailable" for f in check.findings)
