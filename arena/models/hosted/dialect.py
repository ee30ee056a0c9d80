"""The fields that a request is sent with, and how they change when a server rejects one."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from arena.config.settings import ModelEntry
from arena.models.hosted.failures import Complaint
from arena.models.protocol import TOP_TOKENS, Request
from arena.records.answers import Detail

# The two switches for reasoning. OpenAI and Ollama read the first; chat templates read the second.
EFFORT, TEMPLATE = "reasoning_effort", "chat_template_kwargs"
_USUAL_EFFORT = "medium"
_NEXT_EFFORT = {"none": "minimal", "minimal": "low"}  # for a model whose reasoning cannot be turned off
_LOW_DETAIL_SIDE = 512
_OPENAI_SIDE = 2048  # larger pictures are scaled down on arrival, so sending more only costs time
_ROOM_FOR_A_REPLY = 16  # OpenAI's reasoning models spend a few tokens before the first word
_FEWER_TOP_TOKENS = 5  # Azure's limit, and that of OpenAI's newer models

_OPENAI_ID = re.compile(r"(?:^|/)(?:(?:chat)?gpt-\d|o\d+(?:-|$))")
_NEVER_REASONS = re.compile(r"(?:^|/)(?:chat)?gpt-[34]")
_OPTIONAL = (
    "top_logprobs",
    "logprobs",
    "stream_options",
    "store",
    "seed",
    "top_p",
    "temperature",
    "response_format",
)
_SYNONYMS = {"json_schema": "response_format", "enable_thinking": TEMPLATE, "chat_template": TEMPLATE}
_ABOUT_REASONING = re.compile(r"\bthink|\breasoning|\beffort")
_UNKNOWN = "unknown|unrecogni[sz]ed|unexpected|unsupported|extra|additional"
_FIELD = r"(?:\w+ )?(?:field|param|argument|propert|input|key)"
_NO_SUCH_FIELD = re.compile(f"(?:{_UNKNOWN}) {_FIELD}")
_ABOUT_SOME_FIELD = re.compile(f"(?:{_UNKNOWN}|invalid) {_FIELD}")


@dataclass(frozen=True)
class Dialect:
    """What a server is known to take, for one model at one setting of reasoning."""

    entry: ModelEntry
    openai: bool  # the model is OpenAI's, wherever it is reached
    dropped: frozenset[str] = frozenset()
    top_tokens: int = TOP_TOKENS
    least_tokens: int = 1
    least_effort: str = "none"  # what is sent where reasoning is off

    @classmethod
    def expected(cls, entry: ModelEntry, host: str) -> "Dialect":
        at_openai = host == "api.openai.com"
        openai = at_openai or entry.api == "azure" or bool(_OPENAI_ID.search(entry.id))
        # OpenAI's newer models take only the new name for the limit; Ollama reads only the old one.
        dropped = frozenset({"max_tokens"} if at_openai else ())
        if _NEVER_REASONS.search(entry.id):
            return cls(entry, openai, dropped | {EFFORT, TEMPLATE})
        if openai:
            return cls(entry, openai, dropped | {TEMPLATE}, least_tokens=_ROOM_FOR_A_REPLY)
        return cls(entry, openai, dropped)

    def longest_side(self, detail: Detail) -> int | None:
        if detail == "low":
            return _LOW_DETAIL_SIDE
        return self.entry.longest_side or (_OPENAI_SIDE if self.openai else None)

    def limit(self, request: Request) -> int:
        return max(request.decoding.max_tokens, self.least_tokens)

    def can_ask_for(self, reasoning: str) -> bool:
        """A template can only be switched on; it takes no effort."""
        return EFFORT not in self.dropped or (reasoning == "on" and TEMPLATE not in self.dropped)

    def fields(self, request: Request) -> dict[str, Any]:
        """All of the request's body but the model, the messages and `stream`."""
        fields: dict[str, Any] = {
            "max_completion_tokens" if "max_tokens" in self.dropped else "max_tokens": self.limit(request),
            "temperature": request.decoding.temperature,
            "seed": request.decoding.seed,
            "store": False,
        }
        if request.decoding.temperature:  # at 0 it changes nothing, and Claude refuses the two together
            fields["top_p"] = 1
        if request.stream:
            fields |= {"logprobs": True, "stream_options": {"include_usage": True}}
        if request.schema:
            schema = {"name": "reply", "strict": True, "schema": json.loads(request.schema)}
            fields["response_format"] = {"type": "json_schema", "json_schema": schema}
        if request.alternatives and "logprobs" not in self.dropped:
            fields["top_logprobs"] = self.top_tokens
        fields = {name: value for name, value in fields.items() if name not in self.dropped}
        fields |= json.loads(self.entry.extra_body)
        if EFFORT not in self.dropped:
            fields[EFFORT] = (
                _USUAL_EFFORT if request.reasoning == "on" else request.reasoning or self.least_effort
            )
        if TEMPLATE not in self.dropped:
            fields[TEMPLATE] = fields.get(TEMPLATE, {}) | {"enable_thinking": bool(request.reasoning)}
        return fields

    def after(self, complaint: Complaint, request: Request) -> "Dialect":
        """What to try next. It is unchanged if the complaint is not about a field that can change."""
        if complaint.status not in (400, 403, 422) or complaint.moderated:
            return self
        sent, words = self.fields(request), complaint.words
        if "could not finish the message" in words and self.limit(request) < _ROOM_FOR_A_REPLY:
            return replace(self, least_tokens=_ROOM_FOR_A_REPLY)
        if "max_tokens" in sent and "max_completion_tokens" in words:
            return replace(self, dropped=self.dropped | {"max_tokens"})
        blamed = _blamed(complaint, set(sent) - self.dropped)
        if blamed == "temperature" and "top_p" in sent and "top_p" in words:
            blamed = "top_p"  # without its temperature the model would sample
        has_next = not request.reasoning and self.least_effort in _NEXT_EFFORT
        if blamed == EFFORT and has_next and not _NO_SUCH_FIELD.search(complaint.text.lower()):
            return replace(self, least_effort=_NEXT_EFFORT[self.least_effort])
        if blamed in ("top_logprobs", "logprobs") and "top_logprobs" in sent:
            stated = map(int, re.findall(r"(?<![\w.-])\d\d?(?![\w-]|\.\d)", complaint.text))
            guess = _FEWER_TOP_TOKENS if blamed == "top_logprobs" else 0
            most = max((number for number in stated if 0 < number < self.top_tokens), default=guess)
            if 0 < most < self.top_tokens:
                return replace(self, top_tokens=most)
        return replace(self, dropped=self.dropped | {blamed}) if blamed else self


def _blamed(complaint: Complaint, sent: set[str]) -> str | None:
    """A complaint about temperature may mention the effort as its reason, so the switches come last."""
    named = [_SYNONYMS.get(word, word) for word in re.findall(r"\w+", complaint.words)]
    suspects = [complaint.param, *(name for name in named if name in _OPTIONAL), *named]
    if _ABOUT_REASONING.search(complaint.words):
        suspects += [EFFORT, TEMPLATE]
    if _ABOUT_SOME_FIELD.search(complaint.text.lower()) and not sent & set(named):
        suspects += [TEMPLATE, EFFORT]
    return next((name for name in suspects if name in sent and name in (*_OPTIONAL, EFFORT, TEMPLATE)), None)
