"""The fast path: each picture is read once, and requests are decoded together."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from arena.errors import ArenaError
from arena.models.local.attention import KeyValues
from arena.models.local.comparing import Sample
from arena.models.local.decoder import Decoder
from arena.models.local.draft import Draft, Steps
from arena.models.local.hybrids import adapt
from arena.models.local.kernels import has_native_bfloat16, has_vnni
from arena.models.local.loading import LoadedModel
from arena.models.local.memory import is_out_of_memory, release_memory
from arena.models.local.options import LoadOptions
from arena.models.local.prefixes import Prefix, Prefixes
from arena.models.local.prompts import Prompter
from arena.models.local.self_check import Checks
from arena.models.local.threads import Threads
from arena.models.protocol import Request

_BATCH_SIZE = 8
_PROBES_PER_ROW = 4  # a probe is one short pass and has no cache of its own


@dataclass
class _Row:
    draft: Draft
    prefix: Prefix
    prompt: Sequence[int]  # the tokens after the picture
    cache: KeyValues
    unread: Sequence[int]


class FastPath:
    def __init__(
        self, loaded: LoadedModel, prompter: Prompter, threads: Threads, options: LoadOptions, checks: Checks
    ) -> None:
        """It takes the model over, after which the model's own forward pass does not work."""
        self._prompter, self._batch_bytes, model = prompter, options.batch_bytes, loaded.model
        self._threads, self._checks = threads, checks
        # bitsandbytes picks its int8 outliers across a whole batch, so neighbours would change an answer.
        alone = options.spec.quantization == "int8" and loaded.method.startswith("bitsandbytes")
        self._batch_size = 1 if alone else _BATCH_SIZE
        self.decoder = Decoder(model, options.spec.entry.base or options.spec.entry.id)
        adapt(model)
        self._model, self._options = model, options
        self.prefixes = Prefixes(self.decoder_for, prompter, options.cache_bytes)

    def decoder_for(self, request: Request) -> Decoder:
        return (request.eight_bit and self._eight_bit) or self.decoder

    @cached_property
    def _eight_bit(self) -> Decoder | None:
        """Made for the first question that may use it, since most models never verify."""
        decoder = self._checks.attempt("eight_bit", self._make_eight_bit)
        release_memory()
        return decoder

    def _make_eight_bit(self, compare: bool) -> Decoder | None:
        options = self._options
        if not (self.decoder.lean and has_vnni() and has_native_bfloat16()) or options.adapter:
            return None
        from arena.models.local.eight_bit import EightBitDecoder, fits

        if not fits(self._model.config):
            return None
        decoder = EightBitDecoder(self._model, options.spec.entry.id, options.folder)
        if compare:
            Sample(self._prompter).compare_decoders(decoder, self.decoder)
        return decoder

    def run(self, drafts: Sequence[Draft]) -> Steps:
        """Answer in batches, grouped by picture. A batch that runs out of memory is halved and redone."""
        waiting = sorted(drafts, key=lambda draft: (str(draft.request.picture), draft.request.detail))
        batch_size = self._batch_size
        while waiting := [draft for draft in waiting if draft.stop_reason is None]:
            try:
                probes = [draft for draft in waiting if draft.request.decoding.max_tokens == 1]
                special = any(draft.request.looks_at or draft.request.eight_bit for draft in probes)
                if special or (len(probes) > 1 and batch_size > 1):
                    yield from self._probe(probes, batch_size * _PROBES_PER_ROW if batch_size > 1 else 1)
                else:
                    yield from self._decode(deque(waiting), batch_size)
                continue
            except (RuntimeError, MemoryError) as error:
                if not is_out_of_memory(error) or batch_size == 1:
                    raise
            # Out here the exception is gone, and with it the tensors that its traceback held.
            batch_size = max(1, min(batch_size, len(waiting)) // 2)
            self.prefixes.clear()
            release_memory()

    def _begin(self, draft: Draft, latest: Prefix | None) -> _Row | None:
        """A row ready to decode; None if the request itself is at fault, which the draft then says."""
        request = draft.request
        self._threads.use_all()
        try:
            key, prompt = self.prefixes.split(request)
            draft.eight_bit = self.decoder_for(request) is not self.decoder
            # `latest` serves a picture too large for the cache for as long as the batch needs it.
            prefix = latest if latest and latest.key == key else self.prefixes.get(request)
            # A first question starts from the picture alone, so it never depends on what was asked before.
            cache, unread = prefix.start(prompt, resume=len(request.turns) > 1)
            length = cache.length + len(unread)
            draft.begin(length, self._prompter.room_after(length, request))
        except ArenaError as error:
            draft.fail(error.message)
            return None
        return _Row(draft, prefix, prompt, cache, unread)

    def _decode(self, waiting: deque[Draft], batch_size: int) -> Steps:
        rows: list[_Row] = []
        latest = None
        while waiting or rows:
            if waiting and len(rows) < batch_size and self._has_room(rows):
                draft = waiting.popleft()
                if row := self._begin(draft, latest):
                    rows.append(row)
                    latest = row.prefix
                yield [draft]
                continue
            if self.decoder.lean and all(len(row.unread) == 1 for row in rows):
                self._threads.use_spare()
            else:
                self._threads.use_all()
            logits = self.decoder.extend([(row.cache, row.unread) for row in rows])
            for row, row_logits in zip(rows, logits, strict=True):
                row.unread = [row.draft.choose(row_logits)]
                if row.draft.stop_reason and row.draft.request.decoding.max_tokens > 1:
                    self.prefixes.remember(row.prefix, row.cache, [*row.prompt, *row.draft.token_ids[:-1]])
            yield [row.draft for row in rows]
            rows = [row for row in rows if row.draft.stop_reason is None]

    def _has_room(self, rows: Sequence[_Row]) -> bool:
        """Each row gets its own copy of its picture, and the next is taken to be like the last."""
        return sum(row.cache.nbytes for row in (*rows, *rows[-1:])) <= self._batch_bytes

    def _probe(self, drafts: Sequence[Draft], most: int) -> Steps:
        """One token for each of the first picture's drafts, in a single pass."""
        key = self.prefixes.split(drafts[0].request)[0]
        batch = [draft for draft in drafts[:most] if self.prefixes.split(draft.request)[0] == key]
        rows: list[_Row] = []
        for draft in batch:
            if row := self._begin(draft, rows[0].prefix if rows else None):
                rows.append(row)
        if rows:
            self._answer_at_once(rows, rows[0].prefix)
        yield batch

    def _answer_at_once(self, rows: Sequence[_Row], prefix: Prefix) -> None:
        watched = [
            (index, self._prompter.token_looked_at(row.draft.request))
            for index, row in enumerate(rows)
            if row.draft.request.looks_at and prefix.places and not row.draft.token_ids
        ]
        cache, _ = prefix.start([], resume=False)
        decoder = self.decoder_for(rows[0].draft.request)
        branches = [[*row.prompt, *row.draft.token_ids] for row in rows]
        logits, attention = decoder.branch(cache, branches, watched)
        for row, row_logits in zip(rows, logits, strict=True):
            row.draft.choose(row_logits)
        for (index, _), weights in zip(watched, attention, strict=True):
            assert prefix.places
            rows[index].draft.attention = tuple(map(tuple, prefix.places.spread(weights).tolist()))
        if unanswered := [row for row in rows if row.draft.stop_reason is None]:  # they opened with a space
            self._answer_at_once(unanswered, prefix)
