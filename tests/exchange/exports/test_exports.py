import errno
import hashlib
import math
from unittest.mock import Mock

import pytest
from PIL import Image

from arena.errors import ArenaError
from arena.exchange.exports.exporting import export
from arena.io.pictures import normalise_file
from arena.records.answers import Actor, Answer, ModelIdentity, Reply
from arena.workflows.compare.voting import vote
from tests.support.chat_server import Says
from tests.support.comparisons import ME, compare, follow_up, read_rows


@pytest.fixture
def picture(arena, tmp_path):
    Image.new("RGB", (30, 20), "blue").save(tmp_path / "blue.png")
    return arena.store.pictures.add(normalise_file(tmp_path / "blue.png"), owner=ME)


def test_a_battle_row_holds_the_whole_conversation_and_the_standing_vote(arena, picture, tmp_path):
    battle = follow_up(arena, compare(arena, picture_id=picture.id), "真ん中は？").latest
    voter = Actor("a real name")
    vote(arena, battle.id, voter, "both_bad", "両方違う", revises=vote(arena, battle.id, voter, 0).id)
    assert export(arena.store, "battles", tmp_path).rows == 1
    (row,) = read_rows(tmp_path / "battles.jsonl")
    assert (row["model_a"], row["model_b"], row["winner"]) == (
        "qwen-x@low",
        "sarashina-x@low",
        "tie (bothbad)",
    )
    assert [turn["content"] for turn in row["conversation_b"]] == [
        "What is it?",
        "A tower.",
        "真ん中は？",
        "A tower.",
    ]
    assert (row["num_turns"], row["language"], row["reason"]) == (2, "Japanese", "")
    assert hashlib.sha256((tmp_path / row["images"][0]["path"]).read_bytes()).hexdigest() == picture.id
    written = (tmp_path / "battles.jsonl").read_text(encoding="utf-8")
    assert "真ん中は？" in written and "a real name" not in written


def test_the_best_of_four_is_three_rows_on_one_ballot(arena, tmp_path):
    vote(arena, compare(arena, ("qwen-x", "sarashina-x", "third-x", "fourth-x")).id, ME, 2)
    export(arena.store, "battles", tmp_path)
    rows = read_rows(tmp_path / "battles.jsonl")
    assert [row[row["winner"]] for row in rows] == ["third-x@low"] * 3
    assert (len({row["ballot_id"] for row in rows}), len({row["question_id"] for row in rows})) == (1, 3)


def test_an_answer_row_holds_text_settings_and_probabilities(arena, chat, picture, tmp_path):
    chat.play("qwen-x", Says("塔\u2028=1", width=2, probability=0.5))
    compare(arena, ("qwen-x",), picture_id=picture.id)
    export(arena.store, "answers", tmp_path)
    (row,) = read_rows(tmp_path / "answers.jsonl")
    assert (row["text"], row["revision"], row["stop_reason"]) == ("塔\u2028=1", "qwen-x-r1", "finished")
    assert row["decoding"] == {"max_tokens": 64, "temperature": 0, "seed": 0}
    assert [(t["start"], t["end"]) for t in row["tokens"]] == [(0, 1), (0, 2), (1, 2), (2, 4)]
    assert row["tokens"][0]["logprob"] == pytest.approx(math.log(0.5))
    assert Image.open(tmp_path / row["image"]).size == (30, 20)


def test_two_revisions_of_a_model_never_share_a_label(arena, tmp_path):
    for revision in ("1", "2"):
        arena.store.answers.add(
            Answer("?", None, Reply(ModelIdentity("m", "m", revision), "\ud83d", "finished"), None, ME)
        )
    export(arena.store, "answers", tmp_path)
    assert len({row["model"] for row in read_rows(tmp_path / "answers.jsonl")}) == 2


def test_an_export_is_whole_or_absent_and_never_overwrites_unasked(arena, picture, tmp_path, monkeypatch):
    compare(arena, picture_id=picture.id)
    assert export(arena.store, "answers", tmp_path / "out").rows == 2
    with pytest.raises(ArenaError, match="--overwrite"):
        export(arena.store, "answers", tmp_path / "out")
    assert export(arena.store, "answers", tmp_path / "out", overwrite=True).rows == 2
    monkeypatch.setattr("shutil.copyfile", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises(ArenaError, match="No space left"):
        export(arena.store, "answers", tmp_path / "broken")
    assert list((tmp_path / "broken").iterdir()) == []
