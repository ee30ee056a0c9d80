import json

import pytest

from arena.errors import ArenaError
from arena.exchange.imports.answers import import_answers
from arena.exchange.imports.captions import read_captions
from arena.workflows.audit.captions import CaptionSource
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.benchmark.sets import SetChoice
from arena.workflows.judge.tasks import run_tasks
from tests.support.commands import command
from tests.support.comparisons import ME
from tests.support.imports import write
from tests.support.sets import colour_set, run_set


def test_answers_to_a_set_are_scored_and_a_second_import_adds_nothing(arena, tmp_path):
    choice = SetChoice(str(colour_set(tmp_path / "set")))
    file = write(tmp_path / "mine.jsonl", {"id": 1, "response": "red"}, {"id": 2, "response": "red"})
    counts = [import_answers(arena, file, choice=choice, columns={"id": "id"}) for _ in range(2)]
    assert [(each.imported, each.skipped) for each in counts] == [(2, 0), (0, 2)]
    (run,) = arena.store.runs.all()
    assert (run.model.name, Scoreboard(arena.store).run_result(run).headline.value) == ("mine", 0.5)


def test_an_unknown_id_imports_nothing(arena, tmp_path):
    file = write(tmp_path / "mine.jsonl", {"id": 1, "response": "red"}, {"id": 9, "response": "red"})
    with pytest.raises(ArenaError, match="row 2: '9'"):
        import_answers(arena, file, choice=SetChoice(str(colour_set(tmp_path / "set"))), columns={"id": "id"})
    assert list(arena.store.answers.all()) == []


def test_answers_with_their_own_questions_keep_every_character(arena, tmp_path):
    colour_set(tmp_path)
    rows = [{"model": m, "image": "red.png", "prompt": "Q", "text": f"\n{m}\r\n𠮷"} for m in "ab"]
    import_answers(arena, write(tmp_path / "mine.jsonl", *rows))
    assert {answer.reply.text for answer in arena.store.answers.all()} == {"\na\r\n𠮷", "\nb\r\n𠮷"}
    first, second = arena.store.runs.all()
    assert first.selection == second.selection and first.selection.items == 1


def test_the_released_heron_answers_can_be_judged_without_the_pictures(arena, shared_data):
    for name in ("gpt4v_0404_ja", "claude3_0404_ja", "gemini_0404_ja", "evovlm_jp_v1_7b"):
        assert import_answers(arena, shared_data / "heron-bench" / f"{name}.jsonl").imported == 103
    runs = arena.store.runs.all()
    assert len({run.selection.id for run in runs}) == 1
    assert [len(list(run_tasks(arena, run))) for run in runs] == [103] * 4


def test_the_score_command(tmp_path):
    gold = {"question_type": "multiple-choice", "options": "['x', 'y']", "answer": "B"}
    replies = {7: "B", "b": "A", "c": "Bです"}
    file = write(tmp_path / "in.jsonl", *({"id": id_, "response": r, **gold} for id_, r in replies.items()))
    scored = json.loads(command("score", "jmmmu", file, "--json").stdout)
    assert scored["items"] == [
        {"id": 7, "extracted": "B", "score": 1},
        {"id": "b", "extracted": "A", "score": 0},
        {"id": "c", "extracted": None, "score": 0},
    ]
    assert (scored["metrics"]["wrong"], scored["metrics"]["unreadable"]) == (1, 1)
    refused = command("score", "jmmmu", write(file, {"id": 1, "response": "B"}))
    assert refused.returncode == 1 and "row 1" in refused.stderr and refused.stderr.count("\n") == 1


def test_a_timestamp_that_is_no_date_stops_neither_scoring_nor_an_audit(store, tmp_path):
    colour_set(tmp_path)
    gold = {"question_type": "multiple-choice", "options": "['x', 'y']", "answer": "B"}
    file = write(tmp_path / "frames.jsonl", {"image": "red.png", "response": "B", "timestamp": 12.5, **gold})
    assert json.loads(command("score", "jmmmu", file, "--json").stdout)["items"][0]["score"] == 1
    assert [answer.reply.text for answer in read_captions(store, CaptionSource(file), ME).made] == ["B"]


@pytest.fixture
def heron_layout(tmp_path):
    """Question 2 has no reference. The references' ids are as pandas writes them."""
    folder = colour_set(tmp_path / "heron").parent
    asked = {"image": "red.png", "text": "何色？", "context": "赤い絵"}
    rows = ({"question_id": n, "category": name, **asked} for n, name in enumerate(("conv", "CONV", "conv")))
    write(folder / "questions_ja.jsonl", *rows)
    write(folder / "answers_gpt4.jsonl", *({"question_id": n, "text": "赤"} for n in (0.0, 1.0)))
    return folder


def test_answers_beside_a_users_folder_join_the_runs_on_it(arena, heron_layout):
    (run,) = run_set(arena, heron_layout).runs
    import_answers(arena, write(heron_layout / "mine.jsonl", {"question_id": 0, "text": "赤"}))
    assert [each.selection.id for each in arena.store.runs.all()] == [run.selection.id] * 2
    assert run.selection.name == "own-heron"
    assert [entry.stored.item.category for entry in arena.store.runs.entries(run.id)] == ["conv", "conv"]


def test_answers_to_excluded_items_are_skipped_but_more_are_refused(arena, heron_layout):
    rows = [{"question_id": n, "text": "赤"} for n in range(4)]
    done = import_answers(arena, write(heron_layout / "mine.jsonl", *rows[:3]))
    assert (done.imported, done.skipped) == (
        2,
        1,
    ) and "leaves out: 1, first at mine.jsonl, row 3" in done.warnings[-1]
    with pytest.raises(ArenaError, match="is not the id"):
        import_answers(arena, write(heron_layout / "mine.jsonl", *rows))


def test_a_failed_answer_is_a_failure_unless_a_retry_answered(arena, heron_layout):
    file, failed = heron_layout / "mine.jsonl", {"question_id": 0, "text": "", "stop_reason": "failed"}
    rows = (failed, {**failed, "question_id": 1}, {"question_id": 1, "text": "赤"})
    done = import_answers(arena, write(file, *rows))
    coverage = arena.store.runs.coverage(done.runs[0])
    assert (done.imported, done.skipped, coverage.answered, coverage.failed) == (2, 1, 1, 1)
    with pytest.raises(ArenaError, match="marked as failed"):
        import_answers(arena, write(file, failed))
