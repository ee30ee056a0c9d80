"""What a judge said of an answer is there wherever the answer is opened."""

import pytest

from scripts.bench.page_client import Refused
from tests.support.calls import ask, png
from tests.support.comparisons import until
from tests.support.judges import crane_lover
from tests.support.sets import colour_set, run_set


def judge(admin, answer_ids):
    work = {"model": ["fourth-x", None], "kinds": ["score", "spans"], "answer_ids": answer_ids}
    admin.call("judge_all", **work, max_calls=99, repeats=2)
    until(lambda: admin.call("judge_run")["ended"])


def said(judgments):
    verdicts = {each["kind"]: each["verdict"] for each in judgments}
    assert sorted(each["judge"] for each in judgments) == [
        "fourth-x (fourth-x-r1, score-1)",
        "fourth-x (fourth-x-r1, spans-1)",
    ]
    return (
        verdicts["score"]["score"],
        verdicts["score"]["reason"],
        [s["text"] for s in verdicts["spans"]["spans"]],
    )


def test_a_runs_answer_has_its_own_mark_reason_and_spans(team, arena, chat, tmp_path):
    chat.play("fourth-x", crane_lover)
    admin, (run,) = team["admin"], run_set(arena, colour_set(tmp_path / "set"), ["sarashina-x"]).runs
    first = arena.store.runs.entries(run.id)[0].answer_id
    judge(admin, [first])
    opened = admin.call("stored_item", answer_id=first, run_ids=[], judge=None)
    assert said(opened["item"]["answers"][0]["judgments"]) == (2, "<b>Fair</b>.", ["tower"])
    items = admin.call("items_of_run", run_ids=[run.id], filter={})["items"]
    assert [len(item["answers"][0]["judgments"]) for item in items] == [2, 0, 0, 0]


def test_only_an_admin_who_has_no_blind_vote_to_cast_is_told(team, arena, chat):
    chat.play("fourth-x", crane_lover)
    admin, visitor = team["admin"], team["visitor"]
    picture_id = visitor.http.post("upload/1", content=png()).json()["result"]["picture"]["id"]
    battle = arena.store.battles.get(ask(visitor, picture_id=picture_id))
    [tower] = [side.answer_id for side in battle.sides if side.model.name == "sarashina-x"]
    judge(admin, [tower])
    with pytest.raises(Refused, match="Vote first"):
        admin.call("judgments_of", answer_ids=[tower])

    def opened(client):
        client.call("vote", battle_id=battle.id, choice=0, reason="", revises=None)
        return client.call("stored_item", answer_id=tower, run_ids=[], judge=None)["item"]["answers"][0]

    assert said(opened(admin)["judgments"]) == (2, "<b>Fair</b>.", ["tower"])
    assert said(admin.call("judgments_of", answer_ids=[tower])) == (2, "<b>Fair</b>.", ["tower"])
    assert opened(visitor)["judgments"] == []
    with pytest.raises(Refused, match="more rights"):
        visitor.call("judgments_of", answer_ids=[tower])
