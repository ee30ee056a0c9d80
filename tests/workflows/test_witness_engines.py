from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from arena.config.settings import Settings
from arena.errors import ArenaError
from arena.models.witnesses import embeddings, siglip
from arena.models.witnesses.ocr import has_flat_colours, read_lines
from arena.workflows.check.witnesses import WITNESSES, witnesses_for
from arena.workflows.probing import Watch
from evaluators.claims import english, japanese
from evaluators.claims.grammar import Claim
from evaluators.verification.witnesses.senses import WHOLE

EN, JA = english.GRAMMAR, japanese.GRAMMAR
SCENES = {path.parent.name: path for path in Path(__file__).parents[2].glob("assets/scenes/*/picture.*")}


@pytest.fixture
def embedded(monkeypatch, tmp_path):
    """The texts that a scripted SigLIP was given."""
    given = []

    def of_texts(texts):
        given.extend(texts)
        return np.ones((len(texts), 2), np.float32)

    model = SimpleNamespace(of_texts=of_texts, of_image=lambda _: np.ones(2, np.float32), scale=3, bias=-1)
    monkeypatch.setattr(siglip.Matcher, "_model", model)
    monkeypatch.setattr(embeddings, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return given


def test_the_list_is_embedded_once_and_a_captions_words_are_never_kept(embedded, tmp_path):
    def score():
        return siglip.Matcher(SCENES["tokyo"], ["Paris"], print)(["Paris", "my house"], WHOLE)

    assert score() == score() == [5, 5]
    assert embedded == ["Paris", "my house", "my house"]
    [kept] = (tmp_path / "cache").iterdir()
    kept.write_bytes(kept.read_bytes()[:50])
    assert score() == [5, 5]


def test_a_model_that_will_not_load_is_an_error_that_says_why(monkeypatch, tmp_path):
    def damaged(*_):
        raise OSError("the file is cut short")

    monkeypatch.setattr(siglip.download, "find_weights", lambda _: SimpleNamespace(folder=tmp_path))
    monkeypatch.setattr(siglip, "_loaded", damaged)
    with pytest.raises(ArenaError, match="SigLIP 2 could not be run: the file is cut short"):
        siglip.Matcher(SCENES["tokyo"], [], print)(["Paris"], WHOLE)


def test_only_the_leaflet_has_flat_colours():
    assert [name for name, path in SCENES.items() if has_flat_colours(path)] == ["garbage"]


@pytest.mark.real
@pytest.mark.parametrize(
    ("scene", "grammar", "kind", "subject", "value", "agrees", "better"),
    [
        ("tokyo", EN, "name", "Eiffel Tower", "", False, "Tokyo Tower"),
        ("tokyo", JA, "name", "エッフェル塔", "", False, "東京タワー"),
        ("tokyo", JA, "name", "東京タワー", "", True, None),
        ("tokyo", EN, "position", "tower", "left", False, "right"),
        ("tokyo", JA, "position", "塔", "left", False, "right"),
        ("tokyo", JA, "position", "タワー", "left", False, "right"),
        ("tokyo", JA, "position", "エッフェル塔", "left", False, "right"),
        ("tokyo", EN, "position", "Tokyo Tower", "right", True, None),
        ("yokohama", EN, "name", "London", "", False, "Yokohama"),
        ("yokohama", JA, "name", "ロンドン", "", False, "横浜"),
        ("yokohama", EN, "name", "Minato Mirai", "", True, None),
        ("yokohama", EN, "writing", "clock", "18:25", False, "18:24"),
        ("garbage", JA, "object", "ペットボトル", "", False, None),
        ("garbage", JA, "object", "キャップ", "", True, None),
    ],
)
def test_the_scenes(home, scene, grammar, kind, subject, value, agrees, better):
    claim = Claim(kind, (0, 1), ((0, 1),), subject, value, "")
    witnesses = witnesses_for(
        SimpleNamespace(home=home, settings=Settings()), [*WITNESSES], SCENES[scene], Watch()
    )
    [witness] = [each for each in witnesses if each.sees(claim, grammar)]
    [probe] = witness.evidence([claim], grammar)
    assert (probe.agreement > 0.5, probe.better) == (agrees, better)


@pytest.mark.real
def test_a_blank_picture_is_read_in_silence(tmp_path, capfd):
    Image.new("RGB", (200, 100), "white").save(tmp_path / "blank.png")
    assert read_lines(tmp_path / "blank.png") == []
    assert capfd.readouterr() == ("", "")
