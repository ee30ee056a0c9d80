"""RapidOCR, with the models in its wheel, which read English and Japanese."""

import functools
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from PIL import Image

from arena.errors import ArenaError, first_line
from arena.models.cores import usable_cores
from evaluators.verification.witnesses.senses import Line

_FEW_COLOURS, _MOST_OF_IT = 8, 0.6
_lock = Lock()


def has_flat_colours(picture: Path) -> bool:
    """As diagrams and documents have. It spares nearly every photograph the reading."""
    with Image.open(picture) as opened:
        sample = opened.resize((128, 128), Image.Resampling.NEAREST).convert("RGB")
    _, counts = np.unique(np.asarray(sample).reshape(-1, 3) // 8, axis=0, return_counts=True)
    return bool(np.sort(counts)[-_FEW_COLOURS:].sum() >= _MOST_OF_IT * counts.sum())


def read_lines(picture: Path) -> list[Line]:
    with Image.open(picture) as opened:
        image = opened.convert("RGB")
    with _lock:
        try:
            read = _engine()(image)
        except Exception as error:  # OpenCV, ONNX Runtime and RapidOCR each have errors of their own
            raise ArenaError(
                "The picture's text could not be read: {cause}", cause=first_line(error)
            ) from error
    if not getattr(read, "txts", None):
        return []
    lines = []
    for text, confidence, corners in zip(read.txts, read.scores, read.boxes, strict=True):
        fractions = (corners / image.size).clip(0, 1).round(4)
        (left, top), (right, bottom) = fractions.min(0).tolist(), fractions.max(0).tolist()
        lines.append(Line(text, float(confidence), (left, top, right, bottom)))
    return lines


@functools.cache
def _engine() -> Any:
    import onnxruntime
    from rapidocr import RapidOCR

    onnxruntime.disable_telemetry_events()
    threads = "EngineConfig.onnxruntime.intra_op_num_threads"
    return RapidOCR(params={"Global.log_level": "critical", threads: usable_cores()})
