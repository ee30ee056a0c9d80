"""English words and their parts of speech.

The word list gives a word its commonest tag wherever it stands, so rules mend that by context.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from evaluators.claims.english_context import in_context, in_set_phrase
from evaluators.claims.english_inflection import is_plural
from evaluators.claims.english_lexicon import (
    COLOUR_WORDS,
    ING_NOUNS,
    OTHER_COLOURS,
    word_set,
)
from evaluators.claims.english_tags import QUANTIFIERS, Word
from evaluators.claims.english_word_list import likely_tag, listed_tag
from evaluators.claims.grammar import NUMBER_SPELLINGS, Offsets
from evaluators.sentences import sentence_spans

TOKEN = re.compile(r"\d+(?:[.,:]\d+)+|[^\W_]+(?:-[^\W_]+|['’](?!s\b)[^\W_]+)*|['’]s\b|\S")
# Rules look along a sentence, so one that never ends is read in pieces.
_PIECE = re.compile(r".{1,500}\Z|.{250,500}[,;]\s+|.{1,500}\s+|\S+\s*", re.DOTALL)

_NUMBERS = frozenset(word for words in NUMBER_SPELLINGS.values() for word in words)
_TAGS = {
    **dict.fromkeys(
        word_set("beside atop amid amidst alongside underneath beneath towards inside outside"), "IN"
    ),
    **dict.fromkeys(
        word_set("nearby upward upwards downward downwards headfirst midair partway halfway further daily"),
        "RB",
    ),
    **dict.fromkeys(word_set("bear sink monitor curb remote handle tie skateboard t-shirt"), "NN"),
    **dict.fromkeys(word_set("overcast multi urban suburban"), "JJ"),
    **dict.fromkeys(word_set("people leaves"), "NNS"),
    **dict.fromkeys(word_set("isn't aren't wasn't weren't doesn't don't"), "VBZ"),
    **dict.fromkeys(word_set("can't cannot won't"), "MD"),
    "'s": "POS",
}


def sentences(text: str) -> Iterator[Offsets]:
    for start, end in sentence_spans(text):
        yield from (piece.span() for piece in _PIECE.finditer(text, start, end))


def tagged(text: str) -> list[Word]:
    return [
        replace(word, span=(start + word.span[0], start + word.span[1]))
        for start, end in sentences(text)
        for word in tagged_sentence(text[start:end])
    ]


@lru_cache(maxsize=1024)
def tagged_sentence(sentence: str) -> tuple[Word, ...]:
    found = list(TOKEN.finditer(sentence))
    shown = _without_idle_capitals([match[0] for match in found])
    words = [
        Word(text, match.span(), _tag_alone(text, likely_tag(text, opens_sentence=match is found[0])))
        for match, text in zip(found, shown, strict=True)
    ]
    for rule in (in_set_phrase, in_context):
        for place in range(len(words)):
            if tag := rule(words, place):
                words[place] = replace(words[place], tag=tag)
    return tuple(words)


def _without_idle_capitals(texts: Sequence[str]) -> list[str]:
    """A capital makes no name at the start of a sentence, or where every word has one."""
    letters = [text for text in texts if text[0].isalpha()]
    if all(text[0].isupper() for text in letters) and any(listed_tag(t.lower()) == "IN" for t in letters):
        return [text.lower() for text in texts]
    shown = []
    for previous, text, following in zip(["", *texts], texts, [*texts[1:], ""], strict=False):
        tag = listed_tag(text.lower())
        if tag:
            named = tag[:2] in ("NN", "JJ") and following.istitle() and text.lower() not in QUANTIFIERS
        else:
            named = bool(listed_tag(text)) or not re.search(r"(?:er|ist|s|ing|ed|ly|board)$|['’-]", text)
        opens = not (previous[-1:].isalnum() or previous in (",", "&"))
        shown.append(text.lower() if opens and not named and not text[1:2].isupper() else text)
    return shown


def _tag_alone(text: str, tag: str) -> str:
    lower = text.lower().replace("’", "'")
    if lower.isdecimal() or lower in _NUMBERS:
        return "CD"
    if not text[0].isalpha() and lower != "'s":
        return "CD" if text[0].isdigit() else "SYM"
    if text[0].isupper() and lower != "i":
        common = (listed_tag(lower) in ("NN", "NNS", "") and not text.istitle()) or lower.startswith(
            ("frisbee", "t-shirt")
        )
        if common:
            return "NNS" if text.endswith("s") else "NN"
        return "JJ" if tag == "JJ" and not listed_tag(lower) else "NNP"
    if lower in _TAGS:
        return _TAGS[lower]
    if "'" in lower and lower != "o'clock":
        return "VBZ"  # "they're"
    if lower in COLOUR_WORDS or lower in OTHER_COLOURS:
        return "JJ"
    if not tag.startswith("NN"):
        return tag
    if "-" in lower and re.search(r"(?:ed|like|style|ing)$", lower):
        return "JJ"
    if re.search("[aeiouy].*ing$", lower) and lower not in ING_NOUNS:
        return "VBG"
    return "NNS" if is_plural(lower, tag) else "NN"


def article_for(word: str) -> str:
    return "an" if re.match("[aeio]|u(?!ni|s|t)|hour|8|1[18]\\b", word.lower()) else "a"
