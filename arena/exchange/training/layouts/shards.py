"""A WebDataset shard: a tar in which the files of one sample have the same name up to its first dot."""

import io
import re
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Literal

from arena.errors import cannot_read, message
from arena.exchange.training.protocol import Caption, Changes, SetFile, SetLayout
from arena.exchange.training.samples import Sample, SampleFiles
from evaluators.reading.files import PICTURE_SUFFIXES, check_file_size
from evaluators.reading.rows import Origin

_KEY = re.compile(r"((?:.*/)?[^./]+)\.[^/]*")
_MODES: dict[str, Literal["w", "w:gz", "w:bz2", "w:xz"]] = {
    ".tar": "w",
    ".gz": "w:gz",
    ".tgz": "w:gz",
    ".bz2": "w:bz2",
    ".xz": "w:xz",
}


class _Shard:
    def __init__(self, file: SetFile, tar: tarfile.TarFile) -> None:
        self._path, self.tar = file.path, tar
        self._members = {each.name: each for each in tar if each.isfile() or each.islnk()}
        names = defaultdict[str, list[str]](list)
        for name in self._members:  # `tar` by itself does not keep a sample's files together
            if key := _KEY.fullmatch(name):
                names[key[1]].append(name)
        self.samples = [Sample(key, number, each) for number, (key, each) in enumerate(names.items())]
        self.files = SampleFiles(
            file, self._read, lambda name: message("{path}, {name}", path=file.path.name, name=name)
        )

    def _read(self, name: str) -> bytes:
        check_file_size(self._members[name].size)
        with _reading(self._path):
            opened = self.tar.extractfile(self._members[name])
            return opened.read() if opened else b""


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a damaged archive raises every kind
        raise cannot_read(path, error) from error


@contextmanager
def _opened(file: SetFile) -> Iterator[_Shard]:
    with _reading(file.path):
        tar = tarfile.open(file.path)  # noqa: SIM115
    with tar:
        with _reading(file.path):
            shard = _Shard(file, tar)
        yield shard


def _read(file: SetFile) -> Iterator[Caption]:
    with _opened(file) as shard:
        # All the texts come before the first picture, since a compressed shard is slow to step back in.
        found = [shard.files.captions(sample) for sample in shard.samples]
        for sample, captions in zip(shard.samples, found, strict=True):
            yield from captions or (
                shard.files.blank(sample, n) for n in sample.with_suffix(PICTURE_SUFFIXES)[:1]
            )


def _write(file: SetFile, changes: Changes, out: Path) -> None:
    with _opened(file) as shard:
        dropped = {name for row in changes.dropped for name in shard.samples[row.start].names}
        edited: dict[str, bytes] = {}
        for sample in shard.samples:
            if texts := changes.texts.get(Origin(sample.number)):
                edited |= shard.files.edited(sample, texts)
        with tarfile.open(out, _MODES[file.path.suffix.lower()]) as written:
            for member in (copy(each) for each in shard.tar if each.name not in dropped):
                data = (
                    shard.tar.extractfile(member.name if member.islnk() else member)
                    if _is_file(member)
                    else None
                )
                if member.islnk() and data:  # what it links to may be dropped or edited
                    edited.setdefault(member.name, data.read())
                if member.name in edited:
                    member.type, member.linkname, member.size = tarfile.REGTYPE, "", len(edited[member.name])
                    member.pax_headers = {k: v for k, v in member.pax_headers.items() if k != "size"}
                    data = io.BytesIO(edited[member.name])
                written.addfile(member, data)


def _is_file(member: tarfile.TarInfo) -> bool:
    return member.isfile() or member.islnk()


LAYOUT = SetLayout("WebDataset", (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz"), _read, _write)
