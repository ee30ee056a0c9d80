"""Importing answers made elsewhere as runs."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from arena.errors import ArenaError, Message, message
from arena.exchange.imports.answer_rows import (
    GivenAnswer,
    is_control,
    names_of,
    open_answers,
    read_answer,
    rival_response,
)
from arena.exchange.imports.answer_runs import Answered, RunWriter
from arena.exchange.imports.imported import (
    SEVERAL_PICTURES,
    ImportedAnswers,
    Losses,
    OnProgress,
    collection_name,
    unwatched,
)
from arena.exchange.imports.joining import Joiner, is_gold_of
from arena.exchange.imports.layouts import amber
from arena.exchange.imports.layouts.protocol import AnswerLayout
from arena.exchange.imports.own_items import Asked, FileItems, gather
from arena.records.answers import Actor, system_tag
from arena.records.imports import ARRIVING
from arena.workflows.benchmark.own_sets import with_decimal_marks_settled
from arena.workflows.benchmark.sets import OpenSet, SetChoice, open_set, own_title, prepare
from arena.workflows.context import Arena
from evaluators.benchmarks.collecting import collect
from evaluators.benchmarks.heron import DOCUMENTED
from evaluators.benchmarks.heron import QUESTIONS as HERON_QUESTIONS
from evaluators.benchmarks.protocol import Example, OtherColumn
from evaluators.reading.columns import MissingColumns
from evaluators.reading.layouts import Cells, OpenTable
from evaluators.reading.own_tables import ROLES as SET_ROLES

_MOST_ENTRIES_FOR_A_ROW = 10
_THE_SETS_OWN = ("choices", "context", "category")  # roles that only a file without a set has use for
_CONTROLS = message("Answers that were left out, being a control's, which was not shown the item's picture")
_NOT_IN_THE_SET = message("Answers that were skipped, as being to items that the set leaves out")

T = TypeVar("T")


def import_answers(
    arena: Arena,
    path: Path,
    *,
    choice: SetChoice | None = None,
    model: str | None = None,
    name: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    on_progress: OnProgress = unwatched,
) -> ImportedAnswers:
    """One run for each model, on `choice`'s items or else on the rows' own questions, as the set `name`.

    All of the file is stored or, on any mistake, none of it.
    """
    table = open_answers(path, columns, encoding)
    if choice is None and (path.parent / HERON_QUESTIONS).is_file() and table.head[0].name("question_id"):
        choice = _set_beside(arena, path)
    if choice is None and table.column("id") and not (table.column("question") or table.column("picture")):
        choice = SetChoice(str(questions)) if (questions := amber.questions_beside(path)) else None
    if choice and (for_set := _columns_of_set(table, choice)):
        choice = replace(choice, columns=for_set)
        own = {role: column for role, column in table.columns.chosen.items() if role not in for_set}
        table = open_answers(path, own, encoding)
    if choice and name:
        choice = replace(choice, title=name)
    reader = _Reader(table, model, on_progress)
    sets = [reader.joined(_open_set(arena, choice, columns or {}))] if choice else reader.own(name)
    owner = Actor(collection_name(path), "import")
    writer = RunWriter(owner, reader.losses, on_progress)
    with arena.store.imports.arriving("answers", owner.name, path.name) as arrival:
        for opened, answered in sets:
            prepared = prepare(
                arena,
                opened,
                on_item=lambda done, total: on_progress("pictures", done, total),
                pictures_needed=choice is None,
                owner=ARRIVING,
            )
            writer.plan(prepared, answered)
        runs = [run for run, _, _ in writer.runs]
        arrival.brings(runs=(run.id for run in runs))
        imported = arena.store.runs.add_parts(writer.parts())
    of_sets = dict.fromkeys(each for run in runs for each in run.selection.warnings)
    return ImportedAnswers(
        imported,
        reader.rows - imported,
        runs[0].selection.name,
        (*of_sets, *reader.warnings()),
        tuple(run.id for run in runs),
        tuple(run.model.variant for run in runs),
    )


def _columns_of_set(table: OpenTable[AnswerLayout], choice: SetChoice) -> dict[str, str]:
    """A chosen column that the answers lack is one of their set's, if that is the user's own table."""
    if choice.name != "own" and not os.path.exists(os.path.expanduser(choice.name)):
        return {}
    chosen = table.columns.chosen
    roles = (role.name for role in SET_ROLES if chosen.get(role.name))
    return {role: chosen[role] for role in roles if not table.column(role)}


def _open_set(arena: Arena, choice: SetChoice, chosen: Mapping[str, str]) -> OpenSet:
    """The answers may repeat the set's own columns, under names that the user has had to give."""
    try:
        return open_set(arena, choice)
    except MissingColumns:
        needed = {
            role.name: chosen[role.name] for role in SET_ROLES if role.required and chosen.get(role.name)
        }
        return open_set(arena, replace(choice, columns={**choice.columns, **needed}))


def _set_beside(arena: Arena, path: Path) -> SetChoice:
    """A user's folder in Heron's layout is the set that `run FOLDER` makes of it, and not Heron-Bench."""
    with suppress(ArenaError):  # without its pictures it loads only as `heron`
        if len(open_set(arena, own := SetChoice(str(path.parent.resolve()))).loaded.examples) != DOCUMENTED:
            return own
    return SetChoice("heron", path.parent)


class _Reader:
    def __init__(self, table: OpenTable[AnswerLayout], model: str | None, on_progress: OnProgress) -> None:
        self._table, self._names, self._on_progress = table, names_of(table), on_progress
        self._model = " ".join((model or "").split())
        self.rows, self.losses, self._guessed_model = 0, Losses(), ""
        self._notes: list[Message] = []

    def warnings(self) -> list[Message]:
        notes, response = [*self._notes], self._table.column("response")
        if model := self._guessed_model:
            notes.append(
                message(
                    "The model is called {model}, after the file or its folder. --model names it.",
                    model=model,
                )
            )
        if rival := rival_response(self._table):
            notes.append(
                message(
                    "The answers were read from {column}, not {other}. --column response=NAME chooses.",
                    column=response,
                    other=rival,
                )
            )
        return [*notes, *self.losses.warnings()]

    def _cells(self) -> Iterator[Cells]:
        controls = 0
        for cells in self._table.rows(self._on_progress):
            self.rows += 1
            if is_control(cells.row):
                controls += 1
                self.losses.add(_CONTROLS, cells.place)
            else:
                yield cells
        if controls == self.rows:
            raise ArenaError("Every answer in the file is a control's. Make the control run again here.")

    def joined(self, opened: OpenSet) -> tuple[OpenSet, Answered]:
        id_chosen = "id" in self._table.columns.chosen
        joiner = Joiner(opened, self._table.column("id"), self.losses, id_chosen=id_chosen)
        found, unknown = [], list[GivenAnswer]()
        for cells in self._cells():
            with cells.blamed():
                given, gold = self._named(read_answer(cells, kept=_THE_SETS_OWN)), cells.text("answer")
            if (position := joiner.position(given, cells.text("hint"), gold)) is None:
                unknown.append(given)
                continue
            item = opened.loaded.examples[position].item
            differing = {"question": given.question not in (item.prompt, item.question)}
            differing["answer"] = not is_gold_of(item, gold)
            kept = (
                OtherColumn(cells.row.spelling(cells.columns[role]), cells.text(role))
                for role, differs in differing.items()
                if differs and cells.text(role)
            )
            found.append((position, replace(given, others=(*kept, *given.others))))
        self._skip(unknown, opened, excused=opened.loaded.excluded.total() if found else 0)
        return opened, _by_model(found)

    def _skip(self, unknown: Sequence[GivenAnswer], opened: OpenSet, excused: int) -> None:
        """There may be as many unknown items as the set has excluded."""
        too_many = len({each.item_id or (each.file_name, each.question) for each in unknown}) > excused
        for each in unknown:
            if too_many and each.item_id:
                raise ArenaError(
                    "{place}: '{id}' is not the id of an item of {set}.",
                    place=each.place,
                    id=each.item_id[:60],
                    set=opened.name,
                )
            if too_many or not (each.item_id or each.file_name or each.question):
                raise ArenaError(
                    "{place} has no id, and its picture and question are not those of exactly one item of "
                    "{set}. Name the ids' column with --column id=NAME.",
                    place=each.place,
                    set=opened.name,
                )
            self.losses.add(_NOT_IN_THE_SET, each.place)

    def own(self, name: str | None) -> list[tuple[OpenSet, Answered]]:
        items, rows, left_out = FileItems(self._table, self.losses), list[Asked](), set[object]()
        for cells in self._cells():
            with cells.blamed():
                asked = items.read(cells)
                asked = replace(asked, given=self._named(asked.given))
            if len(asked.given.pictures) > 1:
                self.losses.add(SEVERAL_PICTURES, cells.place)
                left_out.add((asked.given.item_id, asked.item, asked.given.pictures))
            else:
                rows.append(asked)
        rows = _without_retried(rows, lambda row: (row.given, (row.given.item_id, row.content)))
        title, origin = own_title(name or self._names.set), str(self._table.path.resolve())

        def as_set(
            examples: list[Example], answers: list[tuple[int, GivenAnswer]]
        ) -> tuple[OpenSet, Answered]:
            examples = with_decimal_marks_settled(examples, self._table.head[0].delimiter)
            loaded = collect(
                examples, origin, "", excluded=[message("more than one picture")] * len(left_out)
            )
            return OpenSet(title, "own", loaded), _by_model(answers)

        examples, answers = gather(rows)
        entries = len(examples) * len({row.given.model for row in rows})
        if entries <= _MOST_ENTRIES_FOR_A_ROW * max(len(rows), 1000):
            return [as_set(examples, answers)]
        # Every run lists all of its set's items, which here would be mostly gaps.
        self._notes.append(
            message("The models were mostly asked different things, so each has a set of its own.")
        )
        of_model = defaultdict(list)
        for row in rows:
            of_model[row.given.model].append(row)
        return [as_set(*gather(own)) for own in of_model.values()]

    def _named(self, given: GivenAnswer) -> GivenAnswer:
        if given.model and not self._model:
            return given
        if not (model := self._model or self._names.model):
            raise ArenaError("Nothing says which model wrote this. Name it with --model.")
        self._guessed_model = "" if self._model else model
        return replace(given, model=model + system_tag(given.system))


def _without_retried(rows: list[T], parts: Callable[[T], tuple[GivenAnswer, object]]) -> list[T]:
    """A failed call gives way to an answer to the same item, and a second failure to the first."""
    if not any(parts(row)[0].error for row in rows):
        return rows
    settled, kept = {(given.model, item) for given, item in map(parts, rows) if not given.error}, []
    for row in rows:
        given, item = parts(row)
        if not given.error or (given.model, item) not in settled:
            kept.append(row)
            settled.add((given.model, item))
    return kept


def _by_model(answers: list[tuple[int, GivenAnswer]]) -> Answered:
    answered: Answered = defaultdict(dict)
    for position, given in _without_retried(answers, lambda pair: (pair[1], pair[0])):
        if answered[given.model].setdefault(position, given).written != given.written:
            raise ArenaError(
                "{place}: {model} has another answer to this item, at {first}.",
                place=given.place,
                model=given.model,
                first=answered[given.model][position].place,
            )
    if answers and all(given.error for _, given in answers):
        raise ArenaError("Every answer in the file is marked as failed.")
    return answered
