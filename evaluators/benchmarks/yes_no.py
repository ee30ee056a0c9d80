"""ConBench's yes/no rule, which YOMI-Bench and the consistency judge share."""

import re


def read_yes_no(text: str) -> str | None:
    """The first whole word that is either."""
    word = re.search("(?<![a-z])(yes|no)(?![a-z])", text.lower())
    return word[1] if word else None
