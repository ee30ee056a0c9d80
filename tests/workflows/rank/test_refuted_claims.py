import json
import sqlite3
from dataclasses import replace

import pytest

from arena.records.answers import ModelIdentity
from arena.records.checks import Check, Pass
from arena.store.votes.tallies import VoteFilter
from arena.workflows.compare.voting import vote
from arena.workflows.label.rates import hallucination_rates
from arena.workflows.rank.leaderboard import boards
from evaluators.verification import Finding, Probe
from tests.support.comparisons import ME, command, compare

EYE, OTHER = ModelIdentity("eye", "eye"), ModelIdentity("other", "other")


def claim(number, verdict, kind="object"):
    doubt = None if verdict == "unchecked" else number / 100
    probes = (Probe("yes_no", "?", "Yes", 0.5),)
    return Finding(kind, 0, 1, None, f"{number}?", verdict, probes, doubt, f"thing {number}")


def add_check(arena, answer_id, *verdicts, verifier=EYE, calibration=None):
    """With a repeat, a whole sentence and an unchecked claim, none of which counts."""
    claims = [claim(number, verdict) for number, verdict in enumerate(verdicts)]
    more = replace(claims[0], probes=()), claim(90, "unsure", "statement"), claim(91, "unchecked")
    passes = (Pass(answer_id, (*claims, *more)),)
    check = Check(answer_id, answer_id, "thorough", 0.85, 1, verifier, "flagged", passes, 1, ME)
    arena.store.checks.add(replace(check, calibration_id=calibration), [])


def qwen_in(battle):
    return next(side.answer_id for side in battle.sides if side.model.name == "qwen-x")


def figures(arena):
    ratings = boards(arena.store, VoteFilter())[0].ratings
    return {(r.model, each.by): (each.refuted, each.checked) for r in ratings for each in r.refuted}


@pytest.fixture
def answer_id(arena):
    battle = compare(arena, mode="blind").latest
    vote(arena, battle.id, ME, "tie")
    return qwen_in(battle)


def test_verifiers_and_calibrations_stay_apart_and_an_answer_counts_by_its_latest_check(arena, answer_id):
    add_check(arena, answer_id, "refuted", "refuted")
    add_check(arena, answer_id, "refuted", "supported", "unsure", "supported")
    add_check(arena, answer_id, "refuted", "refuted", "refuted", "supported", calibration="c" * 32)
    add_check(arena, answer_id, "supported", verifier=OTHER)
    assert figures(arena) == {
        ("qwen-x@low", "eye"): (1, 4),
        ("qwen-x@low", "eye, calibration cccccccc"): (3, 4),
        ("qwen-x@low", "other"): (0, 1),
    }
    markers = {each.judge for each in hallucination_rates(arena.store, [answer_id]).rates if each.judge}
    assert len(markers) == 3


def test_a_battle_that_awaits_its_vote_adds_nothing(arena, answer_id):
    battle = compare(arena, mode="blind").latest
    add_check(arena, qwen_in(battle), "refuted")
    assert figures(arena) == {}
    vote(arena, battle.id, ME, "tie")
    assert [*figures(arena).values()] == [(1, 1)]


def test_an_earlier_releases_checks_show_in_the_shell_and_in_python(arena, answer_id, lab, home):
    add_check(arena, answer_id, "refuted", "supported", "supported", "supported")
    with sqlite3.connect(home / "arena.db") as database:
        database.execute("DELETE FROM claim_counts")
    printed = command("leaderboard").stdout
    assert "25.0 (1 of 4)" in printed and "Model-made: of the claims checked by eye" in printed
    ratings = json.loads(command("leaderboard", "--json").stdout)["ratings"]
    assert sorted([found["per_hundred"] for found in each["refuted"]] for each in ratings) == [[], [25]]
    with pytest.warns(UserWarning, match="cannot yet separate"):
        row = lab.leaderboard().dropna(subset="checked_by").iloc[0]
    assert (row.refuted_per_hundred, row.claims_checked, row.checked_by) == (25, 4, "eye")
