"""A verifier that can be sent to another process or machine, and checks captions there with no store."""

import hashlib
import os
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from arena.config.settings import Settings, load_settings
from arena.errors import ArenaError, Message
from arena.io.pictures import Normalised
from arena.models.catalog import Catalog, ModelSpec
from arena.models.protocol import Request
from arena.records.answers import Detail
from arena.records.calibrations import OwnRules
from arena.records.checks import CheckOutcome
from arena.store import Store
from arena.workflows.calibrate.in_use import own_rules
from arena.workflows.check.checking import DEFAULT_MODE, NOTHING_CHECKED, STATEMENTS
from arena.workflows.check.examining import Ended, examine, outcome_of, readable
from arena.workflows.check.results import ClaimResult, claim_results
from arena.workflows.check.verifier import Asking
from arena.workflows.context import Models
from arena.workflows.probing import Watch
from evaluators.verification import METHODS, Caption

# The rest of arena.toml stays behind: a database's address, for one, may hold a password.
_TO_LOAD_A_MODEL = (
    "device",
    "compute_type",
    "memory_gb",
    "cache_gb",
    "workers",
    "cpu_int8",
    "allow_remote_code",
    "witnesses",
)

# By process too, since a forked one inherits none of the threads that these need.
_loaded: dict[tuple[int, Path, str], Models] = {}
_lock = Lock()


@dataclass(frozen=True)
class CheckedRow:
    refined: str  # the caption itself unless it was repaired
    outcome: CheckOutcome
    error: Message | None = None  # why it could not be checked
    claims: list[ClaimResult] = field(default_factory=list)


@dataclass(frozen=True)
class PortableVerifier:
    """All that decides a result is settled when it is made. A key is read where the check runs."""

    home: Path
    settings: Settings
    spec: ModelSpec
    detail: Detail
    own: OwnRules | None  # the calibration that was in use
    files: dict[str, str]  # a digest of each file of the user's that the check reads, by its path

    @property
    def at_a_time(self) -> int:
        """Captions. Each has a call waiting nearly always, so this many keep a server's slots full."""
        return 2 * self.spec.entry.concurrency if self.spec.entry.hosted else 1

    def require_files(self) -> None:
        """Or a worker that lacks one would give other results, and nobody would know."""
        for path, digest in self.files.items():
            if _digest(Path(path)) != digest:
                raise ArenaError(
                    "{path} is not the same here as when the checker was made. Copy it to every worker.",
                    path=path,
                )

    def check(self, picture: Normalised, text: str) -> CheckedRow:
        method = METHODS[DEFAULT_MODE]
        try:
            caption = readable(method, Caption(text))
            with TemporaryDirectory(prefix="vlm-arena-") as scratch:
                (file := Path(scratch, picture.picture.file_name)).write_bytes(picture.data)
                about = Request((), file, self.detail)
                asking = Asking(self._models(), self.spec, about, Watch(), self.own, Path(scratch))
                checked = examine(method, caption, asking)
        except Ended as ended:
            return CheckedRow(text, ended.outcome, ended.error or STATEMENTS[ended.outcome])
        outcome = outcome_of(method, caption, checked)
        return CheckedRow(
            refined=checked.repaired.strip() if outcome == "rewritten" else text,
            outcome=outcome,
            error=STATEMENTS[outcome] if outcome in NOTHING_CHECKED else None,
            claims=claim_results(text, checked.findings),
        )

    def close(self) -> None:
        with _lock:
            if models := _loaded.pop(self._key, None):
                models.pool.close()

    @property
    def _key(self) -> tuple[int, Path, str]:
        return os.getpid(), self.home, self.settings.model_dump_json()

    def _models(self) -> Models:
        """Shared by every copy in this process: Ray sends one with each task."""
        with _lock:
            if (key := self._key) not in _loaded:
                _loaded[key] = Models(self.home, self.settings)
            return _loaded[key]


def portable_verifier(home: Path, reference: str, detail: Detail | None) -> PortableVerifier:
    settings = load_settings(home)
    catalog = Catalog(settings, home)
    spec = catalog.resolve(reference)
    local = {name: entry for name, entry in settings.models.items() if not entry.hosted}  # an adapter's base
    carried = Settings(models=local, **{name: getattr(settings, name) for name in _TO_LOAD_A_MODEL})
    detail = detail or catalog.detail_for(spec)
    paths = [home / "places.toml", *(file.path for file in catalog.witness_files(spec))]
    files = {str(path): _digest(path) for path in paths}
    return PortableVerifier(home, carried, spec, detail, _calibration(home, settings, spec, detail), files)


def _calibration(home: Path, settings: Settings, spec: ModelSpec, detail: Detail) -> OwnRules | None:
    if not (settings.database_url or settings.mirror or (home / "arena.db").exists()):
        return None  # opening a store would make one
    with closing(Store(home, settings.database_url, settings.mirror)) as store:
        return own_rules(store, spec.identity(detail))


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if os.path.isfile(path) else ""
