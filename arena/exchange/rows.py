"""What the kinds of export have in common."""

from dataclasses import dataclass

from arena.records import Actor, ModelIdentity, Picture, derived_id, distinct_labels
from arena.store import Store


@dataclass(frozen=True)
class ImageRef:
    path: str  # relative to the export's folder
    sha256: str
    author: str
    licence: str


class Source:
    """The store as one export sees it. It notes the pictures that rows refer to."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.pictures: dict[str, Picture] = {}
        self._labels = distinct_labels(store.answers.models())

    def label(self, model: ModelIdentity) -> str:
        return self._labels.get(model.id, model.label)

    def image(self, picture_id: str | None) -> ImageRef | None:
        if picture_id is None:
            return None
        if picture_id not in self.pictures:
            self.pictures[picture_id] = self.store.pictures.get(picture_id)
        picture = self.pictures[picture_id]
        return ImageRef(picture_path(picture), picture.id, picture.credit.author, picture.credit.licence)


def picture_path(picture: Picture) -> str:
    return f"pictures/{picture.file_name}"


def pseudonym(actor: Actor) -> str:
    """The same in every export, so that one person's votes can be grouped."""
    return actor.name if actor.kind == "model" else f"person-{derived_id('pseudonym', actor.id)[:10]}"
