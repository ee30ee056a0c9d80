"""A training set that is uploaded to be audited."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from arena.exchange.imports.preview import LONGEST_CELL
from arena.exchange.imports.uploaded import Name, by_their_own_names, shortened
from arena.exchange.training.opening import layout_of
from arena.exchange.training.pictures_held import pictures_held
from arena.exchange.training.preview import Peek, peek
from arena.io.text import Strict
from arena.ui.actions import Caller
from arena.workflows.audit import kept_uploads
from arena.workflows.audit.auditing import AuditJob, AuditPlan
from arena.workflows.audit.captions import CaptionSource
from arena.workflows.context import Arena
from arena.workflows.uploads import Upload
from evaluators.reading.files import only_within

_MOST_FILES = 200
_LONGEST_NAME = 60


class ChosenUpload(Strict):
    token: str
    file: str = ""  # within the upload; empty for all of it
    name: Name = ""  # of the zip file or folder that was sent
    encoding: Name = ""


@dataclass(frozen=True)
class UploadedSet:
    files: list[str]  # that could be read by themselves
    file: str  # the one that was read; empty for all of the upload
    peek: Peek


def uploaded_set(caller: Caller, token: str, file: str | None, column: str, encoding: Name) -> UploadedSet:
    """Without a `file`, the likeliest."""
    upload = caller.services.uploads.get(token)
    paths = sorted(path for path in upload.folder.rglob("*") if layout_of(path) and path.is_file())
    files = [path.relative_to(upload.folder).as_posix() for path in paths[:_MOST_FILES]]
    if file is None:
        # A table that came loose is handed back by itself, and a folder as a folder.
        loose = len(files) == 1 and all(path.is_file() for path in upload.folder.iterdir())
        file = files[0] if loose and paths[0].stem.lower() != "metadata" else ""
    with only_within(upload.folder):
        found = peek(
            CaptionSource(_path(upload, file), {"response": column} if column else {}, encoding or None)
        )
    captions = [text[:LONGEST_CELL] for text in found.captions]
    problem = found.problem and shortened(found.problem, upload)
    return UploadedSet(files, file, replace(found, captions=captions, problem=problem))


def _path(upload: Upload, file: str) -> Path:
    """Folders below the one that was sent are part of the set, even where each holds only the next."""
    if file:
        return upload.path(file)
    inside = [*upload.folder.iterdir()]
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else upload.folder


def source_in(caller: Caller, chosen: ChosenUpload, columns: Mapping[str, str]) -> CaptionSource:
    path = _path(caller.services.uploads.get(chosen.token), chosen.file)
    return CaptionSource(path, columns, chosen.encoding or None)


class UploadAuditJob(AuditJob):
    """Reads the files where they will be kept, and nothing outside them."""

    def __init__(
        self, key: str, plan: AuditPlan, source: CaptionSource, caller: Caller, chosen: ChosenUpload
    ) -> None:
        self._upload = caller.services.uploads.get(chosen.token).folder
        name = re.sub(r"[^\w -]", "_", Path(chosen.name).stem)[:_LONGEST_NAME].strip() or "captions"
        self._place = kept_uploads.new_folder(caller.arena.home) / name
        self._source = replace(source, path=self._place / source.path.relative_to(self._upload))
        super().__init__(key, replace(plan, source=self._source))
        self._sender = plan.owner

    def work(self, arena: Arena) -> None:
        with (
            kept_uploads.moved(self._upload, self._place, arena.store, arena.home),
            by_their_own_names(Upload(self._place)),
            only_within(self._place),
        ):
            super().work(arena)
            held = map(arena.store.pictures.as_stored, pictures_held(self._place, self._source))
            ids = (each.picture.id for each in held)
            kept_uploads.note_contents(self._place, self._sender, ids, self.stop)
