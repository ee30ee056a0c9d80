"""Uploads, as the page makes them."""

import os

import pytest

from arena.io import archives
from arena.workflows.erasing import erase
from arena.workflows.uploads import Uploads
from scripts.bench.page_client import PageClient, Refused
from tests.support.calls import png
from tests.support.chat_server import Says
from tests.support.comparisons import until
from tests.support.sets import run_set

SET = {
    "mine/questions.csv": b"id,picture,question,answer,note\nb,red.png,Tint?,red,x\na,blue.png,Hue?,blue,\n",
    "mine/red.png": png("red"),
    "mine/blue.png": png("blue"),
}


@pytest.fixture
def client(url):
    with PageClient(url) as client:
        yield client


def piece(client, token, name, data, offset=0):
    return client.http.post(f"files/{token}/{offset}", params={"name": name}, content=data).json()


def send(client, files):
    token = client.call("begin_upload", files=len(files), size=0)
    for name, data in files.items():
        assert (
            piece(client, token, name, data[:9])
            == piece(client, token, name, data[9:], 9)
            == {"result": None}
        )
    return token


def imported(client, token, **plan):
    client.call("start_import", token=token, plan=plan)
    until(lambda: client.call("upload_status", token=token)["ended"])
    status = client.call("upload_status", token=token)
    assert status["error"] is None
    return status["outcome"]


def keep(client, files=SET):
    token = send(client, files)
    outcome = imported(client, token, kind="set", table="mine/questions.csv", name="questions")
    client.call("discard_upload", token=token)
    return outcome


def test_a_kept_set_outlives_its_files_and_is_the_set_that_they_would_be(client, arena, chat, tmp_path):
    chat.play("qwen-x", Says("red"))
    kept = keep(client)
    assert list((arena.home / "uploads").iterdir()) == []
    run_set(arena, "questions", limit=1)
    (whole,) = run_set(arena, f"set:{kept['id']}").runs
    items = [entry.stored.item for entry in arena.store.runs.entries(whole.id)]
    assert [(item.id, item.file_name, len(item.other_columns)) for item in items] == [
        ("b", "red.png", 1),
        ("a", "blue.png", 0),
    ]
    (tmp_path / "mine").mkdir()
    for name, data in SET.items():
        (tmp_path / name).write_bytes(data)
    assert run_set(arena, tmp_path / "mine/questions.csv").runs[0].id == whole.id
    assert len(chat.requests) == 2


def test_two_uploads_of_one_name_are_told_apart_and_can_be_erased_or_removed(client, arena):
    first, second = keep(client), keep(client, {**SET, "mine/red.png": png("maroon")})
    assert (first["name"], second["name"]) == ("questions", "questions (mine)")
    waiting = send(client, SET)
    erase(arena, "picture", arena.store.sets.items(second["id"])[0].picture_id)
    client.call("remove_set", id=first["id"])
    assert [(each["name"], each["items"]) for each in client.call("kept_sets")] == [("questions (mine)", 1)]
    with pytest.raises(Refused, match="gone from the server"):
        client.call("upload_contents", token=waiting)


def test_answers_join_an_uploaded_set_on_its_ids(client, arena):
    token = send(client, {"prediction.csv": b"id,response\na,blue\nb,red\n"})
    plan = {"kind": "answers", "table": "prediction.csv"}
    assert client.call("import_preview", token=token, plan=plan)["needs_model"]
    (run,) = imported(client, token, **plan, model="mine-7b", answers_to=f"set:{keep(client)['id']}")["runs"]
    assert [entry.score.value for entry in arena.store.runs.entries(run)] == [1, 1]


def test_a_preview_stores_nothing_and_names_a_mistake_in_any_row(client, arena):
    rows = "Fotos\n\nFoto;Frage\n" + "red.png;Größe, bitte?\n" * 8 + "lost.png;Wo?\n"
    token, before = (
        send(client, {"a.csv": rows.encode("cp1252"), "red.png": png()}),
        [*arena.store.pictures.all()],
    )
    plan = {"kind": "set", "table": "a.csv", "encoding": "cp1252"}
    assert client.call("import_preview", token=token, plan=plan)["columns"] == ["Foto", "Frage"]
    plan["columns"] = {"picture": "Foto", "question": "Frage"}
    found = client.call("import_preview", token=token, plan=plan)
    assert found["rows"][0]["cells"]["Frage"] == "Größe, bitte?"
    assert found["rows"][0]["picture"].startswith("data:image/jpeg")
    assert found["problem"]["values"]["place"]["values"] == {"path": "a.csv", "row": "12"}
    assert str(arena.home) not in str(found)
    assert [*arena.store.pictures.all()] == before


def test_what_is_sent_is_held_to_the_limits_and_the_folder(client, arena, monkeypatch):
    with pytest.raises(Refused, match="limit of 20,000 files"):
        client.call("begin_upload", files=20_001, size=0)
    token = send(client, {"a.png": png()})
    assert "leads outside" in str(piece(client, token, "../b.png", b"x"))
    assert "two files" in str(piece(client, token, "a.png", b"x"))
    with pytest.raises(Refused, match="leads outside"):
        client.call("import_preview", token=token, plan={"kind": "votes", "table": "../../arena.toml"})
    monkeypatch.setattr(archives, "MAX_BYTES", 200)
    assert "larger than the limit" in str(piece(client, token, "b.png", bytes(200)))
    assert [path.name for path in (arena.home / "uploads").rglob("*.png")] == ["a.png"]


@pytest.mark.parametrize("kind", ["set", "answers"])
def test_a_table_cannot_name_a_picture_outside_its_upload(client, arena, kind):
    (arena.home / "private.png").write_bytes(png())
    rows = f"picture,question,response\n../../private.png,Q,A\n{arena.home / 'private.png'},Q,A\n"
    token = send(client, {"a.csv": rows.encode()})
    found = client.call("import_preview", token=token, plan={"kind": kind, "table": "a.csv"})
    assert [row["picture"] for row in found["rows"]] == [None, None]


def test_only_an_admin_may_send_files(team):
    token = team["admin"].call("begin_upload", files=1, size=1)
    assert "more rights" in str(piece(team["annotator"], token, "a.png", b"x"))


def test_an_upload_that_nobody_uses_expires(home):
    uploads = Uploads(home)
    old, new = uploads.begin(), uploads.begin()
    os.utime(home / "uploads" / old, (0, 0))
    Uploads(home)
    assert [path.name for path in (home / "uploads").iterdir()] == [new]
