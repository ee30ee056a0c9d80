"""A report's examples: the starred items or, with nothing starred, regressions and fixes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from arena.display.blocks import (
    AnswerColumn,
    Block,
    Heading,
    Paragraph,
    PictureBlock,
    Section,
    SideBySide,
)
from arena.errors import message
from arena.exchange.exports.report.answers import answer_column, typed
from arena.exchange.exports.report.chosen import ChosenRun, ChosenSet
from arena.exchange.exports.report.disputes import disputes
from arena.exchange.exports.rows import ExportSource
from arena.io.translation import Text, joined
from arena.workflows.benchmark.diff_result import DiffItem
from arena.workflows.benchmark.run_battles import collection_of
from arena.workflows.benchmark.titles import category_title, set_title
from arena.workflows.benchmark.units import score_text
from evaluators.benchmarks.tally import grouped

MOST_STARRED = 100
PICKED = 3  # regressions, and as many fixes, for each candidate


@dataclass(frozen=True)
class _Example:
    chosen: ChosenSet
    item_id: str  # the stored item's, since its position differs between a sample and its set
    why: Text
    notes: Sequence[Text] = ()


def examples(source: ExportSource, sets: Sequence[ChosenSet]) -> Iterator[Section]:
    shown = [each for chosen in sets for each in _starred(source, chosen)]
    about = message("These are the starred items.")
    if len(shown) > MOST_STARRED:
        source.lost(message("Starred items left out"), len(shown) - MOST_STARRED)
        about = message(
            "These are the first {count} of {total} starred items.", count=MOST_STARRED, total=len(shown)
        )
    if not shown:
        shown = [each for chosen in sets for each in _picked(chosen)]
        about = message(
            "Nothing was starred, so these are regressions and fixes, spread over the categories."
        )
    if shown:
        yield Section([Heading(message("Examples")), Paragraph(about)])
    yield from (_section(source, each) for each in shown[:MOST_STARRED])


def _starred(source: ExportSource, chosen: ChosenSet) -> Iterator[_Example]:
    notes: dict[str, list[Text]] = {}
    for each in chosen.runs:
        stars = source.store.stars.of_run(each.run.id)
        for entry in each.loaded.entries:
            for star in stars.get(entry.answer_id or "", ()):
                own = notes.setdefault(entry.stored.id, [])
                own += [(each.label, ": ", note)] if (note := typed(source, star.actor, star.note)) else []
    in_order = (entry.stored.id for entry in chosen.runs[0].loaded.entries)
    return (_Example(chosen, id_, "★", notes[id_]) for id_ in in_order if id_ in notes)


def _picked(chosen: ChosenSet) -> Iterator[_Example]:
    picked: dict[str, _Example] = {}
    for diff in chosen.diffs:
        if diff.baseline.is_control or diff.candidate.is_control:  # it neither regresses nor fixes
            continue
        label, falling = chosen.of(diff.candidate.id).label, [each.name for each in diff.categories]
        for items, order, why in (
            (diff.changed("regressed"), falling, message("Regressed in {model}", model=label)),
            (diff.changed("fixed"), falling[::-1], message("Fixed in {model}", model=label)),
        ):
            for id_ in (item.stored.id for item in _spread(items, order)[:PICKED]):
                picked.setdefault(id_, _Example(chosen, id_, why))
    return iter(picked.values())


def _spread(items: Sequence[DiffItem], categories: Sequence[str]) -> list[DiffItem]:
    """One of each category in turn, from the one that changed most. A repeated question comes once."""
    distinct = {(i.stored.picture_id, i.stored.item.prompt): i for i in items}
    within = grouped(distinct.values(), lambda item: item.stored.item.category)
    turns = zip_longest(*(within.get(name, []) for name in dict.fromkeys([*categories, *within])))
    return [item for item in chain.from_iterable(turns) if item]


def _section(source: ExportSource, example: _Example) -> Section:
    chosen = example.chosen
    positions = [
        next(entry.position for entry in each.loaded.entries if entry.stored.id == example.item_id)
        for each in chosen.runs
    ]
    (entry,) = source.store.runs.entries(chosen.runs[0].run.id, positions[:1])
    item, image = entry.stored.item, source.image(entry.stored.picture_id)
    where = [
        example.why,
        set_title(chosen.selection),
        item.category and category_title(item.category),
        item.id,
    ]
    blocks: list[Block] = [Heading(joined(" · ", where), 3), *([PictureBlock(image)] if image else [])]
    blocks.append(Paragraph(item.prompt))
    if right := " / ".join(item.gold) or item.reference:
        told = (
            message("Right answer: {text}", text=right)
            if item.gold
            else message("Reference: {text}", text=right)
        )
        blocks.append(Paragraph(told))
    blocks.append(SideBySide([_column(source, *each) for each in zip(chosen.runs, positions, strict=True)]))
    blocks += _disputes(source, example)
    blocks += [Paragraph((message("Note"), " · ", note)) for note in example.notes]
    return Section(blocks)


def _disputes(source: ExportSource, example: _Example) -> list[Block]:
    runs = example.chosen.runs
    entries = (entry for each in runs for entry in each.loaded.entries if entry.stored.id == example.item_id)
    shown = [entry.answer_id for entry in entries if entry.answer_id]
    collections = [collection_of(each.run) for each in runs]
    battles = {id_ for each in shown for id_ in source.store.battles.comparisons_with(each, collections)}
    return disputes(source, sorted(battles), shown)


def _column(source: ExportSource, chosen: ChosenRun, position: int) -> AnswerColumn:
    (entry,) = source.store.runs.entries(chosen.run.id, [position], brief=True)
    if entry.answer_id is None:
        return AnswerColumn(chosen.label, "", [message("No answer yet")])
    column = answer_column(source, source.store.answers.get(entry.answer_id), chosen.label)
    return replace(column, outcome=_outcome(chosen, position))


def _outcome(chosen: ChosenRun, position: int) -> Text:
    loaded = chosen.loaded
    if (result := loaded.results.get(position)) is None or position in loaded.refused:
        return ""  # its notes say why
    if result.marks:
        reference, own = (f"{mark:g}" for mark in result.marks)
        return message(
            "Model-made mark: {own}, where the reference got {reference}", own=own, reference=reference
        )
    if (value := result.score.value) is None:
        return ""
    if loaded.benchmark.could_not_read(result.score):
        return ("? ", message("Unreadable"))
    if 0 < value < 1:
        return score_text(value)
    return ("✓ ", message("Correct")) if value else ("✗ ", message("Wrong"))
