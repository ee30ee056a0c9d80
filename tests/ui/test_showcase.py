import pytest

from arena.ui.blocks import ALL_ACTIONS
from arena.workflows.demo import load_recording
from scripts.bench.page_client import PageClient, Refused
from tests.support.calls import png
from tests.support.demos import served_demo
from tests.ui.test_access import VISITORS, admitted

# Written out, so that opening up an action takes a change here too.
READERS = {
    *("caught", "next_battle", "check_result", "audit_status", "open_audit"),
    *("benchmark_overview", "list_runs", "open_run", "picture_effects", "items_of_run", "scores_as"),
    *("diff_choices", "run_diff", "changed_items"),
}


def open_actions(client):
    return {action.__name__ for action in ALL_ACTIONS if admitted(client, action.__name__)}


def test_a_visitor_reads_everything_and_changes_only_votes_and_labels(home, monkeypatch):
    with served_demo(home, monkeypatch, showcase=True) as (_, url), PageClient(url) as visitor:
        assert visitor.sign_in()["role"] == "visitor"
        assert open_actions(visitor) == VISITORS | READERS
        assert "serves no models" in visitor.http.post("upload/1", content=png()).json()["error"]["template"]
        caught = visitor.call("caught")
        subject = {"answer_id": caught["answer_id"]}
        found = visitor.call("look", subject=subject, phrases=[caught["thing"]["phrase"]])
        assert found["ended"] and len(found["locations"]) == 1
        with pytest.raises(Refused, match="serves no models"):
            visitor.call("look", subject=subject, phrases=["giraffe"], download=True)


def test_a_battle_stays_blind_for_the_next_visitor(home, monkeypatch):
    with (
        served_demo(home, monkeypatch, showcase=True) as (_, url),
        PageClient(url) as one,
        PageClient(url) as two,
    ):
        one.sign_in(), two.sign_in()
        comparison_id = load_recording(home).tour.blind_ids[0]
        [turn] = one.call("reopen", comparison_id=comparison_id)["comparison"]["turns"]
        voted = one.call("vote", battle_id=turn["battle_id"], choice="tie", reason="Private", revises=None)
        assert "smolvlm" in str(voted)
        seen = str(two.call("reopen", comparison_id=comparison_id))
        assert "smolvlm" not in seen.lower() and "Private" not in seen
        waiting = [each.call("next_battle", collection="arena")["count"] for each in (one, two)]
        assert waiting == [7, 8]


def test_a_demo_with_models_opens_nothing_to_visitors(home, monkeypatch):
    """It may hold its owner's own pictures by now."""
    with served_demo(home, monkeypatch) as (_, url), PageClient(url, headers={}) as visitor:
        assert open_actions(visitor) == VISITORS
        assert visitor.call("defaults")["tour"] is None
