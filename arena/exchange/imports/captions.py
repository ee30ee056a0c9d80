"""A table of pictures and captions, for an audit."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path

from arena.errors import ArenaError
from arena.exchange.imports.answer_rows import is_control, names_of, open_undated, read_answer
from arena.exchange.imports.imported import Losses, collection_name
from arena.exchange.imports.pictures import PictureFinder, store_pictures
from arena.records.answers import Actor, Answer, ModelIdentity
from arena.records.ids import derived_id
from arena.store import Store
from arena.workflows.asking import clean_text
from arena.workflows.audit.auditing import Captions
from arena.workflows.benchmark.own_sets import DEFAULT_PROMPT
from arena.workflows.check.jobs import MAX_CAPTION_CHARACTERS


def read_captions(
    store: Store,
    path: Path,
    owner: Actor,
    limit: int | None = None,
    on_row: Callable[[int, int], None] = lambda *_: None,
    encoding: str | None = None,
) -> Captions:
    """Every row is checked before any picture is stored. A row without an id has its number."""
    table = open_undated(path, encoding=encoding)
    finder, rows = PictureFinder(path, Losses(), needed=True), []
    unnamed = names_of(table).model or "unknown"
    for cells in islice(table.rows(), limit):
        with cells.blamed():
            if is_control(cells.row):
                raise ArenaError(
                    "{model} is a control, which was not shown the question's picture. Use the run that was.",
                    model=cells.name("model"),
                )
            given = read_answer(cells)
            reply = given.reply(ModelIdentity(model := given.model or unnamed, model))
            clean_text(reply.text, MAX_CAPTION_CHARACTERS)
            picture = finder.find(given.pictures[0], given.place) if len(given.pictures) == 1 else None
            if picture is None:
                raise ArenaError("A caption needs exactly one picture.")
            rows.append((given, reply, picture))
    pictures = store_pictures(
        store, (row[2] for row in rows), owner, lambda _, done, total: on_row(done, total)
    )
    items, answers = [], []
    for number, (given, reply, picture) in enumerate(rows, 1):
        prompt, picture_id = given.question or DEFAULT_PROMPT, pictures[picture.key]
        id_ = derived_id("caption", picture_id, prompt, reply.model.id, reply.text)
        answers.append(Answer(prompt, picture_id, reply, None, owner, id=id_))
        items.append((given.item_id or str(number), id_))
    return Captions(collection_name(path), items, answers)
