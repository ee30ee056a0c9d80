"""Who brought what, and where a picture is shown."""

from dataclasses import dataclass

import sqlalchemy as sa

from arena.records.answers import Actor
from arena.store.database import Database
from arena.store.schema import actors, annotations, answers, ballots, battles, queue_items, queues, uploads


@dataclass(frozen=True)
class UploadedPicture:
    picture_id: str
    owner: str
    created_at: float


@dataclass(frozen=True)
class Person:
    name: str
    uploads: int
    votes: int
    labels: int


class Visibility:
    def __init__(self, database: Database) -> None:
        self._database = database

    def uploaded(self, picture_id: str, owner: Actor) -> bool:
        own = sa.exists().where(uploads.c.picture_id == picture_id, uploads.c.owner_id == owner.id)
        with self._database.read() as connection:
            return bool(connection.scalar(sa.select(own)))

    def asked_about(self, picture_id: str, owner: Actor) -> bool:
        asked = sa.exists().where(answers.c.picture_id == picture_id, answers.c.owner_id == owner.id)
        with self._database.read() as connection:
            return bool(connection.scalar(sa.select(asked)))

    def in_a_queue(self, picture_id: str, *, public_only: bool) -> bool:
        offered = queues.c.public & ~queues.c.archived if public_only else sa.true()
        found = (
            sa.select(queues.c.id)
            .select_from(subject.join(queue_items).join(queues))
            .where(subject.c.picture_id == picture_id, offered)
            .exists()
            for subject in (answers, battles)
        )
        with self._database.read() as connection:
            return bool(connection.scalar(sa.select(sa.or_(*found))))

    def uploads(self, search: str, limit: int) -> list[UploadedPicture]:
        """The latest, by people with `search` in their name."""
        query = (
            sa.select(uploads.c.picture_id, actors.c.name, uploads.c.created_at)
            .select_from(uploads.join(actors))
            .where(actors.c.name.icontains(search, autoescape=True) | (uploads.c.picture_id == search))
            .order_by(uploads.c.created_at.desc())
        )
        with self._database.read() as connection:
            return [UploadedPicture(*row) for row in connection.execute(query.limit(limit))]

    def people(self, search: str, limit: int) -> list[Person]:
        links = (uploads.c.owner_id, ballots.c.actor_id, annotations.c.actor_id)
        counts = (sa.select(sa.func.count()).where(link == actors.c.id).scalar_subquery() for link in links)
        named = (actors.c.kind == "person", actors.c.name.icontains(search, autoescape=True))
        imported = actors.c.name.contains("/")  # a file can bring hundreds, so they come last
        query = sa.select(actors.c.name, *counts).where(*named).order_by(imported, actors.c.name).limit(limit)
        with self._database.read() as connection:
            return [Person(*row._mapping.values()) for row in connection.execute(query)]
