import json
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from arena.io.assets import ASSETS
from arena.workflows.benchmark.metrics import metrics
from arena.workflows.benchmark.sets import SetChoice, open_set, prepare
from evaluators.benchmarks import pope
from evaluators.benchmarks.protocol import Result
from evaluators.errors import ArenaError


def result(label, reply, category=""):
    item = pope.item_of({"id": 1, "text": "Is there a dog?", "label": label, "category": category})
    return Result(item, pope.score(item, reply))


@pytest.mark.parametrize(
    ("reply", "read"),
    [
        ("Yes, with no lead.", "no"),  # the published rule's quirks stay
        ("No, there is not.", "no"),
        ("Yes. It has no lead.", "yes"),
        ("There is a dog on the sofa.", "yes"),
        ("**No**", "assumed yes"),
        ("There isn't one.", "assumed yes"),
        ("", "assumed yes"),
    ],
)
def test_the_published_rule(reply, read):
    score = result("yes", reply).score
    assert (score.extracted, score.value) == (read, read != "no")


def test_the_figures_of_a_worked_example():
    outcomes = [("yes", "Yes")] * 3 + [("yes", "No"), ("no", "Yes"), ("no", "Hmm")] + [("no", "No")] * 4
    found = metrics(pope.figures([*(result(*each, "random") for each in outcomes)]))
    expected = {"accuracy": 0.7, "precision": 0.6, "recall": 0.75, "f1": 2 / 3, "yes_ratio": 0.5}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert (found["assumed_yes"], found["category_f1"]) == (1, {"random": pytest.approx(2 / 3)})


def test_a_model_that_never_says_yes_has_no_precision_to_divide():
    found = metrics(pope.figures([result("yes", "No"), result("no", "No")]))
    assert (found["accuracy"], found["precision"], found["f1"]) == (0.5, 0, 0)


def test_one_file_keeps_its_ids_and_a_folder_adds_the_split(tmp_path):
    (tmp_path / "coco").mkdir()
    (tmp_path / "val2014").mkdir()
    (tmp_path / "val2014" / "a.jpg").write_bytes(b"picture")
    row = {"question_id": 7, "image": "a.jpg", "text": "Is there a dog in the image?", "label": "no"}
    for split in ("popular", "random"):
        (tmp_path / "coco" / f"coco_pope_{split}.json").write_text(json.dumps(row))
    both = pope.load(tmp_path).examples
    assert [(e.item.id, e.picture.read()) for e in both] == [
        ("popular/7", b"picture"),
        ("random/7", b"picture"),
    ]
    alone = pope.load(tmp_path / "coco" / "coco_pope_random.json")
    [example] = alone.examples
    assert (example.item.id, example.item.prompt, len(alone.warnings)) == ("7", row["text"], 1)
    with pytest.raises(ArenaError, match=r"row 1: The picture a\.jpg is not"):
        example.picture.read()


def test_the_hub_s_table(tmp_path):
    shared = {"question_id": "1", "question": "Is there a dog?", "answer": "yes", "image_source": "val_1"}
    rows = [
        {**shared, "id": str(number), "category": split, "image": {"bytes": b"picture", "path": None}}
        for number, split in enumerate(("adversarial", "random"))
    ]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "test.parquet")
    found = [
        (e.item.id, e.item.category, e.item.case, e.picture.read()) for e in pope.load(tmp_path).examples
    ]
    assert found == [("0", "adversarial", "val_1", b"picture"), ("1", "random", "val_1", b"picture")]


def test_runs_from_the_hub_s_earlier_id_are_on_the_same_items(arena, make, tmp_path, monkeypatch):
    import datasets

    row = {"id": 0, "question": "A cat?", "answer": "no", "image_source": "val_1", "image": make.png()}
    table, asked = datasets.Dataset.from_parquet(str(make.parquet(tmp_path / "t.parquet", [row]))), []
    monkeypatch.setattr(datasets, "load_dataset", lambda name, *_, **__: asked.append(name) or table)
    today = prepare(arena, open_set(arena, SetChoice("pope"))).selection
    monkeypatch.setattr(pope, "REPOSITORY", "lmms-lab/POPE")
    assert prepare(arena, open_set(arena, SetChoice("pope"))).selection.id == today.id
    assert asked == ["lmms-lab-encoder/POPE", "lmms-lab/POPE"]


def test_another_label_is_refused():
    with pytest.raises(ArenaError, match="yes or no"):
        result("maybe", "Yes")


def test_the_starter_is_balanced_and_has_its_pictures():
    loaded = pope.load(ASSETS / "starters" / "pope")
    counts = Counter((each.item.category, each.item.gold) for each in loaded.examples)
    assert (list(counts.values()), loaded.warnings) == ([15] * 4, ())
