"""A toy with Sarashina's layout, as remote code, with each preset's own pins and settings."""

import json
import subprocess
from pathlib import Path

import pytest
from PIL import Image

import arena
from arena.config.settings import Settings
from arena.models.catalog import Catalog
from arena.models.environments import environment_folder, prepare_environment

BUILDER = Path(__file__).parents[1] / "support" / "toy_sarashina.py"
SAYS = "はい、猫がいます。"  # to everything, after a lone space: はい at 0.9, and 猫 at 0.6


@pytest.fixture(scope="module", params=["sarashina2-vision-8b", "sarashina2.2-vision-3b"])
def preset(request, tmp_path_factory):
    return Catalog(Settings(), tmp_path_factory.getbasetemp()).presets[request.param]


@pytest.fixture(scope="module")
def lab(preset, tmp_path_factory):
    home = tmp_path_factory.mktemp("sarashina")
    folder = environment_folder(home / "environments", preset.requirements)
    subprocess.run([prepare_environment(folder, preset.requirements), BUILDER, home / "toy"], check=True)
    entry = preset.model_dump(include={"remote_code", "requirements", "prompt_style", "japanese"})
    entry |= {"id": "toy", "stop": ["\n###"]}
    table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in entry.items())
    (home / "arena.toml").write_text(f'allow_remote_code = ["toy"]\n[models.toy]\n{table}')
    with pytest.MonkeyPatch.context() as patch, arena.open(home) as opened:
        patch.setenv("HF_MODULES_CACHE", str(home / "modules"))
        yield opened


@pytest.fixture
def picture(tmp_path):
    Image.new("RGB", (112, 56), "red").save(path := tmp_path / "red.png")
    return path


def test_a_comparison_of_its_quantizations(lab, preset, picture):
    answers = lab.ask(picture, "何がいますか？", ["toy:none", "toy:int8", "toy:nf4"]).answers
    assert [(each.error, each.text, each.stop_reason) for each in answers] == [(None, SAYS, "finished")] * 3
    assert {each.quantization for each in answers} == {"none", "int8", "nf4"}
    assert all(each.runtime.endswith(preset.requirements[0].replace("==", " ")) for each in answers)


def test_a_picture_takes_a_token_for_every_28_pixels_square(lab, picture):
    small, large = (
        lab.ask(each, "何がいますか？", "toy:none").answers[0].prompt_tokens
        for each in (picture, Image.new("RGB", (224, 112)))
    )
    assert large - small == 8 * 4 - 4 * 2


def test_a_check_in_japanese_reads_past_the_opening_space(lab, picture):
    claims = lab.verify(picture, caption="猫がいます。", verifier="toy:int8").claims
    (claim,) = (each for each in claims if each.kind == "object")
    (probe,) = claim.probes
    assert (claim.phrase, claim.verdict, probe.reply) == ("猫", "supported", "はい")
    assert "猫" in probe.prompt and probe.agreement == pytest.approx(0.9, abs=0.02)


def test_the_paper_s_mode_asks_about_the_unsure_word(lab, picture):
    result = lab.verify(picture, "toy:none", mode="paper", prompt="この画像を説明してください。")
    (trigger,) = result.triggers
    assert (result.caption, result.refined, trigger.word, trigger.verdict) == (SAYS, SAYS, "猫", "supported")
    assert trigger.probability == pytest.approx(0.6, abs=0.02)
    assert trigger.probes[0].agreement == pytest.approx(0.9, abs=0.02)
