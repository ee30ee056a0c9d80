"""What the models wrote about each picture, as one line of JSON each, so that a run can resume."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from arena.records.checks import CheckOutcome
from evaluators.verification import Finding


@dataclass(frozen=True)
class Attempt:
    """One method's work on a caption."""

    findings: tuple[Finding, ...]  # those that were asked about
    final_caption: str
    outcome: CheckOutcome
    seconds: float


@dataclass(frozen=True)
class Trial:
    picture: str
    caption: str
    seconds: float
    attempts: dict[str, Attempt]  # by the method's name


_JSON = TypeAdapter(Trial)


def load(path: Path) -> dict[str, Trial]:
    lines = path.read_bytes().splitlines() if path.exists() else []
    return {trial.picture: trial for trial in map(_JSON.validate_json, lines)}


def append(path: Path, trial: Trial) -> None:
    with path.open("ab") as file:
        file.write(_JSON.dump_json(trial) + b"\n")
