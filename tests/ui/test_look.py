import time
from threading import Event

import pytest

from arena.records.answers import Actor
from arena.workflows.context import Arena
from arena.workflows.look.phrases import Thing, things_in
from scripts.bench.page_client import Refused
from tests.support.calls import ask
from tests.support.comparisons import until
from tests.support.queues import queue_of
from tests.support.watchers import TOWER, Watcher, add_harbour, harbour, held_by


@pytest.fixture
def arena(batches):
    with Arena() as opened:
        yield opened


def answers_of(client, arena, **changes):
    """The comparison's battle, and a subject for each model's answer."""
    picture_id = client.http.post("upload/1", content=harbour()).json()["result"]["picture"]["id"]
    battle = arena.store.battles.get(ask(client, **{"picture_id": picture_id, **changes}))
    return battle, {side.model.name: {"answer_id": side.answer_id} for side in battle.sides}


def look(client, subject, *phrases, **more):
    view = client.call("look", subject=subject, phrases=phrases, **more)
    while not view["ended"]:
        time.sleep(0.02)
        view = client.call("watch_look", id=view["id"])
    return view


def things_at(location):
    return held_by(dict(zip(("left", "top", "right", "bottom"), location["box"], strict=True)))


def test_things_are_named_by_their_longest_claim():
    assert things_in("There is a large **red** crane. The sky is blue. I see a crane.") == [
        Thing("large red crane", "large red crane", "crane"),
        Thing("sky is blue", "sky", "sky"),
        Thing("crane", "crane", "crane"),
    ]
    assert things_in("赤いクレーンが見えます。") == [Thing("赤いクレーン", "赤いクレーン", "クレーン")]
    assert things_in("") == things_in("Il y a une tour dans la ville et des bateaux.") == []


def test_an_answer_is_looked_at_by_its_owner_and_only_after_the_blind_vote(team, arena, batches):
    visitor = team["visitor"]
    battle, subjects = answers_of(visitor, arena)
    subject = subjects["stubborn"]
    for client, why in (
        (visitor, "Vote first"),
        (team["admin"], "Vote first"),
        (team["stranger"], "not in the"),
    ):
        for action, more in (("lookable", {}), ("look", {"phrases": ["tower"]})):
            with pytest.raises(Refused, match=why):
                client.call(action, subject=subject, **more)
    visitor.call("vote", battle_id=battle.id, choice=0, reason="", revises=None)
    found = visitor.call("lookable", subject=subject)
    assert [claim["phrase"] for claim in found["claims"]] == ["small tower", "small boat"]
    assert [(each["label"], each["own"]) for each in found["lookers"]] == [
        ("stubborn:int8@low", True),
        ("honest:int8@low", False),
    ]
    batches.clear()
    tower, boat = look(visitor, subject, "tower", "boat")["locations"]
    assert (things_at(tower), things_at(boat), tower["yes"]) == (
        ["tower"],
        ["boat"],
        pytest.approx(0.9),
    )
    look(visitor, subject, "tower", model=found["lookers"][1]["model"])
    assert [name for name, _ in batches] == ["stubborn", "honest"]
    with pytest.raises(Refused, match="no model called"):
        look(visitor, subject, "tower", model=["smolvlm-500m", None])


def test_what_cannot_be_looked_at_says_why(team, arena):
    admin, named = team["admin"], {"mode": "named", "models": [["qwen-x", None], ["honest", None]]}
    subject = answers_of(admin, arena, **named)[1]["qwen-x"]
    assert not any(each["own"] for each in admin.call("lookable", subject=subject)["lookers"])
    assert "word or phrase" in look(admin, subject, " ")["error"]["template"]
    assert "is hosted" in look(admin, subject, "tower", model=["qwen-x", None])["error"]["template"]
    with pytest.raises(Refused, match="has no picture"):
        look(admin, answers_of(admin, arena, **named, picture_id=None)[1]["honest"], "tower")


def test_a_model_is_downloaded_only_when_that_is_asked_for(team, arena, batches, monkeypatch):
    admin = team["admin"]
    subject = answers_of(admin, arena, mode="named")[1]["honest"]
    monkeypatch.setattr("arena.models.download.find_weights", lambda entry: None)
    batches.clear()
    assert not admin.call("lookable", subject=subject)["lookers"][0]["downloaded"]
    with pytest.raises(Refused, match="not been downloaded"):
        look(admin, subject, "tower")
    assert batches == []
    assert things_at(look(admin, subject, "tower", download=True)["locations"][0]) == ["tower"]


def test_a_person_has_one_lookup_at_a_time_and_a_visitor_only_so_many(team, arena, monkeypatch):
    visitor, began = team["visitor"], Event()
    subject = answers_of(visitor, arena, mode="named")[1]["honest"]

    def until_stopped(self, requests, stop):
        began.set()
        stop.wait(30)
        yield from ()

    with monkeypatch.context() as patch:
        patch.setattr(Watcher, "generate", until_stopped)
        first = visitor.call("look", subject=subject, phrases=["tower"])
        assert began.wait(30)
    assert things_at(look(visitor, subject, "boat")["locations"][0]) == ["boat"]
    assert visitor.call("watch_look", id=first["id"]) is None
    with pytest.raises(Refused, match="too many requests"):
        for _ in range(17):
            look(visitor, subject, "boat")


def test_a_desk_gets_maps_only_with_hints_and_never_learns_the_writer(team, arena):
    annotator, picture_id = team["annotator"], add_harbour(arena, Actor("lead"))
    helped, plain = (
        queue_of(arena.store, "A tower.", picture_id=picture_id, hints=h)[0] for h in (True, False)
    )
    subject = {"queue_id": helped.id, "position": 0}
    with pytest.raises(Refused, match="not yours"):
        look(annotator, subject, "tower")
    for queue in (helped, plain):
        annotator.call("open_desk", queue_id=queue.id)
    assert things_at(look(annotator, subject, "tower")["locations"][0]) == ["tower"]
    assert "secret-model" not in str(annotator.call("lookable", subject=subject))
    with pytest.raises(Refused, match="without a model's help"):
        look(annotator, {"queue_id": plain.id, "position": 0}, "tower")
    with pytest.raises(Refused, match="more rights"):
        look(team["visitor"], subject, "tower")


def test_a_retest_waits_for_the_vote_and_stays_its_makers(team, arena):
    visitor, stranger = team["visitor"], team["stranger"]
    battle, subjects = answers_of(visitor, arena)
    ids = [subjects[name]["answer_id"] for name in ("honest", "stubborn")]
    test = {"answer_ids": ids, "change": "hide", "box": TOWER, "phrase": "tower"}
    with pytest.raises(Refused, match="Vote first"):
        visitor.call("retest", **test)
    visitor.call("vote", battle_id=battle.id, choice=0, reason="", revises=None)
    with pytest.raises(Refused, match="outside the picture"):
        visitor.call("retest", **{**test, "box": {**TOWER, "right": 1.5}})
    started = visitor.call("retest", **test)
    until(lambda: visitor.call("watch_retest", id=started["id"])["ended"])
    [stored] = visitor.call("retests_of", answer_ids=ids)
    assert [row["after"]["has_phrase"] for row in stored["rows"]] == [False, True]
    assert (
        stored["retest"]["before"] == stored["retest"]["after"] == []
    )  # they would say how a model is set up
    assert stranger.call("watch_retest", id=started["id"]) is None
    for action, arguments in (("retest", test), ("retests_of", {"answer_ids": ids})):
        with pytest.raises(Refused, match="not in the store"):
            stranger.call(action, **arguments)
    address = f"pictures/{stored['retest']['picture']['id']}?key="
    shown = [each.http.get(address + each.session["picture_key"]).status_code for each in (visitor, stranger)]
    assert shown == [200, 404]
