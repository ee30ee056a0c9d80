import io
import json
import math
import pickle
import shutil
import threading
from dataclasses import asdict, replace

import datasets
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from datasets.fingerprint import Hasher
from PIL import Image

import arena as api
from arena.models.pool import Pool
from arena.models.protocol import Alternative
from arena.workflows.check import verifier
from evaluators.verification.calibration import UNMEASURED
from tests.support.calls import png
from tests.support.captions import CAPTION, doubting_fireworks
from tests.support.chat_server import Fails
from tests.support.comparisons import command
from tests.support.watchers import Watcher, harbour

CLEAN = "There is a tower."
CAPTIONS = [CLEAN, CAPTION, "There are fireworks.", "Il y a une tour dans la ville.", "Thank you."]


@pytest.fixture
def checker(chat):
    chat.play("third-x", doubting_fireworks)
    yield (made := api.Checker("third-x"))
    made.close()


def test_it_gives_an_audits_results_with_the_same_calls_and_stores_nothing(checker, chat, home, tmp_path):
    (picture := tmp_path / "p.png").write_bytes(png())
    got = pickle.loads(pickle.dumps(checker))({"picture": [picture] * 5, "caption": CAPTIONS})
    assert [each.name for each in home.iterdir()] == ["arena.toml"]
    assert got["outcome"] == ["nothing_refuted", "rewritten", "flagged", "other_language", "no_claims"]
    assert got["refined"] == [CLEAN, CLEAN, *CAPTIONS[2:]]

    asked, chat.requests = chat.requests, []
    rows = [json.dumps({"picture": "p.png", "caption": each}) for each in CAPTIONS]
    (table := tmp_path / "captions.jsonl").write_text("\n".join(rows))
    audited = json.loads(command("audit", table, "--verifier", "third-x", "--json").stdout)["answers"]
    for row in audited:
        own = {name: values[CAPTIONS.index(row["text"])] for name, values in got.items()}
        assert json.loads(own["claims"]) == row["claims"]
        assert (own["refined"], own["flagged"]) == (row["refined"], row["flagged"])
        assert own["error"] == (row["error"] or "")
        assert math.isnan(own["doubt"]) if row["doubt"] is None else own["doubt"] == row["doubt"]
    assert set(map(json.dumps, asked)) == set(map(json.dumps, chat.requests))


def test_a_picture_comes_in_any_form_and_a_bad_row_costs_only_itself(checker, chat, tmp_path):
    (file := tmp_path / "p.png").write_bytes(png())
    image = Image.open(io.BytesIO(png()))
    good = [png(), file, str(file), image, np.asarray(image), [image], {"bytes": None, "path": str(file)}]
    assert checker(good, [CAPTION] * 7)["refined"] == [CLEAN] * 7
    bad = [b"text", None, str(tmp_path / "lost.png"), [image, image], png(), png(), png()]
    got = checker(bad, [CAPTION] * 4 + [["a", "b"], None, CAPTION])
    assert got["outcome"] == ["failed"] * 5 + ["empty_caption", "rewritten"]
    assert got["refined"][:4] == [CAPTION] * 4
    causes = ["not a picture", "one picture", "lost.png", "one picture", "one text", "empty", ""]
    assert all(cause in error for cause, error in zip(causes, got["error"], strict=True))
    chat.play("third-x", Fails(400, {"message": "too wide"}))
    assert "too wide" in checker([png()], [CAPTION])["error"][0]


@pytest.mark.parametrize("kind", [dict, pd.DataFrame, pa.table])
def test_a_batch_comes_back_as_its_own_kind_with_its_own_columns(checker, kind):
    batch = kind({"id": [7], "scan": [png()], "alt": [CAPTION], "error": ["mine"]})
    got = api.Checker("third-x", picture="scan", caption="alt", prefix="check_")(batch)
    assert type(got) is type(batch)
    row = pa.table(got).to_pylist()[0]
    assert (row["id"], row["alt"], row["error"], row["check_refined"]) == (7, CAPTION, "mine", CLEAN)


@pytest.mark.parametrize(
    ("batch", "advice"),
    [
        ({"image": png(), "text": CAPTION}, "batched=True"),
        ({"image": [], "alt": []}, "image, alt.*caption=NAME"),
        ({"image": [], "text": [], "refined": []}, "prefix"),
    ],
)
def test_a_mistake_in_the_call_is_named(checker, batch, advice):
    with pytest.raises(api.ArenaError, match=advice):
        checker(batch)


def test_in_datasets_the_types_hold_from_a_failed_first_batch_and_pictures_keep_their_bytes(checker):
    pictures = [{"bytes": each, "path": "p.png"} for each in (b"damaged", png(), png())]
    rows = datasets.Dataset.from_dict({"image": pictures, "text": [CAPTION, CAPTION, CLEAN]})
    fingerprint = Hasher.hash(checker)
    got = rows.cast_column("image", datasets.Image()).map(checker, batched=True, batch_size=1)
    assert (got["refined"], got["outcome"][0]) == ([CAPTION, CLEAN, CLEAN], "failed")
    assert got.data["image"].to_pylist() == pictures
    assert fingerprint == Hasher.hash(api.Checker("third-x")) != Hasher.hash(api.Checker("fourth-x"))
    assert Hasher.hash(checker) == fingerprint


def test_a_pickle_holds_no_secret_and_needs_no_data_folder(chat, home, tmp_path, monkeypatch):
    settings = f'database_url = "sqlite:///{tmp_path}/hunter2.db"\n[models.own]\nid = "third-x"\n'
    (home / "arena.toml").write_text(f'{settings}base_url = "{chat.url}"\napi_key_env = "OWN_KEY"\n')
    monkeypatch.setenv("OWN_KEY", "sk-first")
    checker = api.Checker("own")
    checker([png()], [CLEAN])
    sent = pickle.dumps(checker)
    checker.close()
    assert b"sk-first" not in sent and b"hunter2" not in sent
    shutil.rmtree(home)
    monkeypatch.setenv("OWN_KEY", "sk-second")
    chat.play("third-x", doubting_fireworks)
    assert pickle.loads(sent)([png()], [CAPTION])["refined"] == [CLEAN]
    checker.close()
    assert (chat.keys[-1], home.exists()) == ("Bearer sk-second", False)


def test_a_servers_slots_are_filled_from_several_captions(checker, chat):
    together = threading.Barrier(8, timeout=20)

    def reply(request):
        together.wait()
        return doubting_fireworks(request)

    chat.play("third-x", reply)
    assert checker([png()] * 4, [CLEAN] * 4)["outcome"] == ["nothing_refuted"] * 4  # two calls each


def test_a_local_model_is_loaded_once_for_all_copies(batches, monkeypatch):
    loads, load = [], Pool._load
    monkeypatch.setattr(Pool, "_load", lambda *given: loads.append(1) or load(*given))
    sent = pickle.dumps(checker := api.Checker("honest"))
    outcomes = [pickle.loads(sent)([harbour()], [CLEAN])["outcome"] for _ in range(2)]
    checker.close()
    assert (outcomes, loads) == ([["nothing_refuted"]] * 2, [1])


def test_a_worker_without_the_users_list_of_places_says_so(chat, home):
    (home / "places.toml").write_text("# none yet")
    checker = api.Checker("third-x")
    (home / "places.toml").unlink()
    with pytest.raises(api.ArenaError, match=r"places\.toml is not the same here"):
        checker([png()], [CLEAN])


def test_it_takes_the_same_closer_look(batches, home, monkeypatch):
    def short_sighted(self, index, request, answer=Watcher._done):
        done = answer(self, index, request)
        misses = Image.open(request.picture).width == 160 and not request.looks_at
        return replace(done, alternatives=(Alternative("No", 0.99),)) if misses else done

    monkeypatch.setattr(Watcher, "_done", short_sighted)
    monkeypatch.setattr(verifier, "calibration_of", lambda _: replace(UNMEASURED, measured_at="int8@low"))
    before, checker = set(home.iterdir()), api.Checker("honest")
    claims = json.loads(checker([harbour()], [CLEAN])["claims"][0])
    checker.close()
    assert set(home.iterdir()) == before
    assert [probe["box"] for probe in claims[1]["probes"]] == [None, [0.4, 0.0, 1.0, 0.6]]
    with api.open() as lab:
        stored = lab.verify(harbour(), caption=CLEAN, verifier="honest").claims
    assert claims == json.loads(json.dumps([*map(asdict, stored)]))
