"""The check on the shipped scenes, with the real verifier and its witnesses."""

import tomllib
from pathlib import Path

import pytest

import arena

pytestmark = pytest.mark.real
SCENES = Path(__file__).parents[2] / "assets" / "scenes"
FALSE = [
    ("tokyo", "The Eiffel Tower stands behind a crane.", "Tokyo Tower stands behind a crane."),
    ("tokyo", "クレーンの奥にエッフェル塔があります。", "クレーンの奥に東京タワーがあります。"),
    ("tokyo", "Tokyo Tower is on the left of the picture.", "Tokyo Tower is on the right of the picture."),
    ("tokyo", "東京タワーは画像の左側にあります。", "東京タワーは画像の右側にあります。"),
    ("yokohama", "This is London at dusk.", "This is Yokohama at dusk."),
    ("yokohama", "これはロンドンの夜景です。", "これは横浜の夜景です。"),
]


def test_the_scenes_are_corrected_and_their_reference_answers_left(home):
    (home / "arena.toml").write_text('detail = "low"')
    with arena.open(home) as lab:

        def check(scene, caption):
            return lab.verify(
                next((SCENES / scene).glob("picture.*")), caption=caption, verifier="smolvlm-500m:int8"
            )

        assert [check(scene, false).refined for scene, false, _ in FALSE] == [true for *_, true in FALSE]
        for caption, word in (
            ("ペットボトルとして出します。", "ペットボトル"),
            ("Put it out with the PET bottles.", "bottles"),
        ):
            (claim,) = (each for each in check("garbage", caption).claims if each.kind == "object")
            assert word in claim.phrase and claim.verdict == "unsure"
        for path in SCENES.glob("*/scene.toml"):
            questions = tomllib.loads(path.read_text(encoding="utf-8"))["questions"]
            for reference in (text for each in questions for text in each["reference"].values()):
                result = check(path.parent.name, reference)
                assert (result.refined, result.counts.refuted) == (reference, 0)
