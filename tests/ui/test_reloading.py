"""Work under way is found again by a page that has forgotten it."""

from threading import Event

from arena.exchange.imports.uploaded import UploadJob
from tests.support.calls import ask, png
from tests.support.chat_server import Says
from tests.support.comparisons import held_until, until

BOX = {"left": 0, "top": 0, "right": 0.9, "bottom": 0.9}


def test_a_retest_is_listed_while_it_runs_and_once_afterwards(team, arena, chat):
    visitor, go = team["visitor"], Event()
    picture_id = visitor.http.post("upload/1", content=png()).json()["result"]["picture"]["id"]
    battle = arena.store.battles.get(ask(visitor, picture_id=picture_id))
    visitor.call("vote", battle_id=battle.id, choice=0, reason="", revises=None)
    tested, other = ([side.answer_id] for side in battle.sides)
    chat.play(battle.sides[0].model.name, held_until(go, Says("Nothing.")))

    def listed(answer_ids):
        return [(each["id"], each["ended"]) for each in visitor.call("retests_of", answer_ids=answer_ids)]

    own = visitor.call("retest", answer_ids=tested, change="hide", box=BOX)["id"]
    admins = team["admin"]
    admins.call("vote", battle_id=battle.id, choice=0, reason="", revises=None)
    admins.call("retest", answer_ids=tested, change="only", box=BOX)
    try:
        assert (listed(tested + other), listed(other)) == ([(own, False)], [])
    finally:
        go.set()
    until(lambda: visitor.call("watch_retest", id=own)["ended"])
    assert listed(tested) == [(own, True)]


def test_an_import_is_found_while_it_runs(team, monkeypatch):
    admin, go = team["admin"], Event()
    monkeypatch.setattr(UploadJob, "work", lambda self, arena: go.wait(30))
    token = admin.call("begin_upload", files=1, size=1)
    admin.call("start_import", token=token, plan={"kind": "votes"})
    assert admin.call("import_under_way") == token
    go.set()
    until(lambda: admin.call("upload_status", token=token)["ended"])
    assert admin.call("import_under_way") is None
