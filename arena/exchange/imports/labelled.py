"""A table of pictures and captions with their truth, for a calibration."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from arena.errors import ArenaError, message
from arena.exchange.imports.answer_rows import ROLES
from arena.exchange.imports.captions import caption_answer
from arena.exchange.imports.imported import Losses, collection_name
from arena.exchange.imports.marks import spans_in
from arena.exchange.imports.pictures import PictureFinder, pictures_of, store_pictures
from arena.records.answers import UNKNOWN_WRITER, Actor, Reply
from arena.store import Store
from arena.workflows.asking import clean_text
from arena.workflows.calibrate.labels import Label, Labels, labels_of_queue, usable
from arena.workflows.check.jobs import MAX_CAPTION_CHARACTERS
from arena.workflows.label.settled import queue_of_labels
from arena.workflows.uploads import Upload
from evaluators.reading.columns import ColumnRole
from evaluators.reading.files import only_within
from evaluators.reading.layouts import Cells, Layout, OpenTable

_USUAL = {role.name: role.otherwise for role in ROLES}
_ROLES = (
    ColumnRole("picture", otherwise=_USUAL["picture"], required=True),
    ColumnRole("caption", otherwise=("caption", *_USUAL["response"]), required=True),
    ColumnRole("true", otherwise=("true", "is_true", "正誤")),
    ColumnRole("spans", otherwise=("spans", "hard_labels")),
)
_TRUTH = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "はい", "正", "○", "〇"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "いいえ", "誤", "×"), False),
}


def read_labels(
    store: Store,
    given: str | Path,
    owner: Actor,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> Labels:
    """Of a table, or else of the queue with this name or id."""
    path = Path(given).expanduser()
    if isinstance(given, Path) or path.is_file():
        return _table(store, path, owner, columns, encoding)
    try:
        queue = queue_of_labels(store, given)
    except ArenaError as error:
        raise ArenaError("There is no such file. {problem}", problem=error.message) from error
    return labels_of_queue(store, queue)


def read_uploaded_labels(store: Store, upload: Upload, owner: Actor) -> Labels:
    """Of its likeliest table, whose pictures must have come with it."""
    upload.unpack(lambda *_: None)
    if not (tables := upload.tables()):
        raise ArenaError("Choose a queue, or give a table of labelled captions.")
    with only_within(upload.folder):
        return _table(store, upload.path(tables[0]), owner, None, None)


def _table(
    store: Store, path: Path, owner: Actor, columns: Mapping[str, str] | None, encoding: str | None
) -> Labels:
    """Nothing is stored unless every row can be read, and there are enough."""
    table = OpenTable(path, _ROLES, [Layout(name="")], columns, encoding)
    if not (table.column("true") or table.column("spans")):
        raise ArenaError(
            "{path} needs a column `true`, or `spans`. Name yours with --column true=NAME.", path=path.name
        )
    finder, labels, pictures = PictureFinder(path, Losses(), needed=True), [], []
    for cells in table.rows():
        with cells.blamed():
            named = pictures_of(cells)
            picture = finder.find(named[0], cells.place) if len(named) == 1 else None
            if picture is None:
                raise ArenaError("A caption needs exactly one picture.")
            labels.append(_label(cells, picture.key))
            pictures.append(picture)
    notes = []
    if not table.column("true") and not any(label.true for label in labels):  # it has no other way to say so
        labels = [replace(label, true=not label.spans) for label in labels]
        notes.append(message("Captions whose spans are left empty were taken as true."))
    places, left_out = usable(labels)
    ids = store_pictures(store, (pictures[place] for place in places), owner, lambda *_: None)
    captions = []
    for label in (labels[place] for place in places):
        picture_id, reply = ids[label.picture], Reply(UNKNOWN_WRITER, label.text, "finished")
        captions.append((caption_answer(reply, picture_id, owner), replace(label, picture=picture_id)))
    return Labels(collection_name(path), captions, [*notes, *left_out])


def _label(cells: Cells, picture: str) -> Label:
    text, said, cell = cells.exact("caption"), cells.exact("true").strip().lower(), cells.raw("spans")
    clean_text(text, MAX_CAPTION_CHARACTERS)
    if said and said not in _TRUTH:
        raise ArenaError("'{given}' is neither true nor false.", given=said[:40])
    marked = cell is not None and str(cell).strip() != ""
    spans = [(mark.start, mark.end) for mark in spans_in(cell, text)] if marked else []
    if spans and _TRUTH.get(said):
        raise ArenaError("The caption is called true, and yet has spans that are marked as false.")
    return Label(picture, text, _TRUTH.get(said, not spans if marked else None), spans)
