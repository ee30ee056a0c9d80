"""Handing a training set back, whole or not at all."""

from collections.abc import Mapping
from pathlib import Path

from arena.workflows.audit.captions import CaptionSource, Edit, Written


def destination(source: CaptionSource, out: Path) -> Path:
    """Where the set would be written. Raises if it may not be."""
    raise NotImplementedError


def size_of(source: CaptionSource) -> int:
    """About how many bytes the written set takes."""
    raise NotImplementedError


def write_captions(source: CaptionSource, out: Path, edits: Mapping[int, Edit]) -> Written:
    """`edits` are by place. Every other caption passes through."""
    raise NotImplementedError
