"""Scenes: pictures that come with questions, reference answers and known traps."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import model_validator

from arena.errors import ArenaError, Message, message
from arena.io.assets import ASSETS
from arena.io.pictures import normalise_file
from arena.io.text import Strict, read_toml
from arena.records.answers import Credit, Picture
from arena.workflows.context import Arena
from evaluators.reading.files import PICTURE_SUFFIXES, Folder


class Bilingual(Strict):
    en: str
    ja: str

    @model_validator(mode="before")
    @classmethod
    def _either_will_do(cls, given: Any) -> Any:
        if isinstance(given, str):
            return {"en": given, "ja": given}
        if isinstance(given, dict):
            return {"en": given.get("ja"), "ja": given.get("en"), **given}
        return given


class SceneQuestion(Strict):
    text: Bilingual
    follow_up: bool = False
    reference: Bilingual | None = None
    traps: tuple[Bilingual, ...] = ()


class SceneFile(Strict):
    """The contents of a `scene.toml`."""

    picture: str
    title: Bilingual
    order: int = 100
    description: Bilingual | None = None
    questions: tuple[SceneQuestion, ...] = ()
    illustration: bool = False
    model_written: bool = False
    credit: str = ""
    licence: str = ""
    url: str = ""

    def reference_for(self, prompt: str) -> tuple[str, str] | None:
        """The description and the reference answer for one of the questions, in its language."""
        for question in self.questions:
            if self.description and question.reference:
                if prompt == question.text.ja:
                    return self.description.ja, question.reference.ja
                if prompt == question.text.en:
                    return self.description.en, question.reference.en
        return None


@dataclass(frozen=True)
class Scene:
    about: SceneFile
    picture: Picture


class Scenes:
    """The shipped scenes, the downloaded photographs and the user's own, read afresh on each visit."""

    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._pictures: dict[tuple[Path, int, Credit], Picture] = {}

    def load(self) -> tuple[list[Scene], list[Message]]:
        """The scenes, and a message for each that could not be read."""
        home = self._arena.home
        chosen = [home / folder.expanduser() for folder in self._arena.settings.scene_folders]
        problems = [
            message("The scene folder {folder} does not exist.", folder=f) for f in chosen if not f.is_dir()
        ]
        scenes = []
        for folder in dict.fromkeys([ASSETS / "scenes", home / "photographs", home / "scenes", *chosen]):
            for path in _scene_paths(folder):
                try:
                    scenes.append(self._read(path))
                except ArenaError as error:
                    problems.append(
                        message("The scene {path} was left out. {cause}", path=path, cause=error.message)
                    )
        return sorted(scenes, key=lambda scene: scene.about.order), problems

    def shows(self, picture_id: str) -> bool:
        if not self._pictures:
            self.load()
        return any(picture.id == picture_id for picture in list(self._pictures.values()))

    def shipped(self) -> list[Scene]:
        return sorted(map(self._read, _scene_paths(ASSETS / "scenes")), key=lambda scene: scene.about.order)

    def _read(self, path: Path) -> Scene:
        if path.suffix == ".toml":
            about = read_toml(path, SceneFile)
        else:
            about = SceneFile(picture=path.name, title=Bilingual(en=path.stem, ja=path.stem))
        file = Folder(path.parent, confined=False).locate(about.picture)
        credit = Credit(about.credit, about.licence, about.url)
        key = (file, file.stat().st_mtime_ns, credit)
        if key not in self._pictures or not self._arena.store.pictures.path(self._pictures[key]).exists():
            self._pictures[key] = self._arena.store.pictures.add(
                normalise_file(file), owner=None, credit=credit
            )
        return Scene(about, self._pictures[key])


def _scene_paths(folder: Path) -> Iterator[Path]:
    """A folder is one scene if it has a scene.toml; otherwise its pictures and subfolders are."""
    if (folder / "scene.toml").is_file():
        yield folder / "scene.toml"
        return
    for path in sorted(folder.glob("[!.]*")):
        if (path / "scene.toml").is_file():
            yield path / "scene.toml"
        elif path.suffix.lower() in PICTURE_SUFFIXES:
            yield path
