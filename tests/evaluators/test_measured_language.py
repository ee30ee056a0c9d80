"""A claim shows only a figure that was measured in its language."""

import re
from pathlib import Path

from evaluators.verification.calibration import WITNESSES, calibration_of

MANUAL = Path(__file__).parents[2] / "docs" / "verifying.md"


def japanese_figures(model):
    calibration = calibration_of(model)
    rules = {topic: calibration.rule(topic, "ja") for topic in calibration.rules["en"]}
    return {topic: rule.auroc for topic, rule in rules.items() if rule.auroc is not None}


def test_japanese_shares_english_rules_but_not_their_figures():
    published = re.search(r"\| Japanese objects, AUROC \|[^|]*\| (0\.\d+)", MANUAL.read_text("utf-8"))
    assert japanese_figures("HuggingFaceTB/SmolVLM-500M-Instruct") == {"object": float(published[1])}
    assert [*japanese_figures(WITNESSES)] == ["name"]  # the only one that is fitted on Japanese claims
    assert calibration_of(WITNESSES).rule("side", "en").auroc is not None
