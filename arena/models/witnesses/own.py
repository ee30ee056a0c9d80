"""A Python file with a witness in it. It is run, so only arena.toml or the owner's own call may name one."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from threading import Lock
from types import ModuleType

from PIL import Image

from arena.errors import ArenaError
from evaluators.claims.grammar import Claim

# In a verifier's name. With the digest, a changed file makes another verifier, and no old check is reused.
TAG = re.compile(r"\+([\w-]+)\.([0-9a-f]{8})(?=\+|$)")

Doubt = Callable[[Image.Image, Claim], object]
_loaded: dict[tuple[Path, str], Doubt] = {}
_lock = Lock()


@dataclass(frozen=True)
class WitnessFile:
    name: str
    path: Path
    source: bytes

    @classmethod
    def read(cls, name: str, path: Path) -> "WitnessFile":
        try:
            return cls(name, path, path.read_bytes())
        except OSError as error:
            raise ArenaError(
                "The witness {path} cannot be read: {cause}", path=path, cause=error.strerror
            ) from error

    @property
    def digest(self) -> str:
        return sha256(self.source).hexdigest()[:8]

    @property
    def tag(self) -> str:
        return f"+{self.name}.{self.digest}"

    def load(self) -> Doubt:
        """The file is run once in a process, since it may load a model. Its function serves one at a time."""
        with _lock:
            if (key := (self.path, self.digest)) not in _loaded:
                _loaded[key] = _one_at_a_time(self._run())
            return _loaded[key]

    def _run(self) -> Doubt:
        module = ModuleType(f"arena_witness_{self.digest}")
        module.__file__ = str(self.path)
        sys.modules[module.__name__] = module  # where a dataclass looks for it
        try:
            exec(compile(self.source, self.path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {str(error)[:200]}"
            raise ArenaError(
                "The witness {name} failed to load. {cause}", name=self.name, cause=cause
            ) from error
        doubt: Doubt | None = getattr(module, "doubt", None)
        if not callable(doubt):
            raise ArenaError("The witness {name} needs a function doubt(picture, claim).", name=self.name)
        return doubt


def _one_at_a_time(doubt: Doubt) -> Doubt:
    """Checks run in several threads, which a researcher's code need not expect."""
    turn = Lock()

    def in_turn(picture: Image.Image, claim: Claim) -> object:
        with turn:
            return doubt(picture, claim)

    return in_turn
