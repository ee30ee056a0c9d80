"""Where a training set may be handed back, and putting it there whole or not at all."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from arena.errors import ArenaError, Message
from arena.exchange.training.folders import files_in
from arena.exchange.training.opening import is_zip, open_set
from arena.exchange.training.protocol import FindPicture
from arena.exchange.training.samples import TEXT_SUFFIXES
from arena.io.atomic import cannot_write, scratch_folder, sync_folder
from arena.workflows.audit.captions import CaptionSource
from evaluators.reading.files import existing

_LOOKED_AT = 10


def destination(source: CaptionSource, out: Path) -> Path:
    """Where the set would be written. Raises if it may not be."""
    given, out = existing(source.path.expanduser()), out.expanduser().absolute()
    if given.is_file() and (out.is_dir() or not (out.suffix or out.exists())):
        out /= given.name
    _refuse_overlap(given, out)
    if given.is_file() and out.suffix.lower() != given.suffix.lower():
        raise ArenaError(
            "The set comes back in its own layout, so {out} must end in {suffix}.",
            out=out,
            suffix=given.suffix,
        )
    moves = given.is_dir() and (is_zip(out) or out.resolve().parent != given.resolve().parent)
    if moves and (row := _row_that_points_outside(source)):
        raise ArenaError(
            "{place} names a picture outside the folder. Put the output beside the source, "
            "or audit the folder that holds both.",
            place=row,
        )
    if out.exists():
        if out.is_file() != (given.is_file() or is_zip(out)):
            raise not_an_output(out)
        if out.is_dir():
            _refuse_other_files(given, out)
    return out


def not_an_output(out: Path) -> ArenaError:
    return ArenaError("{out} is there already, and is not an earlier output. Name a new one.", out=out)


def _refuse_overlap(source: Path, out: Path) -> None:
    real, names = out.resolve(), list(files_in(source)) if source.is_dir() else []
    folders = {source, *(source / folder for folder in {Path(name).parent for name in names})}
    links = (source / name for name in names if (source / name).is_symlink())
    places = {each.resolve() for each in (*folders, *links)}
    # By identity too, since a disk may ignore case.
    same = any(each.exists() and each.samefile(source) for each in (real, *real.parents))
    if same or any(real.is_relative_to(each) or each.is_relative_to(real) for each in places):
        raise ArenaError("{out} would overwrite the source or lie inside it. Name another place.", out=out)


def _row_that_points_outside(source: CaptionSource) -> Message | None:
    """As far as each file's first rows show. A path such as ../images/1.jpg would lead nowhere."""
    with suppress(ArenaError), open_set(source) as opened:  # a fault is reported when the set is read
        for part in opened.parts[:_LOOKED_AT]:
            for caption in islice(part.captions(), _LOOKED_AT):
                if any(_is_outside(find, opened.root) for find in caption.pictures):
                    return caption.row
    return None


def _is_outside(find: FindPicture, folder: Path) -> bool:
    try:
        path = Path(find().key)
    except ArenaError:
        return False
    return ".." in path.parts and not Path(os.path.normpath(path)).is_relative_to(folder.resolve())


def _refuse_other_files(source: Path, out: Path) -> None:
    """An output has only the source's files, and any captions that were written beside them."""
    own = {*map(Path, files_in(source))}
    stems = own | {each.with_suffix("") for each in own}
    for path in out.rglob("*"):
        name = path.relative_to(out)
        is_caption = name.suffix in TEXT_SUFFIXES and name.with_suffix("") in stems
        if not (name in own or is_caption or path.is_dir() or name.name == ".DS_Store"):
            raise ArenaError(
                "{out} holds {name}, which is not in the source and would be lost. Name a new folder.",
                out=out,
                name=name.as_posix(),
            )


def size_of(source: CaptionSource) -> int:
    """About how many bytes the written set takes."""
    path = existing(source.path.expanduser())
    return sum((path / name).stat().st_size for name in (files_in(path) if path.is_dir() else [""]))


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """The file or folder that is made at the given path becomes `out`."""
    real = out.resolve()
    try:
        with scratch_folder(real.parent) as scratch:
            made = scratch / "new"
            yield made
            if made.is_dir() and is_zip(out):
                made = _zipped(made)
            if real.is_dir():  # a folder cannot be replaced in one step
                real.rename(scratch / "old")
            made.replace(real)
    except OSError as error:
        raise cannot_write(real.parent, error) from error
    sync_folder(real.parent)


def _zipped(folder: Path) -> Path:
    """Uncompressed, since pictures do not shrink."""
    with zipfile.ZipFile(path := folder.with_suffix(".zip"), "w") as archive:
        for name in files_in(folder):
            archive.write(folder / name, name)
    return path
