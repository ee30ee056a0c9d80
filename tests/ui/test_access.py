import socket

import pytest
from itsdangerous import URLSafeTimedSerializer
from starlette.requests import Request

from arena.config.accounts import remove_account, set_account
from arena.config.settings import VisitorLimits
from arena.errors import ArenaError
from arena.records.answers import Actor, ModelIdentity
from arena.ui.access.redaction import redacted
from arena.ui.access.throttle import Throttle
from arena.ui.blocks import ALL_ACTIONS
from arena.ui.server import serving
from arena.workflows.context import Arena
from scripts.bench.page_client import PageClient, Refused
from tests.support.calls import ask, png, upload
from tests.support.captions import CAPTION, REWRITE, captioner
from tests.support.chat_server import Fails, Says
from tests.support.comparisons import command
from tests.support.queues import queue_of, standing
from tests.support.runs import planted, questions
from tests.ui.conftest import PASSWORD

# Written out, so that opening up an action takes a change here too.
VISITORS = {
    *("session", "sign_in", "sign_out"),
    *("defaults", "gallery", "model_choices", "leaderboard", "meetings"),
    *("history", "history_count", "history_filters", "star_item", "stored_item"),
    *("ask", "follow_up", "watch", "stop", "go_on", "reopen", "vote", "battle_disputes"),
    *("lookable", "look", "watch_look", "retest", "watch_retest", "retests_of"),
    *("queues", "open_desk", "leave_desk", "save_draft", "submit_labels", "submit_vote", "skip_item"),
    *("own_items", "corrected_text"),
}
ANNOTATORS = {
    *("verifier_choices", "check_answers", "rule_on_dispute"),
    "verify_captions",
    "verify_answers",
    "verify_pasted",
    "probe_fact",
    "check_result",
    "stored_answer",
}


def admitted(client, action):
    """An argument that no action takes keeps any from running."""
    with pytest.raises(Refused, match=r"more rights|was refused") as refusal:
        client.call(action, no_such_argument=1)
    return "more rights" not in str(refusal.value)


def test_every_action_as_every_role(team):
    every = {action.__name__ for action in ALL_ACTIONS}
    assert len(every) == len(ALL_ACTIONS)
    found = {role: {name for name in every if admitted(team[role], name)} for role in team}
    assert found["visitor"] == VISITORS
    assert found["annotator"] == VISITORS | ANNOTATORS
    assert (
        found["admin"]
        == every
        > {"start_run", "start_export", "judge_all", "ask_judge", "erase", "preview_erasure"}
    )


def test_signing_in_and_what_ends_a_session(team, home):
    visitor, annotator = team["visitor"], team["annotator"]
    assert PASSWORD not in (home / "users.toml").read_text()
    for name, password in (("admin", "wrong"), ("nobody", PASSWORD), ("nobody", "")):
        with pytest.raises(Refused, match="name or the password"):
            visitor.sign_in(name, password)
    for token in (team["admin"].session["picture_key"], team["admin"].session["token"][:-3] + "abc"):
        visitor.http.headers["x-arena-token"] = token
        assert visitor.call("session")["role"] == "visitor"
    set_account(home, "annotator", "admin", None)
    assert annotator.call("session")["role"] == "admin"
    set_account(home, "annotator", "admin", "another password")
    assert annotator.call("session")["kind"] == "guest"
    annotator.sign_in("ａｎｎｏｔａｔｏｒ", "another password")
    remove_account(home, "annotator")
    assert annotator.call("session")["kind"] == "guest"


def test_signing_out_ends_every_tab_of_that_browser_and_no_other_sign_in(team, url, arena):
    queue, _ = queue_of(arena.store, "A cat", public=True)
    first = team["annotator"]
    with PageClient(url, headers={"x-arena-token": first.session["token"]}) as tab, PageClient(url) as laptop:
        key = tab.sign_in()["picture_key"]
        laptop.sign_in("annotator", PASSWORD)
        picture_id = upload(tab)
        tab.call("open_desk", queue_id=queue.id, position=None)
        first.call("sign_out")
        with pytest.raises(Refused, match="no longer signed in"):
            tab.call("submit_labels", queue_id=queue.id, position=0, work={}, clean=True, seconds=1)
        assert "no longer" in tab.http.post("upload/1", content=png()).json()["error"]["template"]
        assert tab.http.get(f"pictures/{picture_id}", params={"key": key}).status_code == 404
        assert (tab.call("session")["kind"], laptop.call("session")["name"]) == ("guest", "annotator")
    assert standing(arena.store) == []


def test_a_token_of_an_earlier_release_works_until_it_signs_out(team, url, arena):
    signer = URLSafeTimedSerializer(arena.store.secret("session"), salt="session")
    token = signer.dumps(signer.loads(team["annotator"].session["token"])[:2])
    with PageClient(url, headers={"x-arena-token": token}) as old:
        assert old.sign_in()["name"] == "annotator"
        old.call("sign_out")
        old.http.headers["x-arena-token"] = token
        assert old.call("session")["kind"] == "guest"


def test_a_broken_users_file_lets_nobody_in(url, home):
    (home / "users.toml").write_text('[users.a]\nrole = "admin"\npassword = "plain text"')
    with PageClient(url) as client, pytest.raises(Refused, match=r"users\.toml has a mistake") as refusal:
        client.call("export_choices")
    assert str(home) not in str(refusal.value)


def test_the_users_command(home):
    assert "A password has 8" in command("users", "add", "ann", stdin="short\n").stderr
    command("users", "add", "ann", stdin=f"{PASSWORD}\n")
    command("users", "add", "HF:Lead", "--role", "admin")
    assert command("users", "list").stdout == "ann: annotator\nhf:lead: admin\n"
    command("users", "add", "ann", "--role", "admin", "--keep-password")
    assert command("users", "add", "ann", stdin="a new password\n").stdout == "ann is now: admin\n"
    assert "no account" in command("users", "add", "anm", "--keep-password").stderr


def test_other_peoples_uploads_and_comparisons_are_out_of_reach(team, arena):
    picture_id = upload(team["visitor"])
    id_ = ask(team["visitor"], picture_id=picture_id)
    team["visitor"].call("vote", battle_id=id_, choice=0, reason="", revises=None)
    first, second = (
        each["id"]
        for each in team["admin"].call("leaderboard", only={}, control_length=False)["boards"][0]["ratings"]
    )
    for role, allowed in (("visitor", True), ("stranger", False), ("annotator", False), ("admin", True)):
        client = team[role]
        picture = client.http.get(f"pictures/{picture_id}", params={"key": client.session["picture_key"]})
        assert (picture.status_code == 200) is allowed
        assert bool(client.call("history", filter={})["entries"]) is allowed
        assert bool(client.call("meetings", only={}, judge=None, first=first, second=second)) is allowed
        assert (client.call("watch", comparison_id=id_) is not None) is allowed
    for client in (team["stranger"], team["annotator"]):
        for attempt in (
            lambda c: c.call("reopen", comparison_id=id_),
            lambda c: c.call("follow_up", comparison_id=id_, prompt="More"),
            lambda c: c.call("vote", battle_id=id_, choice=1, reason="", revises=None),
            lambda c: ask(c, picture_id=picture_id),
        ):
            with pytest.raises(Refused, match="not in the store"):
                attempt(client)
    with pytest.raises(Refused, match="not in the store"):
        team["annotator"].call("stored_answer", id=next(arena.store.answers.all()).id)
    scene = team["stranger"].call("gallery")["scenes"][0]["picture"]["id"]
    assert team["stranger"].http.get(f"pictures/{scene}").status_code == 200


def test_nobody_stops_another_persons_answer(team, chat):
    chat.play("qwen-x", Says("slow and steady", delay=0.1))
    usual = {
        "picture_id": None,
        "mode": "blind",
        "models": None,
        "detail": "low",
        "temperature": 0,
        "seed": 0,
    }
    id_ = team["visitor"].call("ask", prompt="Q", max_tokens=9, **usual)["comparison_id"]
    team["stranger"].call("stop", id=id_)
    while not (watched := team["visitor"].call("watch", comparison_id=id_))["ended"]:
        pass
    assert "slow and steady" in [column["text"] for column in watched["columns"]]


def test_visitors_get_only_public_queues_and_their_pictures(team, arena):
    pictures = [upload(team["admin"], colour) for colour in ("red", "blue")]
    closed, _ = queue_of(arena.store, "A", picture_id=pictures[0])
    opened, _ = queue_of(arena.store, "B", picture_id=pictures[1], public=True)
    visitor = team["visitor"]
    assert [each["queue"]["id"] for each in visitor.call("queues")] == [opened.id]
    assert [visitor.http.get(f"pictures/{id_}").status_code for id_ in pictures] == [404, 200]
    with pytest.raises(Refused, match="more rights"):
        visitor.call("open_desk", queue_id=closed.id)
    assert team["annotator"].call("open_desk", queue_id=closed.id)["task"]["answers"][0]["text"] == "A"


def test_a_visitor_keeps_to_the_lineup_and_the_limits(team, chat, home):
    visitor = team["visitor"]
    for changes, cause in (
        ({"models": [["third-x", None], ["qwen-x", None]]}, "no model called"),
        ({"prompt": "x" * 1001}, "limit of 1000"),
        ({"max_tokens": 257}, "up to 256"),
        ({"detail": "high"}, "usual picture detail"),
    ):
        with pytest.raises(Refused, match=cause):
            ask(visitor, **changes)
    assert chat.requests == []
    assert "error" in visitor.http.post("upload/1", content=png() + bytes(20_000_000)).json()
    ask(visitor), ask(visitor)
    with pytest.raises(Refused, match="too many"):
        ask(visitor)
    ask(team["admin"], models=[["third-x", None], ["qwen-x", None]], detail="high")
    assert not any(b"127.0.0.1" in path.read_bytes() for path in home.glob("arena.db*"))


def test_new_guests_do_not_escape_the_limit_on_signing_in(team, url):
    with PageClient(url, headers={}) as client:
        for _ in range(30):
            with pytest.raises(Refused) as refusal:
                client.call("sign_in", name="admin", password="guess")
    assert "too many" in str(refusal.value)


def test_with_no_models_nothing_is_generated_or_uploaded(chat, home):
    (home / "arena.toml").write_text("serve_models = false\n" + (home / "arena.toml").read_text())
    with Arena() as arena, serving(arena) as url, PageClient(url) as client:
        with pytest.raises(Refused, match="serves no models"):
            ask(client)
        assert "error" in client.http.post("upload/1", content=png()).json()


def test_only_an_admin_reads_an_endpoints_words_and_the_servers_folders(team, chat, home):
    chat.play("qwen-x", Fails(400, {"message": "org-secret has no such deployment"}))
    id_ = ask(team["visitor"], mode="named")
    (home / "pictures").write_text("in the way")
    for role in ("visitor", "admin"):
        for action in ("watch", "reopen"):
            assert ("org-secret" in str(team[role].call(action, comparison_id=id_))) is (role == "admin")
        assert (str(home) in team[role].http.post("upload/1", content=png()).text) is (role == "admin")
    models = [ModelIdentity("m", source) for source in ("/srv/m", "C:\\m", "org/m")]
    assert [model.source for model in redacted(models)] == ["(…)", "(…)", "org/m"]
    assert redacted(ModelIdentity("m", "m", "/srv/m.gguf")).revision == "(…)"


def test_a_visitor_can_tell_a_model_s_runs_apart(team, arena):
    for max_tokens in (64, 500):
        run = planted(arena.store, "m", questions(2), [True, False], max_tokens=max_tokens)
    profile = team["visitor"].call("leaderboard", only={}, control_length=False)["profiles"][run.model.id]
    limits = [score["apart"][0]["values"]["value"]["values"] for score in profile["benchmarks"]]
    assert sorted(value for each in limits for value in each.values()) == ["500", "64"]


def test_another_persons_vote_does_not_name_a_blind_battles_models(team):
    visitor, id_ = team["visitor"], ask(team["visitor"])
    team["admin"].call("vote", battle_id=id_, choice=0, reason="", revises=None)
    first, second = visitor.call("leaderboard", only={}, control_length=False)["boards"][0]["ratings"]
    cell = {"only": {}, "judge": None, "first": first["id"], "second": second["id"]}
    assert visitor.call("meetings", **cell) == []
    visitor.call("vote", battle_id=id_, choice=1, reason="", revises=None)
    assert [each["outcome"] for each in visitor.call("meetings", **cell)] == [-1, 1]


def test_a_visitor_cannot_make_up_addresses_or_upload_to_a_closed_page():
    rates = Throttle(VisitorLimits(questions_per_minute=0, votes_per_minute=1))

    def spend(rate, n, real):  # no connection is made
        forwarded = [(b"x-forwarded-for", f"11.0.0.{n}, {real}".encode())]
        rates.spend(
            rate,
            Actor(f"{real} {n}"),
            Request({"type": "http", "headers": forwarded, "client": ("10.0.0.1", 1)}),
        )

    for real in ("12.0.0.1", "2600::{}"):
        for n in range(5):
            spend("votes", n, real.format(n))
        with pytest.raises(ArenaError, match="too many"):
            spend("votes", 5, real.format(5))
    with pytest.raises(ArenaError, match="more rights"):
        spend("uploads", 0, "12.0.0.2")


def test_the_owner_on_ipv6(arena):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    with serving(arena, "::1") as url, PageClient(url) as client:
        assert client.call("session")["kind"] == "owner"


def test_half_a_surrogate_pair_in_an_imported_name_reaches_the_page(url, arena):
    queue_of(arena.store, "A", guidelines="half \ud83d")
    with PageClient(url) as client:
        assert client.call("queues")[0]["queue"]["guidelines"].startswith("half ")


def test_an_annotator_verifies_and_votes_before_against_after(team, chat):
    client = team["annotator"]
    chat.play("qwen-x", captioner(CAPTION, REWRITE))
    how = {"mode": "thorough", "threshold": 0.85, "verifier": None, "vote_first": True}
    (id_,) = client.call(
        "verify_captions",
        picture_id=upload(client),
        prompt="Describe it.",
        models=[["qwen-x", None]],
        detail="low",
        max_tokens=99,
        how=how,
    )
    while (result := client.call("check_result", id=id_))["working"]:
        pass
    assert result["check"]["result"] is None
    (turn,) = result["check"]["vote"]["turns"]
    client.call("vote", battle_id=turn["battle_id"], choice=0, reason="", revises=None)
    assert client.call("check_result", id=id_)["check"]["result"]["changes"]
    (board,) = client.call("leaderboard", only={}, control_length=False)["boards"]
    assert {each["model"] for each in board["ratings"]} == {"qwen-x@low", "qwen-x@low+refined"}
