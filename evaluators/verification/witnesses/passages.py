"""What OCR read, as text that a caption's words can be compared with."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from evaluators.verification.witnesses.senses import Line

_JAPANESE = "ぁ-ゖァ-ヺー々㐀-鿿ｦ-ﾟ"
# Japanese has no spaces, so each of its characters stands for a word.
WORD = re.compile(rf"[{_JAPANESE}]|\d+|(?:(?![{_JAPANESE}])[^\W\d_])+")
_HIRAGANA = {code: code - ord("ァ") + ord("ぁ") for code in range(ord("ァ"), ord("ヶ") + 1)}


def plain(text: str) -> str:
    """Without case, width, spaces and punctuation, and with ゴミ the same as ごみ."""
    folded = unicodedata.normalize("NFKC", text).casefold().translate(_HIRAGANA)
    return "".join(filter(str.isalnum, folded))


def script_of(text: str) -> str | None:
    """That of most of its letters: "ja", "en" for Latin, or "other". None if it has none."""
    scripts = Counter(
        "ja" if re.match(f"[{_JAPANESE}]", letter) else "en" if letter < "\u0250" else "other"
        for letter in plain(text)
        if letter.isalpha()
    )
    scripts["ja"] *= 2  # a character says as much as two letters
    return max(scripts, key=scripts.__getitem__) if scripts.total() else None


def passages(lines: Sequence[Line]) -> list[Sequence[Line]]:
    """The orders in which lines may run on: across the picture, down a block, and vertical ones leftwards."""
    blocks: list[list[Line]] = []
    for line in lines:
        if block := next((each for each in blocks if _is_under(line, each[-1])), None):
            block.append(line)
        else:
            blocks.append([line])
    vertical = [line for line in lines if line.box[3] - line.box[1] > line.box[2] - line.box[0]]
    return [lines, *(each for each in blocks if len(each) > 1), sorted(vertical, key=lambda e: -e.box[0])]


def _is_under(line: Line, above: Line) -> bool:
    left, top, right, bottom = above.box
    return line.box[0] < right and left < line.box[2] and top < line.box[1] < bottom + (bottom - top)
