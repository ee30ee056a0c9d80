"""Twelve pictures, each with five answers that fare alike, are twelve trials and not sixty."""

import pytest
from PIL import Image
from scipy import stats

from arena.exchange.imports.answers import import_answers
from arena.store.votes.tallies import VoteFilter
from arena.workflows.benchmark.diffing import diff_runs
from arena.workflows.benchmark.run_battles import blind_battles
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.compare.voting import vote
from arena.workflows.judge.trust import trust_report
from arena.workflows.label.rates import queue_rates
from arena.workflows.label.review import span_report
from arena.workflows.rank.leaderboard import boards
from arena.workflows.rank.profiles import profiles
from tests.support.captions import doubting_fireworks
from tests.support.comparisons import ME
from tests.support.imports import write
from tests.support.planted import DOUBTED, WRONG, judge_all, label, queue_from

FOUR_OF_TWELVE = pytest.approx(stats.binomtest(4, 12).proportion_ci(method="wilson"))
EIGHT_OF_TWELVE = pytest.approx(stats.binomtest(8, 12).proportion_ci(method="wilson"))


@pytest.fixture
def runs(arena, tmp_path):
    """`dreamer` is wrong about the first four pictures, and `seer` about none."""
    rows = []
    for picture in range(12):
        Image.new("RGB", (8, 8), (picture * 20, 0, 0)).save(tmp_path / f"{picture}.png")
        dream = f"It is {DOUBTED} a {WRONG}." if picture < 4 else "It is a cat."
        for number in range(5):
            asked = {"image": f"{picture}.png", "question": f"What is it, {number}?", "gold": "cat"}
            rows.append({**asked, "model": "dreamer", "response": dream})
            rows.append({**asked, "model": "seer", "response": "A cat."})
    ids = import_answers(arena, write(tmp_path / "answers.jsonl", *rows)).runs
    return sorted(map(arena.store.runs.get, ids), key=lambda run: run.model.name)


def ends(estimate):
    return estimate.lower, estimate.upper


def test_hallucination_rates_profiles_and_span_agreement(arena, runs):
    store = arena.store
    queue = queue_from(store, [runs[0].id])
    judge_all(store)
    label(store, queue, 40)
    people, judge, powered = queue_rates(store, queue, margin=0.15).rates
    assert ends(judge) == FOUR_OF_TWELVE
    assert powered.effective_labels <= 15
    assert people.out_of_reach and powered.out_of_reach

    label(store, queue, 20)
    assert ends(queue_rates(store, queue).rates[0]) == FOUR_OF_TWELVE
    assert ends(profiles(arena, Scoreboard(store))[runs[0].model.id].hallucinations.rate) == FOUR_OF_TWELVE
    (spans,) = span_report(store, queue.id).models.values()
    assert spans.iou.upper - spans.iou.lower > 0.45  # sixty trials would give 0.24


def test_a_benchmark_s_interval_and_test(arena, runs):
    found = diff_runs(arena.store, *runs)
    assert found.baseline.score == pytest.approx(8 / 12)
    assert (found.overall.cases, found.overall.p_value, found.outcome) == (60, 2 / 2**4, "chance")
    assert found.overall.difference.lower < 0
    assert "count pictures" in str(found.notes[0])


def test_the_leaderboard_and_the_trust_report(arena, runs):
    store = arena.store
    battles = blind_battles(store, runs, ME)
    pictures = sorted({battle.picture_id for battle in battles})
    for battle in battles:
        seer = next(side.position for side in battle.sides if side.model.name == "seer")
        vote(arena, battle.id, ME, "tie" if battle.picture_id in pictures[:6] else seer)
    ties = trust_report(store).votes.leanings.ties
    assert ties.value == 0.5 and ties.upper - ties.lower > 0.45  # sixty trials would give 0.25
    best = boards(store, VoteFilter())[0].ratings[0]
    assert best.lower < 1000 < best.rating and best.caveat == "few_pictures"


def test_an_audit_s_share(lab, chat, tmp_path):
    chat.play("third-x", doubting_fireworks)
    rows = []
    for picture, things in enumerate((["fireworks"] * 2, ["a tower", "a boat"], ["a tower", "a boat"])):
        Image.new("RGB", (40, 40), (picture * 99, 0, 0)).save(tmp_path / f"{picture}.png")
        for opening, thing in zip(("There is", "I see"), things, strict=True):
            rows.append({"picture": f"{picture}.png", "model": "big", "caption": f"{opening} {thing}."})
    (found,) = lab.audit(write(tmp_path / "captions.jsonl", *rows), verifier="third-x").models
    assert (found.claims, found.doubtful) == (6, 2)
    assert ends(found.rate) == pytest.approx(stats.binomtest(1, 3).proportion_ci(method="wilson"))
