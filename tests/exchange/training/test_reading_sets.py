import base64
import json

import pyarrow
import pyarrow.parquet
import pytest

from arena.errors import ArenaError
from arena.exchange.imports.captions import holds_captions, read_captions
from arena.exchange.training.pictures_held import pictures_held
from arena.exchange.training.preview import peek
from arena.io.pictures import normalise
from arena.workflows.audit.captions import CaptionSource
from evaluators.reading import parquet as parquet_files
from tests.support.comparisons import ME
from tests.support.training_sets import parquet, picture, put, tar

PICTURES = {"0.png": picture(0), "1.png": picture(1)}
INLINE = "data:image/png;base64," + base64.b64encode(picture(1)).decode()


def read(store, path, limit=None, **columns):
    """Each caption with its picture's number."""
    found = read_captions(store, CaptionSource(path, columns, limited=bool(limit)), ME, limit)
    return [(each.reply.text, store.pictures.get(each.picture_id).width - 50) for each in found.made]


def chat(*texts, **row):
    turns = [{"from": ("human", "gpt")[number % 2], "value": text} for number, text in enumerate(texts)]
    return {**row, "conversations": turns}


def test_every_reply_is_read_and_the_rest_is_counted_by_cause(store, tmp_path):
    rows = [
        chat("Look.\n<image>", "A boat.", "Its size?", "Small.", id="a", image="0.png"),
        chat("No picture?", "None.", id="b"),
        chat("<image><image>", "Two.", image=["0.png", "1.png"]),
        chat("<image>", "Lost.", image="lost.png"),
        chat("<image>", "Far.", image="https://example.com/1.png"),
        chat("<image>", "Broken.", image="broken.png"),
        chat("<image>", " ", image="1.png"),
        {"image": "1.png"},
        chat("<image>\nAnd?", "<ref>A kite</ref></s>", image="1.png"),
    ]
    path = put(tmp_path, {"chat.json": rows, **PICTURES, "broken.png": b"?"})
    found = read_captions(store, CaptionSource(path), ME)
    assert [(each.prompt, each.reply.text) for each in found.made] == [
        ("Look.", "A boat."),
        ("Its size?", "Small."),
        ("And?", "<ref>A kite</ref></s>"),
    ]
    assert ([id_ for id_, _ in found.items], found.places) == (["a", "a#2", "10"], [0, 1, 9])
    assert found.rows[2] == "chat.json, row 9"
    assert [(each.cause, each.count) for each in found.left_out] == [
        ("The row has no picture.", 1),
        ("The row has several pictures.", 1),
        ("The picture was not found.", 2),
        ("The picture cannot be read.", 1),
        ("The caption is empty or missing.", 2),
    ]
    assert "row 4: The picture lost.png is not in" in found.left_out[2].first


@pytest.mark.parametrize(
    "row",
    [
        chat("Picture 1: <img>1.png</img>\nSay.", "A boat."),
        {"image": "1.png", "conversations": {"from": ["human", "gpt"], "value": ["Say.", "A boat."]}},
        {"images": ["1.png"], "texts": [{"user": "Say.", "assistant": "A boat.", "source": "x"}]},
        {
            "conversation": [
                {"role": "<|User|>", "content": "<image>\nSay.", "images": ["1.png"]},
                {"role": "<|Assistant|>", "content": "A boat."},
            ]
        },
        {
            "messages": [
                {"role": "system", "content": "Be brief."},
                {"role": "user", "content": [{"type": "image_url", "image_url": {"url": INLINE}}, "Say."]},
                {"role": "assistant", "content": "<think>Or a ship?</think>A boat."},
            ]
        },
    ],
    ids=["Qwen-VL", "datasets", "The Cauldron", "DeepSeek-VL", "OpenAI"],
)
def test_other_tools_conversations(row, store, tmp_path):
    path = put(tmp_path, {"chat.jsonl": [row], **PICTURES})
    assert read(store, path) == [("A boat.", 1)]
    assert read_captions(store, CaptionSource(path), ME).made[0].prompt == "Say."


@pytest.mark.parametrize(
    "files",
    [
        {"1.png.txt": "A boat.", "1.png": picture(1), "1.jpg": picture(0), "1.jpg.txt": ""},
        {
            "が.v2.CAPTION": "A boat.\n",
            "か\u3099.v2.PNG": picture(1),
            "._1.txt": b"\0",
            "README.txt": "Ours.",
        },
        {"1.json": {"caption": "A boat."}, "1.png": picture(1), "0.png": picture(0)},
        {"test/metadata.csv": "file_name,prompt\na/1.png,A boat.\n", "test/a/1.png": picture(1)},
        {"a/chat.json": [chat("Say.", "A boat.", image="b/1.png")], "b/1.png": picture(1), "c.json": [1]},
        {"cap.json": {"annotations": [{"image_id": "1", "caption": "A boat."}]}, "image/1.png": picture(1)},
        {"captions.txt": "image,caption\n1.png,A boat.", "Images/1.png": picture(1), "empty.csv": ""},
        {
            "0.tar": tar({"./x/a.txt": "A boat.", "./x/b.png": picture(0), "./x/a.png": picture(1)}),
            "0.parquet": parquet([{"key": "a", "caption": "A boat."}]),
            "0_stats.json": {"count": 1},
        },
    ],
    ids=[
        "a.png.txt",
        "from a Mac",
        "JSON beside",
        "prompt",
        "a table below",
        "MiniGPT-4",
        "Flickr8k",
        "img2dataset",
    ],
)
def test_a_folder_s_own_captions_are_found(files, store, tmp_path):
    put(tmp_path / "set", files)
    assert holds_captions(CaptionSource(tmp_path / "set"))
    assert read(store, tmp_path / "set") == [("A boat.", 1)]


@pytest.mark.parametrize(
    "others",
    [
        {},
        {"0.txt": "3 0.5 0.5 0.1 0.1"},
        {"metadata.csv": "file_name,label\n0.png,cat"},
        {"metadata.csv": "file_name,author,taken\n0.png,ann,2024-01-01 10:00"},
        {"metadata.jsonl": [{"file_name": "0.png", "question": "What is it?", "answer": "cat", "box": [1]}]},
        {"questions.csv": "picture,prompt\n0.png,What is it?"},
        {"notes.txt": "Hi."},
    ],
)
def test_a_folder_without_captions(others, tmp_path):
    put(tmp_path, {**PICTURES, **others})
    assert not holds_captions(CaptionSource(tmp_path))


def test_captions_that_cannot_be_told_or_read_are_not_taken_for_none(store, tmp_path):
    rows = [{"file_name": "1.png", "prompt": "Say what.", "Blip2": "A boat."}]
    folder = put(tmp_path / "set", {"metadata.jsonl": rows, **PICTURES}).parent
    with pytest.raises(ArenaError, match=r"blip2.*--column"):
        holds_captions(CaptionSource(folder))
    assert "blip2" in peek(CaptionSource(folder)).columns
    assert read(store, folder, caption="Blip2") == [("A boat.", 1)]
    seen = peek(CaptionSource(folder, {"response": "blip2"}))
    assert (seen.column, seen.captions) == ("Blip2", ["A boat."])
    put(folder, {"metadata.jsonl": '{"file_name": "1.png", "text": "A'})
    with pytest.raises(ArenaError, match="row 1 is not valid JSON"):
        holds_captions(CaptionSource(folder))


def test_the_column_picks_a_suffix_or_a_key(store, tmp_path):
    files = {"1.txt": "boat", "1.caption": "A boat.", "1.json": json.dumps({"long": "A ship."}), **PICTURES}
    put(tmp_path / "set", files)
    for path in (tmp_path / "set", put(tmp_path, {"set.tar": tar(files)})):
        assert sorted(read(store, path)) == [("A boat.", 1), ("boat", 1)]
        assert read(store, path, response=".caption") == [("A boat.", 1)]
        assert read(store, path, response="long") == [("A ship.", 1)]
    with pytest.raises(ArenaError, match="--column"):
        read(store, path, response="short")
    with pytest.raises(ArenaError, match="column, key or suffix short"):
        read(store, tmp_path / "set", response="short")


def test_a_fault_in_the_file_is_named_before_anything_is_stored(store, tmp_path):
    rows = json.dumps([{"image": "0.png", "caption": "A boat."}] * 60)
    with pytest.raises(ArenaError, match="not valid JSON"):
        read(store, put(tmp_path, {"cut.json": rows[:-9], **PICTURES}))
    with pytest.raises(ArenaError, match=r"Cannot read .*cut\.tar"):
        read(store, put(tmp_path, {"cut.tar": tar({"0.txt": "A boat.", **PICTURES})[:1600]}))
    with pytest.raises(ArenaError, match=r"No caption in lost\.csv can be checked.*row 2.*lost\.png"):
        read(store, put(tmp_path, {"lost.csv": "image,caption\nlost.png,A boat."}))
    with pytest.raises(ArenaError, match=r"with the columns picture\. It has: caption"):
        read(store, put(tmp_path, {"bare.csv": "caption\nA boat."}))
    assert list(store.pictures.all()) == []


def test_parquet_that_cannot_be_read_in_pieces_is_read_only_whole(store, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet_files, "_LARGE_FILE_BYTES", 100_000)
    monkeypatch.setattr(parquet_files, "_MAX_PAGE_BYTES", 100_000)
    table = pyarrow.table({"image": [picture() + bytes(10_000 + n) for n in range(30)], "text": ["A."] * 30})
    pyarrow.parquet.write_table(
        table, path := tmp_path / "set.parquet", use_dictionary=False, data_page_size=1, write_batch_size=1
    )
    assert read(store, path, limit=3) == [("A.", 0)] * 3
    pyarrow.parquet.write_table(table, path, data_page_size=10**7, dictionary_pagesize_limit=10**7)
    with pytest.raises(ArenaError, match="smaller row groups, such as row_group_size=2"):
        read(store, path, limit=3)
    assert len(read(store, path)) == 30


def test_an_erasure_is_told_of_each_picture_in_a_row_with_several(tmp_path):
    table = pyarrow.table({"images": [[picture(0), picture(1)]], "text": ["Two."]})
    pyarrow.parquet.write_table(table, path := tmp_path / "set.parquet")
    expected = [normalise(picture(number)).picture.id for number in (0, 1)]
    assert [each.picture.id for each in pictures_held(tmp_path, CaptionSource(path))] == expected
