"""Unpacking a user's zip file, whichever system made it, within limits."""

import re
import shutil
import unicodedata
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from arena.errors import ArenaError, cannot_read

MAX_BYTES = 2_000_000_000
MAX_FILES = 20_000
_UTF8, _ENCRYPTED = 0x800, 0x1  # an entry's flags
_FIRST_BYTES = b"PK\x03\x04"
_LISTING_BYTES = 16_000_000


def check_room(files: int, size: int) -> None:
    if files > MAX_FILES:
        raise ArenaError("There are more than the limit of {limit} files.", limit=f"{MAX_FILES:,}")
    if size > MAX_BYTES:
        raise ArenaError(
            "The files are larger than the limit of {limit} MB in all.", limit=f"{MAX_BYTES // 10**6:,}"
        )


def inner_path(name: str) -> Path | None:
    """The path below a folder, or None for what a system or an editor left there."""
    parts = [part for part in re.split(r"[\\/]", unicodedata.normalize("NFC", name)) if part not in ("", ".")]
    # Windows reads a colon as a drive or a stream, and drops the dots and spaces that end a name.
    if (
        not parts
        or re.match(r"[\\/]|.*\0", name, re.DOTALL)
        or any(re.match(r"\w:|[. ]+$", p) for p in parts)
    ):
        raise ArenaError("The path {path} leads outside the folder.", path=name[:200])
    litter = any(part.startswith((".", "~$")) or part in ("__MACOSX", "Thumbs.db") for part in parts)
    return None if litter else Path(*parts)


def unpack(
    archive: Path, folder: Path, *, files: int = 0, size: int = 0, on_file: Callable[[int, int], None]
) -> None:
    """The list of contents is checked before anything is written. `files` and `size` are used up already."""
    try:
        _check_listing(archive)
        _refuse_cut_off(archive)
        with zipfile.ZipFile(archive) as opened:
            entries = _entries(opened)
            # zipfile stops at an entry's stated size, so a false one gains nothing.
            check_room(files + len(entries), size + sum(entry.file_size for entry, _ in entries))
            for done, (entry, path) in enumerate(entries):
                on_file(done, len(entries))
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                if (folder / path).exists():
                    raise ArenaError("There are two files called {path}.", path=path.as_posix())
                with opened.open(entry) as packed, (folder / path).open("xb") as file:
                    shutil.copyfileobj(packed, file)
    except ArenaError:
        raise
    except Exception as error:  # a damaged archive raises every kind
        raise cannot_read(archive.name, error) from error


def _refuse_cut_off(archive: Path) -> None:
    """Its list of contents is at its end. Without it, zipfile may take that of a workbook or a zip inside."""
    with archive.open("rb") as file:
        if file.read(len(_FIRST_BYTES)) != _FIRST_BYTES:
            return
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(archive) as opened:
        if any(entry.header_offset == 0 for entry in opened.infolist()):
            return
    raise ArenaError(
        "{name} is cut off, or its end is damaged. Copy or download it again.", name=archive.name
    )


def _check_listing(archive: Path) -> None:
    """zipfile would parse a list of millions in full. It is at the end, and folders and litter pad it."""
    with archive.open("rb") as file:
        file.seek(max(0, archive.stat().st_size - _LISTING_BYTES))
        check_room(file.read().count(b"PK\x01\x02") // 4, 0)


def _entries(archive: zipfile.ZipFile) -> list[tuple[zipfile.ZipInfo, Path]]:
    listed = archive.infolist()
    if any(entry.flag_bits & _ENCRYPTED for entry in listed):
        raise ArenaError("The archive has a password. Make it again without one.")
    unmarked = {entry: entry.orig_filename.encode("cp437") for entry in listed if not entry.flag_bits & _UTF8}
    encoding = _encoding_of(b"\n".join(unmarked.values()))
    names = ((e, unmarked[e].decode(encoding) if e in unmarked else e.orig_filename) for e in listed)
    paths = ((entry, inner_path(name)) for entry, name in names if not name.endswith(("/", "\\")))
    return [(entry, path) for entry, path in paths if path]


def _encoding_of(names: bytes) -> str:
    """macOS writes UTF-8 without saying so, and Japanese Windows Shift_JIS. A few names defeat a detector."""
    for encoding in ("utf-8", "cp932"):
        with suppress(UnicodeDecodeError):
            names.decode(encoding)
            return encoding
    return "cp437"
