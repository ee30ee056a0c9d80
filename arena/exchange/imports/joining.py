"""Finding the item of a set that an answer is to: by its id, held against its picture and question."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from arena.errors import ArenaError, message
from arena.exchange.imports.answer_rows import GivenAnswer
from arena.exchange.imports.imported import Losses
from arena.workflows.benchmark.sets import OpenSet
from evaluators.benchmarks.protocol import Item

_PLACEHOLDER = re.compile(r"<image ?\d*>")
_OTHER_WORDING = message("Answers whose question or picture is not as the set has it")
_OTHER_GOLD = message("Answers whose gold differs from the set's, which was used")
_Index = defaultdict[object, set[int]]


class Joiner:
    def __init__(self, opened: OpenSet, id_column: str, losses: Losses, *, id_chosen: bool = False) -> None:
        """`id_chosen` says that the user named the column of ids, and so vouches for them."""
        self._name, self._id_column, self._losses = opened.name, id_column, losses
        self._items = [example.item for example in opened.loaded.examples]
        # A set with two columns of ids goes by one, and the answers may go by the other.
        other = _ids_in(self._items, id_column)
        self._by_id = other or {item.id: position for position, item in enumerate(self._items)}
        numbers = all(item.id == item.case and item.id.isdecimal() for item in self._items)
        # Then the ids may be nothing but row numbers, which another file need not share.
        self._numbered = opened.benchmark == "own" and numbers and not other
        self._needs_proof = self._numbered and opened.loaded.numbered and not id_chosen
        # An own set tells apart the rows that share an id as ID#NUMBER.
        self._repeated = {
            item.id.rpartition("#")[0] for item in self._items if item.id.endswith(f"#{item.case}")
        } - {""}
        self._by_picture, self._by_line, self._by_whole, self._by_both = (_Index(set) for _ in range(4))
        self._questions = [_lines(item.question or item.prompt) for item in self._items]
        for position, (item, lines) in enumerate(zip(self._items, self._questions, strict=True)):
            self._by_line[lines[0]].add(position)
            for whole in (lines, _lines(item.prompt)):
                self._by_whole[whole].add(position)
            for name in _names(item.file_name):
                self._by_picture[name].add(position)
                for line in lines:
                    self._by_both[name, line].add(position)

    def position(self, given: GivenAnswer, hint: str, gold: str) -> int | None:
        """None if the set has no such item."""
        lines = _lines(f"{hint}\n{given.question}") if given.question else ()
        # Our own export names a picture by its hash, and keeps the set's name for it in another column.
        file_name = next((each.value for each in given.others if each.name == "image_name"), given.file_name)
        picture = next((name for name in _names(file_name) if name in self._by_picture), None)
        found = by_id = self._by_id.get(given.item_id)
        if self._numbered or not given.item_id or given.item_id in self._repeated:
            foreign = len(given.pictures) > 1 or (given.file_name and self._by_picture and not picture)
            by_content = None if foreign else self._by_content(picture, lines)
            if by_content is not None and not self._is_another(by_content, picture, lines):
                found = by_content
            elif by_id is not None and self._needs_proof and not self._narrows(picture, lines):
                raise self._unproven(given)
        if found is None and given.item_id in self._repeated:
            raise ArenaError(
                "{place}: several items of {set} have the id '{id}', and no picture or question says which.",
                place=given.place,
                set=self._name,
                id=given.item_id,
            )
        if found is not None:
            if self._is_another(found, picture, lines):
                raise self._mismatch(given)
            self._compare(found, given, gold, picture, lines)
        return found

    def _by_content(self, picture: str | None, lines: tuple[str, ...]) -> int | None:
        lookups: list[Collection[int]] = [
            *(self._by_both.get((picture, line), ()) for line in lines),
            self._by_picture.get(picture, ()),
            # A tool may have put an instruction after the question.
            *(self._by_whole.get(lines[:end], ()) for end in range(min(len(lines), 40), 0, -1)),
            *(self._by_line.get(line, ()) for line in lines),
        ]
        return next((next(iter(found)) for found in lookups if len(found) == 1), None)

    def _narrows(self, picture: str | None, lines: tuple[str, ...]) -> bool:
        """Whether they rule out some items, so that numbers which are not the set's would show."""
        found = (self._by_picture.get(picture, ()), *(self._by_line.get(line, ()) for line in lines))
        return any(0 < len(positions) < len(self._items) for positions in found)

    def _is_another(self, position: int, picture: str | None, lines: tuple[str, ...]) -> bool:
        """Whether the row has the picture or the question of a different item."""
        if picture and position not in self._by_picture[picture]:
            return True
        ours = self._questions[position]
        if {*lines} <= {*ours} or {*ours} <= {*lines}:
            return False
        if lines in self._by_whole:
            return position not in self._by_whole[lines]
        return any(line in self._by_line for line in lines) and ours[0] not in "".join(lines)

    def _compare(
        self, position: int, given: GivenAnswer, gold: str, picture: str | None, lines: tuple[str, ...]
    ) -> None:
        item, ours, theirs = self._items[position], self._questions[position], "".join(lines)
        same_question = ours[0] in theirs or theirs in "".join(ours)
        if not same_question or (given.file_name and item.file_name and not picture):
            self._losses.add(_OTHER_WORDING, given.place)
        if gold and item.gold and not is_gold_of(item, gold):
            self._losses.add(_OTHER_GOLD, given.place)

    def _unproven(self, given: GivenAnswer) -> ArenaError:
        return ArenaError(
            "{place}: the items of {set} go by their row numbers, and no picture or question shows that "
            "'{id}' is one. Add those columns or, if the ids count the set's rows from 1, say so with "
            "--column id={column}.",
            place=given.place,
            set=self._name,
            id=given.item_id,
            column=self._id_column,
        )

    def _mismatch(self, given: GivenAnswer) -> ArenaError:
        return ArenaError(
            "{place}: item {id} of {set} has another picture or question. Are these answers to another set?",
            place=given.place,
            id=given.item_id,
            set=self._name,
        )


def _ids_in(items: Sequence[Item], column: str) -> dict[str, int]:
    """Positions by one of the set's other columns, if it names each item once."""
    ids = {
        each.value: position
        for position, item in enumerate(items)
        for each in item.other_columns
        if each.name.casefold() == column.casefold()
    }
    return ids if len(ids) == len(items) else {}


def is_gold_of(item: Item, gold: str) -> bool:
    chosen = [option for n, option in enumerate(item.options) if chr(ord("A") + n) in item.gold]
    return _lines(gold) in map(_lines, (*item.gold, *chosen, str([*item.gold]), item.reference))


def _lines(text: str) -> tuple[str, ...]:
    """Whatever their case, width and spacing. There is always one."""
    plain = _PLACEHOLDER.sub("", unicodedata.normalize("NFKC", text).casefold())
    return tuple(filter(None, ("".join(line.split()) for line in plain.splitlines()))) or ("",)


def _names(file_name: str) -> tuple[str, ...]:
    """The most exact first. Another tool may have had the pictures in another folder or format."""
    if not file_name:
        return ()
    path = PurePosixPath(unicodedata.normalize("NFC", file_name).casefold().replace("\\", "/"))
    return str(path), "/".join(path.parts[-2:]), path.name, path.stem
