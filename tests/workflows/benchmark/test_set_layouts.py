"""Other tools' files, as sets."""

import base64
import csv
import io
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from openpyxl.drawing.image import Image as Drawing
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, OneCellAnchor
from openpyxl.drawing.xdr import XDRPositiveSize2D
from PIL import Image, ImageColor

from arena.errors import ArenaError
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.benchmark.sets import SetChoice, open_set
from tests.support.captions import prompt_of
from tests.support.chat_server import Says
from tests.support.sets import COLOURS, run_set

LAYOUTS = Path(__file__).with_name("layouts")  # in-cell.xlsx was written by XlsxWriter
PIXEL = 9525  # in a drawing's units


def png(colour):
    Image.new("RGB", (40, 30), colour).save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def held(colour):
    return {"bytes": png(colour), "path": f"{colour}.png"}


def colours(loaded):
    names = {ImageColor.getrgb(name): name for name in COLOURS}
    return [names[Image.open(io.BytesIO(each.picture.read())).getpixel((0, 0))] for each in loaded.examples]


@pytest.fixture
def load(arena):
    return lambda name, **more: open_set(arena, SetChoice(str(name), **more)).loaded


def parquet(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    pyarrow.parquet.write_table(pyarrow.table(columns), path)
    return path


def run_with(arena, chat, path, replies, **more):
    chat.play("qwen-x", lambda body: Says(next(v for k, v in replies.items() if k in prompt_of(body))))
    (run,) = run_set(arena, path, **more).runs
    assert Scoreboard(arena.store).run_result(run).headline.value == 1
    return [entry.stored for entry in arena.store.runs.entries(run.id)]


def test_vlmevalkit_s_tsv(arena, chat):
    first, second = run_with(arena, chat, LAYOUTS / "DotBench.tsv", {"How many": "B", "What colour": "A"})
    assert (first.item.id, second.item.id, first.picture_id) == ("0", "1", second.picture_id)
    assert second.item.prompt.startswith(
        "Ignore the paper.\nWhat colour are the dots?\nA. red\nB. blue\nC. green\n\n"
    )
    assert [(each.name, each.value) for each in second.item.other_columns] == [
        ("l2-category", "perception"),
        ("split", "dev"),
    ]


def test_base64_with_a_file_name_in_a_list_or_missing(load, tmp_path):
    red, blue = (base64.b64encode(png(colour)).decode() for colour in ("red", "blue"))
    cells = [(red, "r.png"), (str([blue]), ""), (str([red, blue]), ""), ("2", ""), ("", ""), ("0", "")]
    with (path := tmp_path / "set.tsv").open("w", newline="") as file:
        rows = ((index, "Q", *pair) for index, pair in enumerate(cells))
        csv.writer(file, delimiter="\t").writerows([("index", "question", "image", "image_path"), *rows])
    loaded = load(path)
    assert colours(loaded) == ["red", "blue", "red"]
    assert [(each.item.id, each.item.file_name) for each in loaded.examples] == [
        ("0", "r.png"),
        ("1", ""),
        ("5", ""),
    ]
    assert loaded.excluded == {"more than one picture": 2, "no picture": 1}


def test_pope_s_file_with_its_pictures_elsewhere(arena, chat, tmp_path):
    (tmp_path / "val").mkdir()
    for number, colour in enumerate(COLOURS, 1):
        Image.new("RGB", (8, 8), colour).save(tmp_path / "val" / f"val_a000{number}.jpg")
    replies = {"ladder": "Yes", "kettle": "No", "bench": "Yes", "piano": "No"}
    items = run_with(arena, chat, LAYOUTS / "pope_random.json", replies, source=tmp_path / "val")
    assert [(each.item.id, each.item.file_name) for each in items[:2]] == [
        ("1", "val_a0001.jpg"),
        ("2", "val_a0002.jpg"),
    ]


def test_text_label_and_hint_are_not_guessed_at_in_other_tables(load, tmp_path):
    (tmp_path / "a.png").write_bytes(png("red"))
    (path := tmp_path / "set.csv").write_text("image,question,label,hint\na.png,Q,cat,It purrs")
    (example,) = load(path).examples
    assert (example.item.prompt, example.item.gold, len(example.item.other_columns)) == ("Q", (), 2)
    path.write_text("image,text\na.png,A caption.")
    with pytest.raises(ArenaError, match="with the columns question"):
        load(path)


@pytest.mark.parametrize(
    ("header", "several"), [("picture,x", '"[""a.png"", ""a.png""]",'), ("image_1,image_2", "a.png,a.png")]
)
def test_a_row_that_names_several_pictures_is_counted_as_left_out(load, tmp_path, header, several):
    (tmp_path / "a.png").write_bytes(png("red"))
    (path := tmp_path / "set.csv").write_text(f"question,{header}\nTwo?,{several}\nOne?,a.png,\n")
    loaded = load(path)
    assert ([each.item.prompt for each in loaded.examples], loaded.excluded) == (
        ["One?"],
        {"more than one picture": 1},
    )


def test_pictures_that_float_over_a_workbook_s_cells(arena, chat):
    first, second = run_with(arena, chat, LAYOUTS / "floating.xlsx", {"dots": "3", "discs": "5"})
    assert first.picture_id != second.picture_id


def test_pictures_that_excel_places_in_cells(load):
    assert colours(load(LAYOUTS / "in-cell.xlsx")) == ["blue", "red", "blue"]


def test_pictures_that_wps_places_in_cells(load, tmp_path):
    book, links = openpyxl.Workbook(), "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    book.active.append(["画像", "質問"])
    book.active.append(['=_xlfn.DISPIMG("ID_7",1)', "何色？"])
    book.save(path := tmp_path / "set.xlsx")
    with zipfile.ZipFile(path, "a") as archive:
        entry = '<cellImage><pic><cNvPr name="ID_7"/><blip r:embed="r1"/></pic></cellImage>'
        archive.writestr("xl/cellimages.xml", f'<cellImages xmlns:r="{links}">{entry}</cellImages>')
        link = '<Relationships><Relationship Id="r1" Target="media/a.png"/></Relationships>'
        archive.writestr("xl/_rels/cellimages.xml.rels", link)
        archive.writestr("xl/media/a.png", png("green"))
    assert colours(load(path)) == ["green"]


def test_a_workbook_as_a_person_lays_it_out(load, tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    for row in (["question", "picture"], ["Nudged"], ["Merged"], ["Merged too"], ["Two"]):
        sheet.append(row)
    sheet.merge_cells("B3:B4")
    # The first starts in the corner of A1, although it fills B2. The last is a logo.
    for colour, marker in (
        ("red", AnchorMarker(0, 60 * PIXEL, 0, 18 * PIXEL)),
        ("green", AnchorMarker(1, 0, 2, 0)),
        ("blue", AnchorMarker(1, 0, 4, 0)),
        ("black", AnchorMarker(1, 0, 4, 0)),
        ("black", AnchorMarker(6, 0, 1, 0)),
    ):
        anchor = OneCellAnchor(marker, XDRPositiveSize2D(40 * PIXEL, 30 * PIXEL))
        sheet.add_image(Drawing(io.BytesIO(png(colour))), anchor)
    book.save(path := tmp_path / "set.xlsx")
    loaded = load(path)
    assert (colours(loaded), loaded.excluded) == (["red", "green", "green"], {"more than one picture": 1})


def test_parquet_with_a_picture_column(load, tmp_path):
    path = parquet(
        tmp_path / "set.parquet",
        Image=[held("red"), None, held("blue")],
        question=["One?", "None?", "Three?"],
        choices=[["1", "2"]] * 3,
        answer=[0, 0, 1],
        Weight=[0.5, 1.0, float("nan")],
    )
    loaded = load(path)
    first, last = (each.item for each in loaded.examples)
    assert (colours(loaded), loaded.excluded) == (["red", "blue"], {"no picture": 1})
    assert (first.gold, last.gold, first.file_name) == (("A",), ("B",), "red.png")
    assert "positions, with 0 for the first" in loaded.warnings[0]
    assert ([(each.name, each.value) for each in first.other_columns], last.other_columns) == (
        [("Weight", "0.5")],
        (),
    )


def test_parquet_with_lists_of_pictures_or_two_picture_columns(load, tmp_path):
    lists = [[held("red"), held("green")], [held("blue")], []]
    loaded = load(parquet(tmp_path / "lists.parquet", images=lists, question=["Q"] * 3))
    assert (colours(loaded), loaded.excluded) == (["blue"], {"more than one picture": 1, "no picture": 1})
    path = parquet(
        tmp_path / "two.parquet", image=[png("red")], mask=[png("black")], question=["Q"], answer=[[{"a": 1}]]
    )
    with pytest.raises(ArenaError, match="more than one picture: 1"):
        load(path)
    with pytest.raises(ArenaError, match="answer holds records"):
        load(path, columns={"picture": "mask"})
    assert colours(load(path, columns={"picture": "mask", "answer": ""})) == ["black"]


def test_a_dataset_by_its_id_or_its_folder(arena, load, tmp_path, monkeypatch):
    import datasets

    features = {"image": datasets.Image(), "question": datasets.Value("string")}
    features = datasets.Features({**features, "answer": datasets.ClassLabel(names=["no", "yes"])})
    (folder := tmp_path / "copy" / "data").mkdir(parents=True)
    for split, colour in (("train", "red"), ("test", "blue")):
        rows = {"image": [held(colour)], "question": ["Blue?"], "answer": [int(colour == "blue")]}
        datasets.Dataset.from_dict(rows, features).to_parquet(folder / f"{split}-00000-of-00001.parquet")
    for name in ("load_dataset", "load_dataset_builder", "get_dataset_config_names"):
        real = getattr(datasets, name)
        monkeypatch.setattr(datasets, name, lambda _, *a, real=real, **k: real(str(folder.parent), *a, **k))
    opened = open_set(arena, SetChoice("someone/Colours"))
    assert (opened.name, opened.loaded.origin) == ("Colours", "someone/Colours:test")
    assert (colours(opened.loaded), opened.loaded.examples[0].item.gold) == (["blue"], ("yes",))
    assert colours(load("someone/Colours:train")) == colours(load(f"{folder.parent}:train")) == ["red"]
    assert colours(load(folder.parent)) == ["blue"]
    with pytest.raises(ArenaError, match="has the splits train, test"):
        load("someone/Colours:dev")
    shutil.rmtree(folder)
    with pytest.raises(ArenaError, match="is not a path here, and could not be loaded from the Hub"):
        load("someone/Colours")


def test_a_mistyped_path_is_not_taken_for_an_id(load):
    with pytest.raises(ArenaError, match="Unknown set"):
        load("data/questions.csv")
