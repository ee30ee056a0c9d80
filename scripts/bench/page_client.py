"""Calls the server as its page does, without a browser."""

from types import TracebackType
from typing import Any, Self
from urllib.parse import quote

import httpx2
from pydantic_core import to_jsonable_python


class Refused(Exception):
    pass


class PageClient:
    def __init__(self, url: str, name: str = "me", headers: dict[str, str] | None = None) -> None:
        self.http = httpx2.Client(
            base_url=f"{url}arena/", headers={"x-arena-name": quote(name), **(headers or {})}, timeout=60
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
