"""`lab.locate` and its command, on toy models and on the real ones."""

import json

import pytest
from PIL import Image

import arena as api
from arena.io.assets import ASSETS
from tests.support.comparisons import command


@pytest.fixture
def lab(chat, home):
    settings = home / "arena.toml"
    settings.write_text("workers = false\n" + settings.read_text())
    with api.open() as opened:
        yield opened


def test_the_command_prints_what_python_returns_and_saves_the_overlay(lab, toy, pictures, tmp_path):
    model = f"{toy('qwen2_vl')}:none"
    found = lab.locate(pictures[0], "**赤い塔**。", model=model)
    run = command("locate", pictures[0], "赤い塔", "-m", model, "-o", tmp_path / "map.png", "--json")
    printed = json.loads(run.stdout)
    assert (printed["phrase"], printed["model"]) == (found.phrase, "qwen2_vl:none@low")
    assert (printed["point"], printed["box"]) == (list(found.point), list(found.box))
    assert len(found.map[0]) / len(found.map) == pytest.approx(140 / 84)
    with Image.open(tmp_path / "map.png") as overlay:
        assert (overlay.format, overlay.size) == ("PNG", (140, 84))
    assert "not proof" in found._repr_html_()
    with pytest.raises(api.ArenaError, match="cannot be written"):
        found.save(tmp_path / "missing" / "map.png")


def test_a_model_that_cannot_read_japanese_is_asked_in_english(lab, toy, pictures, monkeypatch):
    monkeypatch.setattr("arena.workflows.look.locating.reads_japanese", lambda *_: False)
    model = f"{toy('qwen2_vl')}:none"
    japanese, english = (lab.locate(pictures[0], phrase, model=model) for phrase in ("赤い塔", "red tower"))
    assert (japanese.phrase, japanese.point) == ("赤い塔", english.point)
    assert japanese.map[0] == pytest.approx(english.map[0], abs=0.01)
    with pytest.raises(api.ArenaError, match="dictionary lacks “ぬぽぽ”"):
        lab.locate(pictures[0], "ぬぽぽ", model=model)


@pytest.mark.parametrize(
    ("phrase", "model", "cause"),
    [
        (" 。", "qwen-x", "Give a word"),
        ("x" * 201, "qwen-x", "200 characters"),
        ("cat", "qwen-x", "is hosted"),
    ],
)
def test_a_mistake_is_named(lab, pictures, phrase, model, cause):
    with pytest.raises(api.ArenaError, match=cause):
        lab.locate(pictures[0], phrase, model=model)


def test_a_family_without_a_map_says_so(lab, toy, pictures):
    with pytest.raises(api.ArenaError, match="mllama gives no map"):
        lab.locate(pictures[0], "cat", model=f"{toy('mllama')}:none")


@pytest.mark.real
def test_a_real_model_tells_the_tower_from_the_crane(lab):
    picture = ASSETS / "scenes" / "tokyo" / "picture.jpg"
    tower, crane = (
        lab.locate(picture, phrase, "smolvlm-500m", detail="low") for phrase in ("tower", "crane")
    )
    assert 0.7 < tower.point[0] < 0.87  # where the scene draws each
    assert 0.28 < crane.point[0] < 0.64
    assert min(tower.yes, crane.yes) > 0.5
