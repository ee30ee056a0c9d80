"""Random secrets, each a file in the data folder."""

import secrets
from pathlib import Path

from filelock import FileLock

from arena.io.atomic import cannot_write, write_durably
from arena.store.mirror.files import MirrorFolder


class Keys:
    def __init__(self, home: Path, mirror: MirrorFolder | None) -> None:
        self._home, self._mirror = home, mirror

    def get(self, name: str) -> bytes:
        path, mirror = self._home / f"{name}.key", self._mirror
        try:
            with FileLock(self._home / "keys.lock"):
                if not (secret := path.read_bytes().strip() if path.exists() else b""):
                    secret = (mirror.secret(name) if mirror else None) or secrets.token_hex(32).encode()
                    write_durably(path, secret, private=True)
                if mirror:
                    mirror.keep_secret(name, secret)
        except OSError as error:
            raise cannot_write(self._home, error) from error
        return secret

    def match_mirror(self) -> None:
        """The pseudonym key may be older than the mirror, or come from a backup."""
        mirrored = self._mirror.secret_names() if self._mirror else set()
        for name in mirrored | {path.stem for path in self._home.glob("pseudonym.key")}:
            self.get(name)
