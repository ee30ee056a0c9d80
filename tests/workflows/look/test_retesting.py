import io

import numpy as np
import pytest
from PIL import Image

from arena.errors import ArenaError
from arena.exchange.exports.exporting import Split, export
from arena.io.pictures import normalise
from arena.lab import Lab
from arena.lab.host import Host
from arena.records.answers import Actor, Credit
from arena.records.regions import Box
from arena.workflows import erasing
from arena.workflows.look.changing import change_picture
from arena.workflows.look.retesting import affirmed_mentions
from tests.support.chat_server import Fails, Says
from tests.support.comparisons import ME, read_rows
from tests.support.watchers import TOWER, add_harbour, harbour

EDGES = tuple(TOWER.values())


@pytest.fixture
def lab(arena):
    return Lab(Host(arena, ME))


def test_only_the_box_changes(arena):
    noise = np.random.default_rng(0).integers(0, 256, (60, 100, 3), dtype=np.uint8)
    Image.fromarray(noise).save(buffer := io.BytesIO(), "JPEG")
    pictures, credit = arena.store.pictures, Credit("Ann", "CC BY")
    source = pictures.add(normalise(buffer.getvalue()), owner=ME, credit=credit)
    only, hide = (
        change_picture(arena.store, source.id, kind, Box(0.201, 0.5, 0.7, 1), ME) for kind in ("only", "hide")
    )
    seen, kept, hidden = (
        np.array(Image.open(pictures.path_of(id_))) for id_ in (source.id, only.picture_id, hide.picture_id)
    )
    assert np.array_equal(kept, seen[30:60, 20:70])
    seen[30:60, 20:70] = 128
    assert np.array_equal(hidden, seen)
    assert only.box == Box(0.2, 0.5, 0.7, 1) and pictures.get(only.picture_id).credit == credit


def test_hosted_models_are_asked_the_same_conversation_on_the_changed_picture(lab, arena, chat):
    first = lab.ask(harbour(), "What?", max_tokens=33, temperature=0.5, seed=7, detail="low")
    lab.follow_up(first.comparison, "Sure?")
    [asked] = [each for each in chat.requests[-2:] if each["model"] == "qwen-x"]
    chat.play("qwen-x", Says("Only sky."))
    chat.play("sarashina-x", Fails(400))
    result = lab.retest(first.comparison, hide=EDGES)
    assert [(a.text, b.text) for a, b in zip(result.before, result.after, strict=True)] == [
        ("A crane.", "Only sky."),
        ("A tower.", ""),
    ]
    assert result.after[1].stop_reason == "failed" and "Only sky." in result._repr_html_()
    assert Image.open(result.picture).getpixel((130, 30)) == (128, 128, 128)
    again = next(each for each in reversed(chat.requests) if each["model"] == "qwen-x")
    pictures = [each["messages"][0]["content"][0]["image_url"].pop("url") for each in (asked, again)]
    assert asked == again and pictures[0] != pictures[1]
    assert lab.comparison(first.comparison).answers == result.before
    assert len([*arena.store.battles.all()]) == 2


def test_what_cannot_be_tested_says_why_and_stores_nothing(lab, arena):
    named, blind, bare = (
        lab.ask(picture, prompt, blind=prompt == "Blind?")
        for picture, prompt in ((harbour(), "What?"), (harbour(), "Blind?"), (None, "Bare?"))
    )
    for ids, boxes, why in (
        (named.comparison, {}, "either hide or only"),
        (named.comparison, {"hide": EDGES, "only": EDGES}, "either hide or only"),
        (named.comparison, {"hide": (0.5, 0.5, 1.1, 1)}, "outside the picture"),
        (named.comparison, {"only": (0, 0, 0.05, 1)}, "too small to read: 8 × 80"),
        (named.comparison, {"only": (0, 0, 1, 1)}, "whole picture"),
        (blind.comparison, {"hide": EDGES}, "Vote first"),
        (bare.answers[0].id, {"hide": EDGES}, "no picture"),
        ([named.comparison, bare.comparison], {"hide": EDGES}, "one question about one picture"),
        ("nothing", {"hide": EDGES}, "not in the store"),
    ):
        with pytest.raises(ArenaError, match=why):
            lab.retest(ids, **boxes)
    assert len([*arena.store.pictures.all()]) == 1


def test_exports_tell_the_answers_apart_and_keep_them_on_one_side_of_a_split(lab, arena, tmp_path):
    first = lab.ask(harbour(), "What?", "qwen-x")
    hidden = lab.retest(first.comparison, hide=EDGES)
    lab.retest(hidden.after[0].id, only=(0, 0, 0.5, 1))
    lab.export("answers", tmp_path / "all")
    rows = read_rows(tmp_path / "all/answers.jsonl")
    assert [row["retest_of"] for row in rows] == [None, rows[0]["id"], rows[1]["id"]]
    assert [row["image_change"] for row in rows[:2]] == [
        None,
        {"source_sha256": first.picture.stem, "kind": "hide", "box": TOWER},
    ]
    for seed in range(8):
        splits = export(arena.store, "answers", tmp_path / str(seed), split=Split(0.5, seed)).splits
        assert sorted(splits.values()) == [0, 3]


def test_erasing_a_picture_takes_what_was_made_from_it_and_nothing_else(lab, arena):
    store, other = arena.store, Actor("other")
    first = lab.ask(harbour(), "What?", "qwen-x")
    Image.new("RGB", (40, 40), "red").save(buffer := io.BytesIO(), "PNG")
    lookalike = store.pictures.add(normalise(buffer.getvalue()), owner=other)
    assert lab.retest(first.comparison, only=EDGES).picture.stem == lookalike.id
    hidden = lab.retest(first.comparison, hide=EDGES)
    with pytest.raises(ArenaError, match="hidden already"):
        lab.retest(hidden.after[0].id, hide=EDGES)
    twice = lab.retest(hidden.after[0].id, only=(0, 0, 0.5, 1))
    erasing.erase(arena, "picture", first.picture.stem)
    assert [*store.pictures.all()] == [lookalike]
    assert not hidden.picture.exists() and not twice.picture.exists()


def test_erasing_a_person_takes_what_others_made_from_their_upload(arena):
    source = add_harbour(arena, Actor("gone"))
    changed = change_picture(arena.store, source, "hide", Box(*EDGES), ME).picture_id
    erasing.erase(arena, "person", "gone")
    assert not {source, changed} & {picture.id for picture in arena.store.pictures.all()}


@pytest.mark.parametrize(
    ("text", "phrase", "found"),
    [
        ("Towers, a watchtower, a towering tower.", "tower", ["Towers", "tower"]),
        ("The **Eiffel** Tower", "eiffel tower", ["Eiffel** Tower"]),
        ("右に東京タワーがある", "タワー", ["タワー"]),
        ("a.c abc", "a.c", ["a.c"]),
        ("There is no tower.", "tower", []),
        ("Anything", " ", []),
    ],
)
def test_mentions(text, phrase, found):
    assert [text[slice(*span)] for span in affirmed_mentions(text, phrase)] == found
