"""A local model in this process."""

import re
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from torch import nn

from arena.errors import ArenaError, Message, first_line
from arena.models.device import GB
from arena.models.local.comparing import Sample, compare_kernels, sample_request, tolerance
from arena.models.local.draft import Draft, Ending
from arena.models.local.kept_weights import KeptWeights
from arena.models.local.loading import OLD_TRANSFORMERS, LoadedModel, is_vision, load
from arena.models.local.memory import is_out_of_memory, release_memory
from arena.models.local.options import LoadOptions
from arena.models.local.plain import PlainPath
from arena.models.local.prompts import Prompter
from arena.models.local.report import peak_memory, versions
from arena.models.local.self_check import Checks
from arena.models.local.threads import Threads
from arena.models.protocol import EngineReport, Partial, Progress, Request, SelfCheck, Update, Updates

if TYPE_CHECKING:
    from arena.models.local.fast import FastPath


class _Stopped(BaseException):
    """No Exception, or a self-check that it interrupts would count as failed."""


class Engine:
    """Jobs may interleave between updates, but only one thread may be inside a job at a time."""

    alive = True

    def __init__(
        self,
        options: LoadOptions,
        threads: Threads | None = None,
        kept: KeptWeights | None = None,
        *,
        compare: bool = True,
    ) -> None:
        """Without `compare`, the self-check runs nothing, and so catches only what cannot be built."""
        self._options, self.threads = options, threads or Threads()
        self._checks = checks = Checks(options, compare=compare)
        checks.attempt("kernels", lambda due: compare_kernels(options) if due else None)
        loaded = self._load(kept)
        self._fast = None if checks.faults else checks.attempt("fast", partial(self._fast_path, loaded))
        if "fast" in checks.faults and self._taken_over:
            del loaded  # loading it again is the one sure way to undo what the fast path did to it
            release_memory()
            loaded = self._load(None)
        self._method, self._runtime = loaded.method, loaded.runtime
        self._ending = Ending(_end_token_ids(loaded), options.spec.entry.stop)
        self.path = self._fast or PlainPath(loaded.model, self.prompter)
        # It then writes the same on any number of threads.
        self.shares_cores = bool(self._fast and self._fast.decoder.lean)
        self._stop = threading.Event()
        _check_between_vision_layers(loaded.model, self._raise_if_stopped)
        if options.device == "mps" and not self._fast:
            checks.attempt("plain", lambda due: self._write_a_word() if due else None)
        release_memory()

    def _load(self, kept: KeptWeights | None) -> LoadedModel:
        options = self._options
        if "kernels" in self._checks.faults:
            options = replace(options, own_kernels=False)
        try:
            loaded = load(options, kept)
            self.prompter = Prompter(loaded, options.spec.entry.prompt_style)
        except ArenaError:
            raise
        except Exception as error:  # transformers and remote code raise every kind
            raise ArenaError(
                "{model} could not be loaded: {cause}", model=options.spec.name, cause=first_line(error)
            ) from error
        self._taken_over = False
        return loaded

    def _fast_path(self, loaded: LoadedModel, compare: bool) -> "FastPath | None":
        """None for a model that it is not meant for."""
        if OLD_TRANSFORMERS or self._options.spec.entry.remote_code or not loaded.family.reusable:
            return None
        # These need the attention interface of transformers 5.
        from arena.models.local.decoder import supports_reuse
        from arena.models.local.fast import FastPath

        if not (supports_reuse(loaded.model.config) and self.prompter.joins_from_parts()):
            return None
        sample = Sample(self.prompter) if compare else None
        own = sample.own_logits(loaded.model) if sample else None
        self._taken_over = True
        fast = FastPath(loaded, self.prompter, self.threads, self._options, self._checks)
        if sample and own is not None:
            sample.compare(fast.decoder, own, tolerance(self._options.spec.quantization, loaded.method))
        return fast

    def _write_a_word(self) -> None:
        with sample_request() as request:
            list(self.generate([request], self._stop))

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
        if draft.eight_bit:
            method, runtime = f"{method}-w8a8", re.sub(r"\w+ tower", "int8 tower", runtime)
        model = self._options.spec.identity(request.detail, self._options.revision, method)
        update = self.prompter.sight.recorded(draft.update(model, runtime), request)
        if isinstance(update, Partial):
            return update
        notice = self._options.notice or self._checks.notice
        # A failure of the 8-bit decoder is no news to an answer that it would not have written.
        told = notice if request.eight_bit or self._options.notice or not self._fast else None
        reply = replace(update.reply, warning=update.reply.warning or told)
        return replace(update, reply=reply, engine=self._report(notice) if request.report or told else None)

    def _report(self, notice: Message | None) -> EngineReport:
        checks = self._checks
        sound: SelfCheck = "not needed" if not self._fast else "passed" if checks.compares else "not run"
        return EngineReport(
            path="fast" if self._fast else "plain",
            self_check="failed" if notice else sound,
            notice=notice,
            peak_memory_gb=round(peak_memory(self._options.device) / GB, 2),
            versions=versions(),
        )

    def _raise_if_stopped(self, *_: object) -> None:
        if self._stop.is_set():
            raise _Stopped


def _charge(drafts: Sequence[Draft], seconds: float) -> None:
    """Count only the time spent on a draft, so that sharing the device does not make a model look slow."""
    for draft in drafts:
        draft.seconds += seconds
        if draft.token_ids and draft.first_token_seconds is None:
            draft.first_token_seconds = draft.seconds


def _end_token_ids(loaded: LoadedModel) -> set[int]:
    own = loaded.model.generation_config.eos_token_id
    return {*(own if isinstance(own, list) else [own]), loaded.processor.tokenizer.eos_token_id} - {None}


def _check_between_vision_layers(model: Any, check: Callable[..., None]) -> None:
    """Reading a picture can take half a minute, and Stop should not wait for it."""
    for name, module in model.named_modules():
        if is_vision(name) and isinstance(module, nn.ModuleList | nn.Conv2d):  # the latter starts a tile
            for layer in module if isinstance(module, nn.ModuleList) else [module]:
                layer.register_forward_pre_hook(check)
