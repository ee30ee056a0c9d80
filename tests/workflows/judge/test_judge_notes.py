"""Spans marked from a written context, why nothing can be judged, and a judge's picture detail."""

import json

import arena as api
from tests.support.captions import add_picture, prompt_of
from tests.support.chat_server import Says
from tests.support.comparisons import command, compare
from tests.support.imports import write
from tests.support.runs import planted, questions

SPANS = Says(json.dumps({"spans": [{"quote": "dog", "type": "invention", "correction": "cat"}]}))


def test_spans_are_marked_from_the_context_and_say_so(lab, arena, chat):
    items = [*questions(1, "a", context="A cat sleeps."), *questions(1, "b", context="A cow."), *questions(1)]
    run = planted(arena.store, "writer", items, ["A dog."] * 3, imported=True)
    chat.play("third-x", SPANS)
    result = lab.judge("spans", judge="third-x", run=run.id)
    assert (result.estimate.calls, result.graded) == (2, 2)
    assert "marked from text" in result.notes[0]
    assert [each.judge for each in result.conduct] == ["third-x (third-x-r1, spans-from-text-1)"]
    sent = " ".join(map(prompt_of, chat.requests))
    assert "A cat sleeps." in sent and "attached picture" not in sent
    assert "already graded" in lab.judge("spans", judge="third-x", run=run.id).notes[0]


def test_an_imported_context_needs_no_reference(lab, chat, tmp_path):
    row = {"question": "What is it?", "response": "A dog.", "Context": "A cat sleeps."}
    lab.import_answers(write(tmp_path / "answers.jsonl", row), model="writer")
    chat.play("third-x", SPANS)
    assert lab.judge("spans", judge="third-x").graded == 1
    assert "A cat sleeps." in prompt_of(chat.requests[0])


def test_nothing_to_judge_has_a_reason(arena):
    run = planted(arena.store, "writer", questions(1), ["A dog."], imported=True)
    given = ("judge", "--judge", "third-x", "--run", run.id, "--estimate")
    assert "has a picture, or an item with a written context" in command(*given, "--kind", "spans").stderr
    assert "has a reference answer" in command(*given).stderr


def test_a_hosted_judge_has_a_name_for_each_picture_detail(arena, chat, home, tmp_path):
    chat.play("qwen-x", Says("A dog."))
    compare(arena, ("qwen-x",), picture_id=add_picture(arena, tmp_path))
    chat.play("j", SPANS)
    for detail in ("high", "low"):
        entry = f'[models.mine]\nid = "j"\nbase_url = "{chat.url}"\ndetail = "{detail}"\n'
        (home / "arena.toml").write_text(entry)
        with api.open() as lab:
            judges = {each.judge for each in lab.judge("spans", judge="mine").conduct}
    assert judges == {"mine (j-r1, spans-1)", "mine (j-r1, low-detail, spans-1)"}
