"""Finding a word or a phrase in a reply, whatever its case, width, spacing and way of writing numbers."""

import re
from collections.abc import Iterator

from evaluators.claims import japanese_words
from evaluators.marking.numerals import with_digits
from evaluators.marking.replies import (
    JAPANESE,
    LATIN,
    declarations,
    first_sentence,
    gives_up,
    is_denied,
    plain,
)

_IDLE_SPACE = re.compile(rf"(?<={JAPANESE}) | (?={JAPANESE})|(?<=\d) (?={LATIN}|%)")
_ZERO_DECIMALS = re.compile(r"(?<=\d)\.0+(?!\.?\d)")
# Not the end of a longer number or word, nor of a negative number; the dash of "2-3" is no minus.
_NUMBER_START = re.compile(rf"(?<!\d)(?<!{LATIN})(?<!\d\.)(?<!(?<![a-z0-9])[-.])")
_NUMBER_END = re.compile(r"(?!\.?\d)")
_WORD_START = re.compile(f"(?<!{LATIN})")
_WORD_END = re.compile(rf"(?!{LATIN}|[+#]|-(?![\w-]))")  # B+ is not B, nor C# C
_PLURAL_END = re.compile(f"(?:e?s)?(?!{LATIN})")
_ANYWHERE = re.compile("")
_OR_BEFORE = re.compile(
    r"(?:\bor (?:maybe |perhaps )?(?:an? |the )?|または|あるいは|もしくは|[^\Wぁ-ん]か)\Z"
)
# The article and the pronoun, which are no answer where the gold is the letter A or I.
_A_OR_I = re.compile(
    r"(?:\ba|(?:^|(?<=[.!?] ))A) (?!(?:is|was|or|and|because|seems)\b)(?=\w)"
    r"|\bI(?='| (?:am|see|think|believe|can|cannot|do|don't|would|will|guess|choose)\b)",
    re.MULTILINE,
)
_OR_AFTER = re.compile(r",? or |または|あるいは|もしくは|か[^\Wぁ-ん]")


def normalised(text: str) -> str:
    folded = " ".join(with_digits(plain(text).casefold()).split())
    folded = _ZERO_DECIMALS.sub("", _IDLE_SPACE.sub("", folded))
    return folded.rstrip("。. ").removesuffix("です") or folded or text.strip()


def places(text: str, phrase: str) -> Iterator[tuple[int, int]]:
    """Where the phrase stands whole, with or without its article. Both are normalised."""
    if not (phrase := re.sub(r"^(?:an?|the) (?=\S{2})", "", phrase)):
        return
    before = _NUMBER_START if phrase[0].isdecimal() else _WORD_START if re.match(LATIN, phrase) else _ANYWHERE
    after = _NUMBER_END if phrase[-1].isdecimal() else _WORD_END if re.match(LATIN, phrase[-1]) else _ANYWHERE
    after = _PLURAL_END if re.search(f"{LATIN}{{3}}$", phrase) else after
    start = -1
    while (start := text.find(phrase, start + 1)) >= 0:  # a pattern for each phrase would be slow to compile
        if before.match(text, start) and (end := after.match(text, start + len(phrase))):
            yield start, end.end()


def states_phrase(reply: str, phrase: str) -> bool | None:
    """Whether the reply gives this as its answer. None if it is blank, gives up, or offers another too."""
    wanted, text = normalised(phrase), normalised(reply)
    if text == wanted:
        return True
    if wanted in ("a", "i"):
        text = normalised(reply := _A_OR_I.sub(lambda word: "we" if word[0] == "I" else "", reply))
    if declared := declarations(reply):
        line, sentence = (normalised(part) for part in (declared[0], first_sentence(declared[0])))
        # A long one, as in "The answer is on the sign by the door. It says Stop", only points at the answer.
        if len(sentence.split()) <= len(wanted.split()) + 3:
            text = line if line.startswith(wanted) else sentence
    found = [at for at in places(text, wanted) if not (is_denied(text, *at) or _straddles_words(text, *at))]
    if any(not _is_one_of_two(text, *place) for place in found):
        return True
    return None if found or not text or gives_up(text) else False


def _straddles_words(text: str, start: int, end: int) -> bool:
    """As 京都 does in 東京都. The 犬 of 子犬 lies within one word, and counts."""
    if not (start and re.match("[一-龥]{3}", text[start - 1 : end])):
        return False
    offset = max(0, start - 8)
    words = japanese_words.words(text[offset : end + 4])
    return any(first < start - offset < last < end - offset for first, last in words)


def _is_one_of_two(text: str, start: int, end: int) -> bool:
    return bool(_OR_BEFORE.search(text, max(0, start - 20), start) or _OR_AFTER.match(text, end))
