"""Starting runs of models on a set. A run's id comes from its settings, so asking again resumes it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import PackageNotFoundError, version

from arena.errors import ArenaError, Message
from arena.models.catalog import ModelSpec
from arena.records.answers import Actor, Control, Decoding, Detail
from arena.records.ids import derived_id, new_id
from arena.records.runs import Entry, Run, Selection
from arena.store import Store
from arena.workflows.asking import refuse_controls
from arena.workflows.benchmark.answering import Runner, RunProgress
from arena.workflows.benchmark.controls import stand_ins
from arena.workflows.benchmark.keeping import edit_run
from arena.workflows.benchmark.servers import SERVER, at_server, server_of
from arena.workflows.benchmark.sets import (
    Prepared,
    SetChoice,
    check_can_refine,
    official_layout,
    open_set,
    prepare,
)
from arena.workflows.check.checking import CheckPlan
from arena.workflows.check.refining import Refinement
from arena.workflows.context import Arena
from arena.workflows.jobs import Job
from evaluators.benchmarks import BENCHMARKS

MAX_TOKENS = 1024
_LIBRARIES = ("vlm-arena", "torch", "transformers", "bitsandbytes", "datasets", "sacrebleu")


@dataclass(frozen=True)
class RunPlan:
    choice: SetChoice
    specs: Sequence[ModelSpec]
    owner: Actor
    detail: Detail | None = None  # None leaves each model its own, which for a local one is high
    max_tokens: int = MAX_TOKENS
    refine: str | None = None
    fresh: bool = False  # generate again what earlier runs have answered
    official: bool = False  # the responses are wanted in the layout of the benchmark's own scorer
    quick: bool = False  # a first look, for which a local model's own detail is low
    control: Control | None = None
    triggers: int = 1  # this and the next are settings of `refine`
    rounds: int = 1


class _Cancelled(Exception):
    pass


class RunJob(Job):
    """Starts the runs of a plan, or takes up stored ones."""

    background = True

    def __init__(self, key: str, what: RunPlan | Sequence[Run]) -> None:
        super().__init__(key)
        self._what = what
        self.runs: list[Run] = []
        self.errors: dict[str, Message] = {}  # by run id; one model's fault does not stop the next
        self.progress = RunProgress()

    def work(self, arena: Arena) -> None:
        try:
            self.runs = self._create(arena, self._what) if isinstance(self._what, RunPlan) else [*self._what]
        except _Cancelled:
            return
        for run in self.runs:
            try:
                if not self.stop.is_set():
                    Runner(arena, run, self.stop, self._report).finish()
            except ArenaError as error:
                self.errors[run.id] = error.message

    def _report(self, progress: RunProgress) -> None:
        self.progress = progress

    def _create(self, arena: Arena, plan: RunPlan) -> list[Run]:
        def on_item(done: int, total: int) -> None:
            if self.stop.is_set():
                raise _Cancelled
            self.progress = RunProgress(done=done, total=total)

        opened = open_set(arena, plan.choice)
        if plan.refine and plan.control:
            raise ArenaError("A control is not shown the picture, so its captions cannot be self-verified.")
        if plan.refine:
            CheckPlan(plan.refine, triggers=plan.triggers)  # a wrong setting is refused now
            check_can_refine(BENCHMARKS[opened.benchmark])
        elif (plan.triggers, plan.rounds) != (1, 1):
            raise ArenaError("Triggers and rounds are settings of self-verification. Add --refine.")
        if plan.official:
            official_layout(BENCHMARKS[opened.benchmark])  # raises now, rather than after hours of running
        prepared = prepare(arena, opened, plan.choice.limit, plan.choice.seed, on_item=on_item)
        return [_create_run(arena, prepared, spec, plan) for spec in dict.fromkeys(plan.specs)]


def _create_run(arena: Arena, prepared: Prepared, spec: ModelSpec, plan: RunPlan) -> Run:
    store, decoding = arena.store, Decoding(plan.max_tokens)
    alike = [run for run in store.runs.all() if run.decoding == decoding]
    model = spec.identity(plan.detail or arena.catalog.detail_for(spec, "low" if plan.quick else "high"))
    if spec.entry.hosted and not (plan.detail or spec.entry.detail or plan.fresh):
        # The settings' detail must not make a run that was begun at high be paid for again.
        begun = [run.model for run in alike if run.selection.id == prepared.selection.id]
        model = spec.identity("high") if model not in begun and spec.identity("high") in begun else model
    model = replace(model, control=plan.control or "")
    entries = [Entry(position, stored) for position, stored in enumerate(prepared.items)]
    refine = Refinement(plan.refine, plan.triggers, plan.rounds).name if plan.refine else None
    run = Run("", prepared.selection, model, decoding, plan.owner, refine)
    return _add_run(store, run, entries, server_of(spec), fresh=plan.fresh)


def control_for(store: Store, run: Run, control: Control, owner: Actor) -> Run:
    """A control with a stored run's items and settings, for a `RunJob` to answer."""
    refuse_controls([run.model])
    if run.decoding is None:
        raise ArenaError("These answers were made elsewhere, so the model cannot be asked again.")
    entries = [Entry(entry.position, entry.stored) for entry in store.runs.entries(run.id)]
    model = replace(run.model, control=control)
    server = {key: value for key, value in run.versions.items() if key == SERVER}
    return _add_run(store, Run("", run.selection, model, run.decoding, owner), entries, server)


def _add_run(
    store: Store, run: Run, entries: Sequence[Entry], server: dict[str, str], *, fresh: bool = False
) -> Run:
    """Give a run its attempt and its id, by which asking for it again resumes it, and store it."""
    selection, model, decoding = run.selection, run.model, run.decoding
    assert decoding
    if model.control:  # one that cannot be made is refused before it is stored
        stand_ins(model.control, (entry.stored for entry in entries), selection.seed)
    earlier = [each for each in store.runs.all() if (each.model, each.decoding) == (model, decoding)]
    attempt = new_id() if fresh else _attempt_to_continue(earlier, selection, server.get(SERVER))
    seed = selection.seed if model.control == "swapped" else None
    id_ = derived_id("run", selection.id, model.id, *decoding.id_parts, run.refine, attempt, swap_seed=seed)
    store.runs.add(run := replace(run, id=id_, attempt=attempt, versions=_versions() | server), entries)
    _follow_the_file(store, run, entries)
    # It may be an earlier run, with a name. Asking for it again takes it out of the archive.
    stored = edit_run(store, store.runs.get(id_), run.owner, archived=False)
    if server and SERVER not in stored.versions:  # an earlier release began it
        store.runs.set_versions(stored, stored.versions | server)
    return replace(run, name=stored.name, note=stored.note)


def _follow_the_file(store: Store, run: Run, entries: Sequence[Entry]) -> None:
    """Ids, file names and notes may have been edited since. A run stored without them stays as it is."""
    if run.selection.benchmark == "own":
        now = {entry.position: entry.stored for entry in entries}
        pairs = ((entry, now.get(entry.position, entry.stored)) for entry in store.runs.entries(run.id))
        kept = ((old, new) for old, new in pairs if old.stored.item.file_name or not new.item.file_name)
        store.runs.update(run.id, [replace(old, stored=new) for old, new in kept if old.stored != new])


def _attempt_to_continue(earlier: Sequence[Run], selection: Selection, server: str | None) -> str:
    """The latest on these items, or else on this set, so that a fresh run of another set undoes nothing."""

    def nearness(run: Run) -> tuple[bool, bool, float]:
        return run.selection.id == selection.id, run.selection.name == selection.name, run.created_at

    if here := at_server(earlier, server) if server else earlier:
        return max(here, key=nearness).attempt
    return derived_id("attempt", server) if earlier else ""


def _versions() -> dict[str, str]:
    found = {}
    for name in _LIBRARIES:
        try:
            found[name] = version(name)
        except PackageNotFoundError:
            continue
    return found
