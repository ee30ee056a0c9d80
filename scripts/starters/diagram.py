"""What a diagram consists of, and the look that all of them share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import atan2, degrees

from scripts.scenes.svg import FONT, Point, centred, element, mix, path, place, rect, stroke, text, through

WIDTH, HEIGHT = 1200, 800
INK, GREY, WHITE = "#1f2933", "#7b8794", "#ffffff"
NAVY, BLUE, RED, GREEN, ORANGE, PURPLE = "#1d3557", "#1f6fc5", "#d63a3a", "#23884f", "#e8820c", "#8250b5"


@dataclass(frozen=True)
class Question:
    text: str
    answers: Sequence[str]  # A response is right if it contains any one of them.
    reference: str


@dataclass(frozen=True)
class Diagram:
    kind: str
    title: str
    layers: Sequence[str]
    description: str
    conv: Question  # One look.
    detail: Question  # Close reading.
    complex: Question  # Several steps.

    @property
    def context(self) -> str:
        return f"「{self.title}」という題の図です。{self.description}"

    @property
    def svg(self) -> str:
        return element(
            "svg",
            rect(0, 0, WIDTH, HEIGHT, WHITE),
            rect(0, 0, WIDTH, 90, NAVY),
            label(WIDTH / 2, 45, self.title, 42, WHITE),
            *self.layers,
            text(WIDTH - 16, HEIGHT - 12, "架空の図です", 16, GREY, text_anchor="end"),
            width=WIDTH,
            height=HEIGHT,
            font_family=FONT,
        )


def listed(words: Iterable[str]) -> str:
    return "、".join(words)


def tint(colour: str) -> str:
    return mix(colour, WHITE, 0.84)


def label(x: float, y: float, words: str, size: float = 30, colour: str = INK) -> str:
    """Lines of text, centred on the point in both directions."""
    lines = words.split("\n")
    first = y + size * (0.37 - 0.65 * (len(lines) - 1))
    return "".join(centred(x, first + size * 1.3 * i, line, size, colour) for i, line in enumerate(lines))


def box(x: float, y: float, w: float, h: float, words: str, colour: str, size: float = 30) -> str:
    """A labelled box centred on the point."""
    frame = rect(x - w / 2, y - h / 2, w, h, tint(colour), rx=12, stroke=colour, stroke_width=3)
    return frame + label(x, y, words, size)


def line(*points: Point, colour: str = INK, width: float = 4) -> str:
    return stroke(through(*points), colour, width)


def arrow(*points: Point, colour: str = INK) -> str:
    (x0, y0), (x1, y1) = points[-2:]
    head = place(x1, y1, path("M5 0L-17 -11V11Z", colour), turn=degrees(atan2(y1 - y0, x1 - x0)))
    return line(*points, colour=colour) + head


def compass(x: float, y: float) -> str:
    return place(x, y, path("M0 -26L18 28L0 16L-18 28Z", INK), label(0, -50, "北"))
