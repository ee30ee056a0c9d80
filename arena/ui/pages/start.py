"""What the page asks for when it opens: defaults, scenes and, only when they are to be shown, models."""

from dataclasses import dataclass, replace

from arena.config.settings import MAX_TOKENS_LIMIT
from arena.errors import Message
from arena.models.catalog import QUANTIZATIONS, ModelSpec
from arena.models.device import GB
from arena.records.annotations import LABELS
from arena.records.answers import Detail, Picture, Quantization
from arena.ui.access.permissions import offered_models, visible_picture
from arena.ui.actions import Caller, open_to
from arena.ui.http.uploads import upload_limit
from arena.workflows import photographs
from arena.workflows.benchmark.starters import STARTERS
from arena.workflows.benchmark.titles import CATEGORY_TITLES, FIGURE_TITLES
from arena.workflows.check.checking import DEFAULT_MODE
from arena.workflows.demo import Tour
from arena.workflows.models.japanese import JapaneseModel, japanese_model
from arena.workflows.scenes import Scene
from evaluators.benchmarks import BENCHMARKS
from evaluators.verification import METHODS

ChosenModel = tuple[str, Quantization | None]


@dataclass(frozen=True)
class Defaults:
    serve_models: bool
    tour: Tour | None  # in a demo, for those who may read it
    detail: Detail
    max_tokens: int
    most_tokens: int
    max_file_bytes: int
    small_models: bool
    japanese_model: JapaneseModel | None  # for an admin, who alone may use it
    device_warning: Message | None  # for an admin
    verify_mode: str
    needs_writer: dict[str, bool]  # for each verification method, by name
    labels: tuple[str, ...]
    benchmarks: dict[str, str]  # titles, by name
    starters: dict[str, tuple[Message, Message]]  # titles and descriptions, by name
    categories: dict[str, Message]  # titles, by a benchmark's own spelling
    figures: dict[str, Message]  # likewise
    refinable: list[str]  # the sets whose captions can be self-verified


@dataclass(frozen=True)
class Gallery:
    scenes: list[Scene]
    problems: list[Message]
    photographs_missing: bool


@dataclass(frozen=True)
class ModelChoice:
    name: str
    quantization: str | None  # the default; None for a hosted model
    memory_gb: dict[str, float]
    small: bool
    system: str  # its entry's prompt, for someone who may change it


@dataclass(frozen=True)
class ModelChoices:
    models: list[ModelChoice]
    lineup: list[tuple[str, str | None]]


@open_to("visitor")
def defaults(caller: Caller) -> Defaults:
    catalog, settings, limits = caller.arena.catalog, caller.arena.settings, caller.limits
    runs_models = caller.admin and settings.serve_models
    return Defaults(
        serve_models=settings.serve_models,
        tour=recording.tour if (recording := caller.services.recording) and caller.reads_all else None,
        detail=catalog.default_detail,
        max_tokens=caller.usual_max_tokens,
        most_tokens=limits.max_tokens if limits else MAX_TOKENS_LIMIT,
        verify_mode=DEFAULT_MODE,
        needs_writer={name: method.needs_writer for name, method in METHODS.items()},
        labels=LABELS,
        benchmarks={name: benchmark.title for name, benchmark in BENCHMARKS.items()},
        starters={name: (starter.title, starter.description) for name, starter in STARTERS.items()},
        categories=CATEGORY_TITLES,
        figures=FIGURE_TITLES,
        refinable=[
            *(name for name, starter in STARTERS.items() if BENCHMARKS[starter.benchmark].can_refine),
            *(name for name, benchmark in BENCHMARKS.items() if benchmark.can_refine),
        ],
        max_file_bytes=upload_limit(caller),
        small_models=all(map(_is_small, catalog.lineup())),
        japanese_model=japanese_model(catalog) if runs_models else None,
        device_warning=catalog.device.warning if runs_models else None,
    )


@open_to("visitor")
def gallery(caller: Caller) -> Gallery:
    scenes, problems = caller.services.scenes.load()
    if not caller.admin:  # the problems name the server's folders
        return Gallery(scenes, [], False)
    return Gallery(scenes, problems, bool(photographs.missing_photographs(caller.arena.home)))


def download_photographs(caller: Caller) -> None:
    photographs.download_photographs(caller.arena.home, photographs.missing_photographs(caller.arena.home))


@open_to("visitor")
def model_choices(caller: Caller) -> ModelChoices:
    catalog = caller.arena.catalog
    choices = []
    lineup = catalog.lineup()
    first = {*catalog.added.all(), *catalog.settings.models, *(spec.name for spec in lineup)}
    for name, spec in sorted(offered_models(caller).items(), key=lambda item: item[0] not in first):
        needs = {
            q: catalog.memory_needed(replace(spec, quantization=q))
            for q in QUANTIZATIONS
            if caller.admin or replace(spec, quantization=q) in lineup
        }
        memory = {quantization: round(need / GB, 1) for quantization, need in needs.items() if need}
        usual, system = None if spec.entry.hosted else spec.quantization, spec.system if caller.admin else ""
        choices.append(ModelChoice(name, usual, memory, _is_small(spec), system))
    return ModelChoices(choices, [(s.name, None if s.entry.hosted else s.quantization) for s in lineup])


def picture_of(caller: Caller, picture_id: str | None) -> Picture | None:
    return None if picture_id is None else visible_picture(caller, picture_id)


def _is_small(spec: ModelSpec) -> bool:
    return spec.entry.japanese is False and (spec.entry.parameters or 1) < 1


ACTIONS = (defaults, gallery, download_photographs, model_choices)
