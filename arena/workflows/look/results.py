"""What locating a phrase and asking again on a changed picture give back."""

from dataclasses import astuple, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from arena.display.blocks import Block, Bullets, Heading, Paragraph, PictureBlock, Readable
from arena.display.notebook import notebook_html
from arena.errors import ArenaError
from arena.io.overlay import lit
from arena.records.changes import ChangeKind, PictureChange
from arena.records.page_fields import PictureFile
from arena.store import Store
from arena.workflows.compare.results import AnswerResult, answer_blocks
from arena.workflows.look.locating import Location

Edges = tuple[float, float, float, float]  # left, top, right, bottom, in fractions of the picture


@dataclass(frozen=True)
class LocateResult(Readable):
    """Where a model attended for a phrase, in fractions of the picture from its top left corner."""

    phrase: str
    model: str
    point: tuple[float, float]  # x, y
    box: Edges
    map: list[list[float]]  # rows from 0 to 1, which cover the picture evenly
    yes: float | None  # the model's probability that it is there; None if it said neither yes nor no
    picture: PictureFile

    def overlay(self) -> Image.Image:
        """The picture, lit by the map, with the point and the box."""
        with Image.open(self.picture) as picture:
            return lit(picture, self.map, self.point, self.box)

    def save(self, path: str | Path) -> None:
        """Write the overlay as a PNG."""
        try:
            self.overlay().save(Path(path).expanduser(), "PNG")
        except OSError as error:
            raise ArenaError("{path} cannot be written: {cause}", path=path, cause=error.strerror) from error

    def blocks(self) -> list[Block]:
        point, box = (", ".join(f"{each:.2f}" for each in place) for place in (self.point, self.box))
        yes = "unreadable" if self.yes is None else f"{self.yes:.2f}"
        return [
            Heading(f"{self.phrase}, by {self.model}"),
            Bullets([f"point  {point}", f"box    {box}", f"yes    {yes}"]),
            Paragraph("Attention is not proof that the thing is there."),
        ]

    def _repr_html_(self) -> str:
        with TemporaryDirectory() as folder:  # a figure is a file, and the overlay has none
            self.save(file := Path(folder) / "overlay.png")
            return notebook_html([PictureBlock(str(file)), *self.blocks()])


@dataclass(frozen=True)
class RetestResult(Readable):
    """The same models' answers to the same question, before and after the picture was changed."""

    prompt: str
    change: ChangeKind
    box: Edges  # moved to the nearest pixels
    source: PictureFile
    picture: PictureFile  # the changed one
    before: list[AnswerResult] = field(default_factory=list)
    after: list[AnswerResult] = field(default_factory=list)  # in the same order

    def blocks(self) -> list[Block]:
        return [
            Heading(self.prompt),
            Paragraph("The original"),
            PictureBlock(str(self.source)),
            *answer_blocks(self.before),
            Paragraph("With the box hidden" if self.change == "hide" else "With only the box"),
            PictureBlock(str(self.picture)),
            *answer_blocks(self.after),
        ]


def locate_result(found: Location, picture: Path) -> LocateResult:
    box, cells = astuple(found.box), [list(row) for row in found.map]
    return LocateResult(
        found.phrase, found.model.label, found.point, box, cells, found.yes, PictureFile(picture)
    )


def retest_result(store: Store, prompt: str, change: PictureChange) -> RetestResult:
    """Without the answers, of which Python gets all and the page a part."""
    source, picture = (
        PictureFile(store.pictures.path(store.pictures.get(id_)))
        for id_ in (change.source_id, change.picture_id)
    )
    return RetestResult(prompt, change.kind, astuple(change.box), source, picture)
