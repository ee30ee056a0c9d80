"""A model that runs out of tokens while reasoning has the item wrong. A server's failure stays out."""

import json
from dataclasses import replace

import pytest

from arena.errors import message
from arena.models.reasoning import OUT_OF_TOKENS
from arena.records.answers import Answer, Reply
from arena.workflows.benchmark.answering import rescore
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.judge.tasks import run_tasks
from evaluators.benchmarks.protocol import Item
from tests.support.captions import prompt_of
from tests.support.chat_server import Fails, Says
from tests.support.comparisons import ME, command
from tests.support.runs import marked, planted, questions
from tests.support.sets import COLOURS, colour_set, run_set

UNFINISHED = "Maybe it is red. Wait, let me look again, it could"


def right_but_for_the_first(first, thought=""):
    def reply(request):
        number = int(prompt_of(request).split("Colour ")[1][0])
        return Says(thought + COLOURS[number]) if number else first

    return reply


def scores(store, run):
    return ["failed" if entry.failed else entry.score.value for entry in store.runs.entries(run.id)]


@pytest.mark.parametrize(
    ("model", "first", "thought"),
    [
        ("qwen-x+reasoning", Says(UNFINISHED, finish="length"), ""),
        ("qwen-x", Says(UNFINISHED, finish="length"), "Hm.</think>"),
        ("qwen-x", Says(f"<think>{UNFINISHED}", finish="length"), ""),
        ("qwen-x", Says(f"<think>{UNFINISHED}"), ""),
    ],
)
def test_the_item_is_wrong_and_is_not_asked_again(arena, chat, tmp_path, model, first, thought):
    chat.play("qwen-x", right_but_for_the_first(first, thought))
    colours = colour_set(tmp_path / "set")
    for _ in range(2):
        (run,) = run_set(arena, colours, [model]).runs
        result = Scoreboard(arena.store).run_result(run)
        assert (result.headline.value, result.complete, result.warning) == (0.75, True, None)
    assert len(chat.requests) == 4


@pytest.mark.parametrize(("first", "score"), [(Fails(400), "failed"), (Says("Red, as", finish="length"), 1)])
def test_a_failure_stays_out_and_a_cut_answer_is_scored(arena, chat, tmp_path, first, score):
    chat.play("qwen-x", right_but_for_the_first(first))
    assert scores(arena.store, run_set(arena, colour_set(tmp_path / "set")).runs[0]) == [score, 1, 1, 1]


def stored_as(store, run, position, *, text="", stop_reason="failed", **reply):
    """As an earlier release left it, and then scored again."""
    (entry,) = store.runs.entries(run.id, [position])
    answer = Answer("?", None, Reply(run.model, text, stop_reason, **reply), run.decoding, ME)
    store.runs.update(run.id, [replace(entry, answer_id=answer.id, failed=stop_reason == "failed")], [answer])
    rescore(store, run)


def test_rescoring_corrects_a_stored_run(arena):
    run = planted(arena.store, "m", questions(4), [None, None, True, True])
    warning = message(
        "The reply was cut off with no sign of where its reasoning ends, so it may be reasoning and no "
        "answer. Raise the token limit."
    )
    stored_as(arena.store, run, 0, error=OUT_OF_TOKENS)
    stored_as(arena.store, run, 1, error=message("The server is down."))
    stored_as(arena.store, run, 2, text="Yes, or wait", stop_reason="length", warning=warning)
    assert scores(arena.store, run) == [0, "failed", 0, 1]


def test_popes_rule_does_not_take_it_for_a_yes(arena):
    items = [*questions(2, "yes"), *questions(2, "no", gold=("no",))]
    run = planted(arena.store, "m", items, [True, "<think>Hm", "No", "<think>Hm"], benchmark="pope")
    found = Scoreboard(arena.store).run_result(run).metrics
    assert [found[name] for name in ("accuracy", "recall", "f1", "yes_ratio")] == [0.5, 0.5, 0.5, 0.25]


def test_a_judged_item_is_marked_zero_without_a_call(arena):
    run = planted(arena.store, "m", questions(2, gold=(), reference="A bus."), ["A bus.", None])
    stored_as(arena.store, run, 1, error=OUT_OF_TOKENS)
    assert (len([*run_tasks(arena, run)]), Scoreboard(arena.store).run_result(run).headline.value) == (
        1,
        None,
    )
    marked(arena.store, run, "judge", [8])
    result = Scoreboard(arena.store).run_result(run)
    assert (result.headline.value, result.complete) == (0.5, True)


def test_no_answer_agrees_with_a_caption_that_never_came(arena):
    kinds = {"N/Y": "yes", "Choices": "a", "Q/A": "bus"}
    items = [Item(kind, "?", kind=kind, case="1", gold=(gold,)) for kind, gold in kinds.items()]
    items.append(Item("caption", "?", kind="Caption", case="1"))
    run = planted(arena.store, "m", items, [*kinds.values(), None], benchmark="conbench")
    stored_as(arena.store, run, 3, error=OUT_OF_TOKENS)
    found = Scoreboard(arena.store).run_result(run).metrics
    assert ([*run_tasks(arena, run)], found["conscore_d"], found["conscore_c"]) == ([], 100, 0)


@pytest.mark.parametrize(
    "first",
    [
        {"response": f"<think>{UNFINISHED}"},
        {"response": UNFINISHED, "finish_reason": "length"},
        {"response": None, "finish_reason": "length", "reasoning": UNFINISHED},
        {"response": "", "stop_reason": "failed", "error": str(OUT_OF_TOKENS)},
    ],
)
def test_imported_answers(arena, tmp_path, first):
    rows = [{"id": 1, **first}, {"id": 2, "response": "Hm.</think>Green."}, {"id": 3, "response": "$ERROR$"}]
    rows = [{**row, "question": f"Colour {number}?"} for number, row in enumerate(rows)]
    (file := tmp_path / "m.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert command("import", "answers", file, "--set", colour_set(tmp_path / "set")).returncode == 0
    (run,) = arena.store.runs.all()
    assert scores(arena.store, run)[:3] == [0, 1, "failed"]
    rescore(arena.store, run)
    assert scores(arena.store, run)[:3] == [0, 1, "failed"]


def test_a_file_that_is_only_scored(tmp_path):
    rows = [{"id": n, "label": "yes", "response": text} for n, text in enumerate(["Yes", "<think>Hm"])]
    (file := tmp_path / "m.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert [
        each["score"] for each in json.loads(command("score", "pope", file, "--json").stdout)["items"]
    ] == [1, 0]
