"""A picture and the files that share its name, as in a folder or a shard."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from arena.errors import ArenaError, Message
from arena.exchange.training.edits import json_with
from arena.exchange.training.protocol import Caption, FindPicture, SetFile
from arena.exchange.training.table_captions import open_captions, plain_reply, row_captions
from arena.records.answers import UNKNOWN_WRITER
from evaluators.reading.charsets import decode, rewritten
from evaluators.reading.columns import MissingColumns
from evaluators.reading.files import PICTURE_SUFFIXES, PictureSource
from evaluators.reading.json_files import placed_objects
from evaluators.reading.rows import Keys, Origin
from evaluators.reading.tables import object_rows

TEXT_SUFFIXES = (".txt", ".caption", ".text", ".tags", ".cap")


@dataclass(frozen=True)
class Sample:
    key: str
    number: int
    names: Sequence[str]  # of its files

    def with_suffix(self, suffixes: Sequence[str] | frozenset[str]) -> list[str]:
        return [name for name in self.names if PurePosixPath(name).suffix.lower() in suffixes]


@dataclass(frozen=True)
class SampleFiles:
    """Reads the samples of one folder or shard. A caption's keys start with its file's name."""

    file: SetFile
    read: Callable[[str], bytes]
    place: Callable[[str], Message]

    def captions(self, sample: Sample) -> list[Caption]:
        """Empty if no file holds one. `--column` picks a suffix or a JSON key."""
        chosen = self.file.columns.get("response", "")
        texts = sample.with_suffix([f".{chosen.lower().lstrip('.')}"] if chosen else TEXT_SUFFIXES)
        if texts and not texts[0].lower().endswith(".json"):
            others = [PurePosixPath(name).suffix for name in sample.with_suffix((*TEXT_SUFFIXES, ".json"))]
            found = (
                (PurePosixPath(name).suffix, self._guarded(sample, name, self._in_text)) for name in texts
            )
            return [replace(caption, column=suffix, columns=others) for suffix, (caption,) in found]
        return [
            each
            for name in sample.with_suffix([".json"])
            for each in self._guarded(sample, name, self._in_json)
        ]

    def blank(self, sample: Sample, name: str) -> Caption:
        pictures: list[FindPicture] = [
            partial(PictureSource, each, partial(self.read, each), key=each)
            for each in sample.with_suffix(PICTURE_SUFFIXES)
        ]
        return Caption(
            row=self.place(name), origin=Origin(sample.number), keys=(name,), id=sample.key, pictures=pictures
        )

    def edited(self, sample: Sample, texts: Mapping[Keys, str]) -> dict[str, bytes]:
        """The files that change. img2dataset repeats the caption in the JSON file, and that copy follows."""
        texts = {**self._copies(sample, texts), **texts}
        files = {}
        for name in dict.fromkeys(str(keys[0]) for keys in texts):
            inside = {keys[1:]: text for keys, text in texts.items() if keys[0] == name}
            files[name] = rewritten(self.read(name), Path(name), self.file.encoding, partial(_with, inside))
        return files

    def _copies(self, sample: Sample, texts: Mapping[Keys, str]) -> dict[Keys, str]:
        in_text_files = (each for each in self.captions(sample) if each.keys in texts and len(each.keys) == 1)
        new = {each.written.strip(): texts[each.keys].strip() for each in in_text_files}
        in_json = replace(self, file=replace(self.file, columns={"response": ".json"})).captions(sample)
        return {each.keys: new[each.written.strip()] for each in in_json if each.written.strip() in new}

    def _guarded(
        self, sample: Sample, name: str, parse: Callable[[Caption, str], list[Caption]]
    ) -> list[Caption]:
        blank = self.blank(sample, name)
        try:
            return parse(blank, decode(self.read(name), Path(name), self.file.encoding))
        except MissingColumns:
            return []
        except ArenaError as error:
            return [replace(blank, problem=error.message)]

    def _in_text(self, blank: Caption, text: str) -> list[Caption]:
        return [replace(blank, written=text, reply=plain_reply(text.strip()))]

    def _in_json(self, blank: Caption, text: str) -> list[Caption]:
        if not text.lstrip().startswith("{"):
            return []
        path = Path(str(blank.keys[0]))
        columns = {role: name for role, name in self.file.columns.items() if name.lstrip(".") != "json"}
        rows = object_rows(path, placed_objects(text, path.name))
        cells = next(open_captions(SetFile(path, columns, None), rows).rows())
        found = row_captions(cells, UNKNOWN_WRITER.name, lambda _: blank.pictures)
        return [
            replace(each, row=blank.row, origin=blank.origin, keys=(*blank.keys, *each.keys), id=blank.id)
            for each in found
        ]


def _with(texts: Mapping[Keys, str], written: str) -> list[str]:
    return [texts[()] if () in texts else json_with(written, texts, written.isascii())]
