"""What the measurements share: a scratch arena, pictures never seen before, and a clock."""

import importlib
import io
import secrets
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from PIL import Image

from arena.io.assets import ASSETS
from arena.io.pictures import normalise
from arena.models.protocol import Done, Request
from arena.records.answers import Actor, Answer, ModelIdentity, Reply
from arena.workflows.context import Arena
from evaluators.tokens import Token

T = TypeVar("T")
CAPTION = "Describe this picture in detail."
_MODEL = ModelIdentity("m", "m")


@dataclass(frozen=True)
class Options:
    photos: Sequence[Path]
    llama_url: str | None
    captions: int = 50_000
    long_captions: Path | None = None


@contextmanager
def scratch_arena(settings: str = "") -> Iterator[Arena]:
    with tempfile.TemporaryDirectory() as home:
        Path(home, "arena.toml").write_text(settings, encoding="utf-8")
        with Arena(Path(home)) as arena:
            yield arena


def new_picture(arena: Arena) -> Path:
    """The Tokyo scene at 640 x 480, with a few random pixels so that no cache has it."""
    with Image.open(ASSETS / "scenes" / "tokyo" / "picture.jpg") as scene:
        image = scene.resize((640, 480))
    image.paste(Image.frombytes("RGB", (4, 1), secrets.token_bytes(12)))
    image.save(buffer := io.BytesIO(), "PNG")
    return arena.store.pictures.path(arena.store.pictures.add(normalise(buffer.getvalue()), owner=None))


def fill_with_answers(arena: Arena, count: int) -> list[str]:
    """Answers of 100 tokens each, with their probabilities, on 100 pictures."""
    pictures = [new_picture(arena).stem for _ in range(100)]
    text, tokens = "word " * 100, tuple(Token(n * 5, n * 5 + 5, -n / 100) for n in range(100))
    ids = []
    for start in range(0, count, 1000):
        made = [
            Answer(
                CAPTION,
                pictures[n % 100],
                Reply(_MODEL, f"{text}{n}", "finished", tokens),
                None,
                Actor("bench"),
            )
            for n in range(start, min(count, start + 1000))
        ]
        arena.store.answers.add(*made)
        ids += [answer.id for answer in made]
    return ids


def replies(arena: Arena, model: str, requests: Sequence[Request]) -> list[Reply]:
    updates = arena.pool.generate(arena.catalog.resolve(model), requests)
    done = {update.index: update.reply for update in updates if isinstance(update, Done)}
    for reply in done.values():
        if reply.error:
            raise SystemExit(str(reply.error))
    return [done[index] for index in range(len(requests))]


def timed(work: Callable[[], T]) -> tuple[T, float]:
    started = time.perf_counter()
    result = work()
    return result, time.perf_counter() - started


def met_or_missed(met: bool) -> str:
    return "met" if met else "MISSED"


def report_ratio(work: str, baseline: float, ours: float, target: float | None) -> None:
    ratio = baseline / ours
    against = "" if target is None else f", target {target:g}x {met_or_missed(ratio >= target)}"
    print(f"{work}: {baseline:.3f} s against {ours:.3f} s, {ratio:.1f}x{against}", flush=True)


def run_measurement(module: str, name: str, options: Options) -> None:
    getattr(importlib.import_module(f"scripts.bench.{module}"), name)(options)
