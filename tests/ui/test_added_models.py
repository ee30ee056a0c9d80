import time

import pytest

from scripts.bench.page_client import Refused
from tests.support.chat_server import Says


def offered(client):
    return [model["name"] for model in client.call("model_choices")["models"]]


def test_visitors_get_an_added_model_only_through_the_lineup(team, chat, arena):
    admin, proposal = team["admin"], {"kind": "endpoint", "source": "mine", "address": chat.url}
    for forbidden in ({"remote_code": True}, {"requirements": ["x"]}, {"api_key_env": "OPENAI_API_KEY"}):
        with pytest.raises(Refused, match="unknown key"):
            admin.call("add_model", proposal=proposal | forbidden)
    admin.call("add_model", proposal=proposal)
    assert offered(admin).index("mine") < offered(admin).index("smolvlm-256m")
    assert "mine" not in offered(team["visitor"])
    admin.call("set_in_lineup", name="mine", joins=True)
    assert offered(team["visitor"]) == ["qwen-x", "sarashina-x", "mine"]


def test_a_trial_can_be_stopped_and_shows_no_key(team, chat, monkeypatch):
    admin = team["admin"]
    monkeypatch.setenv(f"VLM_ARENA_KEY_127_0_0_1_HTTP_{chat.server_port}", "secret")
    chat.play("mine", Says("word " * 5000, delay=0.02))
    admin.call("add_model", proposal={"kind": "endpoint", "source": "mine", "address": chat.url})
    [listed] = admin.call("added_models")
    assert listed["key"]["is_set"] and "secret" not in str(listed)
    key = admin.call("try_model", name="mine", prompt="What?", picture_id=None)
    while not (trial := admin.call("watch_trial", key=key))["ended"]:
        if trial["text"]:
            admin.call("stop_trial", key=key)
        time.sleep(0.02)
    reply = trial["reply"]
    assert (reply["stop_reason"], reply["text"][:4], reply["error"]) == ("stopped", "word", None)
    assert trial["error"] is None and "secret" not in str(trial)
