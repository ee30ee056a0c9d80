"""What people are called in an export."""

import hmac
import secrets
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from arena.files import cannot_write, write_durably
from arena.records import Actor

KEY_FILE = "pseudonym.key"
Naming = Callable[[Actor], str]


def pseudonyms(key: bytes) -> Naming:
    """Without the key, a guess at a name cannot be checked against its pseudonym."""

    def name_of(actor: Actor) -> str:
        if actor.kind == "model":
            return actor.name
        return f"person-{hmac.digest(key, actor.id.encode(), 'sha256').hex()[:10]}"

    return name_of


def naming(home: Path, *, names: bool) -> Naming:
    """Real names, or pseudonyms that are the same in every export from this data folder."""
    if names:
        return lambda actor: actor.name
    path = home / KEY_FILE
    try:
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                write_durably(path, secrets.token_hex(32).encode())
                path.chmod(0o600)
            return pseudonyms(path.read_bytes().strip())
    except OSError as error:
        raise cannot_write(home, error) from error
