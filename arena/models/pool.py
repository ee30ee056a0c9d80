"""The one way in to every model: finds, loads, schedules and unloads them."""

import logging
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import wait
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path

from arena.errors import ArenaError, Message, explain, message
from arena.models import environments
from arena.models.catalog import QUANTIZATIONS, WITNESSES, Catalog, ModelSpec
from arena.models.device import GB, on_zerogpu, require_libraries
from arena.models.local.options import LoadOptions
from arena.models.protocol import Done, Model, Partial, Progress, Request, Updates
from arena.models.residents import LocalModel, Resident, Residents, Wait
from arena.models.scheduler import Scheduler
from arena.models.sources import Files, Sources
from arena.models.witnesses.own import TAG
from arena.models.worker import Worker
from arena.models.zerogpu import ZeroGpuModel
from arena.records.answers import REASONING, Reply

_log = logging.getLogger(__name__)
_POLL_SECONDS = 0.1


class Pool:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._residents = Residents(catalog.budgets)
        self._schedulers = {card: Scheduler() for card in catalog.budgets}
        self._off_gpu: dict[str, Message] = {}  # why a Mac runs a model on its CPU, by its key there
        self._endpoints: dict[ModelSpec, Model] = {}
        self._loading: dict[str, Progress] = {}
        self._sources = Sources(catalog)
        self._lock = threading.Lock()
        self._in_process_load = threading.Lock()  # from_pretrained changes torch's global state
        self._placed: dict[str, LocalModel] = {}
        if on_zerogpu() and catalog.settings.serve_models:
            # ZeroGPU takes over the weights when Gradio launches, and none can follow later.
            for spec in catalog.lineup():
                if not spec.entry.hosted:
                    self.admit(spec)
                    self._placed[_key(spec)] = self._load(spec, lambda _: None)

    def generate(
        self,
        spec: ModelSpec,
        requests: Sequence[Request],
        stop: threading.Event | None = None,
        *,
        background: bool = False,
    ) -> Updates:
        """Yield exactly one `Done` for each request. Whatever goes wrong becomes a failed reply."""
        stop = stop or threading.Event()
        requests = [_completed(request, spec) for request in requests]
        waiting = dict(enumerate(requests))
        error, loaded = None, False
        try:
            with closing(self._updates(spec, requests, stop, background)) as updates:
                for update in updates:
                    loaded |= update == Progress("reading")
                    if isinstance(update, Done):
                        del waiting[update.index]
                        update = _credited(update, spec)
                    yield update
        except Exception as fault:
            if not isinstance(fault, ArenaError):
                _log.exception("%s failed", spec.name)
            error = explain(fault)
        for index, request in waiting.items():
            model = spec.identity(request.detail)
            reply = Reply.failure(model, error) if error else Reply(model, "", "stopped")
            yield Done(index, reply, fatal=bool(error) and not loaded)

    def warm(self, spec: ModelSpec) -> None:
        """Load a model ahead of its first question. A failure shows when it is asked."""
        for _ in self.generate(spec, [], background=True):
            pass

    def fetch(self, spec: ModelSpec, report: Callable[[Progress], None]) -> Files:
        """Download what a local model lacks, an adapter's base included, without loading it."""
        files = self._sources.fetch(spec, report)
        self._check_allowed(files.source.spec, files.source.base)
        return files

    def loaded(self) -> dict[str, LocalModel]:
        return self._placed | self._residents.loaded()

    def wait_for(self, spec: ModelSpec) -> Wait:
        if spec.entry.hosted or _key(spec) in self._placed:
            return "none"
        spec = self._as_it_runs(spec)
        source = self._sources.known(spec)
        needed = self._catalog.memory_needed(source.spec, source.parameters)
        return self._residents.wait_for(_key(spec), needed or self._catalog.budget)

    def close(self) -> None:
        self._residents.close()
        while self._endpoints:
            self._endpoints.popitem()[1].close()

    def _updates(
        self, spec: ModelSpec, requests: Sequence[Request], stop: threading.Event, background: bool
    ) -> Updates:
        if spec.entry.hosted:
            yield from self._endpoint(spec).generate(requests, stop)
            return
        if _key(spec) in self._placed:  # each call has a GPU to itself, so there are no turns to take
            yield from self._placed[_key(spec)].generate(requests, stop)
            return
        waiting = dict(enumerate(requests))
        while True:
            indexes = list(waiting)
            with closing(self._local(spec, list(waiting.values()), stop, background)) as updates:
                for update in updates:
                    if isinstance(update, Partial | Done):
                        update = replace(update, index=indexes[update.index])
                    if isinstance(update, Done):
                        del waiting[update.index]
                    yield update
                    if background and waiting and self._residents.wanted and not stop.is_set():
                        break  # let the model go, and queue again with what is not yet answered
                else:
                    return

    def _local(
        self, spec: ModelSpec, requests: Sequence[Request], stop: threading.Event, background: bool
    ) -> Updates:
        spec = self._as_it_runs(spec)
        resident = yield from self._acquire(spec, stop, background)
        if resident is None:
            return
        try:
            while not resident.model.done():
                yield self._loading.get(_key(spec), Progress("loading"))
                wait([resident.model], _POLL_SECONDS)
                if stop.is_set():
                    return
            if self._as_it_runs(spec) != spec:  # it has just failed on the GPU, and holds no memory
                yield from self._local(spec, requests, stop, background)
            elif requests:
                model, scheduler = resident.model.result(), self._schedulers[resident.card]
                updates = model.generate(requests, stop)
                yield from scheduler.run(updates, stop, background=background, model=model)
        finally:
            self._residents.release(resident)

    def _as_it_runs(self, spec: ModelSpec) -> ModelSpec:
        """In float32, which is for a Mac's CPU, once it has failed on the GPU."""
        return spec.in_float32() if self._off_gpu and _key(spec.in_float32()) in self._off_gpu else spec

    def _acquire(
        self, spec: ModelSpec, stop: threading.Event, background: bool
    ) -> Generator[Progress, None, Resident | None]:
        """Wait for room for a model; None if stopped first."""
        memory, key = self.admit(spec), _key(spec)

        def load(card: int) -> LocalModel:
            return self._load(spec, lambda progress: self._loading.update({key: progress}), card)

        if stop.is_set():
            return None
        if resident := self._residents.acquire(key, memory, load, background=background):
            return resident
        with nullcontext() if background else self._residents.person_waiting():
            while not stop.wait(_POLL_SECONDS):
                if resident := self._residents.acquire(key, memory, load, background=background):
                    return resident
                yield Progress("queued")
        return None

    def _endpoint(self, spec: ModelSpec) -> Model:
        from arena.models.hosted.endpoint import Endpoint  # the SDK takes most of a second to import

        spec = replace(spec, system="")  # all its prompts share the server's limit on concurrency
        with self._lock:
            if spec not in self._endpoints:
                self._endpoints[spec] = Endpoint(spec)
            return self._endpoints[spec]

    def admit(self, spec: ModelSpec) -> int:
        """The memory to set aside for a local model. Refuses, before any download, one that cannot run."""
        entry, catalog = spec.entry, self._catalog
        own_int8 = catalog.device_for(spec) == "cpu" and catalog.settings.cpu_int8 == "native"
        without_bitsandbytes = ("none", "int8") if own_int8 else ("none",)
        require_libraries(spec.reference, bitsandbytes=spec.quantization not in without_bitsandbytes)
        if on_zerogpu() and (entry.requirements or _key(spec) not in map(_key, catalog.lineup())):
            raise ArenaError(
                "{model} cannot run on ZeroGPU, which serves only the lineup, without pinned requirements.",
                model=spec.reference,
            )
        self._check_allowed(spec, None)
        source = self._sources.find(spec)
        spec, size = source.spec, source.parameters
        self._check_allowed(spec, source.base)
        needed = catalog.memory_needed(spec, size) or catalog.budget  # of unknown size, it runs alone
        if needed > catalog.budget_for(spec):
            raise self._too_large(spec, size, needed)
        return min(needed, catalog.budget)  # more than a Mac's GPU could take runs alone too

    def _too_large(self, spec: ModelSpec, size: float | None, needed: int) -> ArenaError:
        refusal = message(
            "{model} needs about {needed} GB, and the budget is {budget} GB (memory_gb in arena.toml). "
            "What would fit: {fitting}.",
            model=spec.reference,
            needed=f"{needed / GB:.1f}",
            budget=f"{self._catalog.budget_for(spec) / GB:.1f}",
            fitting=", ".join(self._what_fits(spec, size)) or "gpt-4o",
        )
        if why := self._off_gpu.get(_key(spec)) or self._catalog.device.warning:
            return ArenaError("{refusal} {why}", refusal=refusal, why=why)
        return ArenaError.of(refusal)

    def _check_allowed(self, spec: ModelSpec, base: ModelSpec | None) -> None:
        entry, catalog = spec.entry, self._catalog
        names = {name for each in (spec, base) if each for name in (each.name, each.entry.id)}
        if entry.remote_code and not names & set(catalog.settings.allow_remote_code):
            raise ArenaError(
                "{model} runs code from its own repository. To allow that, "
                'add allow_remote_code = ["{model}"] at the top of {path}.',
                model=(base or spec).name,
                path=catalog.home / "arena.toml",
            )
        if entry.requirements and not catalog.settings.workers:
            raise ArenaError(
                "{model} pins its own requirements, so it needs workers = true in arena.toml.",
                model=spec.name,
            )

    def _what_fits(self, spec: ModelSpec, size: float | None) -> list[str]:
        """The same model in fewer bits if that will do, or else the largest others."""
        catalog = self._catalog
        smaller = [(replace(spec, quantization=quantization), size) for quantization in QUANTIZATIONS]
        others = [(catalog.resolve(name), None) for name, e in catalog.entries.items() if not e.remote_code]
        for candidates in (smaller, others):
            needs = {c: catalog.memory_needed(c, parameters) for c, parameters in candidates}
            fitting = {
                c.reference: need for c, need in needs.items() if need and need <= catalog.budget_for(c)
            }
            if fitting:
                return sorted(fitting, key=fitting.__getitem__, reverse=True)[:3]
        return []

    def _load(self, spec: ModelSpec, report: Callable[[Progress], None], card: int = 0) -> LocalModel:
        key, key_on_cpu = _key(spec), _key(spec.in_float32())
        report(Progress("loading"))
        files = self.fetch(spec, report)
        settings, spec, entry = self._catalog.settings, files.source.spec, files.source.spec.entry
        python: Path | None = None
        if entry.requirements:
            folder = environments.environment_folder(self._catalog.home / "environments", entry.requirements)
            if not environments.is_ready(folder):
                report(Progress("installing"))
            python = environments.prepare_environment(folder, entry.requirements)
        report(Progress("loading"))
        options = LoadOptions(
            spec=spec,
            folder=files.model.folder,
            revision=files.revision,
            adapter=files.adapter.folder if files.adapter else None,
            device=self._catalog.device_for(spec),
            cache_bytes=int(settings.cache_gb * GB),
            batch_bytes=self._catalog.footprint(spec).batch(entry),
            native_int8=settings.cpu_int8 == "native",
            compute_type=self._catalog.compute_type(spec),
            card=card if len(self._schedulers) > 1 else None,
            notice=self._off_gpu.get(key),
        )
        try:
            model = self._start(options, python)
        except ArenaError as error:  # a failed self-check or a crash, among others
            if options.device == "mps":
                self._off_gpu[key_on_cpu] = notice = message(
                    "{model} failed on this Mac's GPU, so it runs on the CPU: {cause}",
                    model=spec.name,
                    cause=error.message,
                )
                _log.warning("%s", notice)
            raise
        if files.adapter and files.adapter.has_changed():
            model.close()  # its answers would carry the revision of other weights
            raise ArenaError("{model} was saved again while it was loading. Ask again.", model=spec.name)
        return model

    def _start(self, options: LoadOptions, python: Path | None) -> LocalModel:
        if on_zerogpu():
            return ZeroGpuModel(options)
        if self._catalog.settings.workers:
            return Worker(options, python)
        from arena.models.local.engine import Engine  # torch takes seconds to import

        with self._in_process_load:
            return Engine(options)


def _key(spec: ModelSpec) -> str:
    """The same weights answer with reasoning and without, under any system prompt and beside any witness."""
    name = TAG.sub("", spec.name).replace(WITNESSES, "").removesuffix(REASONING)
    entry, reference = spec.entry, replace(spec, name=name).reference
    return f"{reference} {entry.id} {entry.revision} {entry.base} {entry.picture_tokens} {entry.compute_type}"


def _completed(request: Request, spec: ModelSpec) -> Request:
    """With the contender's own settings, where the request leaves them open."""
    return replace(
        request,
        reasoning=spec.reasoning if request.reasoning is None else request.reasoning,
        system=spec.system if request.system is None else request.system,
    )


def _credited(done: Done, spec: ModelSpec) -> Done:
    """To the contender that was asked, whichever loaded the weights."""
    model = replace(done.reply.model, name=spec.name, reasoning=spec.reasoning, system=spec.system)
    return replace(done, reply=replace(done.reply, model=model))
