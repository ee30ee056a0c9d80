"""An erasure takes what was named, says so first, and takes nothing that only shares the name."""

import json
import shutil
from contextlib import closing
from dataclasses import replace

import pytest
import sqlalchemy as sa
from PIL import Image

from arena.config.accounts import load_accounts, set_account
from arena.errors import ArenaError
from arena.exchange.imports.answers import import_answers
from arena.exchange.imports.spans import import_spans
from arena.exchange.imports.votes import import_votes
from arena.records.annotations import Work
from arena.records.answers import Actor
from arena.store import Store, schema
from arena.store.erasure.counts import Counts
from arena.workflows.context import Arena
from arena.workflows.erasing import erase, preview
from arena.workflows.label import labelling
from arena.workflows.scenes import Scenes
from tests.support import stores
from tests.support.commands import command
from tests.support.imports import write
from tests.support.queues import LEAD, label_next, queue_of, standing
from tests.support.released import RELEASED

KINDS = ("answers", "votes", "spans")


@pytest.fixture
def arena(home, url, monkeypatch):
    monkeypatch.setattr(Scenes, "load", lambda _: ([], []))  # slow, and none is imported here
    if url:
        home.mkdir(exist_ok=True)
        (home / "arena.toml").write_text(f'database_url = "{url}"\n')
    with Arena() as opened:
        yield opened


def bring(arena, kind, path, *colours, start=0):
    """One row for each colour, by someone called bob."""
    path.parent.mkdir(exist_ok=True)
    rows = []
    for colour in colours:
        Image.new("RGB", (20, 20), colour).save(path.parent / f"{colour}.png")
        spans = [{"annotator": "bob", "spans": [{"start": start, "end": 3, "label": "other"}]}]
        vote = {"model_a": "a", "model_b": "b", "winner": "tie", "judge": "bob"}
        own = {
            "answers": {"response": colour, "model": "m"},
            "votes": {**vote, "response_a": colour, "response_b": colour},
            "spans": {"response": colour, "annotations": spans},
        }
        rows.append({"id": colour, "image": f"{colour}.png", "question": "What?", **own[kind]})
    write(path, *rows)
    if kind == "answers":
        import_answers(arena, path)
    else:
        (import_votes if kind == "votes" else import_spans)(arena.store, path)


def as_released(arena):
    """A release listed no imports, and stored each as a person."""
    with arena.store._database.write() as connection:
        connection.execute(schema.import_records.delete())
        connection.execute(schema.imports.delete())
        for row in connection.execute(schema.actors.select().where(schema.actors.c.kind == "import")).all():
            person = Actor(row.name)
            if not connection.scalar(sa.select(sa.exists().where(schema.actors.c.id == person.id))):
                connection.execute(schema.actors.insert().values(id=person.id, kind="person", name=row.name))
            for table in (table for table in schema.metadata.sorted_tables if "owner_id" in table.c):
                connection.execute(
                    table.update().where(table.c.owner_id == row.id).values(owner_id=person.id)
                )
            connection.execute(schema.actors.delete().where(schema.actors.c.id == row.id))


def contents(arena):
    files = sorted(path.name for path in arena.home.glob("pictures/*/*"))
    return {**stores.rows(arena.store), "models": [], "files": files}


def texts(arena):
    return {answer.reply.text for answer in arena.store.answers.all()}


def annotator_bob(arena):
    set_account(arena.home, "bob", "annotator", "a password")
    label_next(arena.store, queue_of(arena.store, "Local")[0], "bob")


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_an_import_goes_and_the_person_of_its_name_stays(arena, tmp_path, kind, released):
    annotator_bob(arena)
    before = contents(arena)
    bring(arena, kind, tmp_path / "bob.jsonl", "red", "blue")
    if released:
        as_released(arena)
    erase(arena, "import", "bob.jsonl")
    assert (contents(arena), list(load_accounts(arena.home))) == (before, ["bob"])


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_a_person_goes_and_the_import_of_their_name_stays(arena, tmp_path, kind, released):
    annotator_bob(arena)
    bring(arena, kind, tmp_path / "bob.jsonl", "red", "blue")
    if released:
        as_released(arena)
    going = preview(arena, "person", "bob")
    assert (going.counts, going.account) == (Counts(labels=1), True)
    erase(arena, "person", "bob")
    assert [(each.name, each.size) for each in arena.store.imports.all()] == [("bob", 2)]
    assert (texts(arena), len(contents(arena)["files"])) == ({"Local", "red", "blue"}, 2)
    with pytest.raises(ArenaError, match="bob is an import, not a person"):
        erase(arena, "person", "bob")


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("kind", KINDS)
def test_two_imports_of_one_name_go_one_by_one_and_what_they_share_goes_last(arena, tmp_path, kind, first):
    empty, colours = contents(arena), [("red", "blue"), ("red", "pink")]
    for folder, own in zip("ab", colours, strict=True):
        bring(arena, kind, tmp_path / folder / "data.jsonl", *own)
    bring(arena, kind, tmp_path / "b" / "data.jsonl", *colours[1])  # the same again is no third
    ids = [each.id for each in reversed(arena.store.imports.all())]
    with pytest.raises(ArenaError, match=f"2 imports are called data.*{ids[1]}.*{ids[0]}"):
        erase(arena, "import", "data")
    going = preview(arena, "import", ids[first][:8])
    assert (going.which, going.counts.pictures) == (ids[first], 1)
    assert "stay, since another import has them" in str(going.lines[-1])
    erase(arena, "import", ids[first])
    assert (texts(arena), len(contents(arena)["files"])) == (set(colours[1 - first]), 2)
    assert [each.size for each in arena.store.imports.all()] == [2]
    erase(arena, "import", "data")
    assert contents(arena) == empty


def test_a_releases_two_files_of_answers_of_one_name_are_told_apart(arena, tmp_path):
    for colour in ("red", "blue"):
        bring(arena, "answers", tmp_path / "data.jsonl", colour)
    as_released(arena)
    erase(arena, "import", arena.store.imports.all()[0].id)
    assert texts(arena) == {"red"}


@pytest.mark.parametrize("kind", KINDS)
def test_a_releases_import_keeps_what_a_later_one_repeats(arena, tmp_path, kind):
    bring(arena, kind, tmp_path / "data.jsonl", "red")
    as_released(arena)
    bring(arena, kind, tmp_path / "data.jsonl", "red", "blue")
    (later,) = (each for each in arena.store.imports.all() if each.file_name)
    erase(arena, "import", later.id)
    assert texts(arena) == {"red"}


@pytest.mark.parametrize(("erased", "start_left"), [(0, 0), (1, 1)], ids=["the later", "the earlier"])
def test_a_label_and_its_revision_in_another_import_go_apart(arena, tmp_path, erased, start_left):
    for start in (0, 1):
        bring(arena, "spans", tmp_path / "data.jsonl", "red", start=start)
    erase(arena, "import", arena.store.imports.all()[erased].id)
    assert [mark.start for each in standing(arena.store) for mark in each.work.marks] == [start_left]


def test_what_a_lead_added_to_an_imported_queue_stays(arena, tmp_path):
    bring(arena, "spans", tmp_path / "data.jsonl", "red")
    (queue,), (_, (local,)) = arena.store.queues.all(), queue_of(arena.store, "Local")
    arena.store.queues.add(queue, [local.id])
    for position in (0, 1):
        labelling.adjudicate(arena.store, queue, position, LEAD, Work())
    going = preview(arena, "import", "data").counts
    assert going == Counts(pictures=1, answers=1, labels=1, rulings=1, by_others=1)
    erase(arena, "import", "data")
    assert [each.answer_id for each in standing(arena.store)] == [local.id]
    assert [each.name for each in arena.store.imports.all()] == []


def test_someone_whom_a_file_names_goes_alone(arena, tmp_path):
    annotator_bob(arena)
    bring(arena, "votes", tmp_path / "data.jsonl", "red")
    erase(arena, "person", "data/bob")
    left = contents(arena)
    assert (left["ballots"], len(left["annotations"]), list(load_accounts(arena.home))) == ([], 1, ["bob"])


def test_an_import_in_a_released_store_is_listed_and_erased(home):
    shutil.copytree(RELEASED / "0015" / "mirror", home / "mirror")
    (home / "arena.toml").write_text('mirror = "mirror"')
    with Arena(home) as arena:
        before, (listed,) = stores.rows(arena.store), arena.store.imports.all()
    (home / "arena.db").unlink()
    with closing(Store(home, mirror=home / "mirror")) as store:
        assert store.imports.all() == [listed] == [replace(listed, kind="votes", name="votes", size=1)]
    with Arena(home) as arena:
        erase(arena, "import", "votes")
        after = stores.rows(arena.store)
    assert [row["id"] for row in before["ballots"] if row not in after["ballots"]] == ["leaked"]
    assert after["answers"] == before["answers"]


def test_the_shell_says_what_will_go_and_an_admins_rulings_are_among_it(arena):
    queue, _ = queue_of(arena.store, "One", "Two")
    for position in (0, 1):
        labelling.adjudicate(arena.store, queue, position, Actor("first"), Work())
        labelling.adjudicate(arena.store, queue, position, Actor("second"), Work(score=2))
    before, asked = contents(arena), command("erase", "person", "second")
    assert (asked.returncode, contents(arena)) == (1, before)
    assert asked.stderr.splitlines()[:2] == ["What goes with the person second:", "  Rulings: 2"]
    done = command("erase", "person", "second", "--yes", "--json")
    assert "Rulings: 2" in done.stderr and json.loads(done.stdout)["counts"]["rulings"] == 2
