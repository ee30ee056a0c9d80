"""The plain path: transformers' own `generate`, for any model and any release."""

import queue
import threading
from collections.abc import Sequence
from typing import Any

import torch
import transformers
from torch import Tensor

from arena.errors import ArenaError
from arena.models.local.draft import MOST_OPENING_SPACES, Draft, Steps
from arena.models.local.prompts import Prompter


class PlainPath:
    def __init__(self, model: Any, prompter: Prompter) -> None:
        self._model, self._prompter = model, prompter
        # A model's own sampling defaults and penalties would make the comparison unfair.
        own = model.generation_config
        model.generation_config = transformers.GenerationConfig(
            bos_token_id=own.bos_token_id,
            eos_token_id=own.eos_token_id,
            pad_token_id=own.pad_token_id,
            decoder_start_token_id=own.decoder_start_token_id,
        )

    def run(self, drafts: Sequence[Draft]) -> Steps:
        for draft in drafts:
            try:
                inputs = self._prompter.inputs(draft.request)
                length = inputs["input_ids"].shape[1]
                draft.begin(length, self._prompter.room_after(length, draft.request))
            except ArenaError as error:
                draft.fail(error.message)
                yield [draft]
                continue
            yield from _Handover(self._model, draft).steps(inputs)


class _Handover:
    """Runs `generate` in a thread that advances one token each time it is asked to."""

    def __init__(self, model: Any, draft: Draft) -> None:
        self._model, self._draft = model, draft
        self._go_on: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._outcome: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

    def steps(self, inputs: Any) -> Steps:
        thread = threading.Thread(target=self._generate, args=(inputs,), daemon=True)
        thread.start()
        try:
            while True:
                if error := self._outcome.get():
                    raise error
                # Some models keep rotary offsets on themselves, where another job would overwrite them.
                offsets = [
                    (m, m.rope_deltas)
                    for m in (self._model, self._model.base_model)
                    if hasattr(m, "rope_deltas")
                ]
                yield [self._draft]
                if self._draft.stop_reason:
                    return
                for module, deltas in offsets:
                    module.rope_deltas = deltas
                self._go_on.put(True)
        finally:
            self._go_on.put(False)
            thread.join()

    def _generate(self, inputs: Any) -> None:
        try:
            with torch.inference_mode():
                self._model.generate(
                    **inputs,
                    do_sample=False,
                    max_new_tokens=self._draft.request.decoding.max_tokens + MOST_OPENING_SPACES,
                    logits_processor=transformers.LogitsProcessorList([self._choose]),
                    stopping_criteria=transformers.StoppingCriteriaList([self._pause]),
                )
            self._outcome.put(RuntimeError("generation ended by itself"))
        except BaseException as error:
            self._outcome.put(error)

    def _choose(self, _ids: Tensor, logits: Tensor) -> Tensor:
        forced = torch.full_like(logits, -torch.inf)
        forced[0, self._draft.choose(logits[0])] = 0
        return forced

    def _pause(self, ids: Tensor, _scores: object, **_: object) -> Tensor:
        self._outcome.put(None)
        return torch.tensor([not self._go_on.get()], device=ids.device)
