"""Pictures that a model has already read, kept as keys and values within a memory bound."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from cachetools import LRUCache

from arena.models.local.attention import KeyValues
from arena.models.local.decoder import Decoder
from arena.models.local.places import Places
from arena.models.local.prompts import Prompter
from arena.models.protocol import Request

_MOST_PICTURES = 16
# A picture's name says what it holds, wherever it lies. Each decoder reads it for itself.
_Key = tuple[str | None, str, tuple[int, ...], Decoder]


@dataclass(frozen=True)
class Prefix:
    """A picture's tokens, and after them the latest conversation about it."""

    key: _Key
    cache: KeyValues
    places: Places | None = None
    conversation: tuple[int, ...] = ()

    def start(self, tokens: Sequence[int], *, resume: bool) -> tuple[KeyValues, Sequence[int]]:
        """A cache to continue, and the tokens that it still has to read: always at least one."""
        pairs = zip(self.conversation if resume else (), tokens[:-1], strict=False)
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        return self.cache.fork(drop=len(self.conversation) - shared), tokens[shared:]


class Prefixes:
    def __init__(self, decoder_for: Callable[[Request], Decoder], prompter: Prompter, max_bytes: int) -> None:
        self._decoder_for, self._prompter = decoder_for, prompter
        least = max(max_bytes // _MOST_PICTURES, 1)
        # A picture over the bound counts as all of it. It is kept alone, not read again for each question.
        self._kept: LRUCache[_Key, Prefix] = LRUCache(
            max_bytes, getsizeof=lambda prefix: max(min(prefix.cache.nbytes, max_bytes), least)
        )

    @property
    def nbytes(self) -> int:
        return sum(prefix.cache.nbytes for prefix in self._kept.values())

    def split(self, request: Request) -> tuple[_Key, list[int]]:
        """The key of a request's prefix, and the text tokens that follow it."""
        head, text = self._prompter.split(request)
        name = request.picture.name if request.picture else None
        return (name, request.detail, tuple(head), self._decoder_for(request)), text

    def get(self, request: Request) -> Prefix:
        key, text = self.split(request)
        if key in self._kept:
            return self._kept[key]
        if request.picture is None:
            return Prefix(key, KeyValues())
        inputs = self._prompter.inputs(request)
        length = inputs["input_ids"].shape[1]
        self._prompter.room_after(length, request)
        cache = self._decoder_for(request).read_picture(inputs, length - len(text))
        prefix = Prefix(key, cache, self._prompter.places(request.picture, inputs))
        self._keep(prefix)
        return prefix

    def remember(self, prefix: Prefix, cache: KeyValues, conversation: Sequence[int]) -> None:
        """Keep a finished turn, so that a follow-up reads only its own question."""
        if not cache.states:  # linear attention cannot be wound back to the picture for the next question
            self._keep(replace(prefix, cache=cache, conversation=tuple(conversation)))

    def clear(self) -> None:
        self._kept.clear()

    def _keep(self, prefix: Prefix) -> None:
        if self._kept.maxsize:
            self._kept[prefix.key] = prefix
