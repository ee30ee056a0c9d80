"""What a language must provide: tagged words, the claims in a text, and the wording of questions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

ClaimKind = Literal[
    "object", "attribute", "count", "action", "position", "name", "writing", "denial", "statement", "word"
]  # a word is the paper's
ClaimVerdict = Literal["supported", "refuted", "unsure", "unreadable", "unchecked"]
SIDES = ("left", "right")
Offsets = tuple[int, int]  # half-open, in code points


def overlap(one: Offsets, other: Offsets) -> bool:
    return one[0] < other[1] and other[0] < one[1]


@dataclass(frozen=True)
class Claim:
    """Its `value` is the same in every language where it can be:

    | kind      | subject                   | value                                                   |
    | object    | the thing                 |                                                         |
    | attribute | the thing                 | a colour's English name, or else the word               |
    | count     | the thing                 | the number, in digits                                   |
    | action    | who does it               | the phrase                                              |
    | position  | the thing, or a name      | "left" or "right" of the picture, or else the phrase    |
    | name      | the name, without "the"   | "person" if it may be one's, which nobody is asked about |
    | writing   | what it is on, if said    | the quoted words                                        |
    | denial    | what is said to be absent | "name" if that is a name                                |
    | statement | the sentence              |                                                         |
    """

    kind: ClaimKind
    span: Offsets
    focus: tuple[Offsets, ...]  # the words that make the claim, and that a correction replaces
    subject: str  # in dictionary form, so that repeats can be merged
    value: str
    question: str  # yes affirms the claim; but for a denial it asks whether the thing is there
    statement: str = ""
    denial: str = ""
    open_question: str = ""  # asks for the value without suggesting it
    full_question: str = ""  # a second wording, to try before a thing is given up: a hot dog is no dog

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
    recount: str  # {question} {answer}
    try_again: str  # {prompt}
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
    colours: Mapping[str, tuple[str, ...]]  # each colour's spellings, by its English name; the usual first
    wording: Wording
    filler: frozenset[str] = frozenset()  # words that add nothing to a stated fact
    # For one line without markup: its claims, and the edits that take one of them out
    claims_in_prose: Callable[[str], list[Claim]] = lambda _: []
    claims_in_tag: Callable[[str], list[Claim]] = lambda _: []  # for the plain words of one tag in a list
    removal: Callable[[str, Claim], list[Edit]] = lambda text, _: [Edit(0, len(text))]
    # The edits that give a colour, count, side, name or writing another value. The first replaces the focus.
    correction: Callable[[str, Claim, str], list[Edit]] = lambda *_: []
    restated: Callable[[Claim, str], Claim] = lambda claim, _: claim  # with another value, and its questions
    listing: Callable[[Sequence[Claim]], str] = lambda _: ""  # a sentence that says only that these are there
    # With an English subject and questions, for a witness that reads nothing else; None if words are lacking
    in_english: Callable[[Claim], Claim | None] = lambda claim: claim
    language: Literal["en", "ja"] = "en"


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
