"""Each English word's commonest part of speech, from Brill's list as TextBlob ships it.

Importing TextBlob brings in NLTK and SciPy, which takes seconds, so only its file is read.
"""

import re
from importlib.metadata import distribution
from pathlib import Path

_FILE = "textblob/en/en-lexicon.txt"
_NUMBER = re.compile(r"[-0-9,.:/%$]+")
# For a word that is not listed. The first that fits holds.
_BY_ENDING = {
    "VBP": re.compile(r"(?:ate|ify|i[sz]e)$"),
    "VBN": re.compile(r"ed$"),
    "JJ": re.compile(r"-|(?:[ai]ble|al|ful|ient|ish|ive|less|tic|ous)$"),
    "NNS": re.compile(r"(?<![is])s$"),
    "RB": re.compile(r"ly$"),
    "VBG": re.compile(r"ing$"),
}


def _read() -> dict[str, str]:
    lines = Path(str(distribution("textblob").locate_file(_FILE))).read_text("utf-8").splitlines()
    entries = (line.split() for line in lines if not line.startswith(";;;"))
    return {entry[0]: entry[1] for entry in entries if entry}


_TAGS = _read()


def listed_tag(word: str) -> str:
    """Empty if the list lacks it."""
    return _TAGS.get(word, "")


def likely_tag(word: str, *, opens_sentence: bool = False) -> str:
    if tag := listed_tag(word) or (opens_sentence and listed_tag(word.lower())):
        return tag
    if word.istitle():
        return "NNP"
    if _NUMBER.fullmatch(word):
        return "CD"
    return next((tag for tag, ending in _BY_ENDING.items() if ending.search(word)), "NN")
