"""Who is asking. The page sends a signed token in a header, since a Space's frame may get no cookies."""

import hashlib
import logging
import os
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from itsdangerous import BadData, URLSafeTimedSerializer
from starlette.requests import Request

from arena.config.accounts import (
    GUEST,
    HUGGING_FACE,
    USERS_FILE,
    Account,
    Role,
    account_name,
    load_accounts,
    password_matches,
)
from arena.errors import ArenaError
from arena.records.answers import Actor
from arena.store.access.sign_outs import SIGN_IN_SECONDS
from arena.ui.access.owner import OwnerKey
from arena.workflows.asking import person
from arena.workflows.context import Arena

# A picture's address can be copied, and an added page can read its cookie, so their keys open nothing else.
Purpose = Literal["session", "pictures", "pages"]
PAGES_COOKIE = "arena-pages"
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Identity:
    actor: Actor
    role: Role
    kind: Literal["owner", "account", "guest"]  # the owner holds owner.key, and chooses any name
    # One sign-in, which all of a browser's tabs and keys share, so that signing out ends them together
    sign_in_id: str = field(default="", compare=False)


class _Bearer(NamedTuple):
    name: str
    sign_in_id: str


def on_space() -> bool:
    return bool(os.environ.get("SPACE_ID"))


def hub_login_offered() -> bool:
    return on_space() and bool(os.environ.get("OAUTH_CLIENT_ID"))


def _host_of(address: str) -> str:
    """With its port."""
    try:
        return urlsplit(address if "//" in address else f"//{address}").netloc.lower()
    except ValueError:
        return ""


def _from_another_site(headers: Mapping[str, str]) -> bool:
    """For cookies, which a browser adds to other sites' requests too."""
    own = {_host_of(headers.get(name, "")) for name in ("host", "x-forwarded-host")} - {""}
    foreign = "origin" in headers and _host_of(headers["origin"]) not in own
    return foreign or headers.get("sec-fetch-site") in ("cross-site", "same-site")


class Gate:
    def __init__(self, arena: Arena) -> None:
        self._home = arena.home
        # A Space's output is a log, and its admins sign in with Hugging Face.
        self._owner_key = None if on_space() else OwnerKey(arena.home, SIGN_IN_SECONDS)
        self._signer = URLSafeTimedSerializer(arena.store.secret("session"))
        self._sign_outs = arena.store.sign_outs
        self._sign_outs.match_mirror()
        self._read: tuple[object, dict[str, Account]] = (None, {})

    @property
    def owner_token(self) -> str | None:
        """None once there are accounts, since the owner could work under any of their names."""
        return self._owner_key.token("session") if self._owner_key and not self.accounts else None

    @property
    def accounts(self) -> dict[str, Account]:
        """Read again when the file changes, so that a removal takes effect at once."""
        path = self._home / USERS_FILE
        stat = path.stat() if path.exists() else None
        if (stamp := stat and (stat.st_mtime_ns, stat.st_size, stat.st_ino)) != self._read[0]:
            try:
                self._read = (stamp, load_accounts(self._home))
            except ArenaError as error:  # nobody is known to be an admin, so nobody is told more
                _log.error("%s", error)
                raise ArenaError("users.toml has a mistake. The server's log has the details.") from error
        return self._read[1]

    def identify(self, request: Request, token: str | None = None, purpose: Purpose = "session") -> Identity:
        """Whoever cannot show who they are is a new guest."""
        token = token or request.headers.get("x-arena-token", "")
        if self._is_the_owners(token, purpose):
            return Identity(person(unquote(request.headers.get("x-arena-name", "me"))), "admin", "owner")
        bearer = self._bearer(token, purpose)
        if (name := self._hub_name(request)) and not (bearer and bearer.name == name):
            return self._identity(name)
        return self._identity(*bearer) if bearer else self._identity(GUEST + secrets.token_hex(6))

    def refuse_ended(self, request: Request) -> None:
        """For a tab that is still open after its sign-in has ended, and would go on as a stranger."""
        token = request.headers.get("x-arena-token", "")
        if token and not self.accepts(token):
            raise ArenaError("You are no longer signed in, so this was not done. Reload the page.")

    def identify_on_added_page(self, request: Request) -> Identity:
        """A program sends its token. A browser sends a cookie, which counts only from our own page."""
        key = None if _from_another_site(request.headers) else request.cookies.get(PAGES_COOKIE)
        return self.identify(request, key, "pages") if key else self.identify(request)

    def sign_in(self, typed: str, password: str) -> Identity:
        if not password_matches(self.accounts.get(name := account_name(typed)), password):
            raise ArenaError("The name or the password is wrong.")
        return self._identity(name)

    def sign_out(self, identity: Identity) -> None:
        """Their other browsers, and their programs' tokens, stay signed in."""
        if identity.kind == "account":
            self._sign_outs.add(identity.sign_in_id)

    def token(self, identity: Identity, purpose: Purpose = "session") -> str:
        if identity.kind == "owner" and self._owner_key:
            return self._owner_key.token(purpose)
        name = identity.actor.name
        return self._signer.dumps([name, self._seal(name), identity.sign_in_id], salt=purpose)

    def accepts(self, token: str) -> bool:
        return self._is_the_owners(token, "session") or self._bearer(token, "session") is not None

    def _is_the_owners(self, token: str, purpose: Purpose) -> bool:
        return self._owner_key is not None and not self.accounts and self._owner_key.accepts(token, purpose)

    def _identity(self, name: str, sign_in_id: str = "") -> Identity:
        if name.startswith(GUEST):
            return Identity(Actor(name), "visitor", "guest")
        account = self.accounts.get(name)
        role = account.role if account else "visitor"
        return Identity(Actor(name), role, "account", sign_in_id or secrets.token_hex(16))

    def _seal(self, name: str) -> str:
        """Changes with the password, and when the account goes, which ends its sessions."""
        account = self.accounts.get(name)
        return (
            hashlib.sha256(account.password.encode()).hexdigest()[:16] if account and account.password else ""
        )

    def _bearer(self, token: str, purpose: Purpose) -> _Bearer | None:
        try:
            name, seal, *rest = self._signer.loads(token, salt=purpose)
            if not name.startswith(GUEST):
                self._signer.loads(token, max_age=SIGN_IN_SECONDS, salt=purpose)
        except (BadData, ValueError):
            return None
        # A token from an earlier release names no sign-in, and so stands for its own.
        sign_in_id = rest[0] if rest else hashlib.sha256(token.encode()).hexdigest()[:32]
        valid = seal == self._seal(name) and sign_in_id not in self._sign_outs
        return _Bearer(name, sign_in_id) if valid else None

    def _hub_name(self, request: Request) -> str | None:
        """A browser sends this cookie from any site, so it counts only from our own page."""
        if not hub_login_offered() or _from_another_site(request.headers):
            return None
        user = request.scope.get("session", {}).get("oauth_info", {}).get("userinfo", {})
        return (
            account_name(HUGGING_FACE + user["preferred_username"]) if "preferred_username" in user else None
        )
