"""The sign-ins that have been ended, as empty files, so that every process on the data folder knows.

The mirror has them too, since it brings back the key that signed their tokens.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

from arena.io.atomic import write_durably
from arena.store.mirror.files import MirrorFolder

SIGN_IN_SECONDS = 30 * 86_400  # how long a token lasts, and so how long its sign-out matters


class SignOuts:
    def __init__(self, home: Path, mirror: MirrorFolder | None) -> None:
        self._folder, self._mirror = home / "signed-out", mirror

    def add(self, sign_in_id: str) -> None:
        write_durably(self._folder / sign_in_id, b"")
        self.match_mirror()

    def __contains__(self, sign_in_id: str) -> bool:
        return bool(sign_in_id) and (self._folder / sign_in_id).exists()  # a guest has none

    def match_mirror(self) -> None:
        here = _unexpired(self._folder)
        if self._mirror:
            mirrored = _unexpired(self._mirror.sign_outs)
            for sign_in_id in mirrored - here:
                write_durably(self._folder / sign_in_id, b"")
            for sign_in_id in here - mirrored:
                self._mirror.keep_sign_out(sign_in_id)


def _unexpired(folder: Path) -> set[str]:
    """Removes the others."""
    for path in folder.glob("*"):
        with suppress(OSError):  # another process may be clearing them too
            if time.time() - path.stat().st_mtime > SIGN_IN_SECONDS:
                path.unlink()
    return {name for name in os.listdir(folder) if not name.startswith(".")} if folder.exists() else set()
