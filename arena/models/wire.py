"""What the app and a worker say to each other. Only `Load` and `Step` get a response."""

from dataclasses import dataclass

from arena.errors import Message
from arena.models.local.options import LoadOptions
from arena.models.protocol import Request, Update


@dataclass(frozen=True)
class Load:
    options: LoadOptions


@dataclass(frozen=True)
class ModelReady:
    shares_cores: bool


@dataclass(frozen=True)
class Start:
    job: int
    requests: tuple[Request, ...]


@dataclass(frozen=True)
class Step:
    job: int
    writers: int  # the models that share the cores for now, this one included


@dataclass(frozen=True)
class Cancel:
    """Stop early, even in the middle of a step. The job still reports what it wrote."""

    job: int


@dataclass(frozen=True)
class Drop:
    job: int


Command = Load | Start | Step | Cancel | Drop
WorkerResult = ModelReady | Update | Message | None  # a message is an error, and None the end


@dataclass(frozen=True)
class WorkerResponse:
    job: int | None  # None in answer to `Load`
    result: WorkerResult


def job_of(command: Load | Step) -> int | None:
    return command.job if isinstance(command, Step) else None
