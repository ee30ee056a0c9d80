"""Where a caption is a list of tags and no sentence, and the plain words of each tag.

>>> [[tag.text for tag in each.tags] for each in tag_lists("2girls, (straw_hat:1.2), kite")]
[['2 girls', 'straw hat', 'kite']]
>>> tag_lists("a small, white, fluffy dog")
()
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from evaluators.claims.grammar import Offsets
from evaluators.claims.markup import groundings, markup_places
from evaluators.claims.tag_vocabulary import NOT_VISUAL
from evaluators.language import has_japanese
from evaluators.sentences import sentence_spans

PROSE_FROM = 5  # words. An entry as long as this is read and mended as prose.

_MARKUP = "\0"  # stands for each of its characters
_SEPARATOR = re.compile(r"(?<!\d),|,(?!\d{3}\b)|[、，;]|\|\|\||\bBREAK\b")
_WEIGHT = r"-?\d*\.?\d+"
_OPENERS = re.compile(rf"(?:[(\[{{ ]|{_WEIGHT}::)*")
_CLOSERS = re.compile(rf"(?:(?<!\\)[)\]}}](?:{_WEIGHT})?|::?(?: ?{_WEIGHT})?(?![^\W\d])|\+| )*\Z")
_COUNTED = re.compile(r"(\d\+?)(?:girl|boy|other)s?")
# No prose has these.
_SURE_SIGN = re.compile(
    rf"\A[(\[{{]*(?:[a-z0-9]+(?:_[a-z0-9]+)+|{_COUNTED.pattern}|no humans)[)\]}}]*\Z"
    r"|: ?\d*\.\d+\)\Z|\A\(\("
)
_ENGLISH_PROSE = re.compile(
    r"\A(?:an?|the|and|or|but|with|while|which|who|where|as|so|one|both|each|some|its?|his|her|their|this|that"
    r"|these|there|he|she|they|i|we|you|yes|sure|such|including|however)\b|\Ano\Z|\b(?:is|are|was|were|has|have)\b"
    r"|[:\"“?!*|#]",
    re.IGNORECASE,
)
_JAPANESE_PROSE = re.compile(
    "[^ぁ-ん][はがをにでへ]|です|ます|ません|など|または|(?:[^ぁ-ん][とやもし]|[てで]|には|から|おり|あり|[あいえけすせめれ]る)\\Z"
    "|\\A(?:はい|いいえ|また|そして|しかし)\\Z|[:：「？！*|#]"
)
# Only a label's last word is tied to its box, so the others lie between two.
_BETWEEN_LABELS = re.compile(
    r"[\s,;、]*|(?!(?:and|or|is|are|in|on|at|by|of|to|with|near|\w+ing|\w+s an?) )[A-Za-z][A-Za-z -]*"
)
_OPENING_WORD = re.compile(r"([a-z0-9][\w-]*|[A-Z0-9_]+), +(?=\S)")
_MARKDOWN = re.compile(r"\s*(?:[-*+>•・#|`]|\d+[.)] )")
_MOST_WORDS, _MOST_CHARACTERS = 4, 12  # of a tag in English, and in Japanese


@dataclass(frozen=True)
class Tag:
    text: str  # its plain words
    places: tuple[int, ...]  # for each character. The space of "2 girls" has the place of the 2.
    span: Offsets  # with its brackets, weight and markup
    words: Offsets  # without them
    written: str  # without its markup


@dataclass(frozen=True)
class TagList:
    span: Offsets  # with the space after it
    tags: tuple[Tag, ...]


@lru_cache(maxsize=256)
def tag_lists(text: str) -> tuple[TagList, ...]:
    """A list may share its caption, or its line, with sentences."""
    markup = markup_places(text)
    masked = "".join(_MARKUP if at in markup else each for at, each in enumerate(text)) if markup else text
    boxed = [each.span for each in groundings(text)]
    sentences, found = sentence_spans(masked), []
    for start, end in sentences:
        if _MARKDOWN.match(masked, masked.rfind("\n", 0, start) + 1):
            continue
        body = masked[start:end].rstrip(f"{_MARKUP} \t\r\n")
        has_stop = body.endswith((".", "。"))
        last = start + len(body.rstrip(".。"))
        own = [span for span in boxed if start <= span[0] < last]
        detected = _are_detections(masked, last, own)
        pieces = list(_at_boxes(start, last, own) if detected else _pieces(masked, start, last))
        tags = [tag for piece in pieces if len(pieces) > 1 and (tag := _tag(masked, *piece))]
        worded = [tag for tag in tags if tag.text]
        if len(worded) > 1 and (detected or _are_tags(worded, has_stop, is_alone=len(sentences) == 1)):
            found.append(TagList((start, end), tuple(tags)))
        elif start == 0 and (opening := _OPENING_WORD.match(masked)) and _is_a_trigger(opening[1]):
            found.append(TagList(opening.span(), ()))
    return tuple(found)


def _is_a_trigger(word: str) -> bool:
    """As a trainer puts one before each caption: "myzork, A woman stands in a park."."""
    from evaluators.claims.english_tag_claims import is_known  # slow to import

    return word.isascii() and not word.isdecimal() and not all(map(is_known, word.lower().split("-")))


def _are_detections(masked: str, end: int, boxed: Sequence[Offsets]) -> bool:
    """Labels with a box each, and no sentence around them: "car<loc_1>door<loc_2>"."""
    between = [masked[first[1] : second[0]] for first, second in pairwise(boxed)]
    return bool(between) and boxed[-1][1] >= end and all(map(_BETWEEN_LABELS.fullmatch, between))


def _at_boxes(start: int, end: int, boxed: Sequence[Offsets]) -> Iterator[Offsets]:
    return pairwise([start, *(min(span[1], end) for span in boxed)])


def _pieces(masked: str, start: int, end: int) -> Iterator[Offsets]:
    separators = [each.span() for each in _SEPARATOR.finditer(masked, start, end)]
    if not separators and _is_spaced_list(masked[start:end].split()):
        separators = [each.span() for each in re.compile(r"\s+").finditer(masked, start, end)]
    edges = [start, *(edge for span in separators for edge in span), end]
    return zip(edges[::2], edges[1::2], strict=True)


def _is_spaced_list(words: Sequence[str]) -> bool:
    """As a booru stores them: "1girl straw_hat kite"."""
    if all(map(has_japanese, words)):
        return len(words) > 2
    return sum(bool(_SURE_SIGN.search(word)) for word in words) > 1 and not any(
        word.isalpha() and _ENGLISH_PROSE.search(word) for word in words
    )


def _tag(masked: str, start: int, end: int) -> Tag | None:
    piece = masked[start:end]
    if not (whole := piece.strip(" \t\u3000,;、")):
        return None
    span = (start := start + piece.index(whole)), start + len(whole)
    written = whole.strip(f"{_MARKUP} ")
    start += whole.index(written)
    opening = _OPENERS.match(written)
    closing = _CLOSERS.search(written, len(written.rstrip(")]}:+ -.0123456789")))
    assert opening and closing  # all of them is optional
    first, last = opening.end(), max(closing.start(), opening.end())
    last += "(" in written[first:last] and written[last : last + 1] == ")"  # "bow (weapon)"
    words: list[tuple[str, int]] = []
    for place in range(start + first, start + last):
        character = " " if masked[place] == "_" else masked[place]
        if character != _MARKUP and not (character == " " and words[-1:] and words[-1][0] == " "):
            words.append((character, place))
    if counted := _COUNTED.fullmatch("".join(character for character, _ in words)):
        number = [words[0], (" ", words[0][1])] if counted[1].isdecimal() and counted[1] != "1" else []
        words = [*number, *words[counted.end(1) :]]
    text, places = "".join(each for each, _ in words), tuple(place for _, place in words)
    return Tag(text, places, span, (start + first, start + last), written)


def _are_tags(tags: Sequence[Tag], has_stop: bool, *, is_alone: bool) -> bool:
    """Where it could be a sentence, it is one."""
    bare = [tag for tag in tags if _is_bare(tag.text)]
    if any(_SURE_SIGN.search(tag.written) or tag.text.lower() in NOT_VISUAL for tag in tags):
        return 2 * len(bare) >= len(tags) and len(bare) > 1
    first = tags[0].text
    if has_stop and not (is_alone and len(tags) > 2 and all(tag.text.count(" ") < 2 for tag in tags)):
        return False
    if len(tags) == 2 and not (is_alone and first == first.lower()):
        return False
    if any(has_japanese(tag.text) for tag in tags):
        return tags[-1] in bare and 4 * len(bare) >= 3 * len(tags)
    if re.search(" (?:and|or) (?!white)", tags[-1].text):
        return False
    # A list may open with a short caption: "a photo of a woman, red hat, beach".
    goes_on = all(_is_bare(tag.text) or re.match("an? ", tag.text) for tag in tags[1:])
    return goes_on and 3 * len(bare) >= 2 * len(tags) and not _awaits_a_noun(tags)


def _is_bare(text: str) -> bool:
    if has_japanese(text):
        return len(text) <= _MOST_CHARACTERS and not _JAPANESE_PROSE.search(text)
    return text.count(" ") < _MOST_WORDS and not _ENGLISH_PROSE.search(text)


def _awaits_a_noun(tags: Sequence[Tag]) -> bool:
    """As in "a small, white, fluffy dog", or "tall, thin, bearded man"."""
    from evaluators.claims.english_word_list import listed_tag  # slow to import

    describing = [listed_tag(tag.text.lower().rpartition(" ")[2]) in ("JJ", "VBN") for tag in tags]
    return (describing[0] and not _is_bare(tags[0].text)) or all(describing[:-1])
