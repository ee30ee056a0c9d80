"""A reply being written. Both decoding paths choose and record tokens here, so they cannot differ."""

from collections.abc import Collection, Generator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from arena.errors import ArenaError, Message
from arena.models.local.vocabulary import Vocabulary
from arena.models.protocol import TOP_TOKENS, Alternative, Done, Grid, Partial, Request
from arena.models.reasoning import separated, so_far
from arena.records.answers import ModelIdentity, Reply, StopReason, Usage
from evaluators.tokens import Transcript, clip

# After a prompt that ends at a colon, as Sarashina's does, a lone space may come before the answer.
# A probe reads past so many such tokens, which do not count against its limit.
MOST_OPENING_SPACES = 2


@dataclass(frozen=True)
class Ending:
    token_ids: Collection[int]
    strings: Sequence[str]


class Draft:
    def __init__(
        self, index: int, request: Request, vocabulary: Vocabulary, ending: Ending, *, opened: bool = False
    ) -> None:
        self._opened = opened  # the prompt ends inside a block of reasoning
        self.index, self.request = index, request
        self._vocabulary, self._ending = vocabulary, ending
        self.seconds = 0.0
        self.first_token_seconds: float | None = None
        self.error: Message | None = None
        self.attention: Grid | None = None
        self.eight_bit = False  # whether the 8-bit decoder took it
        self.begin(prompt_tokens=None, room=0)

    def begin(self, prompt_tokens: int | None, room: int) -> None:
        """Start, or start again, after a prompt that leaves room for this many tokens."""
        self._prompt_tokens, self._room = prompt_tokens, room
        self._transcript = Transcript()
        self._alternatives: tuple[Alternative, ...] = ()
        self._spaces, self._chance_of_spaces = 0, 1.0
        self._random = torch.Generator().manual_seed(self.request.decoding.seed)
        self.token_ids: list[int] = []
        self.stop_reason: StopReason | None = None

    def fail(self, error: Message) -> None:
        self.error, self.stop_reason = error, "failed"

    def choose(self, logits: Tensor) -> int:
        """Take the next token from raw logits, of shape (vocabulary,)."""
        logits = logits.cpu()  # one wait for a GPU, not one for each number that is read
        logprobs = logits.float().log_softmax(dim=-1)
        if logprobs[0].isnan():
            raise ArenaError(
                'The model\'s output is not a number. On a GPU, set compute_type = "float32" in arena.toml, '
                "and use nf4 or none. On a CPU, try another quantization."
            )
        if temperature := self.request.decoding.temperature:
            weights = ((logprobs - logprobs.max()) / temperature).exp()
            token_id = int(torch.multinomial(weights, 1, generator=self._random))
        else:
            token_id = int(logits.max(dim=0).indices)  # argmax is slower, and wakes every thread
        if self.request.alternatives and len(self.token_ids) == self._spaces:
            self._note_openings(logprobs, token_id)
        self._record(token_id, float(logprobs[token_id]))
        return token_id

    def _note_openings(self, logprobs: Tensor, chosen: int) -> None:
        """The likeliest ways to begin. A space that is chosen gives way to the tokens that can follow it."""
        top = logprobs.topk(TOP_TOKENS)
        chances = dict(
            zip(top.indices.tolist(), (top.values.exp() * self._chance_of_spaces).tolist(), strict=True)
        )
        if self._vocabulary.bytes_of(chosen).isspace() and self._spaces < MOST_OPENING_SPACES:
            self._spaces, self._chance_of_spaces = self._spaces + 1, chances.pop(chosen, 0)
        found = [
            Alternative(self._vocabulary.bytes_of(id_).decode(errors="replace"), chance)
            for id_, chance in chances.items()
        ]
        likeliest = sorted([*self._alternatives, *found], key=lambda each: -each.probability)
        self._alternatives = tuple(likeliest[:TOP_TOKENS])

    def _record(self, token_id: int, logprob: float) -> None:
        self.token_ids.append(token_id)
        if token_id in self._ending.token_ids:
            self.stop_reason = "finished"
            return
        self._transcript.add(self._vocabulary.bytes_of(token_id), logprob)
        if any(string in self._transcript.text for string in self._ending.strings):
            self.stop_reason = "finished"
        elif len(self.token_ids) >= self._room + self._spaces:
            self.stop_reason = "length"

    @property
    def text(self) -> str:
        text = self._transcript.text
        for string in self._ending.strings:
            text = text.partition(string)[0]
        return text.rstrip()

    def update(self, model: ModelIdentity, runtime: str) -> Partial | Done:
        text = self.text
        if self.error:
            return Done(self.index, Reply.failure(model, self.error))
        if self.stop_reason is None:
            return so_far(self.index, text, opened=self._opened)
        usage = Usage(
            self._prompt_tokens, len(self.token_ids), self.first_token_seconds, self.seconds, runtime
        )
        tokens = clip(self._transcript.tokens() or (), len(text))
        reply = separated(Reply(model, text, self.stop_reason, tokens, usage), opened=self._opened)
        return Done(self.index, reply, self._alternatives, attention=self.attention)


Steps = Generator[Sequence[Draft], None, None]  # after each pass, the drafts that it was for
