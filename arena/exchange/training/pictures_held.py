"""Every picture in a set's files, checked or not, so that an erasure can find its copies."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.errors import ArenaError
from arena.exchange.training.folders import files_in
from arena.exchange.training.layouts.sidecars import is_picture
from arena.exchange.training.opening import layout_of, open_set
from arena.io.pictures import Normalised, normalise, normalise_file
from arena.workflows.audit.captions import CaptionSource


def pictures_held(folder: Path, read_as: CaptionSource) -> Iterator[Normalised]:
    """What cannot be read as a picture was never stored as one, so it has no id to erase."""
    for path in (folder / name for name in files_in(folder)):
        with suppress(ArenaError):
            if is_picture(path.name):
                yield normalise_file(path)
            elif layout_of(path) or path == read_as.path:
                yield from _in_rows(replace(read_as, path=path, limited=False))


def _in_rows(source: CaptionSource) -> Iterator[Normalised]:
    seen = set[tuple[str, int]]()  # with the number, since a Parquet row's pictures share a key
    with open_set(source) as opened:
        captions = (caption for part in opened.parts for caption in part.captions())
        for number, find in (each for caption in captions for each in enumerate(caption.pictures)):
            with suppress(ArenaError, OSError):
                picture = find()
                is_a_file = Path(picture.key).is_absolute() and is_picture(picture.key)  # seen by itself
                if not (is_a_file or (picture.key, number) in seen):
                    seen.add((picture.key, number))
                    yield normalise(picture.read())
