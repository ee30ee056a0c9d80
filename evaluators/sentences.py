"""Where sentences end, in English and Japanese.

>>> text = 'A sign says "Stop!" in red. It is 2.5 m tall, i.e. high.'
>>> [text[start:end] for start, end in sentence_spans(text)]
['A sign says "Stop!" in red. ', 'It is 2.5 m tall, i.e. high.']
"""

import re
from itertools import pairwise

_CLOSERS = '"”’)）」』'
_ABBREVIATIONS = ("approx", "vs", "mt", "mr", "mrs", "dr")
_NOT_ABBREVIATED = "".join(rf"(?<!\b{word})" for word in _ABBREVIATIONS)
_END = re.compile(
    "(?:"
    # After "e.g.", "etc." or a quotation, a sentence may go on. It then does so in lower case.
    rf"(?:(?<=\.[a-z])\.|(?<=\betc)\.|[.!?]++[{_CLOSERS}]++)(?=\s+(?-i:[^a-z\s])|\s*\Z)"
    rf"|(?<!\.[a-z])(?<!\betc){_NOT_ABBREVIATED}\.++(?=\s|\Z)"
    rf"|[!?。！？]++(?![{_CLOSERS}])"
    r"|\n"
    r")\s*",
    re.IGNORECASE,
)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """They spell the text: each has its closing marks, and the space after them."""
    return list(pairwise(sorted({0, len(text), *(end.end() for end in _END.finditer(text))})))
