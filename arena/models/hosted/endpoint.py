"""A hosted model: OpenAI, or any server that speaks its chat API."""

import asyncio
import json
import math
import os
import queue
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import openai

from arena.errors import ArenaError, Message, message
from arena.models.call_cap import CallCap
from arena.models.catalog import ModelSpec
from arena.models.hosted import failures
from arena.models.hosted.chat import Call, endless, unreadable
from arena.models.hosted.chunks import Chunk
from arena.models.hosted.dialect import EFFORT, Dialect
from arena.models.hosted.failures import CannotReason, Complaint
from arena.models.hosted.keys import find_key
from arena.models.hosted.pictures import fitted
from arena.models.messages import chat_messages
from arena.models.protocol import Done, Progress, Request, Update, Updates

_ATTEMPTS = 4
_RATE_LIMIT_WAITS = 10
_TIMEOUTS_IN_ALL = 10  # a reply that keeps coming may take this many times the entry's timeout
_MOST_BYTES = 32_000_000  # of a reply that is not streamed


class _Capped(Exception):
    """The cap left no room for the request, and the server had not failed."""


class Endpoint:
    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        self._key = find_key(spec)
        self._client = _connect(spec, self._key)
        # By setting of reasoning: a model that takes no temperature while it reasons still does for probes.
        self._dialects: dict[str, Dialect] = {}
        self._slots = asyncio.Semaphore(spec.entry.concurrency)
        # Calls run as tasks because a task can be cancelled while it waits, which closes its
        # connection and so stops the server; a blocked thread cannot.
        self._loop = asyncio.new_event_loop()
        self._closed = threading.Event()
        threading.Thread(target=self._run_loop, daemon=True).start()

    def generate(self, requests: Sequence[Request], stop: threading.Event) -> Updates:
        updates: queue.SimpleQueue[Update] = queue.SimpleQueue()
        calls = {
            index: Call(index, request, self._spec, self._dialect(request), updates.put)
            for index, request in enumerate(requests)
        }
        tasks = [asyncio.run_coroutine_threadsafe(self._answer(c), self._loop) for c in calls.values()]
        try:
            yield Progress("reading")
            while calls and not stop.is_set() and not self._closed.is_set():
                with suppress(queue.Empty):
                    update = updates.get(timeout=0.05)
                    if isinstance(update, Done):
                        del calls[update.index]
                    yield update
        finally:
            for task in tasks:
                task.cancel()
        for call in calls.values():
            yield call.stopped()

    def close(self) -> None:
        if not self._closed.is_set():
            self._closed.set()
            self._loop.call_soon_threadsafe(self._loop.stop)

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:  # cancels what is left on exit
            runner.get_loop().run_forever()
            runner.run(self._client.close())

    def _dialect(self, request: Request) -> Dialect:
        expected = Dialect.expected(self._spec.entry, self._client.base_url.host)
        return self._dialects.get(request.reasoning or "", expected)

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
        messages = await asyncio.to_thread(_messages, call)
        attempts = waits = 0
        fault: Exception | None = None
        refusal = self._spec.entry.id  # the server's words for it, once it has turned a switch down
        while not request.reasoning or call.dialect.can_ask_for(request.reasoning):
            if not cap.take():
                raise fault or _Capped
            call.restart()
            try:
                await self._send(call, messages)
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
        return failures.describe(error, self._spec, self._key, self._client.base_url.netloc.decode())

    async def _send(self, call: Call, messages: list[Any]) -> None:
        """The SDK's own timeout starts again with every byte, so keep-alives would hold it off for ever."""
        timeout = self._spec.entry.timeout
        deadline = self._loop.time() + timeout * _TIMEOUTS_IN_ALL
        async with (
            asyncio.timeout(timeout) as silence,
            self._client.chat.completions.with_streaming_response.create(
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


def _messages(call: Call) -> list[Any]:
    request, part = call.request, None
    if request.picture:
        picture = fitted(request.picture, call.dialect.longest_side(request.detail))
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


def _connect(spec: ModelSpec, key: str) -> openai.AsyncOpenAI:
    entry = spec.entry
    # The SDK would retry an exhausted quota, and would not retry a broken stream.
    options: dict[str, Any] = {"api_key": key or "none", "timeout": entry.timeout, "max_retries": 0}
    client: openai.AsyncOpenAI
    if entry.api == "azure":
        address = entry.base_url or os.environ.get("AZURE_OPENAI_ENDPOINT")
        version = entry.api_version or os.environ.get("OPENAI_API_VERSION")
        if not (address and version):
            raise ArenaError(
                "{model} is on Azure, so it needs base_url and api_version in arena.toml.", model=spec.name
            )
        client = openai.AsyncAzureOpenAI(azure_endpoint=address, api_version=version, **options)
    else:
        client = openai.AsyncOpenAI(base_url=entry.base_url, **options)
    if entry.base_url:  # the SDK reads these from the environment, and would send them anywhere
        client.organization = client.project = None
    return client
