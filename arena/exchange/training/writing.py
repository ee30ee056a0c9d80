"""Handing a training set back, whole or not at all."""

import os
import shutil
import zipfile
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from arena.errors import ArenaError
from arena.exchange.training.cards import forget_sizes
from arena.exchange.training.folders import files_in
from arena.exchange.training.opening import OpenSet, is_zip, open_set
from arena.exchange.training.protocol import Caption, Changes
from arena.io.atomic import cannot_write, scratch_folder, sync_folder
from arena.workflows.audit.captions import CaptionSource, Edit, Written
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
    if given.is_dir() and (is_zip(out) or out.resolve().parent != given.resolve().parent):
        _refuse_pictures_outside(source)
    if out.exists() and not (out.is_file() if given.is_file() or is_zip(out) else _is_output_of(given, out)):
        raise ArenaError("{out} is there already, and is not an earlier output. Name a new one.", out=out)
    return out


def _refuse_overlap(source: Path, out: Path) -> None:
    real, names = out.resolve(), list(files_in(source)) if source.is_dir() else []
    folders = {source, *(source / folder for folder in {Path(name).parent for name in names})}
    links = (source / name for name in names if (source / name).is_symlink())
    places = {each.resolve() for each in (*folders, *links)}
    # By identity too, since a disk may ignore case.
    same = any(each.exists() and each.samefile(source) for each in (real, *real.parents))
    if same or any(real.is_relative_to(each) or each.is_relative_to(real) for each in places):
        raise ArenaError("{out} would overwrite the source or lie inside it. Name another place.", out=out)


def _refuse_pictures_outside(source: CaptionSource) -> None:
    """As far as each file's first rows show. A path such as ../images/1.jpg would lead nowhere."""
    with open_set(source) as opened:
        first = (each for part in opened.parts[:_LOOKED_AT] for each in islice(part.captions(), _LOOKED_AT))
        for caption, find in ((each, find) for each in first for find in each.pictures):
            try:
                path = Path(find().key)
            except ArenaError:
                continue
            if ".." in path.parts and not Path(os.path.normpath(path)).is_relative_to(opened.root.resolve()):
                raise ArenaError(
                    "{place} names a picture outside the folder. Put the output beside the source, "
                    "or audit the folder that holds both.",
                    place=caption.row,
                )


def _is_output_of(source: Path, out: Path) -> bool:
    """Whether nothing would be lost with it that the source does not have a file for."""
    inside = (path for path in out.rglob("*") if not path.is_dir() and path.name != ".DS_Store")
    return out.is_dir() and {path.relative_to(out).as_posix() for path in inside} <= set(files_in(source))


def size_of(source: CaptionSource) -> int:
    """About how many bytes the written set takes."""
    path = existing(source.path.expanduser())
    return sum((path / name).stat().st_size for name in (files_in(path) if path.is_dir() else [""]))


def write_captions(source: CaptionSource, out: Path, edits: Mapping[int, Edit]) -> Written:
    """`edits` are by place. Every other caption passes through."""
    out = destination(source, out)
    real = out.resolve()
    with open_set(source) as opened:
        changes, changed, dropped = _changes(opened, edits)
        try:
            with scratch_folder(real.parent) as scratch:
                _write(opened, changes, made := scratch / "new")
                if made.is_dir() and is_zip(out):
                    made = _zipped(made)
                if real.is_dir():  # a folder cannot be replaced in one step
                    real.rename(scratch / "old")
                made.replace(real)
        except OSError as error:
            raise cannot_write(real.parent, error) from error
    sync_folder(real.parent)
    return Written(out, changed, dropped)


def _changes(opened: OpenSet, edits: Mapping[int, Edit]) -> tuple[list[Changes], int, int]:
    """Those of each part, and how many captions are changed and dropped."""
    found, place, changed, dropped = [], 0, 0, 0
    for part in opened.parts:
        changes, rows = Changes(), []
        for caption in part.captions():
            if edit := edits.get(place):
                _note(changes, caption, edit)
            rows.append(caption.origin)
            place += 1
        changes.texts = {row: texts for row, texts in changes.texts.items() if row not in changes.dropped}
        changed += sum(map(len, changes.texts.values()))
        dropped += sum(row in changes.dropped for row in rows)
        found.append(changes)
    if max(edits, default=-1) >= place:
        raise _has_changed(opened.root.name)
    return found, changed, dropped


def _note(changes: Changes, caption: Caption, edit: Edit) -> None:
    if caption.reply is None or caption.reply.text != edit.before:
        raise _has_changed(caption.row)
    if edit.after is None:
        changes.dropped.add(caption.origin)
    elif edit.after != edit.before:
        # What was not checked stays: reasoning before the answer, and the spaces or line end around it.
        start, _, end = caption.written.rpartition(edit.before.strip())
        changes.texts.setdefault(caption.origin, {})[caption.keys] = start + edit.after.strip() + end


def _has_changed(place: str) -> ArenaError:
    return ArenaError("{place} has changed since it was audited. Audit it again.", place=place)


def _write(opened: OpenSet, changes: list[Changes], out: Path) -> None:
    root = opened.root
    edited = {
        part.file.path: (part, each) for part, each in zip(opened.parts, changes, strict=True) if each.rows()
    }
    for name in files_in(root) if root.is_dir() else [""]:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        if root / name not in edited:
            shutil.copyfile(root / name, out / name)  # a link would let an edit of the copy reach the source
    for path, (part, each) in edited.items():
        part.layout.write(part.file, each, out / path.relative_to(root))
    if root.is_dir() and any(each.dropped for each in changes):
        forget_sizes(out)


def _zipped(folder: Path) -> Path:
    """Uncompressed, since pictures do not shrink."""
    with zipfile.ZipFile(path := folder.with_suffix(".zip"), "w") as archive:
        for name in files_in(folder):
            archive.write(folder / name, name)
    return path
