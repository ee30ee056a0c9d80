import json
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from arena.errors import ArenaError
from arena.exchange.exports.official_files import write_official_files
from arena.io.assets import ASSETS
from arena.workflows.benchmark.results import run_judges
from arena.workflows.benchmark.run_battles import blind_battles
from arena.workflows.benchmark.running import RunJob
from arena.workflows.benchmark.scoreboard import Scoreboard, matching
from arena.workflows.judge.judging import JudgeJob
from arena.workflows.judge.names import judge_named
from arena.workflows.judge.plan import choose_judge
from arena.workflows.judge.tasks import run_tasks
from evaluators.benchmarks import BENCHMARKS
from tests.support.captions import prompt_of
from tests.support.chat_server import Fails, Says
from tests.support.comparisons import ME, command
from tests.support.sets import COLOURS, colour_set, run_set


@pytest.fixture
def colours(tmp_path, chat):
    chat.play("qwen-x", lambda body: Says(COLOURS[int(prompt_of(body)[7])]))
    chat.play("sarashina-x", Says("It is red."))
    return colour_set(tmp_path / "set")


def figures(arena, run, judge=None):
    return Scoreboard(arena.store).run_result(run, judge).metrics


def judge(arena, run, name):
    chosen = choose_judge(arena, name)
    JudgeJob("judge", arena, chosen, run_tasks(arena, run)).work(arena)


def test_models_are_scored_ranked_and_filtered(arena, colours):
    worse, better = run_set(arena, colours, ("sarashina-x", "qwen-x")).runs
    board = Scoreboard(arena.store)
    lines = board.table().lines
    assert [(line.label, line.mean, line.mean_rank) for line in lines] == [
        ("qwen-x@high", 1, 1),
        ("sarashina-x@high", 0.25, 2),
    ]
    first, second = board.item_results(worse), board.item_results(better)
    assert matching(first, [second], "wrong") == matching(second, [first], "disagree") == [1, 2, 3]
    assert board.diff(worse, better).overall.p_value == pytest.approx(0.25)  # three coins, two-sided


def test_a_larger_sample_repeats_nothing_unless_asked(arena, chat, colours):
    run_set(arena, colours, limit=2)
    run_set(arena, colours)
    run_set(arena, colours)
    assert len(chat.requests) == 4
    run_set(arena, colours, fresh=True)
    run_set(arena, colours)
    assert len(chat.requests) == 8


def test_a_failure_is_no_score_and_is_retried_on_resuming(arena, chat, colours):
    chat.play("sarashina-x", lambda body: Fails(400) if "0" in prompt_of(body) else Says("green"))
    (run,) = run_set(arena, colours, ["sarashina-x"]).runs
    result = Scoreboard(arena.store).run_result(run)
    assert (result.failed, result.headline.value) == (1, pytest.approx(1 / 3))
    chat.play("sarashina-x", Says("red"))
    chat.requests.clear()
    RunJob("resume", [run]).work(arena)
    assert (len(chat.requests), figures(arena, run)["accuracy"]) == (1, 0.5)


def test_a_killed_run_keeps_each_finished_answer(arena, chat, colours):
    chat.play("qwen-x", lambda body: Says("red", delay=0 if prompt_of(body)[7] in "01" else 60))
    process = subprocess.Popen([sys.executable, "-m", "arena.cli", "run", colours, "-m", "qwen-x"])
    deadline = time.monotonic() + 50
    while len(list(arena.store.answers.all())) < 2 and time.monotonic() < deadline:
        time.sleep(0.05)
    process.kill()
    process.wait()
    chat.play("qwen-x", Says("blue"))
    (run,) = json.loads(command("run", colours, "-m", "qwen-x", "--json").stdout)["runs"]
    assert (run["model"], run["items"], run["failed"], run["metrics"]["accuracy"]) == ("qwen-x", 4, 0, 0.5)
    assert sorted(answer.reply.text for answer in arena.store.answers.all()) == ["blue", "blue", "red", "red"]


def test_a_model_that_cannot_answer_leaves_the_next_one_working(chat, colours):
    chat.play("third-x", Fails(401))
    done = command("run", colours, "-m", "third-x", "-m", "qwen-x", "--json")
    assert [(run["failed"], run["metrics"]["accuracy"]) for run in json.loads(done.stdout)["runs"]] == [
        (4, None),
        (0, 1),
    ]
    assert done.returncode == 1 and "third-x" in done.stderr


def test_a_broken_picture_is_named_before_any_model_is_asked(arena, chat, colours):
    (colours.parent / "blue.png").write_bytes(b"not a picture")
    with pytest.raises(ArenaError, match=r"colours\.csv, row 4: blue\.png"):
        run_set(arena, colours)
    assert chat.requests == []


def test_heron_ratios_wait_for_a_judge_and_never_pool_two(arena, chat):
    (run,) = run_set(arena, "starter-diagrams", limit=3).runs
    assert figures(arena, run)["ratio"] is None
    chat.play("third-x", Says("8 4\nHalf as good."))
    chat.play("fourth-x", Says("5 5"))
    judge(arena, run, "third-x")
    judge(arena, run, "fourth-x")
    latest, earlier = arena.store.judgments.judges_of_runs("heron")
    assert figures(arena, run)["ratio"] == figures(arena, run, latest)["ratio"] == 1
    assert figures(arena, run, earlier)["category"] == {"conv": 0.5, "detail": 0.5, "complex": 0.5}
    known = run_judges(arena.store)
    assert judge_named("third-x", known) == judge_named(earlier, known) == earlier
    with pytest.raises(ArenaError, match="not one judge"):
        judge_named("nobody", known)
    asked = [prompt_of(body) for body in chat.requests if body["model"] == "qwen-x"]
    assert sorted(asked) == sorted(entry.stored.item.prompt for entry in arena.store.runs.entries(run.id))


def test_conscore_c_before_and_after_refinement(arena, chat, tmp_path):
    def answer(body):
        return Says("A blue square." if "Is there dog" in prompt_of(body) else "A dog.", probability=0.5)

    chat.play("qwen-x", answer)
    (run,) = run_set(arena, "starter-conbench", limit=2, refine="paper").runs
    assert figures(arena, run)["conscore_c_refined"] is None
    chat.play("third-x", lambda body: Says("Yes" if "blue square" in prompt_of(body) else "No"))
    judge(arena, run, "third-x")
    found = figures(arena, run)
    assert (run.selection.items, found["conscore_c"], found["conscore_c_refined"]) == (8, 0, 100)
    command("run", "starter-conbench", "-m", "qwen-x", "--limit", 2, "--official", tmp_path / "out")
    lines = [line for file in tmp_path.glob("out/*/*.txt") for line in file.read_text().splitlines()]
    assert [line.split("\t")[3] for line in lines] == ["A dog."] * 8


def test_runs_become_blind_battles_without_generating(arena, chat, colours):
    runs = run_set(arena, colours, ("qwen-x", "sarashina-x")).runs
    for _ in range(2):
        blind_battles(arena.store, runs, ME)
    assert (arena.store.battles.unvoted(ME, "set-colours")[1], len(chat.requests)) == (4, 8)


def test_a_fresh_run_of_another_set_repeats_nothing_of_this_one(arena, chat, colours):
    run_set(arena, colours, limit=2)
    run_set(arena, "starter-diagrams", ["qwen-x"], limit=1, fresh=True)
    chat.requests.clear()
    run_set(arena, colours)
    assert len(chat.requests) == 2


def test_stored_answers_of_two_revisions_are_never_pooled(arena, colours, monkeypatch):
    header, *rows = colours.read_text().splitlines()
    colours.write_text(f"{header}\n{rows[0]}")
    run_set(arena, colours)
    generate = arena.pool.generate

    def upgraded(*arguments, **options):
        for update in generate(*arguments, **options):
            if reply := getattr(update, "reply", None):
                update = replace(update, reply=replace(reply, model=replace(reply.model, revision="r2")))
            yield update

    monkeypatch.setattr(arena.pool, "generate", upgraded)
    colours.write_text(f"{header}\n{rows[3]}\n{rows[1]}")
    assert not run_set(arena, colours).errors
    colours.write_text(f"{header}\n{rows[0]}\n{rows[1]}")
    (error,) = run_set(arena, colours).errors.values()
    assert "another revision" in str(error)


def test_the_official_layout_is_refused_before_any_model_is_asked(arena, chat, colours):
    with pytest.raises(ArenaError, match="Only ConBench"):
        run_set(arena, colours, official=True)
    assert chat.requests == []


def test_a_new_benchmark_is_refined_judged_and_exported_as_it_says(arena, chat, tmp_path, monkeypatch):
    mine = replace(
        BENCHMARKS["conbench"], name="mine", official_files=lambda pairs: {"n.txt": str(len(pairs))}
    )
    monkeypatch.setitem(BENCHMARKS, "mine", mine)
    chat.play("qwen-x", Says("A dog.", probability=0.5))
    source = ASSETS / "starters" / "conbench"
    (run,) = run_set(arena, "mine", source=source, limit=1, refine="paper", official=True).runs
    assert arena.store.runs.coverage(run.id).refined == 1
    assert {task.kind for task in run_tasks(arena, run)} == {"consistency"}
    assert (write_official_files(arena.store, run, tmp_path) / "n.txt").read_text() == "4"


def test_a_set_s_warnings_are_english_strings_for_scripts(arena, chat):
    chat.play("qwen-x", Says("A dog."))
    run_set(arena, "conbench", source=ASSETS / "starters" / "conbench", limit=1)
    (shown,) = json.loads(command("runs", "--json").stdout)["runs"]
    assert shown["set"]["warnings"] == ["Loaded 96 items, where the full set has 4,000."]
    assert shown["set"]["excluded"] == {}
