"""The files of a set's folder."""

import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from arena.errors import cannot_read

_NO_PART_OF_IT = (".git", ".cache", ".DS_Store", "__MACOSX")


def files_in(folder: Path) -> Iterator[str]:
    """In order, by their paths within it. Links are followed, since the Hub's cache is made of them."""
    return _files_below(folder, "", {folder.resolve()})


def _files_below(folder: Path, prefix: str, above: set[Path]) -> Iterator[str]:
    try:
        entries = [folder / name for name in sorted(each.name for each in folder.iterdir())]
    except OSError as error:
        raise cannot_read(folder, error) from error
    for entry in entries:
        if entry.name in _NO_PART_OF_IT:
            continue
        if entry.is_file():
            yield prefix + entry.name
        elif entry.is_dir() and (real := entry.resolve()) not in above:
            yield from _files_below(entry, f"{prefix}{entry.name}/", {*above, real})


def is_hidden(name: str) -> bool:
    return any(part.startswith((".", "~$")) for part in name.split("/"))


def copy_files(source: Path, out: Path, but: Collection[Path] = ()) -> None:
    """A file, or those of a folder. A link would let an edit of the copy reach the source."""
    for name in files_in(source) if source.is_dir() else [""]:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        if source / name not in but:
            shutil.copyfile(source / name, out / name)
