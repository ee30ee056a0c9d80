"""An uploaded set is audited, reviewed and downloaded, as the page does it."""

import io
import json
import zipfile

import pandas as pd
import pytest

from arena.io.pictures import normalise
from arena.workflows.erasing import erase
from scripts.bench.page_client import PageClient, Refused
from tests.support.calls import png
from tests.support.captions import CAPTION, captioner, doubting_fireworks
from tests.support.comparisons import until
from tests.support.queues import standing

REPAIR = "There is a tower."
SIDECARS = {
    "a.png": png("red"),
    "a.txt": CAPTION.encode(),
    "b.png": png("blue"),
    "b.txt": b"There is a boat.",
}


@pytest.fixture
def client(url, chat):
    chat.play("sarashina-x", doubting_fireworks)
    with PageClient(url) as client:
        yield client


def send(client, files):
    token = client.call("begin_upload", files=len(files), size=0)
    for name, data in files.items():
        client.http.post(f"files/{token}/0", params={"name": name}, content=data)
    return token


def audit(client, token, file="", column=""):
    plan = {"run_ids": [], "path": "", "detail": None, "limit": None, "writer": None, "prompt": ""}
    upload = {"token": token, "file": file, "name": "night.zip"}
    client.call("start_audit", **plan, verifier=["sarashina-x", None], upload=upload, column=column)
    until(lambda: client.call("audit_status")["ended"])
    return client.call("audit_status")


def downloaded(client, id_, drop_flagged=False):
    token = client.call("download_cleaned", id=id_, drop_flagged=drop_flagged)
    until(lambda: client.call("export_progress", token=token)["ended"])
    assert client.call("export_progress", token=token)["error"] is None
    with zipfile.ZipFile(io.BytesIO(client.http.get(f"downloads/{token}").content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_download_follows_each_change_of_mind_with_no_new_call(client, arena, chat):
    id_ = audit(client, send(client, SIDECARS))["audit_id"]
    calls, files = len(chat.requests), downloaded(client, id_)
    log = json.loads(files.pop("night.changes.jsonl"))
    assert (log["before"], log["after"]) == (CAPTION, REPAIR)
    assert files == {f"night/{name}": data for name, data in (SIDECARS | {"a.txt": REPAIR.encode()}).items()}

    worst, sound = client.call("open_audit", id=id_, page=1)["result"]["answers"]
    for keep, verdict, text in [(False, "undone", CAPTION), (True, "kept", REPAIR), (True, "kept", REPAIR)]:
        client.call("decide_repair", id=id_, check_id=worst["check_id"], keep=keep)
        reviews = client.call("open_audit", id=id_, page=1)["reviews"]
        assert (reviews["reviewed"], [each["own"] for each in reviews["captions"]]) == (1, [verdict, None])
        assert downloaded(client, id_)["night/a.txt"] == text.encode()
    (labels,) = standing(arena.store)
    assert (labels.actor.kind, labels.answer_id) == ("person", worst["id"])
    assert len(arena.store.annotations.versions([worst["id"]])[worst["id"]]) == 2
    assert len(chat.requests) == calls
    with pytest.raises(Refused, match="Nothing was refuted"):
        client.call("decide_repair", id=id_, check_id=sound["check_id"], keep=False)


def test_a_column_can_be_chosen_after_a_refusal_without_another_upload(client, tmp_path):
    (outside := tmp_path / "secret.png").write_bytes(png("green"))
    rows = [{"image": name, "mine": CAPTION} for name in ("a.png", str(outside))]
    token = send(client, {"a.png": png("red"), "set.json": json.dumps(rows).encode()})
    found = client.call("uploaded_set", token=token, file=None, column="", encoding="")
    assert (found["file"], found["peek"]["columns"]) == ("set.json", ["image", "mine"])
    assert audit(client, token, "set.json")["error"]
    id_ = audit(client, token, "set.json", "mine")["audit_id"]
    page = client.call("open_audit", id=id_, page=1, phrase="fireworks")
    assert (page["total"], page["matching"]) == (2, 1)  # nothing outside the upload is read
    assert json.loads(downloaded(client, id_)["set.json"]) == [rows[0] | {"mine": REPAIR}, rows[1]]


def test_a_flagged_caption_is_left_out_until_its_flag_is_lifted(client):
    files = {f"img/10_night/{name}": data for name, data in SIDECARS.items()}
    files["img/10_night/a.txt"] = b"There are fireworks."
    id_ = audit(client, send(client, files))["audit_id"]
    check_id = client.call("open_audit", id=id_, page=1)["result"]["answers"][0]["check_id"]
    for keep in (True, False):
        client.call("decide_repair", id=id_, check_id=check_id, keep=keep)
        assert ("img/10_night/a.txt" in downloaded(client, id_, drop_flagged=True)) != keep
    assert downloaded(client, id_).items() > files.items()


@pytest.mark.parametrize("what", ["picture", "person"])
def test_the_uploaded_files_go_when_any_of_their_audit_is_erased(client, arena, what):
    other = {"c.png": png("green"), "c.txt": b"There is a tower."}
    first, second = (audit(client, send(client, files))["audit_id"] for files in (SIDECARS, other))
    picture = client.call("open_audit", id=first, page=1)["result"]["answers"][0]["picture"]["id"]
    erase(arena, what, picture if what == "picture" else arena.store.audits.get(first).owner.name)
    left = sorted(path.name for path in arena.home.rglob("?.txt"))
    assert left == (["c.txt"] if what == "picture" else [])
    if what == "picture":
        assert downloaded(client, second)["night/c.txt"] == other["c.txt"]
        with pytest.raises(Refused, match="gone from the server"):
            downloaded(client, first)


@pytest.mark.parametrize("file", ["", "set.parquet"])
def test_an_upload_goes_with_a_picture_that_was_never_checked(client, arena, file):
    table = pd.DataFrame({"images": [[png("red")], [png("red"), png("green")]], "text": [CAPTION] * 2})
    files = {file: table.to_parquet()} if file else SIDECARS | {"c.png": png("green")}
    id_ = audit(client, send(client, files), file)["audit_id"]
    other, held = (arena.store.pictures.add(normalise(png(each)), owner=None) for each in ("pink", "green"))
    erase(arena, "picture", other.id)
    back = downloaded(client, id_)
    if file:
        assert list(pd.read_parquet(io.BytesIO(back[file]))["text"]) == [REPAIR, CAPTION]
    erase(arena, "picture", held.id)
    assert list((arena.home / "audited-uploads").iterdir()) == []


def test_uploaded_pictures_come_back_with_their_new_captions(client, chat):
    chat.play("sarashina-x", captioner(CAPTION))
    files = downloaded(client, audit(client, send(client, {"a.png": png("red")}))["audit_id"])
    assert (files["night/a.png"], files["night/a.txt"]) == (png("red"), REPAIR.encode())
