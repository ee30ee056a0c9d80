"""However the arena is started, it has its routes and its access checks."""

import runpy
from contextlib import contextmanager
from pathlib import Path

import gradio as gr
import httpx2
import pytest
from fastapi import FastAPI
from gradio_client import Client

from arena.config.accounts import set_account
from arena.ui import Page, build, mount
from arena.workflows.context import Arena
from scripts.bench.page_client import PageClient
from tests.support.hosting import hosting, shouting, turning
from tests.ui.conftest import PASSWORD

FILE = {"files": ("a.txt", b"a")}


@contextmanager
def launched(demo, **options):
    with demo.resources:
        _, url, _ = demo.launch(prevent_thread_lock=True, quiet=True, **options)
        try:
            yield url
        finally:
            demo.close(verbose=False)


def roles_at(url):
    """With the owner's key, and without."""
    with PageClient(url) as owner, PageClient(url, headers={}) as stranger:
        return [client.call("session")["role"] for client in (owner, stranger)]


def test_the_demo_of_app_py_launches_again_and_is_the_key_holders_alone(chat, monkeypatch):
    demo = runpy.run_path(str(Path(__file__).parents[2] / "app.py"))["demo"]
    assert isinstance(demo, gr.Blocks)
    monkeypatch.setattr("gradio.networking.setup_tunnel", lambda **_: "http://127.0.0.1")  # opens none
    _, url, _ = demo.launch(prevent_thread_lock=True, quiet=True, root_path="/gradio")
    try:
        assert roles_at(url) == ["admin", "visitor"]
        assert httpx2.post(f"{url}gradio_api/upload", files=FILE).status_code == 404
    finally:
        demo.close(verbose=False)
    with launched(demo, share=True) as url:
        assert roles_at(url) == ["admin", "visitor"]


def test_gradios_own_login_covers_the_arenas_routes(chat):
    with launched(build(), auth=("team", PASSWORD)) as url, httpx2.Client(base_url=url) as http:
        assert http.post("arena/call/session").status_code == 401
        http.post("login", data={"username": "team", "password": PASSWORD})
        assert "result" in http.post("arena/call/session").json()


@pytest.mark.parametrize(
    ("path", "attach"),
    [("/arena", mount), ("/", mount), ("/a/b", lambda app, path: gr.mount_gradio_app(app, build(), path))],
)
def test_a_mount_is_guarded_leaves_its_host_alone_and_closes_with_it(chat, monkeypatch, path, attach):
    closed, close = [], Arena.__exit__
    monkeypatch.setattr(Arena, "__exit__", lambda arena, *_: closed.append(close(arena)))
    host = FastAPI()

    @host.post("/echo")
    def echo(body: dict):
        return body

    with hosting(attach(host, path)) as url:
        inside = f"{url}{path.strip('/')}".rstrip("/") + "/"
        assert httpx2.post(f"{url}echo", json={"a": {"b": 1}}).json() == {"a": {"b": 1}}
        assert roles_at(inside) == ["admin", "visitor"]
        assert httpx2.get(f"{inside}arena/static/base.css").status_code == 200
        assert httpx2.post(f"{inside}gradio_api/upload", files=FILE).status_code == 404
        client = Client(inside, verbose=False, analytics_enabled=False)
        answers = client.predict(prompt="What?", api_name="/ask")["answers"]
        client.close()
        assert {answer["text"] for answer in answers} == {"A crane.", "A tower."}
        assert not closed
    assert len(closed) == 1


def test_an_added_page_admits_its_role_and_keeps_files_from_visitors(chat, home):
    for role in ("annotator", "admin"):
        set_account(home, role, role, PASSWORD)
    pages = [shouting(role="visitor"), turning(role="annotator"), shouting()]
    with launched(build(pages=pages)) as url:
        for name, offered in ((None, [0]), ("annotator", [0, 1]), ("admin", [0, 1, 2])):
            with PageClient(url) as client:
                http, session = client.http, client.sign_in(name, PASSWORD)
                assert [page["number"] for page in http.post("pages/offered").json()["result"]] == offered
                del http.headers["x-arena-token"]  # as in a frame, which has only the cookie
                statuses = [http.get(f"pages/{number}/config").status_code for number in range(3)]
                assert statuses == [200 if number in offered else 403 for number in range(3)]
                event = http.post("pages/2/gradio_api/call/shout", json={"data": ["a"]})
                assert event.status_code == (200 if name == "admin" else 403)
                upload = http.post("pages/0/gradio_api/upload", files=FILE)
                assert upload.status_code == (200 if name else 404)
                assert http.post(f"{url}gradio_api/upload", files=FILE).status_code == 404
                assert http.get("pages/1/config", headers={"sec-fetch-site": "cross-site"}).status_code == 403
                key = {"x-arena-token": http.cookies["arena-pages"]}
                assert http.post("call/session", headers=key).json()["result"]["name"] != session["name"]
        token = {"x-arena-token": session["token"]}
        assert httpx2.get(f"{url}arena/pages/2/config", headers=token).status_code == 200


def test_mistakes_are_named(chat):
    with pytest.raises(ValueError, match="'everyone' is not a role"):
        shouting(role="everyone")
    with pytest.raises(TypeError, match=r"needs a gr\.Blocks, not function"):
        Page("Notes", lambda: None)
    with pytest.raises(TypeError, match=r"arena\.ui\.Page"):
        build(pages=[gr.Blocks(analytics_enabled=False)])
    with pytest.raises(ValueError, match="'/arena'"):
        mount(FastAPI(), "arena")
    demo = build()
    with demo.resources, pytest.raises(TypeError, match="inside another"):
        demo.render()
