"""A person's notes and corrections that a ruling copied, and which have to go when those labels do."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, replace

import sqlalchemy as sa

from arena.records.annotations import Mark, Work
from arena.store.database import pages
from arena.store.labels.annotations import WORK
from arena.store.schema import annotations


def clear_taken_words(connection: sa.Connection, label_ids: Collection[str]) -> None:
    """From every revision of others' rulings. A span's place, type and box are the lead's, and stay."""
    erased = set(label_ids)
    ruled_on = sa.select(annotations.c.answer_id).distinct().where(annotations.c.final)
    for page in pages(connection.scalars(ruled_on).all()):
        query = (
            annotations.select().where(annotations.c.answer_id.in_(page)).order_by(annotations.c.created_at)
        )
        by_answer: dict[str, list[sa.Row[object]]] = {}
        for row in connection.execute(query):
            by_answer.setdefault(row.answer_id, []).append(row)
        for rows in by_answer.values():
            for id_, work in _cleared(rows, erased):
                connection.execute(
                    annotations.update().where(annotations.c.id == id_).values(work=asdict(work))
                )


def _cleared(rows: Sequence[sa.Row[object]], erased: Collection[str]) -> Iterator[tuple[str, Work]]:
    """The rulings that change, given one answer's annotations from the oldest."""
    if all(row.id not in erased for row in rows):
        return
    works = {row.id: WORK.validate_python(row.work) for row in rows}
    # What another annotator wrote too is not theirs alone, nor is what a lead had written before them.
    others = [mark for row in rows if row.id not in erased and not row.final for mark in works[row.id].marks]
    theirs: dict[str, Work] = {}  # by the annotation's id
    for row in rows:
        work = works[row.id]
        if row.id in erased:
            theirs[row.id] = work
        elif row.final:
            cleared = replace(work, marks=tuple(_without(mark, theirs, others) for mark in work.marks))
            others += cleared.marks
            if cleared != work:
                yield row.id, cleared


def _without(mark: Mark, theirs: Mapping[str, Work], others: Sequence[Mark]) -> Mark:
    """A majority's span does not say whose correction it has, so words are also known by being the same."""
    written = [each for work in theirs.values() for each in work.marks]
    source = theirs.get(mark.origin_id or "")
    taken = (
        [each for each in source.marks if each.start < mark.end and mark.start < each.end] if source else []
    )

    def is_theirs(field: str, blank: str | None) -> bool:
        words = getattr(mark, field)
        same = any(getattr(each, field) == words for each in written)
        edited = any(getattr(each, field) != blank for each in taken)
        return (same or edited) and all(getattr(each, field) != words for each in others)

    return replace(
        mark,
        correction=None if is_theirs("correction", None) else mark.correction,
        note="" if is_theirs("note", "") else mark.note,
        origin_id=None if source else mark.origin_id,
    )
