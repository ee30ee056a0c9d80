"""An erasure or an import that is killed or fails leaves no files behind."""

import subprocess
import sys

import pytest
from PIL import Image

from arena.errors import ArenaError
from arena.exchange.imports.answers import import_answers
from arena.exchange.imports.imported import unwatched
from arena.exchange.imports.own_set import keep_set
from arena.exchange.imports.spans import import_spans
from arena.exchange.imports.votes import import_votes
from arena.io.pictures import normalise_file
from arena.workflows.benchmark.sets import SetChoice
from arena.workflows.context import Arena
from arena.workflows.uploads import Uploads
from tests.support.commands import command
from tests.support.imports import write

IMPORTS = {
    "answers": lambda arena, path, watch: import_answers(arena, path, model="m", on_progress=watch),
    "votes": lambda arena, path, watch: import_votes(arena.store, path, on_progress=watch),
    "spans": lambda arena, path, watch: import_spans(arena.store, path, on_progress=watch),
    "set": lambda arena, path, watch: keep_set(arena, SetChoice(str(path)), path.name, watch),
}
KILLED_AS_A_FILE_IS_RENAMED = """
import os, pathlib, sys, arena
rename, seen = pathlib.Path.replace, []
def die_at_the_third(path, target):
    seen.append(target.suffix)
    return os._exit(9) if seen.count(".png") == 3 else rename(path, target)
with arena.open() as lab:
    pathlib.Path.replace = die_at_the_third
    lab.import_answers(sys.argv[1], model="m")
"""


@pytest.fixture
def table(home, tmp_path):
    """It can be read as each kind of import."""
    home.mkdir(exist_ok=True)
    (home / "arena.toml").write_text('mirror = "mirror"')
    vote = {"model_a": "a", "model_b": "b", "winner": "tie", "response_a": "A", "response_b": "B"}
    labelled = {"question": "What?", "response": "A secret", "annotations": [{"annotator": "7", "spans": []}]}
    for colour in (colours := ("red", "blue", "pink")):
        Image.new("RGB", (20, 20), colour).save(tmp_path / f"{colour}.png")
    return write(tmp_path / "data.jsonl", *({"image": f"{each}.png", **vote, **labelled} for each in colours))


def picture_files(home):
    return [path.stem for path in home.glob("**/pictures/*/*")]


@pytest.mark.parametrize("kind", IMPORTS)
def test_an_import_that_fails_leaves_only_the_pictures_that_were_there(home, table, kind):
    table.with_name("pink.png").write_bytes(table.with_name("pink.png").read_bytes()[:50])
    with Arena() as arena:
        earlier = arena.store.pictures.add(normalise_file(table.with_name("red.png")), owner=None)
        with pytest.raises(ArenaError, match="pink"):
            IMPORTS[kind](arena, table, unwatched)
        assert (list(arena.store.pictures.all()), picture_files(home)) == ([earlier], [earlier.id] * 2)


def test_a_killed_imports_pictures_are_gone_at_the_next_start(home, table):
    assert subprocess.run([sys.executable, "-c", KILLED_AS_A_FILE_IS_RENAMED, table]).returncode == 9
    assert len(picture_files(home)) == 5  # two on either side, and one half written
    with Arena() as arena:
        assert (list(arena.store.pictures.all()), picture_files(home)) == ([], [])


def test_a_start_leaves_the_pictures_of_an_import_that_is_running(home, table):
    with Arena() as arena:
        IMPORTS["votes"](arena, table, lambda *_: Arena().close())
    assert len(picture_files(home)) == 6


def test_a_new_container_leaves_the_pictures_that_an_old_one_is_importing(home, table, tmp_path):
    (other := tmp_path / "other").mkdir()
    for folder in (home, other):
        (folder / "arena.toml").write_text(f"mirror = '{tmp_path / 'mirror'}'")
    with Arena() as arena:
        IMPORTS["votes"](arena, table, lambda *_: Arena(other).close())
    with Arena(other):
        assert len(picture_files(other)) == 3


class Killed(BaseException):
    pass


def test_an_erasure_killed_after_its_commit_has_taken_the_upload_and_can_be_run_again(home, table):
    def die(*_):
        raise Killed

    with Arena() as arena:
        IMPORTS["answers"](arena, table, unwatched)
    uploads = Uploads(home)
    uploads.get(uploads.begin()).write("data.jsonl", 0, table.read_bytes())
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        patch.setattr("arena.workflows.erasing._finish", die)
        command("erase", "import", "data", "--yes")
    assert list(home.glob("uploads/*")) == []
    assert command("erase", "import", "data", "--yes").returncode == 0
    assert [path for path in home.rglob("*") if path.is_file() and b"A secret" in path.read_bytes()] == []
    assert "no such" in command("erase", "import", "data", "--yes").stderr
