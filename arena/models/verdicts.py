"""What the engine's self-checks found, in one file of the user's cache folder. It is safe to delete."""

import json
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from arena.errors import ArenaError
from arena.io.atomic import write_durably

_MOST = 200


def recall(model: str, setup: str) -> str | None:
    """Why the model failed in this setup: empty if it passed, and None if it has not been checked."""
    return _read().get(f"{setup} {model}")


def remember(model: str, setup: str, cause: str) -> None:
    _write(dict([*_read().items(), (f"{setup} {model}", cause)][-_MOST:]))


def forget(model: str) -> None:
    """Have the model checked again when it is next loaded."""
    known = _read()
    if (others := {key: found for key, found in known.items() if key.partition(" ")[2] != model}) != known:
        _write(others)


def _path() -> Path:
    return user_cache_path("vlm-arena", appauthor=False) / "self-checks.json"


def _read() -> dict[str, str]:
    try:
        return {key: str(cause) for key, cause in json.loads(_path().read_bytes()).items()}
    except (OSError, ValueError, AttributeError):  # missing or spoilt
        return {}


def _write(known: dict[str, str]) -> None:
    """A verdict that is lost, to a full disk or to another process's write, only costs another check."""
    with suppress(ArenaError):
        write_durably(_path(), json.dumps(known, indent=2).encode())
