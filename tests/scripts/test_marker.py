import json

import pytest
from scipy.stats import mannwhitneyu

from evaluators.verification.fitting import auroc
from scripts.checking.figures import Outcome, share
from scripts.checking.marker import Marker


def test_the_marker(tmp_path):
    (tmp_path / "synonyms.txt").write_text(
        "person, man\ndog, puppy\nhot dog\ndining table, table\norange\ncat\n"
    )
    (tmp_path / "set").mkdir()
    row = {"picture": "pictures/a.jpg", "objects": [{"name": "person"}, {"name": "hot dog"}]}
    (tmp_path / "set" / "objects.jsonl").write_text(json.dumps(row))
    caption = "Two men eat hot dogs at an orange table. There is no cat, but puppies. A man waves."
    found = Marker(tmp_path / "set", tmp_path).mentions(caption, "a.jpg")
    assert {each.name: (each.true, len(each.spans)) for each in found} == {
        "person": (True, 2),
        "hot dog": (True, 1),
        "dog": (False, 1),
    }


def test_auroc_is_mann_and_whitney_s():
    false, true = [0.9, 0.4, 0.4], [0.1, 0.4, 0.5, 0.2]
    expected = mannwhitneyu(false, true).statistic / 12
    assert auroc(true, false) == pytest.approx(expected)


def test_shares():
    outcomes = [Outcome("a", False, False), Outcome("a", False, True), Outcome("b", True, True)]
    assert (share(outcomes, true=False, kept=False).value, share(outcomes, true=True, kept=True).value) == (
        0.5,
        1,
    )
