"""One call to the chat API: its chunks, gathered into a reply."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from arena.errors import ArenaError, Message, message
from arena.io.text import encodable
from arena.models.catalog import ModelSpec
from arena.models.hosted.chunks import Chunk, ChunkChoice, ScoredToken, Written
from arena.models.hosted.dialect import EFFORT, Dialect
from arena.models.hosted.failures import BrokenReply, short_context
from arena.models.protocol import Alternative, Done, Request, Update
from arena.models.reasoning import separated, so_far
from arena.records.answers import Reply, StopReason, Usage
from evaluators.reasoning import TAGS
from evaluators.tokens import Token, align

# Any other finish reason, such as "abort" or "error", is a failure.
_FINISH_REASONS: dict[StopReason, str] = {
    "finished": "stop stop_sequence eos eos_token end end_turn complete completed finished",
    "length": "length model_length max_length max_tokens max_output_tokens model_context_window_exceeded",
    "refused": "content_filter content_filtered refusal safety recitation prohibited_content sensitive",
}
_STOP_REASONS = {word: reason for reason, words in _FINISH_REASONS.items() for word in words.split()}
# No reply within its token limit comes near this many characters.
_CHARACTERS_A_TOKEN, _SPARE_CHARACTERS = 16, 8192
_OLLAMA = "fp_ollama"  # its fingerprint
_OLLAMA_CONTEXT = 4096  # by default; it cuts a longer prompt to this, or one less, with no error
_MOST_REASONING = 200_000  # characters; some servers leave reasoning out of the token limit


@dataclass
class _Attempt:
    text: str = ""
    reasoning: str = ""
    scored: list[ScoredToken] = field(default_factory=list)
    finish_reason: str = ""
    refused: bool = False
    revision: str = ""
    prompt_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    total_tokens: int | None = None
    fingerprint: str = ""
    started: float = field(default_factory=time.perf_counter)
    first_token_seconds: float | None = None

    @property
    def length(self) -> int:
        return len(self.text) + len(self.reasoning)

    @property
    def unlisted_tokens(self) -> int:
        """Gemini counts its reasoning in the total alone."""
        if not (self.total_tokens and self.prompt_tokens) or (self.text and not self.output_tokens):
            return 0
        return max(0, self.total_tokens - self.prompt_tokens - (self.output_tokens or 0))

    @property
    def reasoned_unseen(self) -> bool:
        return bool(self.reasoning_tokens or self.unlisted_tokens)

    @property
    def reasoned(self) -> bool:
        tagged = any(tag in self.text for pair in TAGS.items() for tag in pair)
        return bool(self.reasoning) or self.reasoned_unseen or tagged


class Call:
    """One request's reply as it streams in."""

    def __init__(
        self,
        index: int,
        request: Request,
        spec: ModelSpec,
        dialect: Dialect,
        report: Callable[[Update], None],
    ) -> None:
        self.index, self.request, self.dialect, self.report = index, request, dialect, report
        self.picture_warning: Message | None = None
        self._spec = spec
        self._attempt = self._fullest = _Attempt()

    def restart(self) -> None:
        self._fullest, self._attempt = self._best_attempt(), _Attempt()

    def take(self, chunk: Chunk, *, whole: bool = False) -> bool:
        """Returns whether the model wrote anything, which a keep-alive does not."""
        attempt, before = self._attempt, self._attempt.length
        attempt.revision = encodable(chunk.model or attempt.revision)
        attempt.fingerprint = chunk.system_fingerprint or attempt.fingerprint
        if counts := chunk.usage:
            attempt.total_tokens = counts.total_tokens or attempt.total_tokens
            attempt.prompt_tokens = counts.prompt_tokens or attempt.prompt_tokens
            attempt.output_tokens = counts.completion_tokens or attempt.output_tokens
            if details := counts.completion_tokens_details:
                attempt.reasoning_tokens = details.reasoning_tokens or attempt.reasoning_tokens
        if chunk.choices and (choice := chunk.choices[0]):
            self._take_choice(choice, whole)
        wrote = attempt.length > before
        if wrote and not whole:
            attempt.first_token_seconds = attempt.first_token_seconds or _since(attempt.started)
            self.report(so_far(self.index, _readable(attempt.text), _readable(attempt.reasoning)))
        most = self.dialect.limit(self.request) * _CHARACTERS_A_TOKEN + _SPARE_CHARACTERS
        if max(len(attempt.text), len(attempt.scored)) > most or len(attempt.reasoning) > _MOST_REASONING:
            raise endless(self._spec)
        return wrote

    def _take_choice(self, choice: ChunkChoice, whole: bool) -> None:
        attempt = self._attempt
        # Some streams end by repeating the whole message.
        written = (None if attempt.length else choice.message) or choice.delta or Written()
        answer, thought = written.answer, written.thought
        attempt.text += answer
        attempt.reasoning += thought
        attempt.refused |= bool(written.refusal)
        usual = "stop" if whole and choice.message else ""
        attempt.finish_reason = choice.finish_reason or attempt.finish_reason or usual
        if choice.logprobs and (answer or not thought):
            attempt.scored += choice.logprobs.content or ()

    def check_ended(self) -> None:
        if not self._attempt.finish_reason:
            raise unreadable(self._spec)
        if self._stop_reason() is None:
            raise BrokenReply(
                "The server of {model} broke off its reply, with the finish reason '{reason}'.",
                model=self._spec.name,
                reason=encodable(self._attempt.finish_reason[:40]),
            )
        attempt = self._attempt
        # Cut well short of our limit, it was the server that had no room, which is not the model's doing.
        early = 0 < (attempt.output_tokens or 0) < self.dialect.limit(self.request) - 1
        if attempt.fingerprint == _OLLAMA and self._stop_reason() == "length" and early:
            raise ArenaError.of(short_context(self._spec))

    @property
    def reasoned(self) -> bool:
        return self._attempt.reasoned

    def _has_yet_to_reason(self, attempt: _Attempt) -> bool:
        """It was asked to, and shows no sign of it. A template may open the block, and so its first tag."""
        return bool(self.request.reasoning) and not attempt.reasoned and not self.dialect.openai

    def done(self) -> Done:
        attempt = self._attempt
        reply = self._reply(attempt, self._stop_reason() or "failed")
        reply = replace(reply, tokens=_tokens(reply.text, attempt), warning=self._warning(reply))
        spent = bool(self.request.reasoning) and reply.stop_reason == "length"
        opened = spent and self._has_yet_to_reason(attempt)
        reply = separated(reply, opened=opened, hidden=attempt.reasoned_unseen or spent)
        first = _first_token(reply.text, attempt.scored, self.reasoned)
        tops = (first.top_logprobs or ()) if first else ()
        likeliest = (
            Alternative(t.token, math.exp(t.logprob)) for t in tops if t.token and t.logprob is not None
        )
        return Done(self.index, reply, tuple(likeliest))

    def stopped(self) -> Done:
        attempt = self._best_attempt()
        reply = self._reply(attempt, "stopped")
        reply = replace(reply, tokens=_tokens(reply.text, attempt))
        return Done(self.index, separated(reply, opened=self._has_yet_to_reason(attempt)))

    def failed(self, error: Message) -> Reply:
        """With what was written before the break."""
        model = self._spec.identity(self.request.detail, method="endpoint")
        return separated(replace(self._reply(self._best_attempt(), "failed"), model=model, error=error))

    def _best_attempt(self) -> _Attempt:
        return max(self._attempt, self._fullest, key=lambda attempt: attempt.length)

    def _stop_reason(self) -> StopReason | None:
        word = self._attempt.finish_reason.partition(":")[0].strip().lower()  # Gemini adds a category
        return "refused" if self._attempt.refused else _STOP_REASONS.get(word)

    def _reply(self, attempt: _Attempt, reason: StopReason) -> Reply:
        unset = sorted(self.dialect.dropped & {"temperature", "top_p", "seed"})
        runtime = "endpoint" + (f", which chose its own {', '.join(unset)}" if unset else "")
        if self.dialect.least_effort != "none" and EFFORT not in self.dialect.dropped:
            runtime += f", at its least reasoning effort, {self.dialect.least_effort}"
        written = (attempt.output_tokens or 0) + attempt.unlisted_tokens or None
        seconds = (attempt.first_token_seconds, _since(attempt.started))
        return Reply(
            self._spec.identity(self.request.detail, attempt.revision, "endpoint"),
            _readable(attempt.text),
            reason,
            usage=Usage(attempt.prompt_tokens, written, *seconds, runtime),
            reasoning=_readable(attempt.reasoning),
            warning=self.picture_warning,
        )

    def _warning(self, reply: Reply) -> Message | None:
        request, limit = self.request, self.dialect.limit(self.request)
        attempt = self._attempt
        if attempt.fingerprint == _OLLAMA and attempt.prompt_tokens in (_OLLAMA_CONTEXT - 1, _OLLAMA_CONTEXT):
            return short_context(self._spec)
        if reply.text and reply.stop_reason != "length" and self._has_yet_to_reason(attempt):
            return message(
                "The model was asked to reason and showed no reasoning. Its server may ignore that."
            )
        asked = request.decoding.max_tokens
        if not request.alternatives and asked < min(limit, reply.usage.output_tokens or 0):
            return message("This model needs a limit of at least {limit} tokens, and got that.", limit=limit)
        return self.picture_warning


def unreadable(spec: ModelSpec) -> BrokenReply:
    return BrokenReply("The reply of {model} was cut off, or is not a chat completion.", model=spec.name)


def endless(spec: ModelSpec) -> ArenaError:
    return ArenaError("{model} wrote far past its token limit, so the arena hung up.", model=spec.name)


def _since(start: float) -> float:
    return time.perf_counter() - start


def _readable(text: str) -> str:
    """A server that counts in UTF-16 can send an emoji as two halves, in two chunks."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()


def _tokens(text: str, attempt: _Attempt) -> tuple[Token, ...] | None:
    scored = list(attempt.scored)  # Stop reads it while another thread adds to it
    if attempt.reasoning and not any(tag in text for tag in TAGS.values()):
        scored = _after_reasoning(scored)
    return align(text, [(token.data, token.logprob) for token in scored])


def _first_token(answer: str, scored: Sequence[ScoredToken], reasoned: bool) -> ScoredToken | None:
    if not reasoned:  # a lone space may come first, and says nothing
        return next((token for token in scored if not token.data.isspace()), None)
    written = (token for token in _after_reasoning(scored) if token.data.strip())
    return next((token for token in written if answer.encode().startswith(token.data.strip())), None)


def _after_reasoning(scored: Sequence[ScoredToken]) -> list[ScoredToken]:
    """The tokens that follow the last closing tag, which may itself be several."""
    spelled = b"".join(token.data for token in scored)
    tags = (tag.encode() for tag in TAGS.values())
    start = max((spelled.rfind(tag) + len(tag) for tag in tags if tag in spelled), default=0)
    ends = accumulate(len(token.data) for token in scored)
    return [token for token, end in zip(scored, ends, strict=True) if end > start]
