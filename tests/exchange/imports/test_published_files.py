"""AMBER's and HallusionBench's own files, as sets and as answers."""

import json

import pytest
from PIL import Image

from arena.exchange.imports.answers import import_answers
from arena.exchange.imports.own_set import keep_set
from arena.workflows.benchmark.sets import SetChoice, open_set
from evaluators.reading.files import only_within
from tests.support.imports import entries, scores

QUERIES = [
    {"id": 1, "image": "AMBER_1.jpg", "query": "Say what is here."},
    {"id": 2, "image": "AMBER_1.jpg", "query": "Is there a boat?"},
    {"id": 3, "image": "AMBER_2.jpg", "query": "Is there a kite?"},
]
ANNOTATIONS = [
    {"id": 1, "type": "generative", "truth": ["boat", "sea"], "hallu": ["kite"]},
    {"id": 2, "type": "discriminative-attribute-state", "truth": "yes"},
    {"id": 3, "type": "discriminative-hallucination", "truth": "no"},
]
RESPONSES = [{"id": 3, "response": "Yes"}, {"id": 1, "response": "A boat."}, {"id": 2, "response": "Yes"}]
AMBER_SCORES = {"1": None, "2": 1, "3": 0}


def save(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(rows))
    return path


def draw(folder, *names):
    for shade, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (40, 40), (90 * shade, 0, 0)).save(folder / name)


@pytest.fixture
def queries(tmp_path):
    """As AMBER's repository has it, with the pictures unzipped at its top."""
    draw(tmp_path / "AMBER" / "image", "AMBER_1.jpg", "AMBER_2.jpg")
    save(tmp_path / "AMBER" / "data" / "annotations.json", ANNOTATIONS)
    return save(tmp_path / "AMBER" / "data" / "query" / "query_all.json", QUERIES)


def test_amber_s_questions_find_their_gold_and_pictures(arena, queries):
    examples = open_set(arena, SetChoice(str(queries))).loaded.examples
    assert [(e.item.id, e.item.prompt, e.item.gold, e.item.category) for e in examples] == [
        ("1", "Say what is here.", (), "generative"),
        ("2", "Is there a boat?", ("yes",), "discriminative-attribute-state"),
        ("3", "Is there a kite?", ("no",), "discriminative-hallucination"),
    ]
    assert examples[2].picture.read() == (queries.parents[2] / "image" / "AMBER_2.jpg").read_bytes()


@pytest.mark.parametrize("given", ["named", "stored", "beside", "repeated"])
def test_amber_s_responses_are_scored_by_their_ids(arena, queries, given):
    choice, file = None, queries.parents[2] / "mine.json"
    rows = RESPONSES
    if given == "named":
        choice = SetChoice(str(queries))
    elif given == "stored":
        choice = SetChoice(f"set:{keep_set(arena, SetChoice(str(queries)), 'upload', lambda *_: None).id}")
    elif given == "repeated":
        rows = [QUERIES[row["id"] - 1] | row for row in RESPONSES]
    done = import_answers(arena, save(file, rows), choice=choice)
    assert scores(arena, done) == AMBER_SCORES
    assert all(entry.stored.picture_id for entry in entries(arena, done))


def test_an_upload_takes_no_gold_from_outside_itself(arena, queries):
    draw(queries.parent, "AMBER_1.jpg", "AMBER_2.jpg")
    with only_within(queries.parent):
        assert not any(each.item.gold for each in open_set(arena, SetChoice(str(queries))).loaded.examples)


@pytest.mark.parametrize("repeated", [False, True])
def test_a_chosen_column_reaches_the_set_of_the_answers(arena, tmp_path, repeated):
    draw(tmp_path, "a.png")
    asked = {"id": "q", "image": "a.png", "ask": "Is it red?", "answer": "no"}
    file = save(tmp_path / "mine.json", [{**(asked if repeated else {}), "id": "q", "response": "No"}])
    choice = SetChoice(str(save(tmp_path / "set.json", [asked])))
    assert scores(arena, import_answers(arena, file, choice=choice, columns={"question": "ask"})) == {"q": 1}


def hallusion_rows(folder="./", number=str):
    figures = [(0, None, 1), (1, f"{folder}VS/chart/0_1.png", 1), (2, f"{folder}VS/chart/0_2.png", 0)]
    shared = {"category": "VS", "subcategory": "chart", "set_id": "0", "question_id": "0"}
    return [
        {**shared, "question": "Is it rising?", "filename": name}
        | {"visual_input": number(figure), "figure_id": number(figure), "gt_answer": number(gold)}
        for figure, name, gold in figures
    ]


@pytest.mark.parametrize(
    ("named", "unzipped", "number"),
    [
        ("./", ".", str),
        ("./", "hallusion_bench", int),
        ("./hallusion_bench/", "hallusion_bench", str),
        ("./hallusion_bench/", ".", float),
    ],
)
def test_hallusionbench_s_questions_and_results(arena, tmp_path, named, unzipped, number):
    draw(tmp_path / unzipped, "VS/chart/0_1.png", "VS/chart/0_2.png")
    rows = hallusion_rows(named, number)
    choice = SetChoice(str(save(tmp_path / "HallusionBench.json", rows)))
    examples = open_set(arena, choice).loaded.examples
    assert [(e.item.gold, bool(e.picture)) for e in examples] == [
        (("yes",), False),
        (("yes",), True),
        (("no",), True),
    ]
    results = [row | {"model_prediction": "Yes, it is."} for row in reversed(rows)]
    for given in (choice, None):
        done = import_answers(arena, save(tmp_path / "result.json", results), choice=given, model="mine")
        assert scores(arena, done) == {"VS_chart_0_0_0": 1, "VS_chart_0_1_0": 1, "VS_chart_0_2_0": 0}
        assert sum(bool(entry.stored.picture_id) for entry in entries(arena, done)) == 2
        assert not done.warnings
