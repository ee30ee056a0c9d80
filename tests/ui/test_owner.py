"""Without accounts, the owner is whoever holds owner.key."""

import queue
import re
import stat
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import httpx2
import pytest

from arena.config.accounts import set_account
from arena.ui import build
from arena.ui.server import serving
from arena.workflows.context import Arena
from scripts.bench.page_client import PageClient, Refused
from tests.support.calls import upload
from tests.support.hosting import shouting
from tests.ui.conftest import PASSWORD


def test_a_request_from_this_machine_is_a_visitors_without_the_key(url, home):
    """It is all that a bare proxy, or another user of the machine, sends."""
    with PageClient(url, "私", headers={}) as stranger:
        found = stranger.call("session")
        assert found["role"] == "visitor" and found["name"].startswith("guest-")
        with pytest.raises(Refused, match=r"open the link .* owner\.key"):
            stranger.call("export_choices")
    key = (home / "owner.key").read_text()
    assert stat.S_IMODE((home / "owner.key").stat().st_mode) == 0o600 and key not in str(found)
    for token, role in ((key, "admin"), (key[:-1], "visitor"), (key + "0", "visitor")):
        with PageClient(url, "私", {"x-arena-token": token, "x-forwarded-for": "203.0.113.5"}) as client:
            assert client.call("session")["role"] == role


def test_the_first_account_ends_the_keys_power(url, home):
    with PageClient(url, "私") as owner:
        assert owner.call("session")["name"] == "私"
        set_account(home, "lead", "admin", PASSWORD)
        assert owner.call("session")["role"] == "visitor"
        with pytest.raises(Refused, match="no longer signed in"):
            owner.call("queues")


def test_the_key_outlasts_a_restart_and_stays_out_of_the_mirror(home, migrated):
    (home / "arena.toml").write_text('mirror = "bucket"')
    keys = []
    for _ in range(2):
        with Arena() as arena, serving(arena):
            keys.append((home / "owner.key").read_bytes())
    mirrored = [path.read_bytes() for path in (home / "bucket").rglob("*") if path.is_file()]
    assert keys[0] == keys[1] and mirrored and not any(keys[0] in each for each in mirrored)


def test_launching_prints_and_opens_the_link_and_no_address_holds_the_key(
    chat, migrated, home, monkeypatch, capsys
):
    opened, demo = queue.Queue(), build(pages=[shouting()])
    monkeypatch.setattr("webbrowser.open", opened.put)
    with demo.resources:
        _, url, _ = demo.launch(prevent_thread_lock=True)
        try:
            key = (home / "owner.key").read_text()
            link = f"{url}#token={key}"
            assert re.findall(r"is at (\S+)", capsys.readouterr().out) == [link]
            argument = opened.get(timeout=30)
            opener = Path(url2pathname(urlsplit(argument).path))
            assert key not in argument and link in opener.read_text()
            assert stat.S_IMODE(opener.stat().st_mode) == 0o600

            with PageClient(link) as owner:
                picture, picture_key = upload(owner), owner.call("session")["picture_key"]
                cookie = owner.http.post("pages/offered").cookies["arena-pages"]
            address = f"{url}arena/pictures/{picture}"
            assert [httpx2.get(address, params={"key": k}).status_code for k in (picture_key, "")] == [
                200,
                404,
            ]
            for sent, status in ((cookie, 200), (picture_key, 403)):
                headers = {"cookie": f"arena-pages={sent}"}
                assert httpx2.get(f"{url}arena/pages/0/config", headers=headers).status_code == status
            for narrow in (picture_key, cookie):
                with PageClient(url, headers={"x-arena-token": narrow}) as client:
                    assert key not in narrow and client.call("session")["role"] == "visitor"
        finally:
            demo.close(verbose=False)
