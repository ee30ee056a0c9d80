"""Replies as reasoning models and real servers send them, from the command to the export."""

import base64
import io
import json

import pytest
from PIL import Image

from tests.support.captions import prompt_of
from tests.support.chat_server import Says, Sends
from tests.support.chunks import END, chunk, scored
from tests.support.commands import command
from tests.support.comparisons import read_rows


@pytest.fixture
def picture(tmp_path):
    Image.new("RGB", (64, 48), "teal").save(tmp_path / "p.png")
    return tmp_path / "p.png"


def by_prompt(replies):
    return lambda request: next(reply for words, reply in replies.items() if words in prompt_of(request))


def run_table(folder, *lines):
    (folder / "set.csv").write_text("\n".join(lines))
    ran = command("run", folder / "set.csv", "-m", "qwen-x")
    command("export", "answers", folder / "out")
    exported = folder / "out" / "answers.jsonl"
    rows = read_rows(exported) if exported.exists() else []
    return ran, {row["item_id"]: row for row in rows}


def test_only_what_follows_the_reasoning_is_scored(chat, picture):
    replies = {
        "fruit": Says("<think>\nPerhaps (A), though it is dark.\n</think>\n\nC"),
        "mugs": Says("<think>4 at first, and one behind.</think>5"),
        "gate": Says("Green or grey.\n</think>\n\nGrey."),
        "oars": Says("<think>\nThere may be 2, so let me", finish="length"),
    }
    chat.play("qwen-x", by_prompt(replies))
    _, rows = run_table(
        picture.parent,
        "picture,question,answer,choices",
        "p.png,Which fruit?,C,apple|pear|plum",
        "p.png,How many mugs?,4,",
        "p.png,What colour is the gate?,green,",
        "p.png,How many oars?,2,",
    )
    assert [(rows[id_]["text"], rows[id_]["benchmark_score"]) for id_ in "123"] == [
        ("C", 1),
        ("5", 0),
        ("Grey.", 0),
    ]
    assert rows["3"]["reasoning"] == "Green or grey."
    assert not any(row["benchmark_score"] for id_, row in rows.items() if id_ != "1")


def test_a_reply_that_only_reasoned_is_a_failure_with_advice(chat, picture):
    replies = {
        "sails": Sends([chunk(reasoning_content="One and one."), chunk(content="2"), END]),
        "masts": Sends([chunk(reasoning_content="3"), END]),
        "portholes": Sends([chunk(reasoning="Along the hull"), chunk(finish="length")]),
    }
    chat.play("qwen-x", by_prompt(replies))
    table = [f"p.png,How many {things}?,{n}" for things, n in (("sails", 2), ("masts", 3), ("portholes", 8))]
    ran, rows = run_table(picture.parent, "picture,question,answer", *table)
    assert [rows[id_]["benchmark_score"] for id_ in "123"] == [1, None, 0]
    assert "only reasoned" in ran.stdout + ran.stderr and "ran out of tokens" in ran.stdout + ran.stderr
    asked = command("ask", picture, "How many masts?", "-m", "qwen-x")
    assert asked.returncode == 1 and "only reasoned" in asked.stderr


def test_a_captions_probabilities_are_found_after_its_reasoning(chat, picture):
    thought = [chunk(scored("Shapes."), reasoning_content="Shapes."), chunk(scored("</think>"))]
    caption = [chunk(scored(word, 0.6), content=word) for word in ("Three", " teal", " discs", ".")]
    chat.play("qwen-x", by_prompt({"Describe": Sends([*thought, *caption, END]), "": Says("Yes")}))
    checked = command("verify", picture, "-m", "qwen-x", "--json")
    triggers = json.loads(checked.stdout)["passes"][0]["triggers"]
    assert {trigger["word"] for trigger in triggers} == {"Three teal discs", "teal discs", "discs"}


def test_the_text_parts_of_a_list_are_the_answer(chat, picture):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "From the left."}]}
    parts = [chunk(content=[thinking]), chunk(content=[{"type": "text", "text": "Three."}])]
    chat.play("qwen-x", Sends([*parts, END]))
    (answer,) = json.loads(command("ask", picture, "How many?", "-m", "qwen-x", "--json").stdout)["answers"]
    assert (answer["text"], answer["reasoning"]) == ("Three.", "From the left.")


def test_a_judge_that_reasons_first_is_paid_once_for_each_verdict(arena, chat, picture):
    answers = [
        {"model": "toy", "picture": "p.png", "prompt": "What is shown?", "response": text}
        for text in ("Three teal discs.", "A pair of squares.")
    ]
    (picture.parent / "answers.jsonl").write_text("\n".join(map(json.dumps, answers)))
    command("import", "answers", picture.parent / "answers.jsonl")
    replies = {
        "Three teal": Says('<think>{"reason": "Hm.", "score": 1}</think>{"reason": "Right.", "score": 9}'),
        "A pair of": Says('My view:\n\n```json\n{"reason": "Wrong shape.", "score": 2}\n```'),
    }
    chat.play("third-x", by_prompt(replies))
    command("judge", "--kind", "score", "--judge", "third-x", "-y")
    assert sorted(judgment.verdict.score for judgment in arena.store.judgments.all()) == [2, 9]
    assert len(chat.requests) == 2


def test_a_consistency_verdict_is_the_word_after_the_reasoning(chat):
    chat.play("third-x", Says("<think>\nThere is no reason to doubt it.\n</think>\n\nyes"))
    command("run", "starter-conbench", "-m", "qwen-x", "--limit", 2)
    command("judge", "--kind", "consistency", "--judge", "third-x", "-y")
    (run,) = json.loads(command("runs", "--json").stdout)["runs"]
    assert run["metrics"]["conscore_c"] == 100


@pytest.mark.parametrize("finish", ["abort", "error"])
def test_an_aborted_answer_is_retried_and_never_scored(chat, picture, finish):
    chat.play("qwen-x", Says("The door is", finish=finish))
    ran, rows = run_table(picture.parent, "picture,question,answer", "p.png,What colour is the door?,red")
    assert ran.returncode == 1 and len(chat.requests) > 1
    assert all(row["benchmark_score"] is None for row in rows.values())


def test_a_strip_keeps_28_pixels_and_a_shrunk_page_is_reported(chat, tmp_path):
    Image.new("L", (1080, 16000), "white").save(tmp_path / "page.png")
    Image.new("L", (2400, 32), "white").save(tmp_path / "line.png")
    ran, _ = run_table(tmp_path, "picture,question", "page.png,Read the page.", "line.png,Read the line.")
    (strip,) = (request for request in chat.requests if "line" in prompt_of(request))
    url = strip["messages"][-1]["content"][0]["image_url"]["url"]
    assert Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).size == (2400, 32)
    assert "illegible" in ran.stdout + ran.stderr
