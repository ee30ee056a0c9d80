"""What is known about a picture, in the form that the checker needs."""

from collections.abc import Sequence
from dataclasses import dataclass

from scripts.verification.shapes import Group


@dataclass(frozen=True)
class Thing:
    names: tuple[str, ...]  # singular and in lower case; the first stands for all
    present: bool
    colours: frozenset[str] | None = None  # None where statements about it are not scored
    count: int | None = None


_SHAPES = (
    ("circle", "disc", "disk"),
    ("square",),
    ("triangle",),
    ("star",),
    ("heart",),
    ("pentagon",),
    ("hexagon",),
    ("octagon",),
    ("cross",),
    ("arrow",),
    ("crescent",),
    ("trapezoid",),
)
# Loose names for a shape: false without that shape, and not scored with it.
_LOOSE = {"rectangle": "square", "diamond": "square", "cube": "square", "oval": "circle", "dot": "circle"}


def of_shapes(groups: Sequence[Group]) -> list[Thing]:
    drawn = {group.shape: group for group in groups}
    return [
        Thing(("background",), True, frozenset({"white"})),
        *(
            Thing(names, True, frozenset({group.colour}), group.count)
            if (group := drawn.get(names[0]))
            else Thing(names, False)
            for names in _SHAPES
        ),
        *(Thing((name,), False) for name, shape in _LOOSE.items() if shape not in drawn),
        Thing(("shape",), True, frozenset(group.colour for group in groups)),
    ]
