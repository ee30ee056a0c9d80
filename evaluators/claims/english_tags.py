"""An English word with its part of speech."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from evaluators.claims.english_inflection import singular_of
from evaluators.claims.english_lexicon import (
    word_set,
)
from evaluators.claims.grammar import Offsets

BE = word_set("is are was were be been being am isn't aren't wasn't weren't")
AUXILIARIES = BE | word_set("has have had do does did")
CLAUSE_OPENERS = word_set("while whereas but although though because where when which who that as ; :")
QUANTIFIERS = word_set("several many few some all both each every numerous multiple various")
_DETERMINERS = word_set("another any either this these those every no")

_Role = Literal["noun", "adjective", "number", "quantifier", "article", "other"]


@dataclass(frozen=True)
class Word:
    text: str  # without a capital that only starts a sentence
    span: Offsets
    tag: str  # the Penn Treebank's, or MOD for any other word that describes the noun after it

    @cached_property
    def lower(self) -> str:
        return self.text.lower().replace("’", "'")

    @cached_property
    def role(self) -> _Role:
        if self.tag == "CD":
            return "number"
        if self.lower in QUANTIFIERS:
            return "quantifier"
        if self.lower in ("a", "an", "the"):
            return "article"
        if self.tag.startswith("JJ"):
            return "adjective"
        return "noun" if self.tag.startswith("NN") else "other"

    @property
    def plural(self) -> bool:
        return self.tag in ("NNS", "NNPS")

    @property
    def singular(self) -> str:
        return singular_of(self.lower) if self.plural else self.lower

    @property
    def proper(self) -> bool:
        return self.tag.startswith("NNP")

    @property
    def finite(self) -> bool:
        """Whether it is a verb that can carry a sentence."""
        return self.tag in ("VBZ", "VBP", "VBD", "MD")

    @property
    def determiner(self) -> bool:
        return self.role == "article" or self.tag in ("PRP$", "POS") or self.lower in _DETERMINERS

    @property
    def describes(self) -> bool:
        return self.role == "adjective" or self.tag == "MOD"


_NO_WORD = Word("", (0, 0), "")


def at(words: Sequence[Word], place: int) -> Word:
    """An empty word beyond either end."""
    return words[place] if 0 <= place < len(words) else _NO_WORD
