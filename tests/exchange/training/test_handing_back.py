import json
import zipfile

import datasets
import openpyxl
import pytest

from arena.errors import ArenaError
from arena.exchange.training.destinations import destination
from arena.exchange.training.writing import write_captions
from arena.workflows.audit.captions import CaptionSource, Edit
from tests.support.training_sets import data_in, make_set, picture, put, workbook

KITE = Edit("A kite.", "A boat.")


def written(folder, name, given, edits, **options):
    source = CaptionSource(put(folder, {name: given}), **options)
    return write_captions(source, folder / "out", edits).path.read_bytes()


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("a.csv", 'Title\r\n\r\nid; image;;text\r\n007;"Stop" sign;"a;\n"; A kite.\r\n"8";b;;"A tree."'),
        ("a.json", '[ {"n": 1.10, "big": 1E400, "\\u51e7": "\\/", "image": "a",\n\t"text" :"A kite."} ]\n'),
        ("a.txt", '```json\n{"image": "a", "text": " <think>A kite.</think>\\nA kite. "}\n```\n'),
        ("a.csv", "image,messages\na,\"[{'role': 'assistant', 'content': 'A kite.'}]\"\n"),
        ("a.jsonl", '{"doc_id": 0, "target": "A kite.", "filtered_resps": [["A kite."]]}'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_every_other_byte_stays(name, given, encoding, tmp_path):
    wanted = "A boat.".join(given.rsplit("A kite.", 1))
    assert written(tmp_path, name, given.encode(encoding), {0: KITE}) == wanted.encode(encoding)


def test_shift_jis_stays_and_names_what_it_cannot_hold(tmp_path):
    given, before = "画像,説明文\r\n港.png,船と凧があります。\r\n".encode("cp932"), "船と凧があります。"
    back = written(tmp_path, "a.csv", given, {0: Edit(before, "船があります。")}, encoding="cp932")
    assert back.decode("cp932") == "画像,説明文\r\n港.png,船があります。\r\n"
    with pytest.raises(ArenaError, match="cannot hold '😀'"):
        written(tmp_path, "a.csv", given, {0: Edit(before, "😀")}, encoding="cp932")
    assert [(each.name, each.read_bytes()) for each in (tmp_path / "out").iterdir()] == [("a.csv", back)]


def test_lists_of_captions_and_of_tags_stay_lists(tmp_path):
    back = written(tmp_path, "a.jsonl", [{"image": "a", "caption": ["A tree.", "A kite."]}], {1: KITE})
    assert json.loads(back)["caption"] == ["A tree.", "A boat."]
    edit = Edit("boat, kite, red sky", "boat, red sky")
    back = written(tmp_path, "a.jsonl", [{"image": "a", "tags": ["boat", "kite", "red sky"]}], {0: edit})
    assert json.loads(back)["tags"] == ["boat", "red sky"]


@pytest.mark.parametrize("content", ["A kite.", [{"type": "image"}, {"type": "text", "text": "A kite."}]])
@pytest.mark.parametrize(
    "kind",
    [
        datasets.Json(),
        datasets.List(datasets.Json()),
        datasets.List({"role": datasets.Value("string"), "content": datasets.Json()}),
    ],
)
def test_messages_that_datasets_keeps_as_json_stay_json(kind, content, tmp_path):
    given = [{"role": "user", "content": "Say."}, {"role": "assistant", "content": content}]
    features = datasets.Features({"messages": kind})
    datasets.Dataset.from_dict({"messages": [given] * 2}, features).to_parquet(path := tmp_path / "a.parquet")
    out = write_captions(CaptionSource(path), tmp_path / "b.parquet", {1: KITE}).path
    back = datasets.Dataset.from_parquet(str(out), cache_dir=str(tmp_path / "cache"))
    wanted = json.loads(json.dumps(given).replace("kite", "boat"))
    assert (back.features, list(back["messages"])) == (features, [given, wanted])


def test_a_dropped_reply_takes_its_conversation(tmp_path):
    turns = [{"from": "gpt", "value": "A kite."}] * 2
    source = CaptionSource(put(tmp_path, {"a.json": [{"conversations": turns}]}))
    done = write_captions(source, tmp_path / "b.json", {0: KITE, 1: Edit("A kite.", None)})
    assert (done.changed, done.dropped, data_in(done.path)) == (0, 2, [])


def test_a_workbook_with_formulas_is_mended_but_loses_no_rows(tmp_path):
    book = openpyxl.load_workbook(
        path := put(tmp_path, {"a.xlsx": workbook([["image", "text", "n"], ["a", "A kite."]])})
    )
    book.active["D3"] = "=LEN(C3)"
    book.save(path)
    write_captions(CaptionSource(path), out := tmp_path / "b.xlsx", {0: Edit("A kite.", "=A boat")})
    sheet = openpyxl.load_workbook(out).active
    assert [(cell.value, cell.data_type) for cell in sheet[3][2:]] == [("=A boat", "s"), ("=LEN(C3)", "f")]
    with pytest.raises(ArenaError, match="Rows cannot be dropped"):
        write_captions(CaptionSource(path), out, {0: Edit("A kite.", None)})


def test_only_the_captions_sheet_is_changed(tmp_path):
    path = put(tmp_path, {"a.xlsx": workbook([["image", "text"], ["a", "A kite."]])})
    book = openpyxl.load_workbook(path)
    notes = book.create_sheet("Notes")
    notes["B3"], notes["C3"] = "Ann", "Mine."
    book.save(path)
    back = openpyxl.load_workbook(write_captions(CaptionSource(path), tmp_path / "b.xlsx", {0: KITE}).path)
    assert [sheet["C3"].value for sheet in back] == ["A boat.", "Mine."]


def test_the_source_is_never_overwritten(tmp_path):
    folder = make_set("sidecars", tmp_path / "in", [(0, "A kite.")])
    table = make_set("llava", tmp_path / "in", [(0, "A kite.")])
    put(tmp_path, {"pictures/1.png": picture(), "more/2.png": picture(), "mine/thesis.txt": "Mine."})
    (folder / "1.png").symlink_to(tmp_path / "pictures/1.png")
    (folder / "more").symlink_to(tmp_path / "more")
    (tmp_path / "link").symlink_to(folder)
    (tmp_path / "link.json").symlink_to(table)
    (tmp_path / "hard.json").hardlink_to(table)
    for source, outs in (
        (folder, ("in/set", "in/set/new", "in/set/a.zip", "in", "link", "link/new", "pictures", "more/new")),
        (table, ("in/set.json", "in", "link.json", "hard.json", "mine/../in/set.json")),
    ):
        for out in outs:
            with pytest.raises(ArenaError, match="overwrite the source"):
                destination(CaptionSource(source), tmp_path / out)
    with pytest.raises(ArenaError, match=r"holds thesis\.txt"):
        destination(CaptionSource(folder), tmp_path / "mine")
    with pytest.raises(ArenaError, match=r"must end in \.json"):
        destination(CaptionSource(table), tmp_path / "in/images/0.png")


def test_a_folder_comes_back_as_a_zip_and_not_without_its_pictures(tmp_path):
    source = CaptionSource(make_set("sidecars", tmp_path, [(0, "A kite.")]))
    with zipfile.ZipFile(write_captions(source, tmp_path / "b.zip", {0: KITE}).path) as archive:
        assert archive.namelist() == ["5_a/0.png", "5_a/0.txt"]
        assert archive.read("5_a/0.txt").decode() == "\ufeffA boat.\r\n"
    path = put(tmp_path, {"a/metadata.jsonl": [{"file_name": "../0.png", "text": "A."}], "0.png": picture()})
    assert destination(CaptionSource(path.parent), tmp_path / "b")
    with pytest.raises(ArenaError, match="outside the folder"):
        destination(CaptionSource(path.parent), tmp_path / "far/b")


def test_a_source_that_has_changed_is_noticed(tmp_path):
    source = CaptionSource(make_set("llava", tmp_path, [(0, "A tree.")]))
    for place in (0, 1):
        with pytest.raises(ArenaError, match="has changed"):
            write_captions(source, tmp_path / "b.json", {place: KITE})
    assert not (tmp_path / "b.json").exists()
