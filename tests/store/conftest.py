"""Stores on SQLite, and on PostgreSQL too where VLM_ARENA_TEST_POSTGRES holds a URL."""

import os
import uuid

import pytest
import sqlalchemy as sa

from arena.store import Store

POSTGRES = os.environ.get("VLM_ARENA_TEST_POSTGRES")


@pytest.fixture(params=["sqlite", "postgresql"] if POSTGRES else ["sqlite"])
def url(request):
    if request.param == "sqlite":
        yield None
        return
    schema = f"test_{uuid.uuid4().hex}"
    server = sa.create_engine(POSTGRES, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with server.connect() as connection:
        connection.execute(sa.schema.CreateSchema(schema))
        own = server.url.update_query_dict({"options": f"-csearch_path={schema}"})
        yield own.render_as_string(hide_password=False)
        connection.execute(sa.schema.DropSchema(schema, cascade=True))


@pytest.fixture
def store(home, url):
    store = Store(home, url)
    yield store
    store.close()


@pytest.fixture
def engine(home, url):
    """A way into the same database that does not go through the store."""
    return sa.create_engine(url or f"sqlite:///{home / 'arena.db'}", poolclass=sa.NullPool)
