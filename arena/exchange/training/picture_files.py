"""Finding the picture that a training set's row names, where the usual tools put it."""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from arena.errors import ArenaError
from arena.exchange.imports.imported import Losses
from arena.exchange.imports.pictures import Named, PictureFinder
from evaluators.reading.files import PICTURE_SUFFIXES, Folder, PictureSource, picture_source
from evaluators.reading.row_pictures import holds_picture

_COCO_SPLIT = re.compile(r"(?:train|val|test)20\d\d")
_COCO_STEM = re.compile(r"(?:COCO_\w+_)?(\d{12})")
_BESIDE_THE_PICTURES = ("annotations", "annotation", "results", "captions")  # a table's folder
_USUAL = ("images", "image", "imgs")


class PictureFiles:
    def __init__(self, table: Path) -> None:
        self._table, self._held = table, PictureFinder(table, Losses(), needed=True)
        self._own, self._above = (
            Folder(each, confined=False) for each in (table.parent, table.parent.parent)
        )

    def named(self, picture: Named, place: str) -> PictureSource:
        if isinstance(picture, PictureSource) or holds_picture(picture):
            held = self._held.find(picture, place)
            assert held
            return held
        if picture.startswith(("http://", "https://")):
            raise ArenaError("{name} is a web address, and pictures are not downloaded.", name=picture[:200])
        path = self._path(picture.removeprefix("file://"))
        return picture_source(path, path.name)

    def numbered(self, image_id: str, place: str) -> PictureSource:
        """As COCO's results give it. Each year's folders hold the same picture under one number."""
        if Path(image_id).suffix.lower() in PICTURE_SUFFIXES:
            return self.named(image_id, place)
        found = self._by_id.get(image_id.lstrip("0") if image_id.isdecimal() else image_id)
        if not found:
            raise ArenaError(
                "No picture in {folder} has the image_id {id}.", folder=self._own.root, id=image_id[:200]
            )
        if len(found) > 1 and not all(_COCO_STEM.fullmatch(path.stem) for path in found):
            raise ArenaError("{name} could be {one} or {other}.", name=image_id, one=found[0], other=found[1])
        return self.named(str(found[0]), place)

    def _path(self, name: str) -> Path:
        found = self._own.find(name) or next(filter(None, (each.find(name) for each in self._others)), None)
        # A path may start at the set's top, with the table one folder down. A bare name there is no proof.
        return found or ("/" in name and self._above.find(name)) or self._own.locate(name)

    @cached_property
    def _others(self) -> list[Folder]:
        """The folders in which sets usually keep their pictures; first any that the table is named after."""
        tops = [self._own.root, *([self._above.root] if self._own.root.name in _BESIDE_THE_PICTURES else [])]
        usual = [top / name for top in tops for name in _USUAL if (top / name).is_dir()]
        splits = [
            each
            for top in (*tops, *usual)
            for each in sorted(top.glob("*20??"))
            if _COCO_SPLIT.match(each.name)
        ]
        splits.sort(key=lambda each: each.name not in self._table.name)
        return [Folder(each, confined=False) for each in (*splits, *usual)]

    @cached_property
    def _by_id(self) -> dict[str, list[Path]]:
        root = self._own.root
        others = (path for folder in self._others for path in sorted(folder.root.glob("*")))
        found = defaultdict[str, list[Path]](list)
        for path in dict.fromkeys((*others, *sorted(root.glob("*")), *sorted(root.glob("*/*")))):
            if path.suffix.lower() in PICTURE_SUFFIXES:
                stem = coco[1] if (coco := _COCO_STEM.fullmatch(path.stem)) else path.stem
                found[stem.lstrip("0") if stem.isdecimal() else stem].append(path)
        return found
