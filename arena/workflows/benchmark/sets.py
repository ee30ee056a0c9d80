"""From what a user names as a set to stored items, with every picture checked before any model loads."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NoReturn

from arena.errors import ArenaError, message
from arena.io.pictures import normalise
from arena.records.answers import Actor, Credit
from arena.records.ids import derived_id
from arena.records.runs import Exclusion, Selection, StoredItem
from arena.workflows.benchmark.own_sets import load_own_set, load_table
from arena.workflows.benchmark.set_names import told_apart
from arena.workflows.benchmark.starters import STARTER_TERMS, STARTERS
from arena.workflows.context import Arena
from arena.workflows.scenes import Scenes
from evaluators.benchmarks import BENCHMARKS
from evaluators.benchmarks.heron import QUESTIONS as HERON_QUESTIONS
from evaluators.benchmarks.protocol import Benchmark, Example, Item, Loaded, OfficialLayout
from evaluators.benchmarks.statistics import sample_cases
from evaluators.reading.files import PictureSource
from evaluators.reading.hub import dataset_named
from evaluators.reading.own_tables import open_dataset


@dataclass(frozen=True)
class SetChoice:
    name: str  # a starter set, a benchmark, or the path of the user's own set
    source: Path | None = None
    limit: int | None = None  # in cases
    seed: int = 0
    prompt: str | None = None  # for a folder of pictures
    columns: Mapping[str, str] = field(default_factory=dict)  # by role, for the user's own table
    title: str | None = None  # of the user's own set, in place of its file's name
    encoding: str | None = None  # of its text files; by default it is detected
    pictures: Path | None = None  # another folder in which to look for its pictures


@dataclass(frozen=True)
class OpenSet:
    name: str
    benchmark: str
    loaded: Loaded


@dataclass(frozen=True)
class Prepared:
    selection: Selection
    items: Sequence[StoredItem]


class _StoredPicture(PictureSource):
    """Named by its id. It is not normalised again, which could give another picture."""


def check_can_refine(benchmark: Benchmark) -> None:
    if not benchmark.can_refine:
        able = ", ".join(each.title for each in BENCHMARKS.values() if each.can_refine)
        raise ArenaError("Only {benchmarks} has captions to refine.", benchmarks=able)


def official_layout(benchmark: Benchmark) -> OfficialLayout:
    if benchmark.official_files is None:
        able = ", ".join(each.title for each in BENCHMARKS.values() if each.official_files)
        raise ArenaError("Only {benchmarks} has an official layout for responses.", benchmarks=able)
    return benchmark.official_files


def open_set(arena: Arena, choice: SetChoice) -> OpenSet:
    name, source = choice.name.lower(), choice.source and choice.source.expanduser()
    name = "starter-diagrams" if name == "diagrams" and not source else name
    if name == "own":
        if source is None:
            raise ArenaError("Give the path of your table or folder of pictures.")
        return _own(source, choice) or _raise_missing(source)
    if source and not os.path.exists(source):
        _raise_missing(source)
    if name not in (*STARTERS, *BENCHMARKS):
        choice = replace(choice, pictures=source or choice.pictures)
        if opened := _kept(arena, choice) or _own(Path(choice.name), choice):
            return opened
        raise ArenaError(
            "Unknown set '{given}'. Use one of {known}, or the path of your own.",
            given=choice.name,
            known=", ".join((*STARTERS, *BENCHMARKS)),
        )
    if choice.columns or choice.title:
        raise ArenaError("Only your own set takes a name or a choice of columns.")
    if name in STARTERS:
        if source:
            raise ArenaError("{name} is built in, so it takes no source.", name=name)
        return OpenSet(name, STARTERS[name].benchmark, _starter(arena, name))
    return OpenSet(name, name, BENCHMARKS[name].load(source, choice.encoding))


def _kept(arena: Arena, choice: SetChoice) -> OpenSet | None:
    """An uploaded set, as `set:ID` or, unless that is also a path, by its name."""
    named = (each for each in arena.store.sets.all() if choice.name in (f"set:{each.id}", each.name))
    if (kept := next(named, None)) is None or os.path.exists(os.path.expanduser(choice.name)):
        return None
    if choice.columns or choice.title or choice.prompt:
        raise ArenaError(
            "{name} was uploaded, so its name, columns and questions are settled.", name=kept.name
        )

    def picture(id_: str) -> PictureSource:
        return _StoredPicture(
            id_, lambda: arena.store.pictures.path(arena.store.pictures.get(id_)).read_bytes()
        )

    items = arena.store.sets.items(kept.id)
    examples = [Example(each.item, picture(each.picture_id) if each.picture_id else None) for each in items]
    excluded = Counter({each.reason: each.count for each in kept.excluded})
    loaded = Loaded(examples, kept.origin, excluded=excluded, warnings=kept.warnings)
    numbered = kept.benchmark == "own" and all(
        each.item.id == each.item.case and each.item.id.isdecimal() for each in items
    )
    return OpenSet(kept.name, kept.benchmark, replace(loaded, numbered=numbered))


def _raise_missing(path: Path) -> NoReturn:
    raise ArenaError("{path} does not exist.", path=path)


def _own(given: Path, choice: SetChoice) -> OpenSet | None:
    """None if it is neither a path nor a dataset's id."""
    path, benchmark = Path(os.path.expanduser(given)), "own"
    if not os.path.exists(path):
        if (dataset := dataset_named(given.as_posix())) is None:
            return None
        title, loaded = dataset.title, load_table(open_dataset(dataset, choice.columns))
    elif (path / HERON_QUESTIONS).is_file():
        title, benchmark = path.resolve().stem, "diagrams"
        loaded = BENCHMARKS[benchmark].load(path, choice.encoding)
    else:
        title = path.resolve().stem
        loaded = load_own_set(path, choice.prompt, choice.columns, choice.pictures, choice.encoding)
    return OpenSet(own_title(choice.title or title), benchmark, loaded)


def own_title(title: str) -> str:
    """An own set must not pass for a published one."""
    return f"own-{title}" if title in (*STARTERS, *BENCHMARKS) else title


def _starter(arena: Arena, name: str) -> Loaded:
    starter = STARTERS[name]
    if starter.folder is None:
        return Loaded(list(_scene_examples(arena)), name)
    loaded = BENCHMARKS[starter.benchmark].load(starter.folder)
    return replace(loaded, origin=name, terms=STARTER_TERMS, warnings=())


def _scene_examples(arena: Arena) -> Iterator[Example]:
    """Each question of the shipped scenes in both languages, on its own even if it is a follow-up."""
    for number, scene in enumerate(Scenes(arena).shipped(), 1):
        picture = PictureSource(scene.about.title.en, arena.store.pictures.path(scene.picture).read_bytes)
        for place, question in enumerate(scene.about.questions, 1):
            for language, text in question.text.model_dump().items():
                context, reference = scene.about.reference_for(text) or ("", "")
                case = f"{number}.{place}"
                item = Item(f"{case}.{language}", text, language, case=case, question=text)
                yield Example(replace(item, context=context, reference=reference), picture)


def prepare(
    arena: Arena,
    opened: OpenSet,
    limit: int | None = None,
    seed: int = 0,
    *,
    on_item: Callable[[int, int], None] = lambda done, total: None,
    pictures_needed: bool = True,
    owner: Actor | None = None,
) -> Prepared:
    """Sample the set and store its pictures, one at a time."""
    loaded, examples = opened.loaded, opened.loaded.examples
    if limit:
        cases = sample_cases([example.item for example in examples], limit, seed)
        examples = [example for example in examples if example.item.case in cases]
    if not examples:
        raise ArenaError("{path} has no usable items.", path=loaded.origin)
    picture_ids: dict[tuple[str, int], str | None] = {}
    items: list[StoredItem] = []
    for example in examples:
        on_item(len(items), len(examples))
        source = example.picture
        key = (source.key or source.name, source.page) if source else ("", 0)
        if source and key not in picture_ids:
            try:
                picture_ids[key] = _keep(arena, source, loaded.terms, owner)
            except ArenaError:
                if pictures_needed:
                    raise
                picture_ids[key] = None
        items.append(_stored(opened, example.item, picture_ids.get(key)))
    warnings = [*loaded.warnings]
    if missing := list(picture_ids.values()).count(None):
        warnings.append(message("{count} pictures could not be read.", count=missing))
    sampled = len(examples) < len(loaded.examples)
    selection = Selection(
        id=derived_id("selection", opened.benchmark, *(stored.id for stored in items)),
        name=opened.name,
        benchmark=opened.benchmark,
        origin=loaded.origin,
        items=len(items),
        starter=loaded.origin in STARTERS,
        limit=limit if sampled else None,
        seed=seed,
        excluded=tuple(Exclusion(reason, count) for reason, count in loaded.excluded.items()),
        warnings=tuple(warnings),
    )
    if opened.name not in (*STARTERS, *BENCHMARKS):
        selection = told_apart(
            selection, [*arena.store.sets.all(), *(run.selection for run in arena.store.runs.all())]
        )
    return Prepared(selection, items)


def _stored(opened: OpenSet, item: Item, picture_id: str | None) -> StoredItem:
    """In an own set the case, a row's number, stands in for its id, so new ids cost no new answers."""
    numbered = replace(item, id=item.case) if opened.benchmark == "own" else item
    return StoredItem(StoredItem.of(numbered, picture_id).id, item, picture_id)


def _keep(arena: Arena, source: PictureSource, terms: str, owner: Actor | None) -> str:
    if isinstance(source, _StoredPicture):
        return source.name
    try:
        image = normalise(source.read(), source.page)
    except (ArenaError, OSError) as error:
        cause = error.message if isinstance(error, ArenaError) else error
        if source.name in str(error):
            raise ArenaError("{cause}", cause=cause) from error
        raise ArenaError("{place}: {problem}", place=source.name, problem=cause) from error
    return arena.store.pictures.add(image, owner=owner, credit=Credit(licence=terms)).id
