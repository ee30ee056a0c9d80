import json
import re
import sqlite3
import zipfile
from contextlib import closing

import pytest

import arena as api
from arena.errors import ArenaError
from arena.exchange.demo import RECORDING, demo_home, fill_demo
from arena.exchange.space.folder import Plan, write_space
from arena.io.assets import ASSETS
from arena.io.pictures import normalise_file
from arena.records.answers import UNKNOWN_WRITER
from arena.workflows.context import Arena
from arena.workflows.demo import load_recording
from arena.workflows.look.phrases import things_in
from arena.workflows.scenes import Scenes


@pytest.fixture
def tour(home):
    fill_demo(home)
    return load_recording(home).tour


def test_the_recording_is_small_and_holds_nothing_of_the_machine_that_made_it():
    assert RECORDING.stat().st_size < 5_000_000
    with zipfile.ZipFile(RECORDING) as archive:
        names = {name for name in archive.namelist() if not name.startswith("pictures/")}
        assert names == {"arena.db", "arena.toml", "demo.json"}
        for name in names:
            assert not re.findall(rb"/(?:tmp|home|root|work|Users)/\w+", archive.read(name))


def test_nobody_has_voted_labelled_or_judged(home, tour):
    with closing(sqlite3.connect(home / "arena.db")) as database:
        for table in ("ballots", "annotations", "judgments", "stars"):
            assert database.execute(f"select count(*) from {table}").fetchone() == (0,)
        assert database.execute("select count(*) from actors where kind = 'person'").fetchone() == (0,)


def test_it_holds_two_runs_of_each_set_a_control_and_maps_for_every_claim(home, tour):
    with api.open(home) as lab:
        runs, answers = lab.runs(), lab.answers()
    for _, of_a_set in runs.groupby("benchmark"):
        assert sorted(of_a_set.control.fillna("")) == ["", "", "none"]
    assert len(runs) == 6 and runs.complete.all()
    written = answers[~answers.model.str.startswith("smolvlm-")]
    assert set(written.model.str.removesuffix("+refined")) == {UNKNOWN_WRITER.label} and len(written) == 2 * 4
    with Arena(home) as arena:
        for item in arena.store.audits.items(tour.audit_id):
            caption = arena.store.answers.get(item.answer_id)
            recorded = load_recording(home).maps_by(caption.reply.model.label, caption.picture_id)
            assert caption.reply.tokens and {t.phrase for t in things_in(caption.reply.text)} <= set(recorded)


def test_its_pictures_are_ours(home, tour):
    files = (normalise_file(path) for path in ASSETS.rglob("*") if path.suffix in (".jpg", ".png"))
    with Arena(home) as arena:
        ours = {arena.store.pictures.as_stored(each).picture.id for each in files}
        others = {picture.id for picture in arena.store.pictures.all()} - ours
    assert len(others) == 1  # a scene with a box hidden


def test_what_was_caught_is_false_by_the_scenes_own_description(home, tour):
    with Arena(home) as arena:
        check = arena.store.checks.get(tour.check_id)
        caption, repaired = map(arena.store.answers.get, (check.caption_id, check.refined_id))
    assert caption.picture_id == normalise_file(ASSETS / "scenes/yokohama/picture.jpg").picture.id
    assert "The only text is the clock's" in (ASSETS / "scenes/yokohama/scene.toml").read_text("utf-8")
    assert tour.caught == "street signs"
    assert "street signs" in caption.reply.text and "signs" not in repaired.reply.text


def test_each_scene_is_corrected_to_words_of_its_own_description_in_both_languages(home, tour):
    with Arena(home) as arena:
        scenes, corrected = {each.picture.id: each for each in Scenes(arena).shipped()}, set()
        for opening in tour.openings:
            check = arena.store.checks.get(opening.check_id)
            picture_id = arena.store.answers.get(check.caption_id).picture_id
            (right,) = {each.correction for each in check.findings if each.verdict == "refuted"}
            assert right in str(scenes[picture_id].about.description)
            corrected.add((picture_id, opening.language))
    assert len(corrected) == 6


def test_a_folder_of_an_earlier_release_opens_and_gains_the_new_recording(home, tour):
    with api.open(home) as lab:
        lab.vote(lab.comparison(tour.blind_ids[0]).battle_id, "tie")
    earlier = json.loads((home / "demo.json").read_text(encoding="utf-8"))
    del earlier["tour"]["openings"], earlier["tour"]["disputed_id"]
    (home / "demo.json").write_text(json.dumps(earlier))
    assert load_recording(home).tour.blind_ids == tour.blind_ids
    fill_demo(home)
    with api.open(home) as lab:
        assert list(lab.votes().winner) == ["tie"] and load_recording(home).tour == tour


def test_a_second_start_keeps_what_was_added(home, tour):
    with api.open(home) as lab:
        lab.vote(lab.comparison(tour.blind_ids[0]).battle_id, "tie")
    fill_demo(home)
    with api.open(home) as lab:
        assert list(lab.votes().winner) == ["tie"]


def test_its_folder_is_not_the_users(home):
    assert home not in (demo_home(), *demo_home().parents)


def test_a_damaged_description_is_named_and_mended(home, tour):
    (home / "demo.json").write_text("{")
    with pytest.raises(ArenaError, match=r"demo\.json is damaged"):
        load_recording(home)
    fill_demo(home)
    assert load_recording(home).tour == tour


def test_a_demo_space_needs_no_model_and_takes_no_private_records(tmp_path):
    write_space(tmp_path / "space", Plan("none", demo=True))
    assert "torch" not in (tmp_path / "space/requirements.txt").read_text()
    with pytest.raises(ArenaError, match="A demo runs no models"):
        Plan("cpu", demo=True)
    with pytest.raises(ArenaError, match="takes no --seed"):
        write_space(tmp_path / "seeded", Plan("none", demo=True), seed=RECORDING)
