"""The owner of an arena without accounts is whoever holds a secret from its data folder."""

import secrets
from pathlib import Path

from itsdangerous import BadData, URLSafeTimedSerializer

from arena.store.access.keys import Keys


class OwnerKey:
    def __init__(self, home: Path, derived_seconds: int) -> None:
        """`derived_seconds` is how long a key for a narrower purpose lasts."""
        self._secret = Keys(home, mirror=None).get("owner")  # whoever reads a mirror gains no rights
        self._signer, self._derived_seconds = URLSafeTimedSerializer(self._secret), derived_seconds

    def token(self, purpose: str) -> str:
        """The secret itself is only for the session's header: addresses end up in logs."""
        return self._secret.decode() if purpose == "session" else self._signer.dumps("owner", salt=purpose)

    def accepts(self, token: str, purpose: str) -> bool:
        if purpose == "session":
            return secrets.compare_digest(token.strip().encode(errors="replace"), self._secret)
        try:
            self._signer.loads(token, max_age=self._derived_seconds, salt=purpose)
        except (BadData, ValueError):
            return False
        return True
