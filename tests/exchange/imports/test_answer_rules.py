"""Nothing in a file of answers changes silently."""

import json

import pytest

from arena.errors import ArenaError
from arena.exchange.imports import answer_runs
from arena.exchange.imports.answers import import_answers
from arena.workflows.benchmark.sets import SetChoice
from evaluators.reading.layouts import MAX_ANSWER_CHARACTERS
from tests.support.commands import command
from tests.support.earlier_pictures import keep_red_square
from tests.support.imports import entries, others, scores, warned, write
from tests.support.sets import colour_set


@pytest.fixture
def take(arena, tmp_path):
    colour_set(tmp_path)

    def imported(*rows, set=None, **options):
        choice = set and SetChoice(str(tmp_path / set))
        return import_answers(arena, write(tmp_path / "mine.jsonl", *rows), choice=choice, **options)

    return imported


@pytest.mark.parametrize("clue", [{"prompt": "Colour 2?"}, {"image": "C:\\shots\\Blue.PNG"}])
@pytest.mark.parametrize("id_", [{"id": 1}, {"id": 0}, {}])
def test_a_set_without_ids_is_joined_by_picture_or_question(arena, take, clue, id_):
    done = take({**id_, **clue, "response": "blue"}, set="colours.csv")
    assert scores(arena, done) == {"1": None, "2": None, "3": 1, "4": None}


def test_an_id_is_taken_for_a_row_s_number_only_on_the_user_s_word(arena, take):
    with pytest.raises(ArenaError, match=r"go by their row numbers.*--column id=id"):
        take({"id": 3, "response": "blue"}, set="colours.csv")
    done = take({"id": 3, "response": "blue"}, set="colours.csv", columns={"id": "id"})
    assert scores(arena, done)["3"] == 1


def test_our_export_s_name_for_the_picture_confirms_a_number(arena, take):
    row = {"item_id": 3, "image": "pictures/0f.png", "image_name": "blue.png", "text": "blue"}
    assert scores(arena, take(row, set="colours.csv"))["3"] == 1


def test_a_set_s_own_numbers_need_no_proof(arena, take, tmp_path):
    (tmp_path / "s.csv").write_text("id,image,question,answer\n1,red.png,Hue?,red\n2,blue.png,Hue?,blue")
    assert scores(arena, take({"id": 2, "response": "blue"}, set="s.csv")) == {"1": None, "2": 1}


def test_a_repeated_id_moves_no_answer_to_another_row(arena, take, tmp_path):
    rows = "3,red.png,Hue?,red\n1,blue.png,Hue?,blue\n1,red.png,Shape?,square"
    (tmp_path / "s.csv").write_text(f"id,image,question,answer\n{rows}")
    done = take(
        {"id": 3, "response": "red"}, {"id": 1, "prompt": "Shape?", "response": "square"}, set="s.csv"
    )
    assert scores(arena, done) == {"3": 1, "1#2": None, "1#3": 1}
    with pytest.raises(ArenaError, match="several items of s have the id '1'"):
        take({"id": 1, "response": "blue"}, set="s.csv")


@pytest.mark.parametrize("clue", [{"prompt": "A cat?\nSay yes or no."}, {"image": "blue.png"}])
def test_answers_to_another_set_with_the_same_ids_are_refused(take, tmp_path, clue):
    (tmp_path / "s.csv").write_text("id,image,question,answer\n7,red.png,A car?,no\n8,blue.png,A cat?,yes")
    with pytest.raises(ArenaError, match="row 1: item 7 of s has another picture or question"):
        take({"id": 7, "response": "no", **clue}, set="s.csv")


def test_a_question_or_gold_that_differs_from_the_set_s_is_kept_and_named(arena, take):
    done = take(
        {"image": "red.png", "prompt": "Hue?", "answer": "pink", "response": "red"}, set="colours.csv"
    )
    assert others(entries(arena, done)[0]) == {"prompt": "Hue?", "answer": "pink"}
    assert scores(arena, done)["1"] == 1 and warned(done, "gold differs") and warned(done, "not as the set")


def test_models_share_items_by_id_and_keep_their_own_columns(arena, take):
    asked = [("a", "x", "1"), ("a", "y", "2"), ("b", "y", "2"), ("b", "x", "1")]
    done = take(
        *({"model": m, "id": i, "prompt": "Q", "answer": g, "text": "1", "by": m} for m, i, g in asked)
    )
    assert [scores(arena, done, run) for run in (0, 1)] == [{"x": 1, "y": 0}] * 2
    assert [others(entries(arena, done, run)[0]) for run in (0, 1)] == [{"by": "a"}, {"by": "b"}]


def test_ids_of_answers_do_not_part_models_that_were_asked_the_same(arena, take):
    done = take(
        *(
            {"model": model, "id": f"{model}-1", "prompt": "Q", "text": "A", "category": model}
            for model in "ab"
        )
    )
    assert [others(entry) for entry in entries(arena, done, 1)] == [{"id": "b-1"}]


def test_a_file_without_gold_keeps_the_ids_that_the_first_release_gave_it(arena, take):
    keep_red_square(arena.store, 40)
    done = take({"id": "q7", "image": "red.png", "prompt": "Q", "text": "A", "note": "n"})
    assert done.runs == ("1277ca53cd1854b5b9bb7a86a79d23be",)


@pytest.mark.parametrize(
    "failure",
    [
        {"response": "Failed to obtain answer via API. Timeout"},
        {"response": "$ERROR$"},
        {"response": None},
        {"response": float("nan")},
        {"response": "", "error": "429"},
        {"response": "ye", "finish_reason": "error"},
        {"response": "ye", "finish_reason": "abort"},
    ],
)
def test_a_failed_call_has_no_score(arena, take, failure):
    fine = {"prompt": "1", "answer": "yes", "response": "yes", "error": 0.25}
    assert scores(arena, take(fine, {"prompt": "2", "answer": "yes", **failure})) == {"1": 1, "2": "failed"}


@pytest.mark.parametrize(
    "several",
    [
        {"images": ["red.png", "blue.png"]},
        {"image": "['red.png', 'blue.png']"},
        {"image_1": "red.png", "image_2": "blue.png"},
    ],
)
def test_a_row_with_several_pictures_is_counted_as_left_out(arena, take, several):
    done = take({"prompt": "1", "text": "A", "images": ["red.png"]}, {"prompt": "2", "text": "A", **several})
    (excluded,) = arena.store.runs.get(done.runs[0]).selection.excluded
    assert (done.imported, done.skipped, str(excluded.reason)) == (1, 1, "more than one picture")


def test_an_answer_is_dated_as_its_file_says(arena, take):
    take({"prompt": "Q", "text": "A", "created_at": "2026-01-01T12:00:00Z"})
    assert [answer.created_at for answer in arena.store.answers.all()] == [1_767_268_800]


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"text": "x" * (MAX_ANSWER_CHARACTERS + 1)}, "longer than the limit of 200000"),
        ({"text": ["A", "B"]}, "exactly one response"),
        ({"created_at": "soon"}, "'soon' is not a date"),
        ({"options": ["x", "y"], "answer": "C"}, "exactly one choice"),
    ],
)
def test_a_mistake_in_the_last_row_imports_nothing(arena, take, wrong, said):
    with pytest.raises(ArenaError, match=f"row 2: .*{said}"):
        take({"prompt": "1", "text": "A"}, {"prompt": "2", "text": "A", **wrong})
    assert (arena.store.runs.all(), list(arena.store.answers.all())) == ([], [])


def test_an_interruption_while_storing_leaves_nothing(arena, take, monkeypatch):
    monkeypatch.setattr(answer_runs, "_AT_A_TIME", 1)
    rows, seen = [{"model": m, "prompt": q, "text": "A"} for m in "ab" for q in "12"], []

    def interrupt(*step):
        seen.append(step)
        if step == ("storing", 3, 4):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        take(*rows, on_progress=interrupt)
    assert (seen[0], arena.store.runs.all(), list(arena.store.answers.all())) == (("rows", 0, 0), [], [])
    assert take(*rows).imported == 4


def test_many_models_with_their_own_questions_store_no_gaps(arena, take):
    done = take(*({"model": f"m{n % 30}", "prompt": f"Q{n}", "text": "A"} for n in range(360)))
    assert [len(entries(arena, done, run)) for run in range(30)] == [12] * 30


def test_columns_and_names_from_a_shell(tmp_path):
    (file := tmp_path / "out.csv").write_text("Frage,Soll,Ist\nFarbe?,rot,rot\n")
    refused = command("import", "answers", file)
    assert "It has: frage, soll, ist" in refused.stderr and "Nothing was imported" in refused.stderr
    roles = [
        word for role in ("question=Frage", "answer=Soll", "response=Ist") for word in ("--column", role)
    ]
    done = json.loads(
        command("import", "answers", file, *roles, "-m", "m", "--name", "Farben", "--json").stdout
    )
    assert (done["imported"], done["collection"], done["models"]) == (1, "Farben", ["m"])


@pytest.mark.parametrize(
    ("ids", "row", "right"),
    [
        ("7 8 9", {"id": 7, "prompt": "Which?"}, "7"),  # without its hint, it reads like item 8
        ("7 8 9", {"id": 9, "prompt": "Question: Look.\nWhy?\nBe brief."}, "9"),
        ("1 2 3", {"id": 1, "prompt": "Look.\nWhy?\nBe brief."}, "3"),
    ],
)
def test_questions_that_share_lines(arena, take, tmp_path, ids, row, right):
    asked = zip(ids.split(), ("Look.\nWhich?", "Which?", "Look.\nWhy?"), strict=True)
    write(
        tmp_path / "s.jsonl", *({"id": i, "question": q, "image": "red.png", "answer": "x"} for i, q in asked)
    )
    assert scores(arena, take({**row, "response": "x"}, set="s.jsonl"))[right] == 1


def test_two_columns_that_could_be_the_answers_are_named(take):
    assert warned(take({"prompt": "Q", "text": "B, I think", "prediction": "B"}), "from text, not prediction")


@pytest.mark.parametrize("pictures", ["other.png", ["red.png", "blue.png"]])
def test_the_same_question_on_other_pictures_is_not_the_item(take, pictures):
    with pytest.raises(ArenaError, match="row 1 has no id"):
        take({"image": pictures, "prompt": "Colour 0?", "response": "red"}, set="colours.csv")
