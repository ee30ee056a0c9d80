"""Who the page is being used by, and signing in and out."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from arena.config.accounts import HUGGING_FACE, Role
from arena.ui.access.identity import Identity, hub_login_offered, on_space
from arena.ui.actions import Caller, open_to


@dataclass(frozen=True)
class Session:
    name: str
    role: Role
    kind: str
    token: str
    picture_key: str
    passwords: bool  # whether there are accounts to sign in to
    hub_login: bool
    owner_key: bool  # whether one signs in with owner.key
    temporary: bool  # nothing outlasts a restart


def _session(caller: Caller, identity: Identity) -> Session:
    gate, settings = caller.services.gate, caller.arena.settings
    return Session(
        name=identity.actor.name,
        role=identity.role,
        kind=identity.kind,
        token=gate.token(identity),
        picture_key=gate.token(identity, "pictures"),
        passwords=any(not name.startswith(HUGGING_FACE) for name in gate.accounts),
        hub_login=hub_login_offered(),
        owner_key=gate.owner_token is not None,
        temporary=on_space() and not settings.mirror and not settings.database_url,
    )


@open_to("visitor")
def session(caller: Caller) -> Session:
    return _session(caller, caller.identity)


@open_to("visitor", "sign_ins")
def sign_in(caller: Caller, name: Annotated[str, Field(max_length=200)], password: str) -> Session:
    return _session(caller, caller.services.gate.sign_in(name, password))


@open_to("visitor")
def sign_out(caller: Caller) -> None:
    caller.services.gate.sign_out(caller.identity)


ACTIONS = (session, sign_in, sign_out)
