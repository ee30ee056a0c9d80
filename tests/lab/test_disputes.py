import json

import pytest

import arena as api
from arena.errors import ArenaError
from arena.lab.comparisons import check_plan
from arena.lab.host import Host
from arena.records.answers import Actor
from arena.records.stars import Star
from arena.workflows.benchmark.run_battles import item_battle
from arena.workflows.compare.comparing import load_comparison
from arena.workflows.compare.disputes import CheckAnswers
from tests.support.calls import png
from tests.support.captions import add_picture, answering
from tests.support.chat_server import Fails, Says
from tests.support.comparisons import ME, command, compare
from tests.support.reports import report
from tests.support.sets import colour_set, run_set

DOG, CAT = "A dog sits on a sofa.", "A cat sits on a sofa."


@pytest.fixture(autouse=True)
def _models(chat, migrated):
    chat.play("qwen-x", Says(DOG))
    chat.play("sarashina-x", Says(CAT))
    chat.play("third-x", answering({"dog": "No"}))


def test_the_command_adds_the_conflicts_only(tmp_path):
    (picture := tmp_path / "p.png").write_bytes(png())
    done = command("ask", picture, "What is it?", "--check", "--verifier", "third-x", "--json")
    (dispute,) = json.loads(done.stdout)["disputes"]
    assert (dispute["kind"], dispute["favoured"]) == ("object", "B")
    assert [(c["side"], c["start"], c["end"]) for c in dispute["claims"]] == [("A", 2, 5), ("B", 2, 5)]
    assert "Is there a dog in the picture?" in dispute["claims"][0]["evidence"][0]


def test_disputes_are_stored_reported_backed_up_and_erased(lab, tmp_path):
    assert lab.ask(png(), "What is it?").disputes is None
    asked = lab.ask(png(), "What is it?", check=True, verifier="third-x")
    assert "The witnesses favour B." in str(asked.blocks())
    text = report(lab._store, tmp_path).text
    assert text.count("Where they disagree · third-x") == 1 and "A: dog · B: cat" in text
    lab.backup(tmp_path / "backup.zip")
    with api.open(tmp_path / "other") as other:
        other.restore(tmp_path / "backup.zip")
        assert other.comparison(asked.comparison).disputes == asked.disputes
    lab.erase("person", "me")
    assert lab._store.battle_checks.latest([asked.battle_id]) == {}


def test_a_blind_comparison_is_checked_at_the_vote_and_hidden_from_the_next_voter(lab, chat):
    asked = lab.ask(png(), "What is it?", blind=True, check=True, verifier="third-x")
    assert asked.disputes is None and lab.comparison(asked.comparison).disputes is None
    assert len(chat.requests) == 2
    (dispute,) = lab.vote(asked.battle_id, "A").disputes
    assert dispute.favoured == next(each.side for each in asked.answers if each.text == CAT)
    with api.open(name="next") as other:
        assert other.comparison(asked.comparison).disputes is None


def test_no_check_starts_before_a_blind_vote(arena, tmp_path):
    blind = compare(arena, mode="blind", picture_id=add_picture(arena, tmp_path))
    with pytest.raises(ArenaError, match="Vote first"):
        CheckAnswers(blind, blind.latest, arena.catalog.resolve("third-x"), ME)


def test_a_failed_check_keeps_the_answers_and_can_be_made_again(lab, chat):
    chat.play("third-x", Fails(400))
    asked = lab.ask(png(), "What is it?", verifier="third-x")
    assert [each.text for each in asked.answers] == [DOG, CAT]
    assert asked.check_error and asked.disputes is None
    chat.play("third-x", answering({}))
    (dispute,) = lab.comparison(asked.comparison, verifier="third-x").disputes
    assert dispute.favoured is None


def test_a_check_without_a_picture_is_refused_before_anything_is_asked(lab, chat):
    with pytest.raises(ArenaError, match="no picture"):
        lab.ask(None, "What is it?", check=True)
    assert not chat.requests


def test_the_usual_verifier_is_the_one_that_was_measured(arena):
    plan = check_plan(Host(arena, ME), None)
    assert (plan.verifier.reference, plan.detail, plan.verifier.entry.witnesses) == (
        "smolvlm-500m:int8",
        "low",
        True,
    )


def test_a_run_s_example_shows_the_disputes_of_its_item(arena, tmp_path):
    runs = run_set(arena, colour_set(tmp_path), ("qwen-x", "sarashina-x")).runs
    battle = item_battle(arena.store, runs, 0, ME)
    CheckAnswers(load_comparison(arena, battle.id, ME), battle, arena.catalog.resolve("third-x"), ME).work(
        arena
    )
    arena.store.stars.set(Star(battle.sides[0].answer_id, Actor("me")))
    assert "A: dog · B: cat" in report(arena.store, tmp_path, *runs).text
