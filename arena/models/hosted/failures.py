"""What a failed call means: whether to try again, whom else it affects, and what to tell the user."""

import re
from contextlib import suppress
from dataclasses import dataclass

import httpx2
import openai

from arena.errors import ArenaError, Message, explain, first_line, message
from arena.io.text import encodable
from arena.models.catalog import ModelSpec
from arena.models.hosted.keys import key_variable

_LONGEST_WAIT_SECONDS = 60.0
_MODERATED = re.compile(r"moderat(?:ion|ed)|flagged|content[_ ](?:filter|policy|management)|guardrail")
_BAD_KEY = re.compile(r"api key not valid|valid api key|api_key_invalid")  # Gemini says so with a 400
_NO_ROOM = re.compile(
    r"(?:exceeds?|longer than|maximum) (?:\w+ ){0,3}(?:context|model) (?:length|size|window)"
)
_GONE = ("model_not_found", "model_deprecated")


class BrokenReply(ArenaError):
    """The server began a reply and did not finish it. Another try may."""


class CannotReason(ArenaError):
    """Reasoning was asked of a model or server that has no switch for it."""


FAULTS = (openai.OpenAIError, httpx2.HTTPError, TimeoutError, BrokenReply)


@dataclass(frozen=True)
class Complaint:
    """A server's error, out of whatever it was wrapped in."""

    status: int | None
    text: str
    code: str = ""
    param: str = ""
    words: str = ""  # all of it in lower case, to search

    @classmethod
    def of(cls, error: Exception) -> "Complaint":
        body, status = getattr(error, "body", None), getattr(error, "status_code", None)
        while inner := _unwrapped(body):
            body = inner
        if not isinstance(body, dict):
            text = str(body or error)
            return cls(status, text, words=text.lower())
        text = str(body.get("message") or body.get("detail") or body)
        code, param = str(body.get("code") or ""), str(body.get("param") or "")
        if status is None and re.fullmatch("[45][0-9][0-9]", code):  # it came after the HTTP status
            status = int(code)
        return cls(status, text, code, param, f"{text} {list(body.values())}".lower())

    @property
    def bad_key(self) -> bool:
        return self.status == 401 or (self.status == 400 and bool(_BAD_KEY.search(self.words)))

    @property
    def no_credit(self) -> bool:
        return self.status == 402 or "insufficient_quota" in self.words

    @property
    def rate_limited(self) -> bool:
        return self.status == 429 and not self.no_credit

    @property
    def moderated(self) -> bool:
        return self.status in (400, 403) and bool(_MODERATED.search(self.words))

    @property
    def out_of_context(self) -> bool:
        return bool(_NO_ROOM.search(self.text.lower()))

    @property
    def no_such_model(self) -> bool:
        return self.status in (404, 410) or self.code in _GONE

    @property
    def retired(self) -> bool:
        """A bare 404 may be a wrong address, and a 403 a project that may not use the model."""
        return self.status == 410 or (self.code in _GONE and self.status != 403)

    @property
    def fatal(self) -> bool:
        denied = self.bad_key or (self.status == 403 and not self.moderated)
        return denied or self.no_credit or self.no_such_model

    @property
    def passing(self) -> bool:
        return not self.fatal and (self.status in (None, 408, 409, 429) or (self.status or 0) >= 500)


def _unwrapped(body: object) -> object:
    if isinstance(body, list):
        return body[0] if body else None
    if isinstance(body, dict) and (isinstance(body.get("error"), dict) or "message" not in body):
        return body.get("error")
    return None


def is_error(body: object) -> bool:
    """Whether something that came with HTTP 200 is an error all the same."""
    first = body[0] if isinstance(body, list) and body else body
    return isinstance(first, dict) and (bool(first.get("error")) or first.get("object") == "error")


def delay(error: Exception, failures: int) -> float:
    if isinstance(error, openai.APIStatusError):
        with suppress(KeyError, ValueError):
            if (asked := float(error.response.headers["retry-after"])) >= 0:
                return min(asked, _LONGEST_WAIT_SECONDS)
    return min(0.25 * 2.0**failures, _LONGEST_WAIT_SECONDS)


def cause_of(complaint: Complaint, key: str) -> str:
    return encodable(first_line(complaint.text.replace(key, "…") if key else complaint.text))


def short_context(spec: ModelSpec) -> Message:
    return message(
        "The context of {model} is too short for this. Raise it on the server (for Ollama, set "
        "OLLAMA_CONTEXT_LENGTH), or lower longest_side in arena.toml.",
        model=spec.name,
    )


def describe(error: Exception, spec: ModelSpec, key: str, host: str) -> Message:
    if isinstance(error, ArenaError) or not isinstance(error, FAULTS):
        return explain(error)
    name, complaint = spec.name, Complaint.of(error)
    cause = cause_of(complaint, key)
    # A server's complaint about a key often quotes part of it, so that one is not passed on.
    if complaint.bad_key:
        variable = key_variable(spec)
        return message("{model} did not accept the key. Check {variable}.", model=name, variable=variable)
    if complaint.no_credit:
        return message("The account behind {model} has no quota left. Check its billing.", model=name)
    if complaint.no_such_model:
        return message(
            "The server has no model '{id}'; it may be retired. "
            "Set another id under [models.{model}] in arena.toml, or on the page if it was added there.",
            id=spec.entry.id,
            model=name,
        )
    if complaint.moderated:
        return message("The moderation of {model} blocked this input: {cause}", model=name, cause=cause)
    if complaint.out_of_context:
        return message("{problem} Its server said: {cause}", problem=short_context(spec), cause=cause)
    if complaint.status == 413:
        return message(
            "The request is too large for the server of {model}. Lower its longest_side in arena.toml.",
            model=name,
        )
    if isinstance(error, openai.APITimeoutError | httpx2.TimeoutException | TimeoutError):
        return message("{model} did not answer in time. Raise its timeout in arena.toml.", model=name)
    if isinstance(error, openai.APIConnectionError):
        return message("{model} cannot be reached at {host}. Is its server running?", model=name, host=host)
    return message("The server of {model} gave an error: {cause}", model=name, cause=cause)
