import base64
import http.client
from contextlib import closing
from urllib.parse import urlsplit

import httpx2
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

from tests.support.calls import png
from tests.support.chat_server import Fails
from tests.ui.conftest import PASSWORD


@pytest.fixture
def client(url):
    with closing(Client(url, verbose=False, analytics_enabled=False)) as opened:
        yield opened


def test_asking_voting_and_reading_results_as_a_guest(team, client):
    token = client.predict(api_name="/sign_in")["token"]
    asked = client.predict("What is it?", base64.b64encode(png()).decode(), token=token, api_name="/ask")
    assert {(each["text"], each["model"]) for each in asked["answers"]} == {
        ("A crane.", None),
        ("A tower.", None),
    }
    side = next(each["side"] for each in asked["answers"] if each["text"] == "A crane.")
    with pytest.raises(AppError, match="not in the store"):
        client.predict(asked["battle_id"], side, api_name="/vote")
    voted = client.predict(asked["battle_id"], side, token=token, api_name="/vote")
    assert (voted["vote"], voted["answers"]["AB".index(side)]["model"]) == (side, "qwen-x@high")
    assert client.predict(asked["comparison_id"], token=token, api_name="/comparison") == voted
    ratings = client.predict(api_name="/leaderboard")["ratings"]
    assert [(each["model"], each["votes"]) for each in ratings] == [
        ("qwen-x@high", 1),
        ("sarashina-x@high", 1),
    ]
    with pytest.raises(AppError):
        client.predict("Q", models=["third-x", "qwen-x"], token=token, api_name="/ask")


def test_the_owner_names_models_and_follows_up_but_cannot_give_a_path(client, tmp_path, home):
    with pytest.raises(AppError, match=r"no model called third-x .* owner\.key"):
        client.predict("One", models=["third-x", "fourth-x"], api_name="/ask")
    assert client.predict(api_name="/sign_in")["role"] == "visitor"
    token = (home / "owner.key").read_text()
    asked = client.predict("One", models=["third-x", "fourth-x"], token=token, api_name="/ask")
    followed = client.predict("Two", comparison_id=asked["comparison_id"], token=token, api_name="/ask")
    assert [each["model"] for each in followed["answers"]] == ["third-x@high", "fourth-x@high"]
    assert [turn["prompt"] for turn in followed["earlier"]] == ["One"]
    (tmp_path / "a.png").write_bytes(png())
    with pytest.raises(AppError, match="Base64"):
        client.predict("Q", str(tmp_path / "a.png"), token=token, api_name="/ask")


def test_only_an_admin_reads_a_servers_own_words_in_a_failed_answer(team, client, chat):
    def errors(role):
        chat.play("qwen-x", Fails(400, {"message": "key sk-123 is too old"}))
        token = team[role].session["token"]
        asked = client.predict("Q", models=["qwen-x", "sarashina-x"], token=token, api_name="/ask")
        return " ".join(each["error"] or "" for each in asked["answers"])

    assert "is too old" in errors("admin")
    assert "(…)" in (told := errors("visitor")) and "is too old" not in told


def test_mistakes_in_a_call_are_named(team, client):
    token = team["annotator"].session["token"]
    asked = client.predict("Q", token=token, api_name="/ask")
    for arguments, cause in (
        ({"token": token[:-4]}, "Sign in again"),
        ({"token": token, "picture": 5}, "'picture'"),
        ({"token": token, "max_tokens": 0}, "'max_tokens'"),
        ({"token": token, "comparison_id": asked["comparison_id"], "picture": "AAAA"}, "Leave them out"),
    ):
        with pytest.raises(AppError, match=cause):
            client.predict("Q", api_name="/ask", **arguments)


def test_gradios_own_routes_take_and_give_no_files(team, url, home, chat):
    with httpx2.Client(base_url=f"{url}gradio_api/") as web:
        for path in (f"file={home / 'users.toml'}", f"file={chat.url}", f"proxy={chat.url}"):
            assert web.get(path).status_code == 404
        for path in ("upload", "process_recording"):
            assert web.post(path, files={"files": b"x"}).status_code == 404
        file = {"path": chat.url, "meta": {"_type": "gradio.FileData"}}
        assert web.post("call/ask", json={"data": ["Q", file]}).status_code == 422
        assert web.post("call/leaderboard", json={"data": [""]}).status_code == 200
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=10)) as connection:
        connection.request("POST", "/gradio_api/queue/join", headers={"content-length": "30000000"})
        assert connection.getresponse().status == 413  # and none of the body was sent


def test_only_an_admin_sets_system_prompts(team, client):
    asking = {"models": ["qwen-x"], "system": ["", "Be brief."], "api_name": "/ask"}
    with pytest.raises(AppError, match="Only an admin can set a system prompt"):
        client.predict("Q", **asking)
    token = client.predict("admin", PASSWORD, api_name="/sign_in")["token"]
    assert [a["system"] for a in client.predict("Q", token=token, **asking)["answers"]] == ["", "Be brief."]
    blind = client.predict("Q", system="Be brief.", token=token, api_name="/ask")
    assert [a["system"] for a in blind["answers"]] == [None, None]
