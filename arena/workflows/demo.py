"""What a demo knows beside its store: where its tour leads, and the maps that were recorded.

A data folder is a demo if it has this file. It stays with the folder, since it names that store's records.
"""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from arena.errors import ArenaError
from arena.io.text import Strict
from arena.records.answers import Actor
from arena.workflows.look.locating import Location

RECORDING_FILE = "demo.json"
RECORDER = Actor("demo script", "model")  # who owns all that was recorded. No person can be this actor


@dataclass(frozen=True)
class Opening:
    """A mistake about a scene that a check corrected, for visitors who read that language."""

    language: Literal["en", "ja"]
    heading: str
    check_id: str
    phrase: str | None  # what a recorded map shows of it


@dataclass(frozen=True)
class Tour:
    recorded_on: date
    check_id: str  # of a long caption
    caught: str  # the thing in it that is not in the picture
    audit_id: str
    queue_id: str
    retested_id: str  # the comparison that was asked again with a part of its picture hidden
    baseline_id: str
    candidate_id: str  # a run, which has a control
    blind_ids: tuple[str, ...]  # comparisons
    openings: tuple[Opening, ...] = ()
    disputed_id: str | None = None  # a comparison whose answers conflict


class Recording(Strict):
    tour: Tour
    maps: dict[str, tuple[Location, ...]]  # by picture id

    def maps_by(self, label: str, picture_id: str) -> dict[str, Location]:
        """One model's, by phrase."""
        return {each.phrase: each for each in self.maps.get(picture_id, ()) if each.model.label == label}


def load_recording(home: Path) -> Recording | None:
    path = home / RECORDING_FILE
    try:
        return Recording.model_validate_json(path.read_bytes()) if path.exists() else None
    except ValidationError as error:
        raise ArenaError("{path} is damaged. Start the demo again to mend it.", path=path) from error
