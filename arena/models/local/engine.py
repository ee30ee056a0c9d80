"""A local model in this process."""

import re
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

from torch import nn

from arena.errors import ArenaError, first_line
from arena.models.local.draft import Draft, Ending
from arena.models.local.kept_weights import KeptWeights
from arena.models.local.loading import OLD_TRANSFORMERS, LoadedModel, is_vision, load
from arena.models.local.memory import is_out_of_memory, release_memory
from arena.models.local.options import LoadOptions
from arena.models.local.plain import PlainPath
from arena.models.local.prompts import Prompter
from arena.models.local.threads import Threads
from arena.models.protocol import Progress, Request, Update, Updates

if TYPE_CHECKING:
    from arena.models.local.fast import FastPath


class _Stopped(Exception):
    pass


class Engine:
    """Jobs may interleave between updates, but only one thread may be inside a job at a time."""

    alive = True

    def __init__(
        self, options: LoadOptions, threads: Threads | None = None, kept: KeptWeights | None = None
    ) -> None:
        self._options, self.threads = options, threads or Threads()
        try:
            loaded = load(options, kept)
            self.prompter = Prompter(loaded, options.spec.entry.prompt_style)
        except ArenaError:
            raise
        except Exception as error:  # transformers and remote code raise every kind
            raise ArenaError(
                "{model} could not be loaded: {cause}", model=options.spec.name, cause=first_line(error)
            ) from error
        self._method, self._runtime = loaded.method, loaded.runtime
        self._ending = Ending(_end_token_ids(loaded), options.spec.entry.stop)
        fast = _fast_path(loaded, self.prompter, self.threads, options)
        self._fast = fast
        self.path = fast or PlainPath(loaded.model, self.prompter)
        self.shares_cores = bool(fast and fast.decoder.lean)  # it writes the same on any number of threads
        self._stop = threading.Event()
        _check_between_vision_layers(loaded.model, self._raise_if_stopped)
        release_memory()

    def generate(self, requests: Sequence[Request], stop: threading.Event) -> Updates:
        drafts = [
            Draft(i, r, self.prompter.vocabulary, self._ending, opened=self.prompter.starts_by_reasoning(r))
            for i, r in enumerate(requests)
        ]
        unreported = dict(enumerate(drafts))
        yield Progress("reading")
        with closing(self.path.run(drafts)) as steps:
            while not stop.is_set():
                self._stop, started = stop, time.perf_counter()
                try:
                    advanced = next(steps)
                except (StopIteration, _Stopped):
                    break
                except (RuntimeError, MemoryError) as error:
                    if not is_out_of_memory(error):
                        raise
                    raise ArenaError(
                        "{model} ran out of memory. Use low detail, or a smaller model or quantization.",
                        model=self._options.spec.name,
                    ) from error
                _charge(advanced, time.perf_counter() - started)
                for draft in advanced:
                    if draft.stop_reason:
                        del unreported[draft.index]
                    yield self._update(draft)
        # Besides the stopped ones, a draft that ended in a pass which was then abandoned.
        for draft in unreported.values():
            draft.stop_reason = draft.stop_reason or "stopped"
            yield self._update(draft)

    def close(self) -> None:
        self.alive = False
        del self.path, self._fast
        release_memory()

    def _update(self, draft: Draft) -> Update:
        method, runtime, request = self._method, self._runtime, draft.request
        if self._fast and self._fast.decoder_for(request) is not self._fast.decoder:
            method, runtime = f"{method}-w8a8", re.sub(r"\w+ tower", "int8 tower", runtime)
        model = self._options.spec.identity(request.detail, self._options.revision, method)
        return self.prompter.sight.recorded(draft.update(model, runtime), request)

    def _raise_if_stopped(self, *_: object) -> None:
        if self._stop.is_set():
            raise _Stopped


def _charge(drafts: Sequence[Draft], seconds: float) -> None:
    """Count only the time spent on a draft, so that sharing the device does not make a model look slow."""
    for draft in drafts:
        draft.seconds += seconds
        if draft.token_ids and draft.first_token_seconds is None:
            draft.first_token_seconds = draft.seconds


def _fast_path(
    loaded: LoadedModel, prompter: Prompter, threads: Threads, options: LoadOptions
) -> "FastPath | None":
    if OLD_TRANSFORMERS or options.spec.entry.remote_code or not loaded.family.reusable:
        return None
    # These need the attention interface of transformers 5.
    from arena.models.local.decoder import supports_reuse
    from arena.models.local.fast import BATCH_SIZE, FastPath

    if not (supports_reuse(loaded.model.config) and prompter.joins_from_parts()):
        return None
    # bitsandbytes picks its int8 outliers across a whole batch, so neighbours would change an answer.
    alone = (options.spec.quantization, loaded.method) == ("int8", "bitsandbytes")
    return FastPath(loaded.model, prompter, threads, options, 1 if alone else BATCH_SIZE)


def _end_token_ids(loaded: LoadedModel) -> set[int]:
    own = loaded.model.generation_config.eos_token_id
    return {*(own if isinstance(own, list) else [own]), loaded.processor.tokenizer.eos_token_id} - {None}


def _check_between_vision_layers(model: Any, check: Callable[..., None]) -> None:
    """Reading a picture can take half a minute, and Stop should not wait for it."""
    for name, module in model.named_modules():
        if is_vision(name) and isinstance(module, nn.ModuleList | nn.Conv2d):  # the latter starts a tile
            for layer in module if isinstance(module, nn.ModuleList) else [module]:
                layer.register_forward_pre_hook(check)
