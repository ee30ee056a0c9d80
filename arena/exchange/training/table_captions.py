"""The captions in a table's rows, whichever kind of file holds them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from arena.errors import ArenaError, Message, message
from arena.exchange.imports.answer_rows import ROLES, is_control, names_of, read_answer
from arena.exchange.imports.layouts import ANSWERS
from arena.exchange.imports.layouts.protocol import AnswerLayout
from arena.exchange.imports.pictures import Named, pictures_in, pictures_of
from arena.exchange.training import conversations
from arena.exchange.training.conversations import Conversation, Turn
from arena.exchange.training.picture_files import PictureFiles
from arena.exchange.training.protocol import Caption, FindPicture, SetFile
from arena.models.reasoning import separated
from arena.records.answers import UNKNOWN_WRITER, ModelIdentity, Reply
from evaluators.reading.columns import Columns, MissingColumns
from evaluators.reading.layouts import Cells, OpenTable
from evaluators.reading.row_pictures import holds_picture
from evaluators.reading.rows import Row, written_list

# Names that mean a caption in a training set, and something else or nothing in a file of answers.
_OTHER_CAPTIONS = (
    *conversations.COLUMNS,
    *("captions", "caption_str", "txt", "description", "output", "tags", "説明", "タグ", "prompt"),
)
_OTHER_PICTURES = (
    *("file_names", "image_file_name", "image_paths", "img_path", "filepath", "file_path", "image_url"),
    *("jpg", "png", "webp"),
)


class _Header(Columns):
    def is_header(self, header: Collection[str]) -> bool:
        other = "response" not in self.chosen and any(name in header for name in _OTHER_CAPTIONS)
        return len(header) > 1 and (other or bool(self.names("response", header)))

    def not_among(self, header: Collection[str]) -> MissingColumns:
        """Captions alone lack their pictures."""
        lacking = {"picture": "picture"} if self.names("response", header) else {}
        return Columns(self.roles, {**lacking, **self.chosen}).not_among(header)


def table_rows(file: SetFile) -> Iterator[Row]:
    """Of a table whose header has to be looked for."""
    return _Header(ROLES, file.columns).read(file.path, file.encoding)


def table_captions(file: SetFile, rows: Iterator[Row]) -> Iterator[Caption]:
    if (first := next(rows, None)) is None:
        return
    table = open_captions(file, chain([first], rows))
    files, model = PictureFiles(file.path), names_of(table).model or UNKNOWN_WRITER.name
    for cells in table.rows():
        if is_control(cells.row):
            raise cells.error(
                message(
                    "{model} is a control, which was not shown the question's picture. Use the run that was.",
                    model=cells.name("model"),
                )
            )
        yield from row_captions(cells, model, partial(_pictures, files, cells))


def open_captions(file: SetFile, rows: Iterator[Row]) -> OpenTable[AnswerLayout]:
    """No dates are kept, so a `timestamp` that is none must not be refused."""
    table = OpenTable(file.path, ROLES, ANSWERS, {"time": "", **file.columns}, rows=rows)
    chosen = dict(table.columns.chosen)
    for role, others in (("picture", _OTHER_PICTURES), ("response", _OTHER_CAPTIONS)):
        found = [name for name in others if name in table.header]
        if found and role not in chosen and not table.column(role):
            chosen[role] = found[0]
    # A picture generator's `prompt` is the caption. Beside another text, it may be the question.
    if chosen.get("response") == "prompt" and "response" not in file.columns and _prompt_asks(table):
        del chosen["response"]
    table.columns = Columns(table.columns.roles, chosen)
    return table


def _prompt_asks(table: OpenTable[AnswerLayout]) -> bool:
    known = {"prompt", "negative_prompt"}
    known |= {name for role in ("picture", "id", "model") for name in table.columns.names(role, table.header)}
    questions = all(str(row.raw("prompt")).rstrip().endswith(("?", "？")) for row in table.head)
    return questions or bool(table.column("answer")) or has_free_text(table.head, known)


def has_free_text(rows: Iterable[Row], besides: Collection[str]) -> bool:
    """Whether another column holds more than numbers and single words."""
    cells = (value for row in rows for name, value in row.values.items() if name not in besides)
    return any(map(_is_free_text, cells))


def _is_free_text(cell: object) -> bool:
    if isinstance(cell, list | dict):
        return any(map(_is_free_text, cell.values() if isinstance(cell, dict) else cell))
    if not (isinstance(cell, str) and any(map(str.isalpha, cell))):
        return False
    return " " in cell or "," in cell or not cell.isascii()


def plain_reply(text: str, model: str = UNKNOWN_WRITER.name) -> Reply:
    return separated(Reply(ModelIdentity(model, model), text, "finished"))


def row_captions(
    cells: Cells, model: str, pictures: Callable[[Sequence[Named]], Sequence[FindPicture]]
) -> list[Caption]:
    """At least one. `pictures` gets those that a conversation's turns name."""
    assert isinstance(cells.place, Message)
    column, model = cells.columns.get("response", ""), cells.name("model") or model
    row = Caption(
        row=cells.place,
        origin=cells.row.origin,
        keys=cells.row.keys_to(column),
        column=cells.row.spelling(column),
        columns=(cells.row.spelt or {}).values(),
        id=cells.name("id") or ("" if "picture" in cells.columns else cells.row.name("image_id")),
    )
    try:
        if (several := _several(cells, column)) is None:
            return [_only_caption(replace(row, pictures=pictures(())), cells, model)]
    except ArenaError as error:
        return [replace(row, problem=error.message)]
    row = replace(row, pictures=pictures(several.pictures))
    return [
        replace(
            row,
            keys=(*row.keys, *turn.keys),
            written=turn.text,
            reply=plain_reply(turn.text, model),
            id=f"{row.id}#{number}" if row.id and number > 1 else row.id,
            prompt=turn.prompt,
        )
        for number, turn in enumerate(several.replies, 1)
    ] or [row]


def _several(cells: Cells, column: str) -> Conversation | None:
    """A conversation's replies, or a list of captions."""
    cell = cells.raw("response")
    if isinstance(cell, str) and column in (*conversations.COLUMNS, "captions"):
        cell = written_list(cell)
    if isinstance(cell, list) and all(isinstance(each, str) for each in cell):
        if column == "tags" and not any("," in each for each in cell):
            return Conversation([Turn((), "", ", ".join(cell))])
        return Conversation(
            [Turn((number,), cells.text("question"), text) for number, text in enumerate(cell)]
        )
    return conversations.conversation_in(cell) if isinstance(cell, list | dict) else None


def _only_caption(row: Caption, cells: Cells, model: str) -> Caption:
    if cells.raw("response") is None:
        return row
    given = read_answer(cells)
    reply = given.reply(ModelIdentity(model, model))
    return replace(row, written=given.written, reply=reply, prompt=given.question)


def _pictures(files: PictureFiles, cells: Cells, in_turns: Sequence[Named]) -> list[FindPicture]:
    named = pictures_of(cells)
    if not named and "picture" not in cells.columns:
        named = pictures_in([value for value in cells.row.values.values() if holds_picture(value)])
    # Turns that name their pictures mostly repeat the column.
    named = max(named, list(dict.fromkeys(in_turns)), key=len)
    if not named and (image_id := cells.row.name("image_id")):
        return [partial(files.numbered, image_id, cells.place)]
    return [partial(files.named, each, cells.place) for each in named]
