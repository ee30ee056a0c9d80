"""What every model does: take requests, and stream back updates until each has a reply."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Literal, Protocol

from arena.errors import Message
from arena.models.call_cap import CallCap
from arena.records.answers import Decoding, Detail, Reply

Stage = Literal["queued", "downloading", "installing", "loading", "reading", "writing"]
Grid = tuple[tuple[float, ...], ...]  # rows of cells that cover a picture evenly
DecodingPath = Literal["fast", "plain"]
SelfCheck = Literal["passed", "failed", "not needed", "not run"]
TOP_TOKENS = 20  # the most that OpenAI's API gives


@dataclass(frozen=True)
class Request:
    turns: tuple[str, ...]  # question, answer, question, ...: the last is the one to answer
    picture: Path | None = None  # a stored picture: its name is its hash, so it keys the caches
    detail: Detail = "low"
    decoding: Decoding = field(default_factory=Decoding)
    alternatives: bool = False  # also report the likeliest first tokens
    system: str | None = None  # "" for none; the pool fills in the model's own
    schema: str | None = None  # JSON Schema for the reply, where the model can enforce one
    stream: bool = True  # False if only the finished text is wanted, without probabilities
    reasoning: str | None = None  # "on", an effort, or "" for off; the pool fills in the model's setting
    looks_at: tuple[int, int] | None = None  # in a probe's question, the phrase whose attention is wanted
    eight_bit: bool = False  # a verifier's: the tower and the activations may be rounded too, for speed
    cap: CallCap | None = None  # for a hosted model: counts every request to its server, retries included
    report: bool = False  # also say how a local model is running


@dataclass(frozen=True)
class Progress:
    stage: Stage
    fraction: float | None = None
    delay: Message | None = None  # why a hosted model's call is waiting to be tried again
    what: Message | None = None  # said in place of the stage, where that is not the model's own

    def __str__(self) -> str:
        return (self.what or self.stage) + (f" {self.fraction:.0%}" if self.fraction else "")


@dataclass(frozen=True)
class Partial:
    index: int  # of the request
    text: str  # all of the answer so far
    reasoning: str = ""


@dataclass(frozen=True)
class Alternative:
    text: str
    probability: float


@dataclass(frozen=True)
class EngineReport:
    path: DecodingPath
    self_check: SelfCheck
    notice: Message | None  # what it runs without, and why
    peak_memory_gb: float
    versions: dict[str, str]


@dataclass(frozen=True)
class Done:
    index: int
    reply: Reply
    alternatives: tuple[Alternative, ...] = ()
    fatal: bool = False  # it failed in a way that every other request will too
    retired: bool = False  # the service says that it no longer has this model
    attention: Grid | None = None  # None if it was not asked for, or the model has no map
    engine: EngineReport | None = None  # None if it was not asked for, or the model is hosted


Update = Progress | Partial | Done
Updates = Generator[Update, None, None]


class Model(Protocol):
    def generate(self, requests: Sequence[Request], stop: Event) -> Updates:
        """Yield one `Done` for each request, in any order, or raise if none can be answered.

        Setting `stop` ends the work early; what was written comes back as "stopped".
        """

    def close(self) -> None:
        """Give back the model's memory or connections."""
