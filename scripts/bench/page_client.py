"""Calls the server as its page does, without a browser."""

from pathlib import Path
from types import TracebackType
from typing import Any, Self
from urllib.parse import quote, urldefrag

import httpx2
from pydantic_core import to_jsonable_python

from arena.config.settings import find_home


class Refused(Exception):
    pass


def owners_link(url: str, home: Path) -> str:
    return f"{url}#token={(home / 'owner.key').read_text()}"


def _as_the_owner(fragment: str) -> dict[str, str]:
    key = find_home() / "owner.key"
    token = fragment.removeprefix("token=") or (key.read_text() if key.exists() else "")
    return {"x-arena-token": token}


class PageClient:
    def __init__(self, url: str, name: str = "me", headers: dict[str, str] | None = None) -> None:
        """Without `headers` it sends the owner's key, from the link or else from the data folder."""
        url, fragment = urldefrag(url)
        headers = _as_the_owner(fragment) if headers is None else headers
        self.http = httpx2.Client(
            base_url=f"{url}arena/", headers={"x-arena-name": quote(name), **headers}, timeout=60
        )

    def call(self, action: str, /, **arguments: object) -> Any:
        reply = self.http.post(f"call/{action}", json=to_jsonable_python(arguments)).json()
        if "error" in reply:
            raise Refused(reply["error"]["template"].format(**reply["error"]["values"]))
        return reply["result"]

    def sign_in(self, name: str | None = None, password: str = "") -> Any:
        """Without a name, as a guest who is remembered from now on."""
        found = self.call("sign_in", name=name, password=password) if name else self.call("session")
        self.http.headers["x-arena-token"] = found["token"]
        return found

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self.http.close()
