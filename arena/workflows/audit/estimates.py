"""How long an audit will take, and how much disk it needs."""

import math
import time

from arena.errors import Message, message

# Measured by `make bench ARGS="--only audit_size"`: a check's evidence and repair grow with its caption.
_BYTES_A_CAPTION, _BYTES_A_CHARACTER = 3000, 25


def check_bytes(caption: str) -> int:
    return _BYTES_A_CAPTION + _BYTES_A_CHARACTER * len(caption)


def size_text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{math.ceil(size / 1e6)} MB"


def duration_text(seconds: float) -> Message:
    if seconds < 90:
        return message("{seconds} s", seconds=math.ceil(seconds))
    if seconds < 90 * 60:
        return message("{minutes} min", minutes=round(seconds / 60))
    return message("{hours} hours", hours=f"{seconds / 3600:.1f}")


class Pace:
    """Of pieces of work, timed from the end of the first, which may have had to load a model."""

    def __init__(self, sample: int) -> None:
        self._sample = sample  # how many tell the pace
        self._started, self._first, self._last = time.monotonic(), 0.0, 0.0
        self._done = 0

    def note_one(self) -> None:
        self._last = time.monotonic()
        self._first = self._first or self._last
        self._done += 1

    def seconds_for(self, count: int) -> float | None:
        """None until the sample is in."""
        if self._done < self._sample:
            return None
        if self._done == 1:
            return count * (self._last - self._started)
        return count * (self._last - self._first) / (self._done - 1)
