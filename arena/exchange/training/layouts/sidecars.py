"""A caption file beside each picture, as kohya's trainers and most taggers have it: a.png and a.txt."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from arena.errors import message
from arena.exchange.training.folders import files_in, is_hidden
from arena.exchange.training.protocol import Caption, Changes, SetFile, SetLayout
from arena.exchange.training.samples import TEXT_SUFFIXES, Sample, SampleFiles
from evaluators.reading.files import PICTURE_SUFFIXES, check_file_size, read
from evaluators.reading.rows import fold

_NO_CAPTIONS = ("readme", "license", "licence", "classes", "notes", "requirements")


def samples_in(folder: Path) -> list[Sample]:
    names = defaultdict[str, list[str]](list)
    for name in files_in(folder):
        if not is_hidden(name):
            names[_stem(name).casefold()].append(name)
    groups = (group for alike in names.values() for group in _by_picture(alike))
    return [Sample(_picture_or_first(group), number, group) for number, group in enumerate(groups)]


def _stem(name: str) -> str:
    """That of a.txt, and of a.png.txt too."""
    path = PurePosixPath(unicodedata.normalize("NFC", name))
    stem = path.with_suffix("")
    return str(stem.with_suffix("") if is_picture(str(stem)) and not is_picture(name) else stem)


def _by_picture(names: list[str]) -> list[list[str]]:
    """a.png.txt and a.jpg.txt each have one picture, and so have a.txt and A.txt."""
    pictures = [name for name in names if is_picture(name)]
    if len(pictures) > 1:
        by_name = [[name for name in names if name.startswith(picture)] for picture in pictures]
        by_case = [[name for name in names if _stem(name) == _stem(picture)] for picture in pictures]
        return next((each for each in (by_name, by_case) if sum(map(len, each)) == len(names)), [names])
    return [names]


def is_picture(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in PICTURE_SUFFIXES


def _picture_or_first(names: list[str]) -> str:
    return next(filter(is_picture, names), names[0])


def _files(folder: SetFile) -> SampleFiles:
    def read_file(name: str) -> bytes:
        check_file_size((folder.path / name).stat().st_size)
        return read(folder.path / name)

    return SampleFiles(folder, read_file, lambda name: message("{name}", name=name))


def has_captions(folder: SetFile) -> bool:
    """Not if its text files are all empty, or hold only numbers, as YOLO's labels do."""
    files, samples = _files(folder), samples_in(folder.path)
    found = (each for sample in samples if is_picture(sample.key) for each in files.captions(sample))
    return any(each.problem or any(map(str.isalpha, each.written)) for each in found)


def _read(folder: SetFile) -> Iterator[Caption]:
    files = _files(folder)
    for sample in samples_in(folder.path):
        if is_picture(sample.key):
            yield from files.captions(sample) or [files.blank(sample, sample.key)]
        elif sample.with_suffix(TEXT_SUFFIXES) and fold(PurePosixPath(sample.key).stem) not in _NO_CAPTIONS:
            yield from files.captions(sample)  # its picture has gone


def _write(folder: SetFile, changes: Changes, out: Path) -> None:
    """`out` already holds a copy. A dropped caption takes its picture, or that would be trained on bare."""
    files, samples = _files(folder), samples_in(folder.path)
    for row in changes.dropped:
        for name in samples[row.start].names:
            (out / name).unlink()
    for row, texts in changes.texts.items():
        for name, data in files.edited(samples[row.start], texts).items():
            (out / name).write_bytes(data)


LAYOUT = SetLayout("caption files", (), _read, _write)
