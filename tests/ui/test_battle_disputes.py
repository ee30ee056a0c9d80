import json
from dataclasses import replace

import pytest

from arena.records.answers import Actor
from arena.records.ids import new_id
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.rank.profiles import profiles
from scripts.bench.page_client import Refused
from tests.support.calls import ask, upload
from tests.support.captions import answering, captioner
from tests.support.comparisons import until

BLUE = "😀 The tower is blue."


@pytest.fixture(autouse=True)
def rivals(chat):
    for model, text in (("qwen-x", "The tower is red. There is a cat."), ("sarashina-x", BLUE)):
        chat.play(model, captioner(text, checker=answering({"blue": "No", "cat": "No"})))


def battle_of(client, **changes):
    id_ = ask(client, picture_id=upload(client), **changes)
    return {"comparison_id": id_, "battle_id": id_}


def vote(client, turn):
    client.call("vote", battle_id=turn["battle_id"], choice="tie", reason="", revises=None)


def checked(client, turn):
    client.call("check_answers", **turn, verifier="qwen-x")
    until(lambda: not client.call("battle_disputes", **turn)["working"])
    return client.call("battle_disputes", **turn)["found"]["result"]


def test_nothing_of_a_check_reaches_someone_who_has_yet_to_vote(team, arena):
    annotator, admin = team["annotator"], team["admin"]
    turn = battle_of(annotator)
    with pytest.raises(Refused, match="Vote first"):
        annotator.call("check_answers", **turn, verifier="qwen-x")
    vote(annotator, turn)
    result = checked(annotator, turn)
    side = result["sides"][0]
    (repair,) = (each for each in arena.store.answers.all() if each.relation == "refines")

    for action, given in (
        ("battle_disputes", turn),
        ("check_answers", {**turn, "verifier": "qwen-x"}),
        ("rule_on_dispute", {**turn, "check_id": result["id"], "number": 0, "wrong": ["A"]}),
        ("check_result", {"id": side["check_id"]}),
        ("stored_answer", {"id": side["answer_id"]}),
        ("stored_answer", {"id": repair.id}),
    ):
        with pytest.raises(Refused, match="Vote first"):
            admin.call(action, **given)
    for only in ({}, {"kind": "check"}, {"kind": "comparison"}):
        entries = admin.call("history", filter=only)["entries"]
        assert not any(each["disputes"] or each["models"] or each["answer"] for each in entries)
        for link in (link for each in entries for link in each["checks"]):
            with pytest.raises(Refused, match="Vote first"):
                admin.call("check_result", id=link["id"])
        assert "qwen-x" not in json.dumps(entries)
    assert not admin.call("history", filter={"search": "red", "model": repair.reply.model.id})["entries"]

    vote(admin, turn)
    assert admin.call("history", filter={"search": "red", "model": repair.reply.model.id})["entries"]
    (entry,) = admin.call("history", filter={"kind": "comparison"})["entries"]
    assert sorted(phrase.split()[-1] for phrase in entry["disputes"][0]) == ["blue", "red"]


def test_a_visitor_reads_a_check_of_their_own_battle_and_starts_none(team):
    visitor, admin = team["visitor"], team["admin"]
    turn = battle_of(visitor, mode="named")
    assert visitor.call("battle_disputes", **turn)["verifiers"] == []
    with pytest.raises(Refused, match="more rights"):
        visitor.call("check_answers", **turn, verifier="qwen-x")
    checked(admin, turn)
    assert len(visitor.call("battle_disputes", **turn)["found"]["result"]["disputes"]) == 1
    for other in ("stranger", "annotator"):
        with pytest.raises(Refused, match="not in the store"):
            team[other].call("battle_disputes", **turn)
    with pytest.raises(Refused, match="no model called third-x"):
        team["annotator"].call(
            "check_answers", **battle_of(team["annotator"], mode="named"), verifier="third-x"
        )


def test_a_ruling_labels_the_losing_claim_alone_and_moves_no_rate(team, arena):
    client, store = team["annotator"], arena.store
    turn = battle_of(client, mode="named", models=[["qwen-x", None], ["sarashina-x", None]])
    result = checked(client, turn)
    ids = {each["side"]: each["answer_id"] for each in result["sides"]}

    def rule(*wrong):
        assert client.call("rule_on_dispute", **turn, check_id=result["id"], number=0, wrong=wrong) == [
            [*wrong]
        ]
        standing = store.annotations.of_answers(ids.values())
        return {side: standing[id_] for side, id_ in ids.items() if id_ in standing}

    ((side, (labels,)),) = rule("B").items()
    (mark,) = labels.work.marks
    assert (side, labels.actor, labels.final) == ("B", Actor("annotator"), False)
    assert BLUE[mark.start : mark.end] == mark.text and mark.text.endswith("blue")
    assert rule("B") == {"B": [labels]}
    assert all(each.hallucinations is None for each in profiles(arena, Scoreboard(store)).values())

    queue_id = team["admin"].call("queue_found", filter={}, name="All", queue_id=None)["queue_id"]
    assert store.queues.fill(queue_id).filled == 0  # one claim is not the whole answer

    assert [*rule("A")] == ["A"]
    assert rule() == {}
    assert [*rule("A", "B")] == ["A", "B"]


def test_a_repair_of_a_repair_names_no_model_before_the_vote(team, arena):
    annotator, admin = team["annotator"], team["admin"]
    turn = battle_of(annotator)
    vote(annotator, turn)
    checked(annotator, turn)
    (repair,) = (each for each in arena.store.answers.all() if each.relation == "refines")
    for word in ("second", "third"):  # as further rounds store them
        repair = replace(repair, id=new_id(), parent_id=repair.id, reply=replace(repair.reply, text=word))
        arena.store.answers.add(repair)
    searches = [{"search": word, "model": repair.reply.model.id} for word in ("second", "third")]
    assert [len(admin.call("history", filter=each)["entries"]) for each in searches] == [0, 0]
    vote(admin, turn)
    assert [len(admin.call("history", filter=each)["entries"]) for each in searches] == [1, 1]
