"""Finds the COCO classes that a caption names, and marks each true or false.

It shares no code with the verifier that it measures, so that a blind spot there is not a blind spot here.
"""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

# CHAIR's list would make a true desk a false dining table, and a toilet's seat a false chair.
_AMBIGUOUS = frozenset(
    (
        *("table", "desk", "seat", "ball", "street light", "streetlight", "bear", "phone", "stove"),
        *("monitor", "bike", "container", "baby", "adult", "kid", "mother", "father", "sister"),
        *("grandchild", "male", "female"),
    )
)
_PLURALS = {
    "man": "men",
    "woman": "women",
    "knife": "knives",
    "mouse": "mice",
    "calf": "calves",
    "goose": "geese",
}
_DENIAL = re.compile(r"\b(?:no|not|without|neither|nor|devoid|absence)\b|n't\b")
_CLAUSE_END = re.compile(r"[.;:!?\n]|\bbut\b")
# As a colour, or as the first half of another thing's name, a word names no object.
_NOT_THE_THING = re.compile(
    r"orange(?!s)|passenger(?= (?:train|jet|plane|air|car))|ski(?= \w)|(?<=microwave )oven"
)


@dataclass(frozen=True)
class Mention:
    """One class in one caption, however often it is named."""

    name: str
    true: bool
    spans: tuple[tuple[int, int], ...]


class Marker:
    def __init__(self, folder: Path, coco: Path) -> None:
        """`folder` holds objects.jsonl, and `coco` synonyms.txt."""
        self._classes: dict[str, str] = {}
        for line in (coco / "synonyms.txt").read_text(encoding="utf-8").splitlines():
            words = [word.strip() for word in line.split(",")]
            for word in (word for word in words if word and word not in _AMBIGUOUS):
                self._classes |= dict.fromkeys((word, _plural(word)), words[0])
        self._pattern = re.compile(
            rf"(?<![\w-])(?:{'|'.join(sorted(self._classes, key=len, reverse=True))})(?![\w-])"
        )
        rows = map(json.loads, (folder / "objects.jsonl").read_text(encoding="utf-8").splitlines())
        self._present = {Path(row["picture"]).name: {each["name"] for each in row["objects"]} for row in rows}

    def mentions(self, caption: str, picture: str) -> list[Mention]:
        """`picture` is the photograph's file name."""
        text = "".join(c.lower() if c.isascii() else c for c in caption)  # so that no offset moves
        spans: dict[str, list[tuple[int, int]]] = {}
        for found in self._pattern.finditer(text):
            denied = _DENIAL.search(_CLAUSE_END.split(text[: found.start()])[-1])
            if not denied and not _NOT_THE_THING.match(text, found.start()):
                spans.setdefault(self._classes[found[0]], []).append(found.span())
        return [Mention(name, name in self._present[picture], tuple(found)) for name, found in spans.items()]


def _plural(word: str) -> str:
    if word in _PLURALS:
        return _PLURALS[word]
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def overlaps(span: tuple[int, int], others: Collection[tuple[int, int]]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)
