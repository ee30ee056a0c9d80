"""The cap on a picture's tokens: kept, recorded, and without effect on a model that cannot reach it."""

import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from arena.config.settings import Settings
from arena.errors import ArenaError
from arena.models.catalog import Catalog
from arena.models.device import GB, Device
from arena.models.local import loading
from arena.models.local.picture_input import Sight
from arena.records.answers import ModelIdentity
from tests.models.asking import Reference, ask, load_engine, question


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    Image.new("RGB", (672, 504), "teal").save(path := tmp_path_factory.mktemp("large") / "large.png")
    return path


def picture_tokens(engine, picture):
    ids = engine.prompter.inputs(question(picture, "?", detail="high"))["input_ids"]
    return int((ids == engine.prompter._processor.image_token_id).sum())


@pytest.mark.parametrize(
    ("family", "cap", "expected"),
    [
        ("qwen3_vl", 108, 12 * 9),
        ("idefics3", 100, (2 * 2 + 1) * 16),
        ("internvl", 30, (3 * 2 + 1) * 4),
        ("gemma4", 200, 13 * 10),  # within its budget of 140
    ],
)
def test_a_large_picture_is_held_to_the_cap_and_the_answer_says_so(toy, large, family, cap, expected):
    engine = load_engine(toy(family), entry={"picture_tokens": cap})
    assert picture_tokens(engine, large) == expected
    (reply,) = ask(engine, question(large, "?", detail="high", tokens=2))
    assert (reply.model.picture_tokens, f"fit {cap} tokens" in str(reply.warning)) == (cap, True)


@pytest.mark.parametrize(
    "saved",
    [
        {"size": {"shortest_edge": 65_536, "longest_edge": 16_777_216}},
        {"min_pixels": 3136, "max_pixels": 12_845_056},
    ],
    ids=["Qwen3-VL", "Qwen2.5-VL"],
)
def test_a_phone_photo_under_qwen_s_own_settings(toy, tmp_path, pictures, saved):
    folder = shutil.copytree(toy("qwen3_vl"), tmp_path / "toy")
    config = json.loads((path := folder / "processor_config.json").read_text())
    config["image_processor"] |= saved
    path.write_text(json.dumps(config))
    Image.new("RGB", (4032, 3024)).save(photo := tmp_path / "photo.jpg")
    engine = load_engine(folder)
    assert picture_tokens(engine, photo) == 73 * 55  # the most within 4,096 at 4:3
    high, low = ask(engine, *(question(pictures[0], "?", detail=each, tokens=2) for each in ("high", "low")))
    assert (high.model.picture_tokens, high.warning, low.model.picture_tokens) == (4096, None, None)


def test_the_default_leaves_smolvlm_s_identity_and_tokens_alone(toy, large):
    request = question(large, "?", detail="high", tokens=2)
    (reply,) = ask(load_engine(toy("idefics3")), request)
    before = ModelIdentity("toy", str(toy("idefics3")), "r1", "none", "float32", "high")
    assert (reply.model, reply.warning) == (before, None)
    assert reply.usage.prompt_tokens == Reference(toy("idefics3")).answer(request)[0]


def test_an_unknown_family_s_picture_is_scaled_until_it_fits(toy, large, pictures, monkeypatch):
    monkeypatch.setattr(loading, "FAMILIES", {})
    engine = load_engine(toy("qwen2_vl"), entry={"picture_tokens": 100})
    assert 70 < picture_tokens(engine, large) <= 100
    replies = ask(engine, *(question(each, "?", detail="high", tokens=2) for each in (large, pictures[0])))
    assert [bool(reply.warning) for reply in replies] == [True, False]


@pytest.mark.parametrize("size", [(2000, 3), (3, 2000)])
@pytest.mark.parametrize("detail", ["low", "high"])
def test_a_thin_picture_is_not_scaled_to_nothing(tmp_path, size, detail):
    Image.new("RGB", size).save(path := tmp_path / "thin.png")
    sight = Sight(SimpleNamespace(image_processor=None), SimpleNamespace(limit=None, low_detail=None), 100)

    def a_token_for_each_pixel_of_length(images):
        return {"input_ids": np.zeros((1, max(images[0].size))), "size": images[0].size}

    short, long = sorted(sight.process(path, detail, a_token_for_each_pixel_of_length, 0)["size"])
    assert short == 1 and 80 < long <= 100


def test_a_cap_below_what_any_picture_takes_is_refused(toy):
    with pytest.raises(ArenaError, match="needs 70 tokens for a picture, and its picture_tokens is 50"):
        load_engine(toy("gemma4"), entry={"picture_tokens": 50})


def test_a_follow_up_keeps_the_cap_that_its_answer_had(home):
    catalog = Catalog(Settings(), home, Device("cpu", GB))
    then = ModelIdentity("qwen3-vl-2b", "Qwen/Qwen3-VL-2B-Instruct", "r", "int8", "onednn", "high")
    for cap in (None, 1000):
        capped = ModelIdentity(**vars(then) | {"picture_tokens": cap})
        assert catalog.spec_of(capped).identity("high", "r", "onednn") == capped
        assert (capped.id == then.id) == (cap is None)
