"""A hosted model: OpenAI, or any server that speaks its chat API."""

import asyncio
import json
import math
import queue
import threading
from collections.abc import Sequence
from typing import Any

import openai

from arena.errors import ArenaError, Message, message
from arena.models.call_cap import CallCap
from arena.models.catalog import ModelSpec
from arena.models.hosted import failures
from arena.models.hosted.chat import Call, endless, unreadable
from arena.models.hosted.chunks import Chunk
from arena.models.hosted.connection import Clients
from arena.models.hosted.dialect import EFFORT, Dialect
from arena.models.hosted.failures import CannotReason, Complaint
from arena.models.hosted.keys import find_key
from arena.models.hosted.pictures import picture_to_send
from arena.models.messages import chat_messages
from arena.models.protocol import Done, Progress, Request, Update, Updates

_ATTEMPTS = 4
_RATE_LIMIT_WAITS = 10
_TIMEOUTS_IN_ALL = 10  # a reply that keeps coming may take this many times the entry's timeout
_MOST_BYTES = 32_000_000  # of a reply that is not streamed
_POLL_SECONDS = 0.05

_Inbox = queue.SimpleQueue[Update | None]  # None ends the wait


class _Capped(Exception):
    """The cap left no room for the request, and the server had not failed."""


class Endpoint:
    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        self._key = find_key(spec)
        self._clients = Clients(spec, self._key)
        self._expected = Dialect.expected(spec.entry, self._clients.url.host)
        # By setting of reasoning: a model that takes no temperature while it reasons still does for probes.
        self._dialects: dict[str, Dialect] = {}
        self._slots = asyncio.Semaphore(spec.entry.concurrency)
        # Calls run as tasks because a task can be cancelled while it waits, which closes its
        # connection and so stops the server; a blocked thread cannot.
        self._loop = asyncio.new_event_loop()
        self._closed = threading.Event()
        self._waiting: dict[_Inbox, threading.Event] = {}  # each batch in hand, and its Stop
        self._next_look: asyncio.TimerHandle | None = None
        threading.Thread(target=self._run_loop, daemon=True).start()

    def generate(self, requests: Sequence[Request], stop: threading.Event) -> Updates:
        inbox = _Inbox()
        calls = {
            index: Call(index, request, self._spec, self._dialect(request), inbox.put)
            for index, request in enumerate(requests)
        }
        self._waiting[inbox] = stop
        task = asyncio.run_coroutine_threadsafe(self._answer_all([*calls.values()]), self._loop)
        try:
            yield Progress("reading")
            while calls and not stop.is_set() and not self._closed.is_set() and (update := inbox.get()):
                if isinstance(update, Done):
                    del calls[update.index]
                yield update
        finally:
            del self._waiting[inbox]
            task.cancel()
        for call in calls.values():
            yield call.stopped()

    def close(self) -> None:
        if not self._closed.is_set():
            self._closed.set()
            self._loop.call_soon_threadsafe(self._loop.stop)
            for inbox in self._waiting.copy():
                inbox.put(None)

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.get_loop().run_forever()
            runner.run(self._hang_up())

    async def _hang_up(self) -> None:
        left = asyncio.all_tasks() - {asyncio.current_task()}
        for task in left:
            task.cancel()
        await asyncio.gather(*left, return_exceptions=True)
        await self._clients.close()

    def _watch_for_stops(self) -> None:
        """One timer for all batches, since waking the thread of each to look is costly."""
        if self._next_look:
            self._next_look.cancel()
        for inbox, stop in self._waiting.copy().items():
            if stop.is_set():
                inbox.put(None)
        if self._waiting:
            self._next_look = self._loop.call_later(_POLL_SECONDS, self._watch_for_stops)

    def _dialect(self, request: Request) -> Dialect:
        return self._dialects.get(request.reasoning or "", self._expected)

    async def _answer_all(self, calls: Sequence[Call]) -> None:
        self._watch_for_stops()
        await asyncio.gather(*map(self._answer, calls))

    async def _answer(self, call: Call) -> None:
        try:
            async with self._slots:
                known = call.dialect = self._dialect(call.request)
                await self._call_with_retries(call)
                # Only a change that led to a reply is kept, so that one odd error costs later calls nothing.
                if call.dialect != known:
                    self._dialects[call.request.reasoning or ""] = call.dialect
            call.report(call.done())
        except _Capped:
            call.report(call.stopped())
        except Exception as error:
            told, complaint = self._describe(error), Complaint.of(error)
            fatal = complaint.fatal or isinstance(error, CannotReason)
            call.report(Done(call.index, call.failed(told), fatal=fatal, retired=complaint.retired))

    async def _call_with_retries(self, call: Call) -> None:
        request, cap = call.request, call.request.cap or CallCap(None)
        messages = await _messages(call)
        attempts = waits = 0
        fault: Exception | None = None
        refusal = self._spec.entry.id  # the server's words for it, once it has turned a switch down
        while not request.reasoning or call.dialect.can_ask_for(request.reasoning):
            if not cap.take():
                raise fault or _Capped
            call.restart()
            try:
                with self._clients.one() as client:
                    await self._send(client, call, messages)
            except failures.FAULTS as error:
                complaint = Complaint.of(error)
                if (changed := call.dialect.after(complaint, request)) != call.dialect:
                    if EFFORT in changed.dropped - call.dialect.dropped:
                        refusal = failures.cause_of(complaint, self._key)
                    call.dialect = changed
                    continue
                if complaint.rate_limited:
                    waits += 1
                else:
                    attempts += 1
                if attempts == _ATTEMPTS or waits > _RATE_LIMIT_WAITS or not complaint.passing:
                    raise
                fault = error
                if cap.has_room():
                    await self._pause(call, error, failures.delay(error, attempts + waits))
                continue
            # A server that rejected one switch may only have ignored the other.
            if request.reasoning and EFFORT in call.dialect.dropped and not call.reasoned:
                break
            return
        raise CannotReason(
            "{model} cannot be asked to reason ({cause}). Turn its reasoning off, or set another effort.",
            model=self._spec.name,
            cause=refusal,
        )

    async def _pause(self, call: Call, error: Exception, seconds: float) -> None:
        if Complaint.of(error).rate_limited:
            why = message(
                "The server of {model} is limiting the rate of calls. Waiting {seconds} s to try again.",
                model=self._spec.name,
                seconds=math.ceil(seconds),
            )
        else:
            why = message("Trying again after this: {cause}", cause=self._describe(error))
        call.report(Progress("queued", delay=why))
        await asyncio.sleep(seconds)
        call.report(Progress("reading"))

    def _describe(self, error: Exception) -> Message:
        return failures.describe(error, self._spec, self._key, self._clients.url.netloc.decode())

    async def _send(self, client: openai.AsyncOpenAI, call: Call, messages: list[Any]) -> None:
        """Only new text holds off the timeout, or keep-alives would do so for ever."""
        timeout = self._spec.entry.timeout
        deadline = self._loop.time() + timeout * _TIMEOUTS_IN_ALL
        async with (
            asyncio.timeout(timeout) as silence,
            client.chat.completions.with_streaming_response.create(
                model=self._spec.entry.id,
                messages=(),  # the SDK would walk through them, at a cost to every call, and change nothing
                extra_body={"messages": messages, **call.dialect.fields(call.request)},
                stream=call.request.stream,
            ) as response,
        ):
            try:
                if call.request.stream and "/json" not in response.headers.get("content-type", ""):
                    async with await response.parse(to=openai.AsyncStream[object]) as stream:
                        async for event in stream:
                            if call.take(_chunk(event, response)) and not silence.expired():
                                silence.reschedule(self._loop.time() + timeout)
                            if self._loop.time() > deadline:
                                raise _too_slow(self._spec)
                else:
                    call.take(_chunk(await self._whole(response), response), whole=True)
            except (ValueError, RecursionError) as error:  # not UTF-8, not JSON, or not shaped like a reply
                raise unreadable(self._spec) from error
        call.check_ended()

    async def _whole(self, response: openai.AsyncAPIResponse[Any]) -> object:
        body = bytearray()
        async for data in response.iter_bytes():
            body += data
            if len(body) > _MOST_BYTES:
                raise endless(self._spec)
        return json.loads(body)


async def _messages(call: Call) -> list[Any]:
    request, part = call.request, None
    if request.picture:
        picture = await picture_to_send(request.picture, call.dialect.longest_side(request.detail))
        call.picture_warning = picture.warning
        part = {"type": "image_url", "image_url": {"url": picture.url, "detail": request.detail}}
    return chat_messages(request.turns, part, system=request.system)


def _chunk(event: object, response: openai.AsyncAPIResponse[Any]) -> Chunk:
    if failures.is_error(event):
        raise openai.APIError("", response.http_request, body=event)
    return Chunk.model_validate(event) if isinstance(event, dict | list) and event else Chunk()


def _too_slow(spec: ModelSpec) -> ArenaError:
    return ArenaError(
        "{model} was still writing after {seconds} seconds. Raise its timeout in arena.toml.",
        model=spec.name,
        seconds=f"{spec.entry.timeout * _TIMEOUTS_IN_ALL:g}",
    )
