"""Which language a text is in, as far as the arena needs to know."""

import re
import unicodedata
from typing import Literal

Language = Literal["en", "ja", "other"]

_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_KANJI = re.compile("[\u3400-\u9fff]")
_WORD = re.compile(r"[^\W\d_]+")
_QUOTATION = re.compile(r'"[^"\n]*"|“[^“”\n]*”|「[^「」\n]*」')
_SHORTEST_CLAUSE = 2  # words, as in "It says". One is a label, such as "Answer:"
# Function words tell English from the other languages in Latin letters.
_ENGLISH = re.compile(
    r"\b(the|is|are|was|of|and|with|this|that|there|it|on|at|to|what|which|where|how|has|from|by|for)\b"
)
_OTHER_LATIN = re.compile(
    r"\b(le|la|les|un|une|des|est|et|sur|dans|avec|der|die|das|ein|eine|einem|ist|und|auf|mit|el|los|las|una"
    r"|es|en|con|que|del|de|il|di|che|um|uma|het|een|yang|dan)\b"
)


def has_japanese(text: str) -> bool:
    """For a phrase, which is too short for `detect_language`."""
    return bool(_KANA.search(text) or _KANJI.search(text))


def detect_language(text: str) -> Language:
    """Judged by script and function words, so a quoted sign in another language does not decide."""
    text = unicodedata.normalize("NFKC", text)
    outside = _QUOTATION.sub(" ", text)
    if _KANA.search(outside) or len(_WORD.findall(outside)) >= _SHORTEST_CLAUSE:
        text = outside
    words = _WORD.findall(text)
    kana, kanji = len(_KANA.findall(text)), len(_KANJI.findall(text))
    latin = [word for word in words if max(word) < "\u0250"]
    not_japanese = [word for word in words if not _KANA.search(word) and not _KANJI.search(word)]
    # About two Japanese characters make a word.
    if kana and (kana + kanji) / 2 >= len(not_japanese):
        return "ja"
    if not latin or len(latin) < max(len(words) - len(latin), kanji / 2):
        return "other"
    # After the first word a capital marks a name, such as Los Angeles, and not a function word.
    joined = " ".join([latin[0].lower(), *latin[1:]])
    return "other" if len(_OTHER_LATIN.findall(joined)) > len(_ENGLISH.findall(joined)) else "en"
