"""One zip file with all records, pictures and settings."""

import hashlib
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from arena.display.blocks import Block, Paragraph, Readable
from arena.errors import ArenaError, cannot_read, first_line
from arena.io.atomic import cannot_write, scratch_folder, write_durably
from arena.io.text import MAX_SETTINGS_BYTES
from arena.workflows.context import Arena
from evaluators.reading.charsets import read_text
from evaluators.reading.files import MAX_FILE_BYTES

_RECORDS, _SETTINGS = "arena.db", "arena.toml"
_OWN_FILES = ("users.toml", "models.toml", "places.toml", "pseudonym.key")
_OWN_FOLDERS = ("scenes", "photographs")


@dataclass(frozen=True)
class BackedUp(Readable):
    path: str
    pictures: int
    missing_pictures: int  # whose files were already gone from the store

    def blocks(self) -> list[Block]:
        missing = self.missing_pictures and f" {self.missing_pictures} picture files were already missing."
        return [Paragraph(f"Wrote {self.path}, with {self.pictures} pictures.{missing or ''}")]


@dataclass(frozen=True)
class Restored(Readable):
    records: int  # that were not there
    pictures: int
    kept: list[str]  # files that differ from the backup's, and were left as they are

    def blocks(self) -> list[Block]:
        kept = f" Kept your own {', '.join(self.kept)}." if self.kept else ""
        return [Paragraph(f"Restored {self.records} records and {self.pictures} pictures.{kept}")]


def backup(arena: Arena, path: Path, *, overwrite: bool = False) -> BackedUp:
    """It appears whole or not at all."""
    if path.exists() and not overwrite:
        raise ArenaError("{path} already exists. Choose another name, or add --overwrite.", path=path)
    try:
        with scratch_folder(path.parent) as scratch:
            arena.store.write_snapshot(scratch / _RECORDS)
            # Listed after the snapshot, so that every picture which it mentions is among them.
            files = [arena.store.pictures.path(picture) for picture in arena.store.pictures.all()]
            present = [file for file in files if file.is_file()]
            with (scratch / "backup.zip").open("wb") as output:
                with zipfile.ZipFile(output, "w", strict_timestamps=False) as archive:
                    archive.write(scratch / _RECORDS, _RECORDS, zipfile.ZIP_DEFLATED, 1)
                    for file in present:
                        archive.write(file, f"pictures/{file.name}")
                    for file in _own_files(arena.home):
                        archive.write(file, file.relative_to(arena.home).as_posix())
                    if (arena.home / _SETTINGS).is_file():
                        archive.writestr(_SETTINGS, _portable_settings(arena.home / _SETTINGS))
                output.flush()
                os.fsync(output.fileno())
            (scratch / "backup.zip").chmod(0o600)
            (scratch / "backup.zip").replace(path)
    except OSError as error:
        raise cannot_write(path.parent, error) from error
    return BackedUp(str(path), len(present), len(files) - len(present))


def _own_files(home: Path) -> Iterator[Path]:
    inside = (path for folder in _OWN_FOLDERS for path in sorted((home / folder).rglob("*")))
    return (path for path in (*(home / name for name in _OWN_FILES), *inside) if path.is_file())


def _portable_settings(path: Path) -> str:
    """A restored copy must not write to the original's database or mirror, nor carry its password."""
    return re.sub(
        r"""(?m)^\s*["']?(database_url|mirror)["']?\s*=.*$""", "", read_text(path, MAX_SETTINGS_BYTES)
    )


def restore(arena: Arena, path: Path) -> Restored:
    """Adds what the store lacks, and removes nothing."""
    try:
        archive = zipfile.ZipFile(path)
    except OSError as error:
        raise cannot_read(path, error) from error
    except zipfile.BadZipFile as error:
        raise _not_a_backup(path, error) from error
    try:
        with archive, scratch_folder(arena.home) as scratch:
            with arena.store.snapshot(Path(archive.extract(_RECORDS, scratch))) as snapshot:
                # Pictures go first, so that no record ever points at nothing.
                pictures = sum(_restore_picture(arena, archive, name) for name in archive.namelist())
                records = arena.store.merge(snapshot)
            return Restored(records, pictures, list(_restore_files(arena.home, archive)))
    except (KeyError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise _not_a_backup(path, error) from error
    except OSError as error:
        raise cannot_write(arena.home, error) from error


def _not_a_backup(path: Path, error: Exception) -> ArenaError:
    return ArenaError("{path} is not a whole backup: {cause}", path=path, cause=first_line(error))


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > MAX_FILE_BYTES:
        raise zipfile.BadZipFile(f"{name} is too large")
    return archive.read(name)


def _restore_picture(arena: Arena, archive: zipfile.ZipFile, name: str) -> bool:
    if not (named := re.fullmatch(r"pictures/(([0-9a-f]{64})\.(?:jpg|png))", name)):
        return False
    if hashlib.sha256(data := _read(archive, name)).hexdigest() != named[2]:
        raise zipfile.BadZipFile(f"{name} is damaged")
    return arena.store.pictures.keep_file(named[1], data)


def _restore_files(home: Path, archive: zipfile.ZipFile) -> Iterator[str]:
    """Yields those that were left alone."""
    for name in archive.namelist():
        target = home / name
        own = name in (_SETTINGS, *_OWN_FILES) or name.partition("/")[0] in _OWN_FOLDERS
        if own and not name.endswith("/") and not re.search(r"(^|/)\.\.(/|$)|[\\:]", name):
            if not target.exists():
                write_durably(target, _read(archive, name), private=name in _OWN_FILES)
            elif target.read_bytes() != _read(archive, name):
                yield name
