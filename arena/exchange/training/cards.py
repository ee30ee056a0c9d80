"""A dataset's card, which says how many rows each split has."""

import re
from pathlib import Path

_FRONT_MATTER = re.compile(rb"\A---\r?\n.*?\n---", re.DOTALL)
# The key under `dataset_info`, with its list and whatever is indented further
_SPLITS = re.compile(rb"^( +)splits:\r?\n(?:\1[ -].*\n)*", re.MULTILINE)


def forget_sizes(folder: Path) -> None:
    """`datasets` refuses a folder that has fewer rows than its card says, and counts them if it is silent."""
    for card in (*folder.glob("README.md"), *folder.glob("*/README.md")):
        card.write_bytes(_FRONT_MATTER.sub(lambda found: _SPLITS.sub(b"", found[0]), card.read_bytes()))
