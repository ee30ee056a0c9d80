"""The set that a file of answers brings with it: its own questions, pictures and gold answers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase

from arena.errors import ArenaError, message
from arena.exchange.imports.answer_rows import GivenAnswer, read_answer
from arena.exchange.imports.imported import Losses
from arena.exchange.imports.layouts.protocol import AnswerLayout
from arena.exchange.imports.pictures import PictureFinder
from arena.records.answers import CAPTION_PROMPT
from arena.workflows.benchmark.own_sets import (
    LONGEST_SHORT_ANSWER,
    choice_columns,
    letter_of,
    options_in,
)
from evaluators.benchmarks.protocol import Example, Item, OtherColumn
from evaluators.reading.files import PictureSource
from evaluators.reading.layouts import Cells, OpenTable
from evaluators.reading.rows import shown

_OPTION = re.compile(r"^\(?([A-Z])[.):]\s*(\S.*)$", re.MULTILINE)
_LONG_GOLD = message("Long gold answers that a reply must hold word for word, since a judge needs a context")
_NO_QUESTION = message(
    "Captions without a question, which are stored as answers to the usual request for one"
)


@dataclass(frozen=True, slots=True)
class Asked:
    given: GivenAnswer
    item: Item  # as yet without an id
    picture: PictureSource | None

    @property
    def content(self) -> tuple[object, ...]:
        """The same for the same question."""
        item, picture = self.item, self.picture.key if self.picture else self.given.file_name
        return item.prompt, item.gold, item.options, item.context, item.reference, picture


class FileItems:
    def __init__(self, table: OpenTable[AnswerLayout], losses: Losses) -> None:
        self._columns, self._losses = table.columns, losses
        needed, usual = table.layout.pictures_beside, table.layout.picture_folders
        self._pictures = PictureFinder(table.path, losses, needed=needed, also=usual)

    def read(self, cells: Cells) -> Asked:
        row, gold = cells.row, cells.text("answer") if shown(cells.raw("answer")) else ""
        options = options_in(row, self._columns) if gold else ()
        used = choice_columns(row, self._columns) if options else ()
        given = read_answer(
            cells, used, kept=["context"] if options else ["choices"] if gold else ["choices", "context"]
        )
        if not (given.question or given.pictures):
            raise ArenaError("It has no prompt. For answers to a benchmark's items, add --set.")
        if not given.question:
            self._losses.add(_NO_QUESTION, row.place)
        question = "\n".join(filter(None, (cells.text("hint"), given.question or CAPTION_PROMPT)))
        item = Item("", question, cells.name("category"), question=question)
        if options and not _options_within(question):
            lines = map("{}. {}".format, ascii_uppercase, options)
            item = replace(item, prompt="\n".join((question, *lines)))
        if gold:
            item = _with_gold(item, cells, options)
            if item.kind == "short" and min(map(len, item.gold)) > LONGEST_SHORT_ANSWER:
                self._losses.add(_LONG_GOLD, row.place)
        picture = self._pictures.find(given.pictures[0], row.place) if len(given.pictures) == 1 else None
        return Asked(given, item, picture)


def _with_gold(item: Item, cells: Cells, options: tuple[str, ...]) -> Item:
    """By the rules of an own set."""
    alternatives = cells.row.listed(cells.columns["answer"])
    gold = alternatives[0] if len(alternatives) == 1 else cells.text("answer")
    if not options and gold in set(ascii_uppercase[: len(within := _options_within(item.prompt))]):
        options = within
    if options:
        return replace(item, kind="choice", options=options, gold=(letter_of(gold, options),))
    if context := cells.text("context"):
        item = replace(item, context=context, reference=gold)
        if len(gold) > LONGEST_SHORT_ANSWER:
            return item
    return replace(item, kind="short", gold=tuple(alternatives or [gold]))


def _options_within(prompt: str) -> tuple[str, ...]:
    """Tools that keep the prompt as it was sent have the choices only there."""
    found = _OPTION.findall(prompt)
    lettered = len(found) > 1 and ascii_uppercase.startswith("".join(letter for letter, _ in found))
    return tuple(text.strip() for _, text in found) if lettered else ()


def gather(rows: Sequence[Asked]) -> tuple[list[Example], list[tuple[int, GivenAnswer]]]:
    """The items, and each answer with its item's position.

    Models that were asked the same share an item; a model's second answer to it makes another.
    """
    ids = _own_ids(rows)
    examples, answers, positions, seen = dict[int, Example](), [], dict[object, int](), Counter[object]()
    for index, row in enumerate(rows):
        given = row.given
        if ids:
            key: object = ids[index]
        else:
            seen[row.content, given.model] += 1
            key = row.content, seen[row.content, given.model]
            if given.item_id:
                given = replace(given, others=(OtherColumn("id", given.item_id), *given.others))
        number = str((position := positions.setdefault(key, len(positions))) + 1)
        item = replace(row.item, id=ids[index] if ids else number, case=number, file_name=given.file_name)
        examples[position] = Example(item, row.picture)
        answers.append((position, given))
    return [*examples.values()], answers


def _own_ids(rows: Sequence[Asked]) -> list[str] | None:
    """The file's ids, or a caption's file name, if each names one question and not one answer."""
    ids = [row.given.item_id or ("" if row.given.question else row.given.file_name) for row in rows]
    contents: dict[str, object] = {}
    for id_, row in zip(ids, rows, strict=True):
        if not id_ or contents.setdefault(id_, row.content) != row.content:
            return None
    models = [row.given.model for row in rows]
    if len({*zip(ids, models, strict=True)}) < len(rows):
        return None
    of_answers = len(contents) == len(rows) and len({*models}) > 1 and len({*contents.values()}) < len(rows)
    return None if of_answers else ids
