"""What is in the store only because of one import."""

from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa

from arena.records.answers import Actor
from arena.records.imports import ARRIVING, Import
from arena.store.database import pages
from arena.store.imports.import_records import only_in
from arena.store.schema import actors, answers, battles, entries, items, runs, set_items, sides, uploads


@dataclass(frozen=True)
class Contents:
    """Ids. No other import, run or set has these."""

    runs: list[str]
    battles: list[str]
    answers: list[str]
    items: list[str]


def contents_of(connection: sa.Connection, imported: Import) -> Contents:
    run_ids, battle_ids = only_in(connection, imported.id, runs), only_in(connection, imported.id, battles)
    answer_ids = [
        *only_in(connection, imported.id, answers),
        *connection.scalars(_only_in_runs(run_ids, "answer_id")),
        *answers_of_battles(connection, battle_ids, imported.owner),
    ]
    in_a_set = sa.exists().where(set_items.c.item_id == entries.c.item_id)
    item_ids = list(connection.scalars(_only_in_runs(run_ids, "item_id").where(~in_a_set)))
    return Contents(run_ids, battle_ids, answer_ids, item_ids)


def _only_in_runs(run_ids: Collection[str], column: str) -> sa.Select[str]:
    own, others = entries.c[column], entries.alias()
    shared = sa.exists().where(others.c[column] == own, others.c.run_id.not_in(run_ids))
    return sa.select(own).distinct().where(entries.c.run_id.in_(run_ids), own.is_not(None), ~shared)


def answers_of_battles(connection: sa.Connection, battle_ids: Collection[str], owner: Actor) -> list[str]:
    """Those that are this owner's, with the turns before them."""
    found: list[str] = []
    turn = _linked(connection, sides.c.battle_id, battle_ids, sides.c.answer_id)
    while turn:
        found += turn
        turn = _linked(connection, answers.c.id, turn, answers.c.parent_id)
    theirs = sa.select(answers.c.id).where(answers.c.owner_id == owner.id)
    return [id_ for page in pages(found) for id_ in connection.scalars(theirs.where(answers.c.id.in_(page)))]


def _linked(
    connection: sa.Connection, key: sa.Column[str], ids: Collection[str], link: sa.Column[str]
) -> set[str]:
    queries = (sa.select(link).where(key.in_(page), link.is_not(None)) for page in pages(ids))
    return {id_ for query in queries for id_ in connection.scalars(query)}


def pictures_only_in(connection: sa.Connection, imported: Import) -> list[str]:
    """Not those that another import or set shows, that someone uploaded, or that were asked about before."""
    contents = contents_of(connection, imported)
    found = _linked(connection, items.c.id, contents.items, items.c.picture_id)
    found |= _linked(connection, answers.c.id, contents.answers, answers.c.picture_id)
    importers = sa.select(actors.c.id).where(actors.c.kind == "import", actors.c.id != ARRIVING.id)
    not_made_since = (answers.c.created_at < imported.created_at) | answers.c.owner_id.in_(importers)
    uses = ((items, sa.true(), set(contents.items)), (answers, not_made_since, set(contents.answers)))
    for page in list(pages(found)):
        uploaded = (uploads.c.picture_id.in_(page), uploads.c.owner_id.not_in(importers))
        found -= set(connection.scalars(sa.select(uploads.c.picture_id).where(*uploaded)))
        for table, which, own in uses:
            query = sa.select(table.c.id, table.c.picture_id).where(table.c.picture_id.in_(page), which)
            found -= {picture_id for id_, picture_id in connection.execute(query) if id_ not in own}
    return sorted(found)
