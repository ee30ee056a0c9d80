"""`diff --metric` and `--fail-if-worse`, and the report that follows them."""

import json

import pytest
from scipy import stats

import arena as api
from evaluators.benchmarks.protocol import Item
from tests.support.captions import answering
from tests.support.commands import command
from tests.support.imports import write
from tests.support.labelled_captions import caption_rows
from tests.support.marked_runs import FALSE, TRUE, VAGUE, captions, checked, judged
from tests.support.reports import report
from tests.support.runs import marked, planted, questions

PASSED, WORSE, UNDECIDED = 0, 3, 4
SELDOM, OFTEN = [FALSE] * 2 + [TRUE] * 14, [FALSE] * 10 + [TRUE] * 6


def gate(baseline, candidate, *options):
    done = command("diff", baseline.id, candidate.id, "--fail-if-worse", "--json", *options)
    return done.returncode, json.loads(done.stdout)


@pytest.mark.parametrize("mark", [checked, judged])
def test_two_marked_runs_without_scores_are_compared_by_hallucinations(arena, mark, tmp_path):
    old, new = (mark(arena.store, captions(arena.store, *each)) for each in (("a", SELDOM), ("b", OFTEN)))
    status, found = gate(old, new)
    assert (status, found["metric"], found["outcome"], found["gate"]) == (
        WORSE,
        "hallucinations",
        "worse",
        "failed",
    )
    assert (found["baseline"]["score"], found["candidate"]["score"]) == (2 / 16, 10 / 16)
    assert (found["p_value"], len(found["regressed"])) == (pytest.approx(stats.binomtest(0, 8).pvalue), 8)
    assert (found["true_content"]["baseline"], found["true_content"]["candidate"]) == (2, 2)
    assert [each["name"] for each in found["categories"]] == ["in", "out"]  # the largest rise first
    status, found = gate(new, old, "--metric", "Hallucinations")
    assert (status, found["outcome"], len(found["fixed"])) == (PASSED, "better", 8)
    assert command("diff", old.id, new.id).returncode == 0
    text = report(arena.store, tmp_path, old, new).text
    assert "Hallucination rate went from 12.5% to 62.5%" in text and "Regressed in b" in text
    assert "True claims per answer went from 2.00 to 2.00" in text and "Accuracy" not in text


@pytest.mark.parametrize("mark", [checked, judged])
@pytest.mark.parametrize("text", ["", VAGUE, "There is a cat."])
def test_saying_less_cannot_win(arena, mark, text):
    old, new = (
        mark(arena.store, captions(arena.store, *each)) for each in (("a", OFTEN), ("b", [text] * 16))
    )
    status, found = gate(old, new)
    assert (status, found["outcome"], found["candidate"]["score"]) == (WORSE, "worse", 0)
    assert found["true_content"]["candidate"] == ("cat" in text) and "says less" in found["verdict"]


def test_a_claim_that_is_only_unsure_is_no_hallucination(arena):
    texts = ("a", [TRUE] * 16), ("b", [f"{TRUE} There is a lamp."] * 16)
    status, found = gate(*(checked(arena.store, captions(arena.store, *each)) for each in texts))
    assert (status, found["candidate"]["score"]) == (PASSED, 0)


def test_a_baseline_that_was_checked_on_another_processor_can_be_compared(arena):
    old = checked(arena.store, captions(arena.store, "a", SELDOM), method="onednn")
    new = checked(arena.store, captions(arena.store, "b", OFTEN), method="onednn-w8a8")
    assert gate(old, new)[0] == WORSE


def test_a_rise_is_not_blamed_on_the_true_claims_that_went_with_it(arena):
    texts = (("a", [TRUE] * 16), ("b", ["There is a cat and a dog."] * 16))
    _, found = gate(*(checked(arena.store, captions(arena.store, *each)) for each in texts))
    assert found["true_content"]["fell"] and found["verdict"].startswith("The candidate is worse, and")


def test_answers_with_nothing_that_can_be_checked_count_as_saying_nothing(lab, chat, tmp_path):
    chat.play("third-x", answering({}))
    rows, runs = caption_rows(tmp_path, 16), []
    for model, terse in (("a", 0), ("b", 7)):
        said = ({**row, "caption": "OK." if n < terse else TRUE} for n, row in enumerate(rows))
        runs += lab.import_answers(write(tmp_path / f"{model}.jsonl", *said), model=model).runs
    assert "audit both runs" in str(lab.diff(*runs).notes[0])
    lab.audit(run=runs, verifier="third-x")
    found = lab.diff(*runs)
    assert (found.cases, found.gate, found.true_content.candidate) == (16, "failed", 2 * 9 / 16)


def test_a_judged_language_without_a_grammar_is_counted_in_sentences(arena):
    old, new = (
        judged(arena.store, captions(arena.store, m, [t] * 8)) for m, t in (("a", "Это кот."), ("b", ""))
    )
    status, found = gate(old, new)
    assert (status, found["true_content"]["unit"], found["true_content"]["baseline"]) == (
        WORSE,
        "sentences",
        1,
    )


@pytest.mark.parametrize("other", [{"verifier": "lens"}, {"calibration_id": "c0ffee"}])
def test_two_verifiers_or_calibrations_are_never_pooled(arena, other):
    store = arena.store
    old = checked(store, captions(store, "a", OFTEN))
    new = checked(store, captions(store, "b", [VAGUE] * 8 + [TRUE] * 8), **other)
    status, found = gate(old, new)
    assert (status, found["cases"]) == (UNDECIDED, 0) and "none has read both" in found["notes"][0]
    checked(store, old, **other)
    assert gate(old, new)[1]["cases"] == 16


def test_a_marker_is_chosen_by_name(arena):
    store = arena.store
    old, new = (judged(store, checked(store, captions(store, m, SELDOM))) for m in "ab")
    assert gate(old, new, "--judge", "critic")[1]["judge"] == "critic (1, spans-1)"
    assert gate(old, new, "--verifier", "eye")[1]["judge"].startswith("eye (")
    refused = command("diff", old.id, new.id, "--judge", "nobody")
    assert refused.returncode == 1 and "critic (1, spans-1); eye" in refused.stderr


@pytest.mark.parametrize(("failing", "status"), [(4, WORSE), (10, UNDECIDED), (16, UNDECIDED)])
def test_a_failed_check_is_no_clean_answer(arena, failing, status):
    store = arena.store
    old = checked(store, captions(store, "a", [TRUE] * 16))
    found = gate(old, checked(store, captions(store, "b", OFTEN), failing=failing))
    assert (found[0], found[1]["cases"], found[1]["fixed"]) == (status, 16 - failing, [])


def test_the_statuses_tell_a_fall_from_nothing_to_compare_and_from_a_mistake(arena):
    store, items = arena.store, questions(20)
    old = planted(store, "a", items, [True] * 20)
    for replies, status in (
        ([False] * 6 + [True] * 14, WORSE),
        ([False] * 5 + [True] * 15, PASSED),  # five coins fall alike once in 16 times
        ([None] * 11 + [True] * 9, UNDECIDED),
        ([None] * 20, UNDECIDED),
    ):
        new = planted(store, "b", items, replies)
        assert gate(old, new)[0] == status
    assert gate(old, planted(store, "b", questions(2, "other"), [True] * 2))[0] == UNDECIDED
    assert gate(old, new, "--metric", "hallucinations")[0] == UNDECIDED
    unknown = command("diff", old.id, new.id, "--metric", "speed", "--fail-if-worse")
    assert unknown.returncode == 1 and "accuracy, correct, wrong, unreadable" in unknown.stderr
    assert command("diff", old.id, "--fail-if-worse").returncode == 2


def test_marks_that_all_fall_alike_fail_and_equal_marks_pass(arena):
    items = questions(12, gold=(), reference="A crane.")
    runs = [planted(arena.store, name, items, ["A bird."] * 12, benchmark="heron") for name in "abc"]
    for run, mark in zip(runs, (8, 8, 2), strict=True):
        marked(arena.store, run, "strict", [mark] * 12)
    for options in ((), ("--metric", "pooled_ratio")):
        assert [gate(runs[0], new, *options)[0] for new in runs[1:]] == [PASSED, WORSE]


def test_a_judged_category_is_gated_on_its_own_items_unless_most_await_the_judge(arena):
    items = [item for name in "abc" for item in questions(10, name, gold=(), reference="A crane.")]
    runs = [planted(arena.store, name, items, ["A bird."] * 30, benchmark="heron") for name in "xyz"]
    for run, count in zip(runs, (30, 30, 12), strict=True):
        marked(arena.store, run, "strict", [7] * count)
    assert [gate(runs[0], new, "--metric", "category.a")[0] for new in runs[1:]] == [PASSED, UNDECIDED]


def test_each_figure_goes_in_its_own_direction(arena, tmp_path):
    golds = ["yes", "no"] * 12
    items = [
        Item(str(n), "Is there a dog?", "random", "yes_no", str(n), (gold,)) for n, gold in enumerate(golds)
    ]
    old, new = (planted(arena.store, "m", items, r, benchmark="pope") for r in (golds, ["Hm."] * 24))
    with api.open() as lab:
        found = {
            name: (diff.candidate.score, diff.outcome, diff.gate, len(diff.regressed))
            for name in (
                "Precision",
                "recall",
                "f1",
                "yes-ratio",
                "assumed_yes",
                "refused",
                "category.random",
            )
            for diff in [lab.diff(old.id, new.id, metric=name)]
        }
    assert found == {
        "Precision": (0.5, "worse", "failed", 12),
        "recall": (1, "chance", "passed", 0),
        "f1": (pytest.approx(2 / 3), "worse", "failed", 12),
        "yes-ratio": (1, "changed", "undecided", 12),
        "assumed_yes": (1, "worse", "failed", 24),
        "refused": (0, "chance", "passed", 0),
        "category.random": (0.5, "worse", "failed", 12),
    }
    written = command(
        "export", "report", tmp_path / "out", "--run", old.id, "--run", new.id, "--metric", "f1"
    )
    assert (
        written.returncode == 0
        and "F1 went from 100.0% to 66.7%" in (tmp_path / "out/report.html").read_text()
    )
    with pytest.raises(api.ArenaError, match="no metric 'bleu'"):
        report(arena.store, tmp_path, old, new, metric="bleu")
