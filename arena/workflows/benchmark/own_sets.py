"""A user's own set: a table of pictures and questions, or a folder of pictures."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from string import ascii_uppercase

from arena.errors import ArenaError, message
from arena.records.answers import CAPTION_PROMPT
from arena.workflows.asking import MAX_PROMPT_CHARACTERS, clean_prompt, clean_text
from evaluators.benchmarks.collecting import GOLD_NO_OPTION, GoldNoOption, collect, one_spelling
from evaluators.benchmarks.jmmmu import choice_prompt
from evaluators.benchmarks.protocol import Example, Item, Loaded, OtherColumn
from evaluators.marking.separators import settled
from evaluators.reading.columns import Columns
from evaluators.reading.files import PICTURE_SUFFIXES, TABLE_SUFFIXES, PictureSource, picture_source, search
from evaluators.reading.hub import DatasetName
from evaluators.reading.own_tables import OwnTable, open_dataset, open_table
from evaluators.reading.row_pictures import SeveralPictures, holds_picture, without_pictures
from evaluators.reading.rows import Row, fold, shown

_ONE_CHOICE = re.compile(r"(?:(?:choice|option|選択肢)_?([a-z]|\d+)|([a-j]))")
_JAPANESE = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")
LONGEST_SHORT_ANSWER = 40


def load_own_set(
    path: Path,
    prompt: str | None,
    chosen: Mapping[str, str] | None = None,
    pictures: Path | None = None,
    encoding: str | None = None,
) -> Loaded:
    if path.is_file() and path.suffix.lower() in PICTURE_SUFFIXES:
        raise ArenaError("{path} is one picture. Give its folder, or a table that names it.", path=path)
    tables = (
        [path] if path.is_file() else _files(path.glob("*"), TABLE_SUFFIXES - {".txt", ".json", ".parquet"})
    )
    if len(tables) > 1 and not prompt:
        names = ", ".join(table.name for table in tables)
        raise ArenaError("{path} has several tables: {names}. Name the one to use.", path=path, names=names)
    if not (tables or prompt) and search(path, "*.parquet", depth=3):
        return load_table(open_dataset(DatasetName(str(path.resolve())), chosen or {}))
    if path.is_dir() and (prompt or not tables):
        return Loaded(list(_from_pictures(path, clean_prompt(prompt or CAPTION_PROMPT))), str(path.resolve()))
    return replace(
        load_table(open_table(tables[0], chosen or {}, pictures, encoding)), origin=str(path.resolve())
    )


def load_table(table: OwnTable) -> Loaded:
    table.check()
    notes, examples, left_out, unfit = [], [], [], []
    ids = [row.name(*table.columns.names("id", row.values)) for row in table.rows]
    uses = Counter(ids)
    if any(ids) and (first := _without_own_id(table.rows, ids)):
        if table.columns.chosen.get("id"):
            raise first.error(message("Its id is empty, or that of an earlier row."))
        notes.append(
            message(
                "{place} has no id of its own. An empty or repeated id gets # and the item's number.",
                place=first.place,
            )
        )
    if by_position := _answers_are_positions(table):
        notes.append(message("The answers are read as the choices' positions, with 0 for the first."))
    for number, (id_, row) in enumerate(zip(ids, table.rows, strict=True), 1):
        name = str(number) if not any(ids) else id_ if id_ and uses[id_] == 1 else f"{id_}#{number}"
        with row.blamed():
            try:
                if example := _example(table, row, name, number, by_position):
                    examples.append(example)
                elif table.typed_by_hand:
                    raise ArenaError("The picture is not named.")
                else:
                    left_out.append(message("no picture"))
            except SeveralPictures:
                left_out.append(message("more than one picture"))
            except GoldNoOption as error:
                if table.typed_by_hand:
                    raise
                unfit.append(row.error(error.message))
    if unfit and len(unfit) >= len(examples):  # no slip in a published set, but a column that is misread
        raise unfit[0]
    left_out += [GOLD_NO_OPTION] * len(unfit)
    examples = one_spelling(with_decimal_marks_settled(examples, table.rows[0].delimiter))
    loaded = collect(examples, table.origin, "", excluded=left_out, notes=notes)
    return replace(loaded, numbered=not any(ids))


def with_decimal_marks_settled(examples: Sequence[Example], delimiter: str) -> list[Example]:
    semicolons = delimiter == ";" and not any(_JAPANESE.search(each.item.question) for each in examples)
    golds = iter(settled([gold for each in examples for gold in each.item.gold], semicolons=semicolons))
    return [
        replace(each, item=replace(each.item, gold=tuple(islice(golds, len(each.item.gold)))))
        for each in examples
    ]


def _without_own_id(rows: Sequence[Row], ids: Sequence[str]) -> Row | None:
    """The first row whose id is empty or repeated."""
    first = dict[str, Row]()
    unfit = (
        row for id_, row in zip(ids, rows, strict=True) if not id_ or first.setdefault(id_, row) is not row
    )
    return next(unfit, None)


def _answers_are_positions(table: OwnTable) -> bool:
    """As many of the Hub's datasets have them. Only where they cannot be the choices' texts."""
    some_zero = some_no_text = False
    for row in table.rows:
        with row.blamed():
            answer = table.columns.text(row, "answer")
            is_number = answer.removeprefix("-").isdecimal()
            options = options_in(without_pictures(row), table.columns) if is_number else ()
        if answer and answer not in map(str, range(len(options))):
            if table.typed_by_hand or not options or answer in options:
                return False
            continue  # neither a position nor a text, so its row will be left out
        some_zero, some_no_text = some_zero or answer == "0", some_no_text or answer not in ("", *options)
    return some_zero and some_no_text


def _files(paths: Iterator[Path], suffixes: Collection[str]) -> list[Path]:
    # Excel and macOS leave lock and metadata files beside the real ones.
    found = (p for p in paths if p.suffix.lower() in suffixes and not p.name.startswith((".", "~$")))
    return sorted(found, key=lambda path: unicodedata.normalize("NFC", path.as_posix()))


def _from_pictures(folder: Path, prompt: str) -> Iterator[Example]:
    for path in _files(folder.rglob("*"), PICTURE_SUFFIXES):
        name = unicodedata.normalize("NFC", path.relative_to(folder).as_posix())
        if "/." in f"/{name}":  # thumbnails and checkpoints, in hidden folders
            continue
        item = Item(name, prompt, name.rpartition("/")[0], case=name, question=prompt, file_name=name)
        yield Example(item, picture_source(path, name))


def _example(table: OwnTable, row: Row, name: str, number: int, by_position: bool) -> Example | None:
    columns = table.columns
    if (picture := table.pictures.of(row, columns)) is None:
        asked = table.layout.asks_without_picture
        return Example(_item(row, name, number, columns, by_position), None) if asked else None
    if any(holds_picture(row.values[column]) for column in choice_columns(row, columns)):
        raise SeveralPictures
    item = _item(without_pictures(row), name, number, columns, by_position)
    if not (page := row.name(*columns.names("page", row.values)) or "1").isdecimal():
        raise ArenaError("The page must be a number.")
    return Example(replace(item, file_name=picture.file_name), replace(picture.source, page=int(page)))


def _item(row: Row, name: str, number: int, columns: Columns, by_position: bool) -> Item:
    question, answer, context = (columns.text(row, role) for role in ("question", "answer", "context"))
    if not clean_text(question, MAX_PROMPT_CHARACTERS):
        raise ArenaError("The question is empty.")
    if hint := columns.text(row, "hint"):
        clean_text(question := f"{hint}\n{question}", MAX_PROMPT_CHARACTERS)
    _check_plain(row, columns)
    item = Item(
        name,
        question,
        columns.text(row, "category"),
        case=str(number),
        question=question,
        other_columns=_other_columns(row, columns),
    )
    if options := options_in(row, columns):
        letters = (
            dict(zip(map(str, range(len(options))), ascii_uppercase, strict=False)) if by_position else {}
        )
        gold = (letters.get(answer) or letter_of(answer, options),) if answer else ()
        prompt = _choice_prompt(question, options)
        return replace(item, prompt=prompt, options=options, gold=gold, kind="choice" if gold else "")
    if answer and context:
        item = replace(item, context=context, reference=answer)
    if answer and (not context or len(answer) <= LONGEST_SHORT_ANSWER):
        alternatives = row.listed(*columns.names("answer", row.values))
        item = replace(item, kind="short", gold=tuple(alternatives or [answer]))
    return item


def _other_columns(row: Row, columns: Columns) -> tuple[OtherColumn, ...]:
    """The row's cells that play no role and are not empty."""
    used = {name for role in columns.roles for name in columns.names(role.name, row.values)}
    used.update(choice_columns(row, columns))
    cells = ((name, value) for name, value in row.values.items() if name not in used)
    texts = ((name, shown(value)) for name, value in cells if not isinstance(value, PictureSource | bytes))
    return tuple(OtherColumn(row.spelling(name), text) for name, text in texts if text)


def _check_plain(row: Row, columns: Columns) -> None:
    """Written out, a record would be asked or marked as if it were text."""
    for name in (
        name for role in ("question", "answer", "choices") for name in columns.names(role, row.values)
    ):
        value = row.values[name]
        if any(isinstance(each, dict) for each in (value if isinstance(value, list) else [value])):
            raise ArenaError(
                "The column {name} holds records, not text. Choose another.", name=row.spelling(name)
            )


def _choice_prompt(question: str, options: tuple[str, ...]) -> str:
    if _JAPANESE.search(question):
        return choice_prompt(question, options)
    lines = (f"{letter}. {option}" for letter, option in zip(ascii_uppercase, options, strict=False))
    return "\n".join((question, *lines, "", "Reply with the letter of the best option."))


def choice_columns(row: Row, columns: Columns) -> list[str]:
    """Those that hold one choice each, in order."""
    if "choices" in columns.chosen or columns.text(row, "choices"):
        return []
    taken = {*map(fold, columns.chosen.values())}
    found = (
        (m[1] or m[2], name)
        for name in row.values
        if name not in taken and (m := _ONE_CHOICE.fullmatch(name))
    )
    return [name for _, name in sorted(found, key=lambda pair: pair[0].zfill(3))]


def options_in(row: Row, columns: Columns) -> tuple[str, ...]:
    """From one cell, or from a column for each."""
    if cell := columns.text(row, "choices"):
        options = row.listed(*columns.names("choices", row.values)) or _split_choices(cell)
    else:
        options = [row.text(name) for name in choice_columns(row, columns)]
        while options and not options[-1]:
            options.pop()
    if options and not (2 <= len(options) <= len(ascii_uppercase) and all(options)):
        raise ArenaError("Give 2 to 26 choices, none empty, with | between them.")
    labels = [re.match(rf"[(（]?{k}[.)）:．]\s*", o) for k, o in zip(ascii_uppercase, options, strict=False)]
    return tuple(o[m.end() :] if m and all(labels) else o for o, m in zip(options, labels, strict=True))


def _split_choices(cell: str) -> list[str]:
    separator = next((mark for mark in (*"\n|｜;；、", ", ", *",，/／") if mark in cell), "\n")
    options = [part.strip() for part in cell.split(separator) if part.strip()]
    if separator in ",，" and re.search(r"\d[,，]\d{3}(?!\d)", cell):
        raise ArenaError("A comma here could part two choices or group a number. Put | between the choices.")
    if separator == ", " and re.search(r"\D,\S|,[^\d\s]", cell):  # some commas lack their space
        return [part.strip() for part in re.split(r",(?!\d{3}(?!\d))", cell) if part.strip()]
    return options


def letter_of(answer: str, options: tuple[str, ...]) -> str:
    def plain(text: str) -> str:
        return unicodedata.normalize("NFKC", text).casefold()

    lettered = dict(zip(ascii_uppercase, options, strict=False))
    meant = {k for k, text in lettered.items() if plain(answer) in (plain(text), plain(f"{k}. {text}"))}
    meant |= {plain(answer).strip("().").upper()} & set(lettered)
    if len(meant) != 1:
        raise GoldNoOption(
            "The answer '{answer}' must be the letter or the text of exactly one choice.",
            answer=answer[:60],
        )
    return meant.pop()
