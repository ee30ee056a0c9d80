"""What a language must provide: tagged words, the claims in a text, and the wording of questions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

ClaimKind = Literal["word", "object", "attribute", "count", "statement"]
ClaimVerdict = Literal["supported", "refuted", "unsure", "unreadable"]
Offsets = tuple[int, int]  # half-open, in code points


@dataclass(frozen=True)
class Claim:
    kind: ClaimKind
    span: Offsets
    focus: tuple[Offsets, ...]  # the words that make the claim; the least probable one decides
    subject: str  # in dictionary form, so that repeats can be merged
    value: str  # the adjective, or the number in digits
    question: str  # answered by yes or no
    statement: str = ""
    denial: str = ""
    open_question: str = ""  # asks for the value without suggesting it
    full_question: str = ""  # with the word before the noun too, in case the two are one name

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.subject}/{self.value}"


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str = ""  # in their place


@dataclass(frozen=True)
class Wording:
    word_question: str  # {word}
    yes_or_no: str  # {question}
    choice: str  # {question} {options}, and if wanted {letters} {last}
    which_is_true: str
    short_answer: str  # {question}
    recount: str  # {question} {answer} {prompt}
    describe: str
    # For a sentence that is asked whole; each takes {statement}
    is_it_true: str = 'Is this true of the picture? "{statement}"'
    not_true: str = '"{statement}" is not true.'
    true_or_false: str = 'Is "{statement}" true or false in this picture?'


@dataclass(frozen=True)
class Grammar:
    words: Callable[[str], list[Offsets]]  # every word and punctuation mark
    content_words: Callable[[str], list[Offsets]]  # nouns, adjectives and quantifiers
    claims: Callable[[str], list[Claim]]
    colours: Mapping[str, tuple[str, ...]]  # each colour's spellings
    wording: Wording
    filler: frozenset[str] = frozenset()  # words that add nothing to a stated fact
    # For one line without markup: its claims, and the edits that take one of them out
    claims_in_prose: Callable[[str], list[Claim]] = lambda _: []
    removal: Callable[[str, Claim], list[Edit]] = lambda text, _: [Edit(0, len(text))]


_NUMBERS = (
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
)
NUMBER_SPELLINGS = {
    str(number): (str(number), word, *"〇一二三四五六七八九十"[number : number + 1])
    for number, word in enumerate(_NUMBERS)
}


def canonical(word: str, spellings: Mapping[str, tuple[str, ...]]) -> str:
    return next((name for name, forms in spellings.items() if word in forms), word)
