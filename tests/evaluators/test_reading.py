import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluators.errors import ArenaError, Message, message
from evaluators.reading.files import Folder
from evaluators.reading.json_files import json_rows, parse_objects
from evaluators.reading.rows import Row


@pytest.fixture
def root(tmp_path):
    for name in ("outside.png", "set/cats/1.png", "set/dogs/1.png", "set/dogs/2.png", "set/¥100.png"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    return (tmp_path / "set").resolve()


@pytest.mark.parametrize("confined", [True, False])
@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("cats/1.png", "cats/1.png"),
        (".\\CATS\\1.PNG", "cats/1.png"),
        ('"C:¥Users¥me¥dogs¥1.png"', "dogs/1.png"),
        ("~/old/dogs/2.png", "dogs/2.png"),
        ("cats/../dogs/2.png", "dogs/2.png"),
        ("¥100.PNG", "¥100.png"),
    ],
)
def test_a_name_from_another_machine_is_found(root, confined, name, meant):
    folder = Folder(root, confined=confined)
    assert folder.find(name).resolve() == folder.locate(name).resolve() == root / meant


def test_only_a_folder_that_is_not_confined_looks_outside(root):
    outside = root.parent / "outside.png"
    for name in ("../outside.png", "cats\\..\\..\\OUTSIDE.png", str(outside), f"{root}/../outside.png"):
        assert Folder(root, confined=False).locate(name).resolve() == outside
        assert Folder(root).find(name) is None
        with pytest.raises(ArenaError, match="is not in"):
            Folder(root).locate(name)


def test_only_locate_tries_every_subfolder_and_never_for_another_folder_s_file(root):
    folder = Folder(root)
    assert (folder.find("2.png"), folder.locate("2.png")) == (None, root / "dogs/2.png")
    for name, cause in (("1.png", "could be"), ("cats/2.png", "is not in"), ("x" * 999, "is not in")):
        with pytest.raises(ArenaError, match=cause):
            folder.locate(name)


@given(st.lists(st.dictionaries(st.text(), st.text() | st.integers(), max_size=3), max_size=4))
def test_every_layout_of_json_gives_the_same_objects(objects):
    lines = [json.dumps(each, ensure_ascii=False) for each in objects]
    spread = "\n".join(json.dumps(each, indent=2) for each in objects)
    for layout in ("\n".join(lines), "\r".join(lines), "\r\n\ufeff".join(lines), json.dumps(objects)):
        assert list(parse_objects(layout, "x")) == list(enumerate(objects, 1))
    assert [each for _, each in parse_objects(spread, "x")] == objects


def test_a_row_is_the_line_that_an_editor_shows(tmp_path):
    (path := tmp_path / "x.jsonl").write_text('```json\n{"a": "one\ttab"}\n\n{\n"a": 2}\n{"a": 3}\n```\n')
    found = [(row.place.removeprefix(f"{path}, "), row.values) for row in json_rows(path)]
    assert found == [("row 2", {"a": "one\ttab"}), ("row 4", {"a": 2}), ("row 6", {"a": 3})]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ('{}\n{"a": "cut off\n{"a": "next"}', "row 2 is not valid JSON"),
        ("[\n{},\n{oops}]", "row 3 is not valid JSON"),
        ("{}\n7", "row 2 is not a JSON object"),
        ("[" * 100_000, "row 1 is not valid JSON"),
    ],
    ids=["cut off", "in an array", "a number", "endless"],
)
def test_a_fault_in_json_is_named_with_its_row(written, said):
    with pytest.raises(ArenaError, match=said):
        list(parse_objects(written, "x"))


def test_an_empty_cell_that_pandas_wrote_is_not_the_word_nan(tmp_path):
    (path := tmp_path / "x.jsonl").write_text('{"answer": NaN, "bread": "nan"}')
    [row] = json_rows(path)
    assert (row.text("answer"), row.alternatives("answer")) == ("", ())
    assert row.name("answer", "bread") == "nan"
    with pytest.raises(ArenaError, match="answer is empty"):
        row.required("answer")


def test_a_name_loses_its_decimal_zeros_but_not_its_thousands():
    names = [
        Row("", {"id": written}).name("id") for written in (7.0, "7,00", "0,000", "1741860000,000", "7,000")
    ]
    assert names == ["7", "7", "0", "1741860000", "7,000"]


def test_a_message_is_a_string_that_keeps_its_parts():
    kept = pickle.loads(pickle.dumps(message("{what} left.", what=message("{count} rows", count=2))))
    assert (kept, json.dumps(kept)) == ("2 rows left.", '"2 rows left."')
    parts = {
        "template": "{what} left.",
        "values": {"what": {"template": "{count} rows", "values": {"count": "2"}}},
    }
    assert kept.parts() == Message.from_parts(parts).parts() == parts


def test_braces_in_an_error_s_text_stay_text():
    error = pickle.loads(pickle.dumps(ArenaError("The answer {given}", given="{x} is {")))
    assert (str(error), error.message.values) == ("The answer {x} is {", {"given": "{x} is {"})
