"""A Japanese sentence's words and what each depends on, from GiNZA."""

import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from evaluators.claims.grammar import Offsets
from evaluators.sentences import sentence_spans

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Token

_LONGEST = 300  # characters. A longer sentence is a loop or a list, and Sudachi has a limit.
_PIECE = re.compile(rf".{{1,{_LONGEST}}}\Z|.{{1,{_LONGEST - 1}}}[、，, ]|.{{{_LONGEST}}}", re.DOTALL)
_LOCK = threading.RLock()  # Sudachi's tokenizer fails if two threads use it


@dataclass(frozen=True)
class Word:
    index: int
    start: int
    text: str
    norm: str  # the dictionary form, in one spelling: 有る for あり
    tag: str  # Sudachi's, such as 名詞-固有名詞-地名-一般
    form: str  # of a word that inflects, such as 連用形-一般
    role: str  # its Universal Dependencies relation to its head
    head: int
    entity: str  # such as City

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True, eq=False)  # so that it is quick to hash
class Sentence:
    text: str
    words: tuple[Word, ...]

    def children(self, word: Word, *roles: str) -> list[Word]:
        return [each for each in self.words if each.head == word.index and each.role in roles]

    def ancestors(self, word: Word) -> Iterator[Word]:
        while word.head != word.index:
            word = self.words[word.head]
            yield word

    def reach(self, word: Word) -> int:
        """Where the words that lead up to this one begin. In Japanese they all stand before it."""
        return next(each.start for each in self.words if each == word or word in self.ancestors(each))

    def ending(self, word: Word) -> list[Word]:
        """The auxiliaries and particles after a word: れ, て, い and ます after 置か."""
        ending = []
        for each in self.words[word.index + 1 :]:
            helps = "非自立可能" in each.tag and each.role in ("aux", "fixed", "cop")
            if not (helps or each.tag.startswith(("助詞", "助動詞"))):
                break
            ending.append(each)
        return ending


def language() -> "Language":
    with _LOCK:
        return _loaded()


@cache
def _loaded() -> "Language":
    import spacy  # slow

    return spacy.load("ja_ginza", exclude=["compound_splitter"])


def sentences(text: str) -> Iterator[Offsets]:
    """Without the space around them, and in pieces where they are too long to parse."""
    for start, end in sentence_spans(text):
        for piece in _PIECE.finditer(text, start, end):
            if stripped := piece[0].strip():
                first = piece.start() + piece[0].index(stripped)
                yield first, first + len(stripped)


@lru_cache(maxsize=2048)
def parse(text: str) -> Sentence:
    with _LOCK:
        tokens = language()(re.sub(r"[\s\0-\x1f\ud800-\udfff]", " ", text))
        return Sentence(text, tuple(map(_word, tokens)))


def _word(token: "Token") -> Word:
    form = "".join(token.morph.get("Inflection", [])).partition(";")[2]
    return Word(
        token.i,
        token.idx,
        token.text,
        token.norm_,
        token.tag_,
        form,
        token.dep_,
        token.head.i,
        token.ent_type_,
    )
