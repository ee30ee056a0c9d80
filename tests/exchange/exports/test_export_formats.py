import csv
import json
import subprocess
import sys

import pandas
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.errors import ArenaError
from arena.exchange.exports import parquet
from arena.exchange.exports.exporting import Split, export
from arena.exchange.exports.spreadsheet import guarded
from tests.support.exports import FIRST, TEXT, add_answer, add_battle, add_picture, add_vote

COUNTS = {"answers": 4, "battles": 2, "spans": 1, "dpo": 3, "sft": 2}


def test_kinds_share_a_folder_and_open_in_datasets_with_their_pictures(store, made, tmp_path, load):
    for kind in COUNTS:
        export(store, kind, tmp_path / "out", "parquet")
    for kind, count in COUNTS.items():
        rows = load(tmp_path / "out", kind)["train"]
        pictures = [p for row in rows for p in row.get("images", [row.get("image")]) if p]
        assert (len(rows), {p.getpixel((0, 0)) for p in pictures}) == (count, {(0, 0, 255)})
    assert TEXT in load(tmp_path / "out")["train"]["text"]
    card = (tmp_path / "out" / "README.md").read_text(encoding="utf-8")
    assert card.count("| CC BY 4.0 | The city |") == len(COUNTS) and "| model | judge | scores | 1 |" in card
    assert "annotator-" not in card


@pytest.mark.parametrize("kind", COUNTS)
def test_json_lines_and_csv_open_in_their_readers(store, made, tmp_path, load, kind):
    export(store, kind, tmp_path)
    export(store, kind, tmp_path, "csv")
    lines, sheet = (
        pandas.read_json(tmp_path / f"{kind}.jsonl", lines=True),
        pandas.read_csv(tmp_path / f"{kind}.csv"),
    )
    assert (len(lines), len(sheet), list(lines)) == (COUNTS[kind], COUNTS[kind], list(sheet))
    assert len(load("json", data_files=str(tmp_path / f"{kind}.jsonl"))["train"]) == COUNTS[kind]


def test_an_empty_export_keeps_its_columns(store, tmp_path):
    for format, read in (("parquet", pandas.read_parquet), ("csv", pandas.read_csv)):
        export(store, "battles", tmp_path, format)
        table = read(tmp_path / f"battles.{format}")
        assert table.empty and "winner" in table
    export(store, "label-studio", tmp_path)
    assert json.loads((tmp_path / "label-studio.json").read_text()) == []


def test_a_picture_stays_on_one_side_in_every_kind(store, tmp_path, load):
    for shade in range(30):
        picture = add_picture(store, shade)
        answers = [add_answer(store, name, name, picture_id=picture) for name in "ab"]
        add_vote(store, add_battle(store, *answers), FIRST, 0)
    export(store, "answers", out := tmp_path / "out", "parquet")
    export(store, "answers", out, "parquet", split=Split(0.3, 1), overwrite=True)
    export(store, "dpo", out, "parquet", split=Split(0.3, 1))
    train, test = ({p.getpixel((0, 0)) for p in load(out)[side]["image"]} for side in ("train", "test"))
    assert (len(train) + len(test), train & test) == (30, set()) and 3 < len(test) < 15
    assert {p.getpixel((0, 0)) for (p,) in load(out, "dpo")["test"]["images"]} == test
    assert not (out / "answers.parquet").exists()
    assert (out / "README.md").read_text(encoding="utf-8").count("## answers") == 1


def test_a_split_with_an_empty_side_still_opens_and_warns(store, made, tmp_path, load):
    done = export(store, "spans", tmp_path / "out", "parquet", split=Split(1e-9))
    assert list(load(tmp_path / "out")) == ["train"] and "empty" in str(done.warnings[0])


def test_row_groups_are_bounded_by_their_bytes(store, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_GROUP_BYTES", 10_000)
    for _ in range(6):
        add_answer(store, "\ud83d" + "x" * 6000)
    export(store, "answers", tmp_path, "parquet")
    file = pyarrow.parquet.ParquetFile(tmp_path / "answers.parquet")
    assert (file.num_row_groups, file.read()["text"][0].as_py()[:2]) == (3, "\ufffdx")


def test_someones_own_readme_is_neither_replaced_nor_lost(store, made, tmp_path):
    (tmp_path / "README.md").write_text("My notes")
    with pytest.raises(ArenaError, match=r"README\.md already exists"):
        export(store, "answers", tmp_path, "parquet")
    export(store, "answers", tmp_path, "parquet", overwrite=True)
    assert "My notes" in (tmp_path / "README.md").read_text(encoding="utf-8")


def test_csv_shows_japanese_runs_nothing_and_says_what_it_cut(store, tmp_path):
    formulas = ["=1+1", " \n+1", "\u3000＝SUM(A1)", "\ufeff@x", "－1", "\tx"]
    for number, text in enumerate([*formulas, '塔,\n"1-1"', "🗼" * 20_000]):
        add_answer(store, text, created_at=number)
    done = export(store, "answers", tmp_path, "csv")
    assert (tmp_path / "answers.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        *short, long = (row["text"] for row in csv.DictReader(file))
    assert short == [*(f"'{text}" for text in formulas), '塔,\n"1-1"']
    assert long.endswith("🗼…[cut]") and len(long.encode("utf-16-le")) <= 2 * 32_767
    assert [str(each) for each in done.warnings] == [
        "Cells of 'text' that are too long for Excel, and whole in answers-long-cells.jsonl: 1."
    ]


@given(st.text("=+-@＝＋－＠ \t\r\n\u3000a塔", max_size=4))
def test_no_cell_starts_a_formula_and_none_loses_text(text):
    assert not guarded(text).lstrip().startswith(tuple("=+-@＝＋－＠"))
    assert guarded(text) in (text, f"'{text}")


_HANGS = """
import pathlib, sys, time
from arena.exchange.exports.exporting import export
from arena.store import Store
home, out = map(pathlib.Path, sys.argv[1:])
export(Store(home), "answers", out, on_row=lambda: (print(flush=True), time.sleep(60)))
"""


def test_a_killed_export_leaves_no_table_and_the_next_clears_up(store, made, home, tmp_path):
    out = tmp_path / "out"
    with subprocess.Popen([sys.executable, "-c", _HANGS, home, out], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            export(store, "battles", out)
            assert len(list(out.glob(".*"))) == 1  # one that is under way is left alone
        finally:
            process.kill()
    export(store, "spans", out)
    assert {path.name for path in out.iterdir()} == {"battles.jsonl", "spans.jsonl", "pictures"}
