"""A word-level difference between a caption and its rewrite."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Literal

from evaluators.claims import japanese_words
from evaluators.claims.triggers import grammar_for
from evaluators.language import has_japanese


@dataclass(frozen=True)
class Change:
    text: str
    kind: Literal["kept", "removed", "added"]


def word_diff(before: str, after: str) -> list[Change]:
    """Without what was added, the pieces spell `before`; without what was removed, `after`."""
    old, new = _pieces(before), _pieces(after)
    changes = []
    for operation, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if operation == "equal":
            changes.append(Change("".join(old[i:j]), "kept"))
        else:
            changes += [Change("".join(old[i:j]), "removed"), Change("".join(new[k:m]), "added")]
    return [change for change in changes if change.text]


def _pieces(text: str) -> list[str]:
    """Each word with the space before it, since bare spaces would match everywhere."""
    grammar = grammar_for(text)
    ends = [end for _, end in grammar.words(text)] if grammar else [*range(len(text))]
    if has_japanese(text):  # an English caption may quote it
        ends += (end for start, end in japanese_words.words(text) if has_japanese(text[start:end]))
    return [text[start:end] for start, end in pairwise(sorted({0, *ends, len(text)}))]
