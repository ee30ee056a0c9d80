"""Seeded pictures of coloured shapes, whose contents are known exactly."""

import math
import random
from dataclasses import dataclass

from PIL import Image, ImageDraw

REPORTING_SEEDS = range(1000, 1032)
TUNING_SEEDS = range(12)

_COLOURS = {
    "red": "#e01818",
    "blue": "#1840e0",
    "green": "#18a030",
    "yellow": "#f8dc00",
    "purple": "#8020b8",
    "black": "#000000",
}
_SIDE, _CELLS, _OVERSAMPLING = 512, 4, 3


def _ring(corners: int, radii: tuple[float, ...] = (1.0,)) -> list[tuple[float, float]]:
    turns = [(math.tau * index / corners, radii[index % len(radii)]) for index in range(corners)]
    return [(radius * math.sin(angle), -radius * math.cos(angle)) for angle, radius in turns]


def _heart(angle: float) -> tuple[float, float]:
    height = 13 * math.cos(angle) - 5 * math.cos(2 * angle) - 2 * math.cos(3 * angle) - math.cos(4 * angle)
    return math.sin(angle) ** 3, -(height + 2) / 16


_OUTLINES = {
    "circle": _ring(90, (0.9,)),
    "square": [(-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)],
    "triangle": [(0.0, -0.85), (0.95, 0.8), (-0.95, 0.8)],
    "star": _ring(10, (1.0, 0.42)),
    "heart": [_heart(math.tau * step / 90) for step in range(90)],
}


@dataclass(frozen=True)
class Group:
    shape: str
    colour: str
    count: int


def contents(seed: int) -> tuple[Group, ...]:
    """Three or four kinds of shape, each in a colour of its own, one to three of each."""
    chance = random.Random(seed)
    kinds = chance.randint(3, 4)
    pairs = zip(chance.sample(list(_OUTLINES), kinds), chance.sample(list(_COLOURS), kinds), strict=True)
    return tuple(Group(shape, colour, chance.randint(1, 3)) for shape, colour in pairs)


def draw(seed: int) -> Image.Image:
    """On white, each shape in its own cell of an unseen grid, so that none touches another."""
    chance = random.Random(f"layout {seed}")
    image = Image.new("RGB", (_SIDE * _OVERSAMPLING,) * 2, "white")
    pen, cell = ImageDraw.Draw(image), image.width / _CELLS
    shapes = [group for group in contents(seed) for _ in range(group.count)]
    for group, place in zip(shapes, chance.sample(range(_CELLS**2), len(shapes)), strict=True):
        radius = cell * chance.uniform(0.3, 0.38)
        x, y = (cell * (index + chance.uniform(0.42, 0.58)) for index in divmod(place, _CELLS))
        outline = [(x + radius * dx, y + radius * dy) for dx, dy in _OUTLINES[group.shape]]
        pen.polygon(outline, fill=_COLOURS[group.colour])
    return image.reduce(_OVERSAMPLING)
