"""What a failed call means: whether to try again, and what to tell the user."""

import re
from contextlib import suppress
from typing import Any

import httpx2
import openai

from arena.errors import Message, explain, first_line, message
from arena.models.catalog import ModelSpec
from arena.models.hosted.keys import key_variable

FAULTS = (openai.OpenAIError, httpx2.HTTPError, ValueError, EOFError)
_LONGEST_WAIT_SECONDS = 60.0
# Settings that some servers and reasoning models reject. The request is then sent without them.
_OPTIONAL = ("top_logprobs", "logprobs", "stream_options", "store", "seed", "top_p", "temperature")


def rejected_setting(error: Exception, sent: dict[str, Any]) -> str | None:
    if not isinstance(error, openai.APIStatusError) or error.status_code not in (400, 403, 422):
        return None
    complaint = set(re.findall(r"\w+", str(error).lower()))
    if "max_tokens" in sent and "max_completion_tokens" in complaint:
        return "max_tokens"
    if "response_format" in sent and complaint & {"response_format", "json_schema"}:
        return "response_format"
    return next((name for name in _OPTIONAL if name in sent and name in complaint), None)


def _is_out_of_quota(error: Exception) -> bool:
    return isinstance(error, openai.APIError) and "insufficient_quota" in (error.type, error.code)


def is_rate_limit(error: Exception) -> bool:
    return isinstance(error, openai.RateLimitError) and not _is_out_of_quota(error)


def _is_retired(error: Exception) -> bool:
    if not isinstance(error, openai.APIStatusError):
        return False
    return error.status_code in (404, 410) or error.code in ("model_not_found", "model_deprecated")


def is_fatal(error: Exception) -> bool:
    denied = isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError)
    return denied or _is_out_of_quota(error) or _is_retired(error)


def is_passing(error: Exception) -> bool:
    if _is_out_of_quota(error):
        return False
    if isinstance(error, openai.APIStatusError):
        return error.status_code in (408, 409, 429) or error.status_code >= 500
    return True


def delay(error: Exception, failures: int) -> float:
    if isinstance(error, openai.APIStatusError):
        with suppress(KeyError, ValueError):
            return min(float(error.response.headers["retry-after"]), _LONGEST_WAIT_SECONDS)
    return min(0.25 * 2.0**failures, _LONGEST_WAIT_SECONDS)


def describe(error: Exception, spec: ModelSpec, key: str, host: str) -> Message:
    name, body = spec.name, getattr(error, "body", None)
    cause = str(body.get("message", error) if isinstance(body, dict) else error)
    cause = first_line(cause.replace(key, "…") if key else cause)
    # A server's complaint about a key often quotes part of it, so that one is not passed on.
    if isinstance(error, openai.AuthenticationError):
        variable = key_variable(spec) or "api_key_env"
        return message("{model} did not accept the key. Check {variable}.", model=name, variable=variable)
    if _is_out_of_quota(error):
        return message("The account behind {model} has no quota left. Check its billing.", model=name)
    if _is_retired(error):
        return message(
            "The server has no model '{id}'; it may be retired. "
            "Set another id under [models.{model}] in arena.toml.",
            id=spec.entry.id,
            model=name,
        )
    if not isinstance(error, FAULTS):
        return explain(error)
    if isinstance(error, openai.APITimeoutError | httpx2.TimeoutException):
        return message("{model} did not answer in time. Raise its timeout in arena.toml.", model=name)
    if isinstance(error, openai.APIConnectionError):
        return message("{model} cannot be reached at {host}. Is its server running?", model=name, host=host)
    return message("The server of {model} gave an error: {cause}", model=name, cause=cause)
