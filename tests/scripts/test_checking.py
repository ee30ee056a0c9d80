import json
import random
import tomllib

import pytest
from pydantic import TypeAdapter

from evaluators.verification.calibration import Calibration, Rule
from evaluators.verification.fitting import fitted_weights
from scripts.checking import examples
from scripts.checking.fit import as_toml
from scripts.checking.recorded import Replies


def test_the_fit_finds_the_weights_that_made_the_labels():
    chance, truth = random.Random(0), Rule({"intercept": -1, "yes_no": -2})
    features = [{"intercept": 1, "yes_no": chance.gauss(0, 1)} for _ in range(4000)]
    false = [chance.random() < truth.doubt(each) for each in features]
    true, faults = [i for i, f in enumerate(false) if not f], [[i] for i, f in enumerate(false) if f]
    found = fitted_weights([("", each) for each in features], true, faults, {"": ["yes_no"]}, ridge=1)
    assert found[""] == pytest.approx(truth.weights, abs=0.15)


def test_a_calibration_is_read_as_it_was_written():
    written = {
        "org/model": Calibration({"en": {"object": Rule(refuted_from=0.7), "action": Rule()}}, "int8@low")
    }
    assert TypeAdapter(dict[str, Calibration]).validate_python(tomllib.loads(as_toml(written))) == written


def test_a_measurement_asks_only_what_it_has_not_kept(tmp_path):
    asked = []

    def ask(new):
        asked.extend(new)
        return [each.upper() for each in new]

    Replies(tmp_path / "kept.json").to(["a", "b"], str, ask)
    assert Replies(tmp_path / "kept.json").to(["b", "c", "c"], str, ask) == ["B", "C", "C"]
    assert asked == ["a", "b", "c"]


def test_a_side_is_said_only_of_a_lone_thing_well_off_centre(tmp_path):
    boxes = [("cat", 0.0, 0.3), ("dog", 0.4, 0.7), ("cup", 0.0, 0.3), ("cup", 0.7, 1.0)]
    objects = [{"name": name, "box": [left, 0, right, 1]} for name, left, right in boxes]
    (tmp_path / "coco" / "tune").mkdir(parents=True)
    (tmp_path / "coco" / "tune" / "objects.jsonl").write_text(
        json.dumps({"picture": "a.jpg", "objects": objects})
    )
    assert {each.caption: each.true for each in examples.sides(tmp_path, "tune")} == {
        "The cat is on the left side of the picture.": True,
        "The cat is on the right side of the picture.": False,
    }
