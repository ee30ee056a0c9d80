import pytest

import arena as api
from arena.ui.blocks import ALL_ACTIONS
from arena.workflows.benchmark.run_battles import blind_battles
from arena.workflows.demo import load_recording
from scripts.bench.page_client import PageClient, Refused
from tests.support.calls import png
from tests.support.comparisons import ME
from tests.support.demos import served_demo
from tests.support.imports import write
from tests.support.runs import planted
from tests.ui.test_access import VISITORS, admitted

# Written out, so that opening up an action takes a change here too.
READERS = {
    *("caught", "next_battle", "check_result", "audit_status", "open_audit"),
    *("benchmark_overview", "list_runs", "open_run", "items_of_run", "scores_as", "chart_categories"),
    *("diff_choices", "run_diff", "changed_items"),
}


def open_actions(client):
    return {action.__name__ for action in ALL_ACTIONS if admitted(client, action.__name__)}


def test_a_visitor_reads_the_recording_and_changes_only_votes_and_labels(home, monkeypatch):
    with served_demo(home, monkeypatch, showcase=True) as (arena, url), PageClient(url) as visitor:
        assert visitor.sign_in()["role"] == "visitor"
        assert open_actions(visitor) == VISITORS | READERS
        assert "serves no models" in visitor.http.post("upload/1", content=png()).json()["error"]["template"]
        tower, *_ = visitor.call("caught")
        subject = {"answer_id": arena.store.checks.get(tower["result"]["id"]).caption_id}
        found = visitor.call("look", subject=subject, phrases=[tower["opening"]["phrase"]])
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


def test_a_visitor_sees_nothing_that_an_admin_adds(home, monkeypatch, tmp_path):
    (tmp_path / "a.png").write_bytes(png())
    rows = [{"image": "a.png", "prompt": "Secret?", "model": f"secret-{n}", "response": n} for n in "ab"]
    vote = {"model_a": "secret-c", "model_b": "secret-d", "winner": "model_a"}
    with served_demo(home, monkeypatch, showcase=True) as (arena, url), PageClient(url) as visitor:
        key = {"key": visitor.sign_in()["picture_key"]}
        store, tour = arena.store, load_recording(home).tour
        listing = {
            "history": {"filter": {}},
            "history_count": {"filter": {}},
            "history_filters": {"filter": {}},
            "benchmark_overview": {"judge": None, "counted": None, "choices": {}},
            "list_runs": {"search": "", "archived": False},
            "diff_choices": {"also": []},
            "open_run": {"run_id": tour.baseline_id, "judge": None},
            "leaderboard": {"only": {"blind_only": False}, "control_length": False},
            "queues": {},
        }
        before = {action: visitor.call(action, **arguments) for action, arguments in listing.items()}
        recorded_runs, pictures = store.runs.all(), {picture.id for picture in store.pictures.all()}
        assert before["history_count"] > 400 and len(before["list_runs"]["runs"]) == len(recorded_runs)

        with api.open() as lab:
            lab.import_answers(write(tmp_path / "secret.jsonl", *rows))
            lab.import_votes(write(tmp_path / "votes.jsonl", vote), collection="secret")
        runs = [run for run in store.runs.all() if run not in recorded_runs]
        [battle] = blind_battles(store, runs, ME)
        answer = store.answers.get(store.runs.entries(runs[0].id)[0].answer_id)
        items = [entry.stored.item for entry in store.runs.entries(tour.baseline_id)]
        planted(store, "secret-e", items, [True] * len(items), name="starter-conbench")

        assert {action: visitor.call(action, **arguments) for action, arguments in listing.items()} == before
        assert visitor.call("next_battle", collection=battle.collection) == {
            "comparison_id": None,
            "count": 0,
        }
        both = {"baseline": runs[0].id, "candidate": runs[1].id, "judge": None}
        for action, arguments in {
            "open_run": {"run_id": runs[0].id, "judge": None},
            "items_of_run": {"run_ids": [runs[0].id], "filter": {}},
            "run_diff": both,
            "history": {"filter": {"run": runs[0].id}},
            "stored_item": {"answer_id": answer.id, "run_ids": [], "judge": None},
            "lookable": {"subject": {"answer_id": answer.id}},
            "reopen": {"comparison_id": battle.comparison_id},
        }.items():
            with pytest.raises(Refused, match=r"not in the store|not one run"):
                visitor.call(action, **arguments)
        every = [picture.id for picture in store.pictures.all()]
        shown = {id_ for id_ in every if visitor.http.get(f"pictures/{id_}", params=key).status_code == 200}
        assert answer.picture_id in every and shown == pictures
