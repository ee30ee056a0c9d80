"""Reasoning, from a reply to everything that reads it."""

import json
from dataclasses import replace

import arena as api
from arena.records.answers import Answer, ModelIdentity, Reply
from evaluators.benchmarks.protocol import Score
from tests.support.calls import png
from tests.support.captions import add_picture, captioner, prompt_of
from tests.support.chat_server import Says
from tests.support.comparisons import ME, command
from tests.support.judges import crane_lover
from tests.support.sets import colour_set, run_set

THOUGHT = "<think>\nA tower? No.\n</think>\n\n"


def test_offsets_and_probabilities_are_the_answer_s(lab, chat):
    chat.play("qwen-x", Says(f"{THOUGHT}東京 is", width=1))
    lab.ask(None, "Where?", "qwen-x")
    (row,) = lab.answers().itertuples()
    assert (row.text, row.reasoning) == ("東京 is", "A tower? No.")
    assert [token["start"] for token in row.tokens] == [0, 0, 0, 1, 1, 1, 2, 3, 4]


def test_on_and_off_meet_as_two_contenders_and_keep_their_settings(lab, chat):
    chat.play("qwen-x", Says(f"{THOUGHT}A crane."))
    first = lab.ask(None, "What?", ["qwen-x", "qwen-x+reasoning"])
    followed = lab.follow_up(first.comparison, "Sure?")
    assert [answer.label for answer in followed.answers] == ["qwen-x@high", "qwen-x+reasoning@high"]
    assert chat.requests[-1]["messages"][1]["content"] == "A crane."


def test_only_the_answer_makes_claims(lab, chat):
    chat.play("qwen-x", captioner("<think>There are fireworks.</think>There is a tower."))
    result = lab.verify(png(), "qwen-x")
    assert (result.caption, [each.word for each in result.triggers]) == ("There is a tower.", ["tower"])


def test_a_hosted_model_has_one_detail_everywhere(lab, tmp_path):
    lab.ask(png(), "What?", "qwen-x")
    lab.run(colour_set(tmp_path / "set"), "qwen-x", limit=1)
    assert set(lab.answers().model) == {"qwen-x@high"}


def test_the_settings_detail_holds_for_new_runs_and_buys_no_old_one_again(arena, chat, home, tmp_path):
    run_set(arena, colours := colour_set(tmp_path / "set"))
    (home / "arena.toml").write_text('detail = "low"\n' + (home / "arena.toml").read_text())
    with api.open() as lab:
        assert [run.detail for run in lab.run(colours).runs] == ["high", "low"]
        assert lab.ask(png(), "What?", "sarashina-x").answers[0].detail == "low"
    assert len(chat.requests) == 4 + 4 + 1


def test_rescoring_corrects_an_answer_stored_with_its_reasoning(arena, tmp_path):
    (run,) = run_set(arena, colour_set(tmp_path / "set")).runs
    red, green, *_ = arena.store.runs.entries(run.id)
    texts = {red: "<think>Is it red?</think>Pink.", green: "Not blue.</think>Green."}
    for entry, text in texts.items():
        answer = Answer("Colour?", None, Reply(run.model, text, "finished"), run.decoding, ME)
        arena.store.runs.update(run.id, [replace(entry, answer_id=answer.id, score=Score("x", 1))], [answer])
    assert command("runs", "--rescore").returncode == 0
    entries = arena.store.runs.entries(run.id)[:2]
    assert [entry.score.value for entry in entries] == [0, 1]
    assert [arena.store.answers.get(entry.answer_id).reply.text for entry in entries] == [*texts.values()]


def test_a_judge_sees_only_the_answer_of_such_a_one_and_its_spans_still_fit(arena, lab, chat, tmp_path):
    text = f"{THOUGHT}A tower."
    reply = Reply(ModelIdentity("old", "old"), text, "finished")
    arena.store.answers.add(Answer("What?", add_picture(arena, tmp_path), reply, None, ME))
    chat.play("third-x", crane_lover)
    lab.judge("spans", judge="third-x")
    assert "No." not in prompt_of(chat.requests[0])
    assert lab.answers().model_spans[0][0]["spans"][0]["start"] == text.rindex("tower")


def test_a_judge_that_runs_out_of_tokens_reasoning_gets_more_room(lab, chat):
    lab.ask(None, "What?", "qwen-x")
    chat.play("third-x", Says("<think>Let me", finish="length"), crane_lover)
    assert lab.judge("score", judge="third-x+reasoning").graded == 1
    assert [request["max_tokens"] for request in chat.requests[1:]] == [5120, 10240]
    assert lab.answers().judge_scores[0][0]["judge"].startswith("third-x+reasoning (")
    assert lab.judge("score", judge="third-x", estimate=True).estimate.calls == 1


def test_imported_answers_and_votes(lab, tmp_path):
    rows = [{"id": 1, "response": "Green?</think>Red."}, {"id": 2, "response": "<think>Green, or"}]
    rows.append({"id": 3, "response": "Blue.", "reasoning": "Like the sea."})
    (tmp_path / "m.jsonl").write_text("\n".join(map(json.dumps, rows)))
    importing = ("import", "answers", tmp_path / "m.jsonl", "--set", colour_set(tmp_path / "set"), "--json")
    importing += ("--column", "id=id")
    assert "ended before any answer, which are wrong: 1," in command(*importing).stderr
    assert json.loads(command(*importing).stdout)["imported"] == 0
    found = lab.answers().sort_values("item_id").fillna({"benchmark_score": -1})
    assert found[["text", "reasoning", "stop_reason", "benchmark_score"]].values.tolist() == [
        ["Red.", "Green?", "finished", 1],
        ["", "Green, or", "failed", 0],
        ["Blue.", "Like the sea.", "finished", 1],
    ]

    turns = [{"role": "user", "content": "Q"}, {"role": "assistant", "content": f"{THOUGHT}Yes"}]
    vote = {"model_a": "a", "model_b": "b", "winner": "tie", "conversation_a": turns, "conversation_b": turns}
    (tmp_path / "votes.jsonl").write_text(json.dumps(vote))
    assert command("import", "votes", tmp_path / "votes.jsonl").returncode == 0
    assert lab.votes().conv_metadata[0] == {"length_a": 3, "length_b": 3}
