"""What a user's own file says about its items is kept."""

import json
from dataclasses import replace

import pytest
from PIL import Image

import arena as api
from arena.errors import ArenaError
from arena.workflows.benchmark.own_sets import load_own_set
from arena.workflows.benchmark.run_battles import blind_battles
from evaluators.benchmarks.protocol import OtherColumn
from tests.support.chat_server import Says
from tests.support.comparisons import ME, command
from tests.support.earlier_pictures import keep_red_square
from tests.support.sets import run_set

TABLE = "ID,picture,question,answer,Taken by,l2-category\n"
TABLE += "q7,Red.PNG,Colour?,red,Mio,\nq3,red.png,Shape?,square,,basic\n"


@pytest.fixture
def table(tmp_path, chat):
    for name in ("qwen-x", "sarashina-x"):
        chat.play(name, Says("red"))

    def write(text=TABLE, folder="set"):
        (tmp_path / folder).mkdir(exist_ok=True)
        Image.new("RGB", (8, 8), "red").save(tmp_path / folder / "red.png")
        (path := tmp_path / folder / "questions.csv").write_text(text, encoding="utf-8")
        return path

    return write


def items(arena, run):
    return [entry.stored.item for entry in arena.store.runs.entries(run.id)]


def test_ids_file_names_and_other_columns_are_stored_and_exported(arena, table):
    run_set(arena, table())
    with api.open(arena.home) as lab:
        rows = lab.answers().sort_values("item_id")
    assert rows[["item_id", "image_name", "other_columns"]].values.tolist() == [
        ["q3", "red.png", [{"name": "l2-category", "value": "basic"}]],
        ["q7", "Red.PNG", [{"name": "Taken by", "value": "Mio"}]],
    ]


def test_an_edited_id_or_note_is_followed_and_costs_no_answer(arena, chat, table):
    run_set(arena, table())
    (run,) = run_set(arena, table(TABLE.replace("q7", "q8").replace("Mio", "Ren"))).runs
    first = items(arena, run)[0]
    assert (first.id, first.other_columns) == ("q8", (OtherColumn("Taken by", "Ren"),))
    assert len(chat.requests) == 2


def test_a_run_from_when_items_were_numbered_resumes_and_keeps_its_ids(arena, chat, table):
    keep_red_square(arena.store, 8)
    (run,) = run_set(arena, table(), limit=1).runs
    assert run.selection.id == "db561789439051c09c5107c40962edf7"  # as the first release derives it
    numbered = [
        replace(e, stored=replace(e.stored, item=replace(e.stored.item, id=e.stored.item.case, file_name="")))
        for e in arena.store.runs.entries(run.id)
    ]
    arena.store.runs.update(run.id, numbered)
    (again,) = run_set(arena, table(), limit=1).runs
    assert (again.id, arena.store.runs.entries(run.id), len(chat.requests)) == (run.id, numbered, 1)


@pytest.mark.parametrize(("second", "ids"), [("q7", ["q7#1", "q7#2", "q9"]), ("", ["q7", "#2", "q9"])])
def test_an_empty_or_repeated_id_costs_no_other_row_its_own(table, second, ids):
    loaded = load_own_set(path := table(TABLE.replace("q3", second) + "q9,red.png,Size?,small,,\n"), None)
    assert [each.item.id for each in loaded.examples] == ids
    assert "row 3 has no id of its own" in loaded.warnings[0]
    with pytest.raises(ArenaError, match="row 3: Its id is empty, or"):
        load_own_set(path, None, {"id": "ID"})


def test_a_chosen_column_plays_only_its_role(table):
    path = table("Foto,question,answer,A,B\nred.png,Unused,Which?,x,y\n")
    chosen = {"picture": "foto", "question": "Answer", "choices": ""}
    item = load_own_set(path, None, chosen).examples[0].item
    assert (item.prompt, item.gold) == ("Which?", ())
    assert [each.name for each in item.other_columns] == ["question", "A", "B"]


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [
        ({}, "columns picture. It has: foto, question. Say which is which with --column"),
        ({"picture": "Foto", "answer": "Gold"}, "columns Gold. It has"),
        ({"photo": "Foto"}, "'photo' is not a role. Use one of: picture, question"),
        ({"picture": ""}, "Choose a column for picture"),
    ],
)
def test_a_column_that_is_not_there_is_named(table, chosen, cause):
    with pytest.raises(ArenaError, match=cause):
        load_own_set(table("Foto,question\nred.png,Q\n"), None, chosen)


def test_columns_and_a_name_from_a_shell(arena, table):
    path = table("Foto,Frage,Soll\nred.png,Farbe?,red\n")
    roles = [
        word for role in ("picture=Foto", "question=Frage", "answer=Soll") for word in ("--column", role)
    ]
    (run,) = json.loads(command("run", path, "-m", "qwen-x", "--name", "Farben", "--json", *roles).stdout)[
        "runs"
    ]
    assert (run["set"]["name"], run["metrics"]["accuracy"]) == ("Farben", 1)


def test_two_files_of_one_name_are_two_sets_with_two_collections(arena, chat, table):
    chat.play("sarashina-x", Says("blue"))
    paths = [table(folder="cats"), table(TABLE.replace("Shape", "Form"), "dogs")]
    jobs = [run_set(arena, path, ("qwen-x", "sarashina-x")) for path in paths]
    collections = [blind_battles(arena.store, job.runs, ME)[0].collection for job in jobs]
    assert collections == ["set-questions", "set-questions (dogs)"]
    again = [table(TABLE.replace("Shape", "Size"), "dogs"), table(folder="moved")]
    assert [run_set(arena, path).runs[0].selection.name for path in again] == [
        "questions (dogs)",
        "questions",
    ]
