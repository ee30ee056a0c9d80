"""A hosted model: OpenAI, or any server that speaks its chat API."""

import asyncio
import base64
import io
import math
import os
import queue
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx2
import openai
from cachetools.func import lru_cache
from openai.types.chat import ChatCompletionChunk
from PIL import Image

from arena.errors import ArenaError, Message, first_line, message
from arena.models.catalog import ModelSpec
from arena.models.protocol import TOP_TOKENS, Alternative, Done, Partial, Progress, Request, Update, Updates
from arena.records import Detail, Reply, StopReason, Usage
from evaluators.tokens import Transcript, clip

_ATTEMPTS = 4
_LONGEST_WAIT_SECONDS = 60.0
_STOP_REASONS: dict[str, StopReason] = {"length": "length", "content_filter": "refused"}
# Settings that some servers and reasoning models reject. The request is then sent without them.
_OPTIONAL = ("logprobs", "stream_options", "store", "seed", "top_p", "temperature")
# Larger pictures are scaled down on arrival by OpenAI, so sending more only costs time.
_LONGEST_SIDE: dict[Detail, int] = {"low": 512, "high": 2048}
_FAULTS = (openai.OpenAIError, httpx2.HTTPError, ValueError, EOFError)


class Endpoint:
    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        self._key = _find_key(spec)
        self._client = openai.AsyncOpenAI(
            api_key=self._key or "none",
            base_url=spec.entry.base_url,
            timeout=spec.entry.timeout,
            max_retries=0,  # the SDK would retry an exhausted quota, and would not retry a broken stream
        )
        self._openai = self._client.base_url.host == "api.openai.com"
        self._rejected: set[str] = set()
        self._slots = asyncio.Semaphore(spec.entry.concurrency)
        # Calls run as tasks because a task can be cancelled while it waits, which closes its
        # connection and so stops the server; a blocked thread cannot.
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def generate(self, requests: Sequence[Request], stop: threading.Event) -> Updates:
        updates: queue.SimpleQueue[Update] = queue.SimpleQueue()
        calls = {index: _Call(index, request, updates.put) for index, request in enumerate(requests)}
        tasks = [asyncio.run_coroutine_threadsafe(self._answer(c), self._loop) for c in calls.values()]
        try:
            yield Progress("reading")
            while calls and not stop.is_set():
                with suppress(queue.Empty):
                    update = updates.get(timeout=0.05)
                    if isinstance(update, Done):
                        del calls[update.index]
                    yield update
        finally:
            for task in tasks:
                task.cancel()
        for call in calls.values():
            yield call.done(self._spec, self._rejected, "stopped")

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._client.close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def _answer(self, call: "_Call") -> None:
        try:
            async with self._slots:
                await self._call_with_retries(call)
            call.report(call.done(self._spec, self._rejected))
        except Exception as error:
            model = self._spec.identity(call.request.detail, method="endpoint")
            call.report(Done(call.index, Reply.failure(model, self._explain(error))))

    async def _call_with_retries(self, call: "_Call") -> None:
        messages = await asyncio.to_thread(_messages, call.request)
        failures = 0
        while True:
            call.restart()
            settings = self._settings(call.request)
            try:
                stream = await self._client.chat.completions.create(
                    model=self._spec.entry.id, messages=messages, stream=True, **settings
                )
                async with stream:
                    async for chunk in stream:
                        call.take(chunk)
                if call.finish_reason is None:
                    raise EOFError("the reply was cut off, or is not a chat completion stream")
                return
            except _FAULTS as error:
                if rejected := _rejected_setting(error, settings):
                    self._rejected.add(rejected)
                    continue
                failures += 1
                if failures == _ATTEMPTS or not _is_passing(error):
                    raise
                await asyncio.sleep(_delay(error, failures))

    def _settings(self, request: Request) -> dict[str, Any]:
        # OpenAI's newer models take only the new name for the limit; Ollama reads only the old one.
        new_name = self._openai or "max_tokens" in self._rejected
        settings = {
            "max_completion_tokens" if new_name else "max_tokens": request.decoding.max_tokens,
            "temperature": request.decoding.temperature,
            "top_p": 1,
            "seed": request.decoding.seed,
            "logprobs": True,
            "store": False,
            "stream_options": {"include_usage": True},
        }
        if request.alternatives and "logprobs" not in self._rejected:
            settings["top_logprobs"] = TOP_TOKENS
        return {name: value for name, value in settings.items() if name not in self._rejected}

    def _explain(self, error: Exception) -> Message:
        name, body = self._spec.name, getattr(error, "body", None)
        cause = str(body.get("message", error) if isinstance(body, dict) else error)
        cause = first_line(cause.replace(self._key, "…") if self._key else cause)
        # A server's complaint about a key often quotes part of it, so that one is not passed on.
        if isinstance(error, openai.AuthenticationError):
            variable = _key_variable(self._spec) or "api_key_env"
            return message("{model} did not accept the key. Check {variable}.", model=name, variable=variable)
        if _is_out_of_quota(error):
            return message("The account behind {model} has no quota left. Check its billing.", model=name)
        if isinstance(error, openai.NotFoundError):
            return message(
                "The server has no model '{id}'; it may be retired. Set another id under [models.{model}] in arena.toml.",
                id=self._spec.entry.id,
                model=name,
            )
        if isinstance(error, openai.APITimeoutError | httpx2.TimeoutException):
            return message("{model} did not answer in time. Raise its timeout in arena.toml.", model=name)
        if isinstance(error, openai.APIConnectionError):
            host = self._client.base_url.netloc.decode()
            return message(
                "{model} cannot be reached at {host}. Is its server running?", model=name, host=host
            )
        return message("The server of {model} gave an error: {cause}", model=name, cause=cause)


class _Call:
    """One request's reply as it streams in."""

    def __init__(self, index: int, request: Request, report: Callable[[Update], None]) -> None:
        self.index, self.request, self.report = index, request, report
        self.restart()

    def restart(self) -> None:
        self.finish_reason: str | None = None
        self._text, self._revision, self._refused = "", "", False
        self._scored = Transcript()
        self._alternatives: tuple[Alternative, ...] = ()
        self._counts: tuple[int | None, int | None] = (None, None)
        self._started = time.perf_counter()
        self._first_token: float | None = None

    def take(self, chunk: ChatCompletionChunk) -> None:
        self._revision = chunk.model or self._revision
        if chunk.usage:
            self._counts = (chunk.usage.prompt_tokens, chunk.usage.completion_tokens)
        for choice in chunk.choices or ():
            self.finish_reason = choice.finish_reason or self.finish_reason
            for token in (choice.logprobs and choice.logprobs.content) or ():
                if not len(self._scored):
                    tops = token.top_logprobs or ()
                    self._alternatives = tuple(Alternative(top.token, math.exp(top.logprob)) for top in tops)
                # `token` is lossy where a character spans tokens; `bytes` is exact.
                self._scored.add(bytes(token.bytes) if token.bytes else token.token.encode(), token.logprob)
            if choice.delta and (text := choice.delta.content or choice.delta.refusal):
                self._refused |= bool(choice.delta.refusal)
                self._first_token = self._first_token or time.perf_counter() - self._started
                self._text += text
                self.report(Partial(self.index, self._text.strip()))

    def done(self, spec: ModelSpec, rejected: set[str], reason: StopReason | None = None) -> Done:
        text = self._text.strip()
        reason = reason or (
            "refused" if self._refused else _STOP_REASONS.get(self.finish_reason or "", "finished")
        )
        unset = sorted(rejected & {"temperature", "top_p", "seed"})
        runtime = "endpoint" + (f", which chose its own {', '.join(unset)}" if unset else "")
        usage = Usage(*self._counts, self._first_token, time.perf_counter() - self._started, runtime)
        model = spec.identity(self.request.detail, self._revision, "endpoint")
        # Probabilities count only if they spell this very text; some servers also score the end token.
        tokens = self._scored.tokens() if text and self._scored.text.startswith(text) else None
        reply = Reply(model, text, reason, tokens and clip(tokens, len(text)), usage)
        return Done(self.index, reply, self._alternatives)


def _key_variable(spec: ModelSpec) -> str | None:
    """OPENAI_API_KEY goes only where the SDK itself would send it, never to a `base_url` of ours."""
    return spec.entry.api_key_env or (None if spec.entry.base_url else "OPENAI_API_KEY")


def _find_key(spec: ModelSpec) -> str:
    variable = _key_variable(spec)
    key = os.environ.get(variable, "").strip() if variable else ""
    if variable and not key:
        raise ArenaError(
            "{model} needs a key. Set the environment variable {variable} and start the arena again.",
            model=spec.name,
            variable=variable,
        )
    return key


def _messages(request: Request) -> list[Any]:
    messages: list[dict[str, Any]] = [
        {"role": "assistant" if index % 2 else "user", "content": text}
        for index, text in enumerate(request.turns)
    ]
    if request.picture:
        image = {"url": _data_url(request.picture, request.detail), "detail": request.detail}
        messages[0]["content"] = [
            {"type": "image_url", "image_url": image},
            {"type": "text", "text": request.turns[0]},
        ]
    return messages


@lru_cache(maxsize=8)
def _data_url(path: Path, detail: Detail) -> str:
    side = _LONGEST_SIDE[detail]
    with Image.open(path) as image:
        format = image.format or "PNG"
        if max(image.size) <= side:
            data = path.read_bytes()
        else:
            image.thumbnail((side, side), Image.Resampling.LANCZOS)
            image.save(buffer := io.BytesIO(), format, quality=95)
            data = buffer.getvalue()
    return f"data:image/{format.lower()};base64,{base64.b64encode(data).decode()}"


def _rejected_setting(error: Exception, sent: dict[str, Any]) -> str | None:
    if not isinstance(error, openai.APIStatusError) or error.status_code not in (400, 403, 422):
        return None
    complaint = str(error).lower()
    if "max_tokens" in sent and "max_completion_tokens" in complaint:
        return "max_tokens"
    return next((name for name in _OPTIONAL if name in sent and name in complaint), None)


def _is_out_of_quota(error: Exception) -> bool:
    return isinstance(error, openai.APIError) and "insufficient_quota" in (error.type, error.code)


def _is_passing(error: Exception) -> bool:
    if isinstance(error, openai.APIStatusError):
        return not _is_out_of_quota(error) and (
            error.status_code in (408, 409, 429) or error.status_code >= 500
        )
    return True


def _delay(error: Exception, failures: int) -> float:
    if isinstance(error, openai.APIStatusError):
        with suppress(KeyError, ValueError):
            return min(float(error.response.headers["retry-after"]), _LONGEST_WAIT_SECONDS)
    return 0.25 * 2.0**failures
