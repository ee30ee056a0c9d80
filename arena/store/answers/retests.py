"""Where changed pictures came from, and which answers were asked again on them."""

from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from arena.records.answers import Answer
from arena.records.changes import PictureChange, Retest
from arena.records.regions import Box
from arena.store.answers.answers import save_answers
from arena.store.database import Database, insert_new, pages
from arena.store.schema import answers, picture_changes, pictures, retests

_RETESTS = (
    sa.select(retests, picture_changes)
    .select_from(retests.join(picture_changes).join(answers, answers.c.id == retests.c.answer_id))
    .order_by(answers.c.created_at, answers.c.id)
)


class Changes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add_retests(self, new: Sequence[Retest], made: Sequence[Answer]) -> None:
        rows = [
            {
                **{name: getattr(each, name) for name in ("answer_id", "original_id", "test_id", "phrase")},
                "change_id": each.change.id,
            }
            for each in new
        ]
        with self._database.write() as connection:
            save_answers(connection, made)
            insert_new(connection, retests, rows)

    def retests_of(self, original_ids: Iterable[str]) -> list[Retest]:
        """Oldest first."""
        return self._retests(retests.c.original_id, original_ids)

    def retests_among(self, answer_ids: Iterable[str]) -> dict[str, Retest]:
        return {each.answer_id: each for each in self._retests(retests.c.answer_id, answer_ids)}

    def _retests(self, column: sa.Column[str], ids: Iterable[str]) -> list[Retest]:
        with self._database.read() as connection:
            rows = (r for page in pages(ids) for r in connection.execute(_RETESTS.where(column.in_(page))))
            return [Retest(r.answer_id, r.original_id, r.test_id, _change(r), r.phrase) for r in rows]

    def origins(self) -> dict[str, PictureChange]:
        """By the changed picture's id. One that was in the store before the change has no origin."""
        made = pictures.c.id == picture_changes.c.picture_id
        query = (
            sa.select(picture_changes)
            .select_from(picture_changes.join(pictures, made))
            .where(pictures.c.created_at >= picture_changes.c.created_at)
        )
        with self._database.read() as connection:
            return {row.picture_id: _change(row) for row in connection.execute(query)}

    def with_changed(self, picture_ids: Iterable[str]) -> list[str]:
        """These pictures, and all that were made from them in any number of steps."""
        found, origins = dict.fromkeys(picture_ids), self.origins()
        while more := [id_ for id_, made in origins.items() if made.source_id in found and id_ not in found]:
            found.update(dict.fromkeys(more))
        return list(found)


def _change(row: sa.Row[Any]) -> PictureChange:
    return PictureChange(row.source_id, row.kind, Box(**row.box), row.picture_id)
