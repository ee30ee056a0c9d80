"""Rounds in which a model is silent, breaks off or reasons."""

import threading
from contextlib import closing
from dataclasses import replace

import pytest

from arena.errors import message
from arena.models.protocol import Partial
from arena.records.answers import ModelIdentity, Reply
from arena.ui.pages.compare_views import comparison_view, round_view
from arena.workflows.compare import rounds
from arena.workflows.compare.comparing import load_comparison, next_round
from arena.workflows.compare.pacing import cut
from arena.workflows.jobs import Jobs
from tests.support.chat_server import Says
from tests.support.comparisons import ME, compare, held_until, new_round, until

THREE = ("qwen-x", "sarashina-x", "third-x")


@pytest.fixture
def jobs(arena):
    with closing(Jobs(arena)) as started:
        yield started


@pytest.fixture
def release(chat):
    """third-x accepts the request, and says nothing until this is set."""
    chat.play("third-x", held_until(event := threading.Event(), Says("A window.")))
    yield event
    event.set()


def started(jobs, round_, answers):
    jobs.start(round_)
    until(lambda: sum(column.reply is not None for column in round_.columns) == answers)
    return round_


def outcome(arena, jobs, round_):
    assert jobs.wait(round_, 30)
    comparison = load_comparison(arena, round_.comparison_id, ME)
    replies = (answer.reply for answer in comparison.answers_in(comparison.latest).values())
    return comparison, {reply.model.name: (reply.text, reply.stop_reason) for reply in replies}


@pytest.mark.parametrize("mode", ["blind", "named"])
def test_stop_keeps_the_answers_that_a_silent_model_held_back(arena, jobs, release, mode):
    round_ = started(jobs, new_round(arena, THREE, mode), 2)
    jobs.stop(round_.key)
    comparison, replies = outcome(arena, jobs, round_)
    assert replies == {
        "qwen-x": ("A crane.", "finished"),
        "sarashina-x": ("A tower.", "finished"),
        "third-x": ("", "stopped"),
    }
    assert (len(comparison.contenders(comparison.latest)), comparison.hidden) == (2, mode == "blind")


def test_a_slow_model_is_waited_for_and_nothing_shows_meanwhile(arena, jobs, release, monkeypatch):
    round_ = started(jobs, new_round(arena, THREE, "blind"), 2)
    monkeypatch.setattr(rounds, "PATIENCE_SECONDS", 3600)
    round_.go_on()  # too early, so it does nothing
    assert not round_view(round_, 0).may_go_on
    monkeypatch.setattr(rounds, "PATIENCE_SECONDS", 0)
    view = round_view(round_, 0)
    assert view.may_go_on and len({replace(column, position=0) for column in view.columns}) == 1
    release.set()
    assert outcome(arena, jobs, round_)[1]["third-x"] == ("A window.", "finished")


def test_one_that_stalls_halfway_keeps_its_text_but_gets_no_vote(arena, jobs, release, monkeypatch):
    monkeypatch.setattr(rounds, "PATIENCE_SECONDS", 0)
    round_ = started(jobs, new_round(arena, THREE, "blind"), 2)
    (stalled,) = round_.silent()
    stalled.take(Partial(0, "A w"))
    until(lambda: round_.pace.shown == 3)
    jobs.stop(round_.key)
    comparison, replies = outcome(arena, jobs, round_)
    assert (replies["qwen-x"], replies["third-x"][1]) == (("A crane.", "finished"), "failed")
    assert stalled.position not in comparison.contenders(comparison.latest)


def test_a_blind_pairs_follow_up_never_shows_which_is_the_slower(arena, jobs, chat, release, monkeypatch):
    monkeypatch.setattr(rounds, "PATIENCE_SECONDS", 0)
    first = compare(arena, mode="blind")
    chat.play("qwen-x", held_until(release, Says("Late.")))
    round_ = started(jobs, next_round(arena, first, "More?", ME), 1)
    assert round_.silent() == []
    jobs.stop(round_.key)
    assert len(outcome(arena, jobs, round_)[0].battles) == 1


@pytest.mark.parametrize("mode", ["blind", "named"])
@pytest.mark.parametrize("update", [Partial(0, "", "Hm."), Partial(0, "Hm.")], ids=["field", "no tag yet"])
def test_a_model_that_streams_its_reasoning_is_not_silent(arena, jobs, release, mode, update):
    round_ = started(jobs, new_round(arena, ("qwen-x", "sarashina-x", "third-x+reasoning"), mode), 2)
    (thinking,) = (column for column in round_.columns if column.reply is None)
    thinking.wrote_at -= 3600
    assert round_view(round_, 0).may_go_on
    thinking.take(update, hidden=mode == "blind")
    assert not round_view(round_, 0).may_go_on
    jobs.stop(round_.key)
    assert outcome(arena, jobs, round_)[1]["third-x+reasoning"][1] == "stopped"


def test_stop_does_not_turn_a_failure_into_an_answer():
    broken = Reply(ModelIdentity("a", "a"), "Half an ans", "failed")
    assert cut(broken, 4) == broken


def test_text_that_proves_to_be_reasoning_is_taken_back(arena):
    column = new_round(arena).columns[0]
    column.take(Partial(0, "Four, or five?"))
    column.take(Partial(0, "", "Four, or five?"))
    assert (column.text, column.reasoning) == ("", "Four, or five?")


def test_blind_a_model_set_to_reason_shows_nothing_that_may_be_reasoning(arena):
    column = new_round(arena, ("qwen-x+reasoning", "third-x")).columns[0]
    column.take(Partial(0, "Four, or five?"), hidden=True)
    assert column.text == ""
    column.take(Partial(0, "Five.", "Four, or five?"), hidden=True)
    assert column.text == "Five."


def test_a_warning_and_the_reasoning_setting_show_with_the_names_only(arena):
    comparison = compare(arena, ("qwen-x+reasoning", "third-x"), mode="blind")
    warning = message("The picture was shrunk.")
    warned = {
        id_: replace(a, reply=replace(a.reply, warning=warning)) for id_, a in comparison.answers.items()
    }
    assert "shrunk" not in repr(comparison_view(replace(comparison, answers=warned)))
    named = replace(comparison, answers=warned, battles=[replace(comparison.latest, mode="named")])
    shown = {a.details.name: a.details.warning for a in comparison_view(named).turns[0].answers}
    assert shown == {"qwen-x+reasoning": warning, "third-x": warning}
