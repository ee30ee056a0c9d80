"""Captions whose truth is known, from other people's labels or by rule from them."""

import json
import random
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

Half = Literal["tune", "report"]
_JAPANESE = tomllib.loads(Path(__file__).with_name("coco_names.toml").read_text(encoding="utf-8"))
_A_PICTURE = 2  # true sentences, and as many false ones


@dataclass(frozen=True)
class Example:
    dataset: str
    picture: Path
    caption: str
    true: bool | None  # None for a long caption, whose objects are marked one by one
    kind: str  # of what is wrong, in it or in its false twin
    language: str = "en"
    wrong: tuple[tuple[int, int], ...] = ()  # where, if that is known
    id: str = ""


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def sentences(data: Path, half: Half) -> Iterator[Example]:
    folder = data / "sentences" / half
    for row in _rows(folder / "sentences.jsonl"):
        wrong = () if row["true"] else tuple(map(tuple, row.get("changed") or row.get("spans") or ()))
        picture = folder / row["picture"]
        yield Example(
            row["dataset"], picture, row["caption"], row["true"], row["kind"], row["language"], wrong
        )


def long_captions(data: Path, half: Half) -> Iterator[Example]:
    folder = data / "coco-long" / half
    for row in _rows(folder / "captions.jsonl"):
        yield Example("coco-long", folder / row["picture"], row["response"], None, "object", id=row["id"])


def japanese_objects(data: Path, half: Half) -> Iterator[Example]:
    """The absent things are those that most often go with the present ones."""
    folder, chance = data / "coco" / half, random.Random(0)
    present = {
        row["picture"]: {each["name"] for each in row["objects"]} for row in _rows(folder / "objects.jsonl")
    }
    for picture, own in present.items():
        beside = Counter(
            name for other in present.values() for name in sorted(other - own) for _ in other & own
        )
        there = chance.sample(sorted(own), min(len(own), _A_PICTURE))
        for name in (*there, *(name for name, _ in beside.most_common(len(there)))):
            caption = f"{_JAPANESE[name]}が写っています。"
            yield Example("japanese-objects", folder / picture, caption, name in own, "object", "ja")


def sides(data: Path, half: Half) -> Iterator[Example]:
    """Of a thing that is the only one of its class, covers 1% of the picture and is well off centre."""
    folder = data / "coco" / half
    for row in _rows(folder / "objects.jsonl"):
        counts = Counter(each["name"] for each in row["objects"])
        for each in row["objects"]:
            left, top, right, bottom = each["box"]
            centre = (left + right) / 2
            if (
                counts[each["name"]] == 1
                and (right - left) * (bottom - top) >= 0.01
                and abs(centre - 0.5) >= 0.15
            ):
                for side in ("left", "right"):
                    caption = f"The {each['name']} is on the {side} side of the picture."
                    true = (side == "left") == (centre < 0.5)
                    yield Example("sides", folder / row["picture"], caption, true, "side")


def names(data: Path, half: Half) -> Iterator[Example]:
    """Each place's name, and that of a look-alike."""
    folder = data / "places" / half
    for row in _rows(folder / "places.jsonl"):
        for column, true in (("name", True), ("lookalike", False)):
            picture = folder / row["picture"]
            yield Example("places", picture, f"This is a view of {row[column]}.", true, "name")
            yield Example("places", picture, f"これは{row[column + '_ja']}です。", true, "name", "ja")


def writing(data: Path, half: Half) -> Iterator[Example]:
    """Odd pictures are for tuning. A false word is another picture's, or a true one with a letter changed."""
    rows = [row for row in _rows(data / "writing" / "writing.jsonl") if row["language"] == "en"]
    rows = [row for row in rows if int(Path(row["picture"]).stem) % 2 == (half == "tune")]
    words = {row["picture"]: sorted({w for w in row["texts"] if w.isalpha() and len(w) > 3}) for row in rows}
    chance = random.Random(0)
    for row in rows:
        own, written = words[row["picture"]], " ".join(row["texts"]).lower()
        others = sorted({word for each in words.values() for word in each if word.lower() not in written})
        for turn, word in enumerate(chance.sample(own, min(len(own), _A_PICTURE))):
            false = _misspelt(word, chance) if turn else chance.choice(others)
            for quoted in (word, false):
                caption = f'The text reads "{quoted}".'
                yield Example(
                    "writing", data / "writing" / row["picture"], caption, quoted == word, "writing"
                )


def _misspelt(word: str, chance: random.Random) -> str:
    place = chance.randrange(1, len(word))
    letter = chance.choice([each for each in "aeiourstn" if each != word[place].lower()])
    return word[:place] + (letter.upper() if word[place].isupper() else letter) + word[place + 1 :]


SETS: dict[str, Callable[[Path, Half], Iterator[Example]]] = {
    each.__name__: each for each in (sentences, long_captions, japanese_objects, sides, names, writing)
}
BY_WITNESSES = ("sides", "names", "writing")  # these need no verifier
