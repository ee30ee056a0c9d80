"""What a server sends, checked."""

from dataclasses import dataclass
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, GetPydanticSchema
from pydantic_core.core_schema import with_default_schema

_NONE_IF_ODD = GetPydanticSchema(
    lambda source, schema_of: with_default_schema(schema_of(source), default=None, on_error="default")
)
T = TypeVar("T")
# An odd count or probability is only missing. Odd text is an error, since the answer would have a hole.
Dispensable = Annotated[T | None, _NONE_IF_ODD]
Count = Annotated[int, Field(ge=0, lt=2**31)]
# Rounding can leave a certain token a little over zero.
Logprob = Annotated[float, Field(le=0.001, allow_inf_nan=False)]


@dataclass(slots=True)  # lighter than a model, and each probe brings twenty
class LikelyToken:
    token: Dispensable[str] = None
    logprob: Dispensable[Logprob] = None


class ScoredToken(BaseModel):
    token: Dispensable[str] = None
    utf8: Dispensable[list[Annotated[int, Field(ge=0, le=255)]]] = Field(default=None, alias="bytes")
    logprob: Dispensable[Logprob] = None
    top_logprobs: Dispensable[list[LikelyToken]] = None

    @property
    def data(self) -> bytes:
        """`token` is lossy where a character spans tokens; `bytes` is exact."""
        return bytes(self.utf8) if self.utf8 else (self.token or "").encode(errors="replace")


class Logprobs(BaseModel):
    content: list[ScoredToken] | None = None


class ChunkPart(BaseModel):
    type: str = "text"
    text: str | None = None
    thinking: "Content" = None


Content = str | ChunkPart | list[str | ChunkPart] | None
ChunkPart.model_rebuild()
_REASONING_PARTS = ("thinking", "reasoning")


def _parts(content: Content) -> list[ChunkPart]:
    listed = content if isinstance(content, list) else [content] if content else []
    return [ChunkPart(text=part) if isinstance(part, str) else part for part in listed]


def _text(content: Content) -> str:
    if isinstance(content, str | None):
        return content or ""
    return "".join(part.text or "" for part in _parts(content) if part.type not in _REASONING_PARTS)


class Written(BaseModel):
    """A whole message, or what one chunk adds to it."""

    content: Content = None
    refusal: Dispensable[str] = None
    reasoning_content: Dispensable[Content] = None
    reasoning: Dispensable[Content] = None

    @property
    def answer(self) -> str:
        return _text(self.content) or self.refusal or ""

    @property
    def thought(self) -> str:
        parts = (part for part in _parts(self.content) if part.type in _REASONING_PARTS)
        in_parts = "".join(_text(part.thinking) or part.text or "" for part in parts)
        return _text(self.reasoning_content or self.reasoning) or in_parts  # vLLM fills both fields alike


class ChunkChoice(BaseModel):
    delta: Written | None = None
    message: Written | None = None
    logprobs: Dispensable[Logprobs] = None
    finish_reason: str | None = None


class OutputDetails(BaseModel):
    reasoning_tokens: Dispensable[Count] = None


class TokenCounts(BaseModel):
    prompt_tokens: Dispensable[Count] = None
    completion_tokens: Dispensable[Count] = None
    total_tokens: Dispensable[Count] = None
    completion_tokens_details: Dispensable[OutputDetails] = None


class Chunk(BaseModel):
    """A piece of a stream, or a whole completion."""

    model: Dispensable[str] = None
    system_fingerprint: Dispensable[str] = None
    choices: list[ChunkChoice | None] | None = None
    usage: Dispensable[TokenCounts] = None
