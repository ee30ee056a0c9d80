"""Importing answers with the spans that people marked in them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.errors import ArenaError, message
from arena.exchange.imports.imported import (
    SEVERAL_PICTURES,
    ImportedSpans,
    Losses,
    OnProgress,
    collection_name,
    unwatched,
)
from arena.exchange.imports.layouts import SPANS
from arena.exchange.imports.layouts.protocol import UNNAMED, GivenLabels, SpanLayout
from arena.exchange.imports.not_by_people import refuse_models
from arena.exchange.imports.pictures import PictureFinder, pictures_of, store_pictures
from arena.exchange.imports.revisions import Offered, Sorter
from arena.exchange.imports.stored_answers import exported_answers, joined
from arena.records.annotations import Queue
from arena.records.answers import UNKNOWN_WRITER, Actor, Answer, ModelIdentity, Reply
from arena.records.ids import derived_id
from arena.records.imports import ARRIVING
from arena.store import Store
from evaluators.reading.columns import ColumnRole
from evaluators.reading.files import PictureSource
from evaluators.reading.layouts import Cells, OpenTable
from evaluators.reading.own_tables import QUESTION

_TEXT = ("model_output_text", "response", "text", "caption", "output", "answer", "応答", "回答", "出力")
ROLES = (
    ColumnRole("response", otherwise=_TEXT, required=True),
    ColumnRole("spans", otherwise=("annotations", "spans", "hard_labels"), required=True),
    ColumnRole("id", otherwise=("id",)),
    ColumnRole("question", otherwise=("model_input", "prompt", *QUESTION)),
    ColumnRole("picture", otherwise=("image", "image_name", "picture", "img", "photo", "画像")),
    ColumnRole("model", otherwise=("model_id", "model")),
)
_UNLABELLED = message("Rows that were left out, since nobody has labelled them")


@dataclass(frozen=True)
class LabelledRow:
    place: str
    answer: Answer  # as yet without its picture
    picture: PictureSource | None
    labels: Sequence[GivenLabels]
    lost_picture: bool = False  # it names one that is not there
    returned: bool = False  # it names the answer by its id here


def import_spans(
    store: Store,
    path: Path,
    collection: str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    on_progress: OnProgress = unwatched,
) -> ImportedSpans:
    """As a finished queue, which can be reviewed and adjudicated like any other."""
    name, losses = collection_name(path, collection), Losses()
    table = OpenTable(path, ROLES, SPANS, columns, encoding)
    queue_id = derived_id("imported queue", name)
    queue = store.queues.find(queue_id) or Queue(name, "spans", Actor(name, "import"), id=queue_id)
    reader = _Reader(store, table, queue, losses)
    rows = [row for row in map(reader.read, table.rows(on_progress)) if row]
    refuse_models(store, _offered(rows))
    with store.imports.arriving("spans", name, path.name) as arrival:
        pictures = store_pictures(store, (row.picture for row in rows), ARRIVING, on_progress)
        rows = _on_stored_answers(store, queue, [*_with_pictures(store, rows, pictures)])
        offered = _offered(rows)
        labels = Sorter(store, replace(queue, name=name), path.name, offered).sort(losses)
        answers = {row.answer.id: row.answer for row in rows}
        if answers:
            on_progress("storing", 0, len(answers))
            label_ids = [*(each.id for each in labels.new), *labels.repeated]
            arrival.brings(queues=[queue.id], answers=answers, annotations=label_ids)
            store.queues.add_labelled(queue, [*answers.values()], labels.new)
    marks = [mark for each in offered for mark in each.given.marks]
    imported = sum(len(each.work.marks) for each in labels.new)
    return ImportedSpans(
        imported=imported,
        skipped=len(marks) - imported,
        collection=name,
        warnings=(*losses.warnings(), *table.unused()),
        answers=len(answers),
        zero_length=sum(not mark.text for mark in marks),
        labels=len(labels.new) - labels.revised,
        revised=labels.revised,
        left_out=labels.left_out,
    )


def _offered(rows: Sequence[LabelledRow]) -> list[Offered]:
    return [Offered(row.place, row.answer.id, given, row.returned) for row in rows for given in row.labels]


def _with_pictures(
    store: Store, rows: Sequence[LabelledRow], ids: Mapping[str, str]
) -> Iterator[LabelledRow]:
    """An answer's id leaves out its picture, so the same text on a second picture needs another."""
    first = {each.id: each.picture_id for each in store.answers.said("id", (row.answer.id for row in rows))}
    for row in rows:
        answer = row.answer
        if row.picture:
            answer = replace(answer, picture_id=ids[row.picture.key])
            if first.setdefault(answer.id, answer.picture_id) not in (None, answer.picture_id):
                answer = replace(answer, id=derived_id("labelled answer", answer.id, answer.picture_id))
        yield replace(row, answer=answer)


def _on_stored_answers(store: Store, queue: Queue, rows: Sequence[LabelledRow]) -> list[LabelledRow]:
    """Labels join the stored answer that has the same picture and text."""
    queued, annotators = store.queues.positions(queue.id), defaultdict[str, set[str]](set)
    for row in rows:
        annotators[row.answer.id] |= {each.annotator for each in row.labels} - {UNNAMED}

    def preference(answer_id: str, twin_id: str) -> int | None:
        if twin_id in queued:  # as when this file was last imported
            return 0
        # The same file under another name would make one person two, who always agree.
        names = (each.actor.name for each in store.annotations.of_answers([twin_id]).get(twin_id, ()))
        return None if any(name.partition("/")[2] in annotators[answer_id] for name in names) else 1

    twins = joined(store, [row.answer for row in rows if not row.lost_picture], preference)
    return [
        replace(row, answer=store.answers.get(twins[row.answer.id])) if row.answer.id in twins else row
        for row in rows
    ]


class _Reader:
    def __init__(self, store: Store, table: OpenTable[SpanLayout], queue: Queue, losses: Losses) -> None:
        self._layout, self._queue, self._losses = table.layout, queue, losses
        self._pictures = PictureFinder(table.path, losses, needed=table.layout.pictures_beside)
        self._exported = exported_answers(store)

    def read(self, cells: Cells) -> LabelledRow | None:
        place = cells.place
        with cells.blamed():
            if not isinstance(cells.raw("response"), str):
                raise ArenaError("the answer's text is missing.")
            text, named = cells.exact("response"), pictures_of(cells)
            labels = list(self._layout.labels(cells, text, self._losses))
            if not labels or len(named) > 1:
                self._losses.add(SEVERAL_PICTURES if labels else _UNLABELLED, place)
                return None
            if stored := self._exported(cells.row.name("answer_id", "id"), text):
                if len(text) > len(stored.reply.text):
                    labels = [_without_apostrophe(each) for each in labels]
                return LabelledRow(place, stored, None, labels, returned=True)
            model, prompt = cells.name("model") or UNKNOWN_WRITER.name, cells.text("question")
            id_ = derived_id("labelled answer", self._queue.id, cells.name("id"), prompt, model, text)
            reply = Reply(ModelIdentity(model, model), text, "finished")
            answer = Answer(prompt, None, reply, None, self._queue.owner, id=id_)
            picture = self._pictures.find(named[0], place) if named else None
            return LabelledRow(place, answer, picture, labels, lost_picture=bool(named) and not picture)


def _without_apostrophe(given: GivenLabels) -> GivenLabels:
    """The one that a CSV export puts before an answer which looks like a formula."""
    marks = (
        replace(m, start=max(m.start - 1, 0), end=max(m.end - 1, 0), text=m.text if m.start else m.text[1:])
        for m in given.marks
    )
    return replace(given, marks=tuple(marks))
