"""The witnesses that a check may call, each joined to its engine."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from PIL import Image

from arena.config.settings import Settings
from arena.errors import ArenaError
from arena.models.protocol import Progress
from arena.models.witnesses.ocr import has_flat_colours, read_lines
from arena.models.witnesses.own import WitnessFile
from arena.models.witnesses.siglip import Matcher
from arena.workflows.context import Models
from arena.workflows.probing import Watch
from evaluators.claims.places import add_places, known_places
from evaluators.verification.protocol import Witness
from evaluators.verification.witnesses.names import Names, standing_texts
from evaluators.verification.witnesses.own import OwnWitness
from evaluators.verification.witnesses.sides import Sides
from evaluators.verification.witnesses.terms import Terms
from evaluators.verification.witnesses.writing import Writing


def _siglip(name: str, picture: Path, watch: Watch, settings: Settings) -> list[Witness]:
    def report(progress: Progress) -> None:
        if watch.stop.is_set():
            raise ArenaError("Stopped")
        watch.on_update(progress)

    places = known_places()
    match = Matcher(picture, standing_texts(places), report, cpu_only=settings.device == "cpu")
    return [Names(name, match, places), Sides(name, match, places)]


def _ocr(name: str, picture: Path, watch: Watch, settings: Settings) -> list[Witness]:
    read = cache(partial(read_lines, picture))
    return [Writing(name, read), Terms(name, read, partial(has_flat_colours, picture))]


WITNESSES: dict[str, Callable[[str, Path, Watch, Settings], list[Witness]]] = {
    "siglip2": _siglip,
    "ocr": _ocr,
}


def witnesses_for(models: Models, names: Sequence[str], picture: Path, watch: Watch) -> list[Witness]:
    """No engine is loaded or downloaded until a claim needs it."""
    add_places(models.home / "places.toml")
    return [witness for name in names for witness in WITNESSES[name](name, picture, watch, models.settings)]


def own_witnesses(files: Sequence[WitnessFile], picture: Path) -> list[OwnWitness]:
    """Each has a copy of the picture, which it may change as it likes."""

    def opened() -> Image.Image:
        with Image.open(picture) as image:
            return image.convert("RGB")

    return [OwnWitness(file.name, partial(file.load(), opened())) for file in files]
