"""Handing back a folder that was captioned afresh: a copy, with a caption file beside each picture."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from arena.errors import ArenaError
from arena.exchange.training.destinations import destination, replacing
from arena.exchange.training.folders import copy_files
from arena.exchange.training.layouts import sidecars
from arena.exchange.training.opening import Part, open_set
from arena.exchange.training.samples import TEXT_SUFFIXES
from arena.exchange.training.writing import has_changed
from arena.workflows.audit.captions import CaptionSource, Edit, Written


def new_suffix(source: CaptionSource, writers: int) -> str:
    """That of the caption files to write. Raises if the folder cannot take them."""
    if writers > 1:
        raise ArenaError("A picture gets one caption file, so only one model may write the captions.")
    parts: list[Part] = []
    with suppress(ArenaError), open_set(source) as opened:  # a table that cannot be read is only copied
        parts += opened.parts
    if parts:
        suffixes = (each.column for each in parts[0].captions() if each.column)
        if parts[0].layout is sidecars.LAYOUT and (own := next(suffixes, "")).lower() in TEXT_SUFFIXES:
            return own.lower()
        raise ArenaError(
            "{name} holds captions that new caption files would not replace. Leave out -m to clean those.",
            name=parts[0].file.path.name,
        )
    # Text files that are no captions, such as YOLO's labels, stay.
    pictures = [each for each in sidecars.samples_in(source.path) if sidecars.is_picture(each.key)]
    return ".caption" if any(each.with_suffix([".txt"]) for each in pictures) else ".txt"


def write_new_captions(
    source: CaptionSource, out: Path, captions: Mapping[str, Edit], suffix: str
) -> Written:
    """`captions` are by their pictures' paths in the folder. Other pictures pass through as they are."""
    out = destination(source, out)
    pictures = {
        unicodedata.normalize("NFC", name): (name, sample)
        for sample in sidecars.samples_in(source.path)
        for name in filter(sidecars.is_picture, sample.names)
    }
    if gone := captions.keys() - pictures.keys():
        raise has_changed(min(gone))
    stems = Counter(_with_suffix(name, "").casefold() for name in pictures)
    with replacing(out) as made:
        copy_files(source.path, made)
        for key, edit in captions.items():
            picture, sample = pictures[key]
            # a.png and a.jpg cannot both have a.txt.
            shared = stems[_with_suffix(key, "").casefold()] > 1
            own = [name for name in sample.names if name.startswith(picture) or not shared]
            if edit.after is None:
                for name in own:
                    (made / name).unlink()
            else:
                new = picture + suffix if shared else _with_suffix(picture, suffix)
                name = next((name for name in own if name.lower().endswith(suffix)), new)
                (made / name).write_bytes(edit.after.strip().encode(errors="replace"))
    dropped = sum(edit.after is None for edit in captions.values())
    changed = sum(edit.after not in (None, edit.before) for edit in captions.values())
    return Written(out, len(pictures), changed, dropped)


def _with_suffix(name: str, suffix: str) -> str:
    return str(PurePosixPath(name).with_suffix(suffix))
