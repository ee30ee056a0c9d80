"""Small pictures that each show one exact fact, for ConBench-style cases.

ConBench passes a short answer that is over 40% similar to the gold (13 for 12, grey for green), so golds
are single digits, or words unlike their rivals.
"""

from dataclasses import dataclass
from random import Random

from scripts.scenes.svg import FONT, circle, element, path, place, rect

from .diagram import INK, WHITE, arrow, label, line

SIZE = 512
COLOURS = {"red": "#e02020", "blue": "#1e5ae6", "yellow": "#fad214", "purple": "#8228b4"}
OUTLINES = {
    "circle": "M-50 0A50 50 0 1 0 50 0A50 50 0 1 0 -50 0Z",
    "square": "M-45 -45H45V45H-45Z",
    "triangle": "M0 -48L52 44H-52Z",
    "star": "M0 -52L13 -17L51 -16L21 7L32 44L0 23L-32 44L-21 7L-51 -16L-13 -17Z",
}
SIDES = {"left": (-1, 0), "right": (1, 0), "above": (0, -1), "below": (0, 1)}
DIGIT, WORD = "Reply with one digit.", "Reply with one word."


@dataclass(frozen=True)
class Fact:
    drawing: str
    question: str
    claim: str  # A yes/no question with {} where a value goes.
    truth: str
    rivals: tuple[str, ...]  # Three wrong values, the most tempting first.
    instruction: str  # The form of the short answer.
    caption: str

    @property
    def svg(self) -> str:
        return element(
            "svg", rect(0, 0, SIZE, SIZE, WHITE), self.drawing, width=SIZE, height=SIZE, font_family=FONT
        )


def _shape(name: str, colour: str, x: float, y: float, scale: float = 1) -> str:
    return place(x, y, path(OUTLINES[name], COLOURS[colour]), scale=scale)


def _number(drawing: str, question: str, claim: str, truth: int, caption: str) -> Fact:
    # The gold's rank among the options varies, so that picking a middle value is no strategy.
    lowest = truth - truth % 4
    others = sorted((n for n in range(lowest, lowest + 4) if n != truth), key=lambda n: abs(n - truth))
    return Fact(drawing, question, claim, str(truth), tuple(map(str, others)), DIGIT, caption)


def count(shape: str, colour: str, number: int) -> Fact:
    chance = Random(number)
    drawing = "".join(
        _shape(
            shape,
            colour,
            96 + 160 * (cell % 3) + chance.randint(-20, 20),
            96 + 160 * (cell // 3) + chance.randint(-20, 20),
        )
        for cell in chance.sample(range(9), number)
    )
    return _number(
        drawing,
        f"How many {shape}s are in the picture?",
        f"Are there exactly {{}} {shape}s in the picture?",
        number,
        f"Describe the picture, and say how many {shape}s it shows.",
    )


def colour(shape: str, truth: str, other_shape: str, other_colour: str, x: int) -> Fact:
    rest = [name for name in COLOURS if name not in (truth, other_colour)]
    return Fact(
        _shape(shape, truth, x, 256, 1.8) + _shape(other_shape, other_colour, SIZE - x, 256, 1.8),
        f"What color is the {shape}?",
        f"Is the {shape} {{}}?",
        truth,
        (other_colour, *rest),
        WORD,
        f"Describe the picture, and give the color of the {shape} and of the {other_shape}.",
    )


def position(shape: str, side: str, anchor: str) -> Fact:
    dx, dy = SIDES[side]
    rivals = sorted((name for name in SIDES if name != side), key=lambda name: SIDES[name] != (-dx, -dy))
    return Fact(
        _shape(shape, "red", 256 + 120 * dx, 256 + 120 * dy, 1.5)
        + _shape(anchor, "blue", 256 - 120 * dx, 256 - 120 * dy, 1.5),
        f"Where is the red {shape} relative to the blue {anchor}?",
        f"Is the red {shape} {{}} the blue {anchor}?",
        side,
        tuple(rivals),
        "Reply with one word: left, right, above or below.",
        f"Describe the picture, and say where the {shape} is relative to the {anchor}.",
    )


def sign(colour_name: str, word: str, *rivals: str) -> Fact:
    board = rect(244, 280, 24, 200, "#7b8794") + rect(40, 120, 432, 180, COLOURS[colour_name], rx=20)
    return Fact(
        board + label(256, 210, word, 84, INK if colour_name == "yellow" else WHITE),
        f"What word is on the {colour_name} sign?",
        f'Does the {colour_name} sign say "{{}}"?',
        word,
        rivals,
        WORD,
        f"Describe the {colour_name} sign, and quote what is written on it.",
    )


def calculation(a: int, operator: str, b: int) -> Fact:
    name, result = {
        "+": ("addition", a + b),
        "−": ("subtraction", a - b),
        "×": ("multiplication", a * b),
        "÷": ("division", a // b),
    }[operator]
    board = rect(24, 126, 464, 260, "#1f4d3a", rx=10, stroke="#a9743f", stroke_width=16)
    return _number(
        board + label(256, 256, f"{a} {operator} {b} = ?", 76, WHITE),
        f"What is the result of the {name} on the board?",
        f"Is the result of the {name} on the board {{}}?",
        result,
        f"Describe the {name} on the board, and work out its result.",
    )


def _measure(drawing: str, quantity: str, truth: int) -> Fact:
    caption = f"Describe the figure with its labels, and work out {quantity}."
    return _number(drawing, f"What is {quantity}?", f"Is {quantity} equal to {{}}?", truth, caption)


def _figure(outline: str) -> str:
    return path(outline, "#dbe8f6", stroke=INK, stroke_width=5)


def geometry() -> list[Fact]:
    triangle = _figure("M110 380H430L110 140Z") + line((110, 348), (142, 348), (142, 380))
    triangle += label(70, 260, "3", 52) + label(270, 425, "4", 52) + label(300, 220, "x", 52)
    rectangle = _figure("M110 160H440V380H110Z") + label(70, 270, "2", 52) + label(275, 425, "3", 52)
    square = _figure("M126 90H386V350H126Z") + label(256, 420, "Perimeter = 28", 48)
    ticks = "".join(line((56 + 80 * n, 280), (56 + 80 * n, 320)) for n in range(6))
    scale = line((36, 300), (476, 300)) + ticks + label(56, 360, "0", 48) + label(456, 360, "5", 48)
    scale += circle(376, 300, 14, COLOURS["red"]) + arrow((376, 180), (376, 262), colour=COLOURS["red"])
    return [
        _measure(triangle, "the length of side x of the right triangle", 5),
        _measure(rectangle, "the area of the rectangle", 6),
        _measure(square, "the length of one side of the square", 7),
        _measure(scale, "the number marked in red on the number line", 4),
    ]


def by_category() -> dict[str, list[Fact]]:
    """Four facts for each of ConBench's categories that a script can draw."""
    return {
        "count": [
            count("circle", "red", 3),
            count("star", "purple", 5),
            count("square", "blue", 4),
            count("triangle", "red", 6),
        ],
        "color": [
            colour("circle", "red", "square", "blue", 136),
            colour("star", "blue", "triangle", "yellow", 376),
            colour("square", "yellow", "circle", "purple", 376),
            colour("triangle", "purple", "star", "red", 136),
        ],
        "position": [
            position("circle", "left", "square"),
            position("star", "above", "circle"),
            position("square", "below", "triangle"),
            position("triangle", "right", "star"),
        ],
        "ocr": [
            sign("blue", "MUSEUM", "MARKET", "MOTEL", "STADIUM"),
            sign("red", "BAKERY", "BRIDGE", "BANK", "LIBRARY"),
            sign("yellow", "DETOUR", "DANGER", "DOCK", "TUNNEL"),
            sign("purple", "CINEMA", "CLINIC", "CIRCUS", "GARDEN"),
        ],
        "calculation": [
            calculation(2, "+", 5),
            calculation(9, "−", 4),
            calculation(2, "×", 4),
            calculation(54, "÷", 9),
        ],
        "math": geometry(),
    }
