"""What a layout of answers, or of spans, says beyond its columns."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.exchange.imports.imported import Losses
from arena.io.text import MAX_SETTINGS_BYTES
from arena.records.annotations import Mark
from evaluators.reading.charsets import read_text
from evaluators.reading.layouts import Cells, Layout

UNNAMED = "published"  # the annotator of spans that a file credits to nobody
_MAX_SUMMARY_BYTES = 20 * MAX_SETTINGS_BYTES


@dataclass(frozen=True)
class FileNames:
    """Empty where the file's name and folders do not say."""

    model: str = ""
    set: str = ""


@dataclass(frozen=True, kw_only=True)
class AnswerLayout(Layout):
    names: Callable[[Path], FileNames] | None = None  # None if the user names the file


@dataclass(frozen=True)
class GivenLabels:
    annotator: str
    marks: tuple[Mark, ...]  # some may have no length
    score: int | None = None
    final: bool = False
    time: float | None = None
    exported_by_us: bool = False
    scored: bool = False  # a span has a score, as a detector gives
    suggested: bool = False  # every span says that a judge or a verifier marked it first


@dataclass(frozen=True, kw_only=True)
class SpanLayout(Layout):
    labels: Callable[[Cells, str, Losses], Iterable[GivenLabels]]  # from a row and its answer's text


def summary_value(path: Path, key: str) -> str:
    """From the JSON file that a tool writes beside its answers; empty if there is none."""
    try:
        summary: Any = json.loads(read_text(path, _MAX_SUMMARY_BYTES))
    except (ArenaError, ValueError, RecursionError):
        return ""
    return str(summary.get(key) or "") if isinstance(summary, dict) else ""
