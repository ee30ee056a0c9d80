"""A model's special tokens and boxes in a caption. They say nothing that can be checked.

>>> line = "<s><ref>A boat</ref><box>(12,34),(48,70)</box> floats.</s>"
>>> [line[slice(*each.words)] for each in groundings(line)], without_markup(line)
(['A boat'], 'A boat floats.')
"""

import re
from dataclasses import dataclass

from evaluators.claims.grammar import Offsets
from evaluators.language import has_japanese

_NUMBER = r"-?\d*\.?\d++"
_NUMBERS = rf"(?:{_NUMBER}(?:, ?{_NUMBER}){{3}}|\d?\.\d+, ?\d?\.\d+)"  # of a box, or of a point
_COORDINATES = rf"\[ ?{_NUMBERS}(?:; ?{_NUMBERS})*+ ?\]"
_BOX = "|".join(
    (
        # Qwen-VL, InternVL and Kosmos-2. A token limit may have ended it.
        r"<(?:b?box|quad|point|object)>(?:[^<>A-Za-z]|<[^<>]*\d>|</?delim[^<>]*>)*+(?:</\w+>|\Z)",
        r"<\|(?:box_start|quad_start|point_start|det)\|>[^<>]*+(?:<\|[\w/]+\|>|\Z)",  # Qwen2-VL, DeepSeek
        r"\{(?:<\d+>)++\}|<delim>",  # MiniGPT-v2
        r"<(?:loc|seg|patch_index|bin)_?\d+>|</?poly>|\[SEG\]",  # Florence-2, PaliGemma, GLaMM
        rf"\[{_COORDINATES}(?:, ?{_COORDINATES})*+\]|{_COORDINATES}",  # CogVLM, Shikra, Ferret
        r"\(\d+, ?\d+\), ?\(\d+, ?\d+\)",  # Qwen2-VL, decoded without its special tokens
    )
)
_BOXES = rf"(?:{_BOX})(?: ?(?:{_BOX}))*+"
_TOKEN = "|".join(
    (
        r"(?:<\|im_start\|>|<start_of_turn>|<\|start_header_id\|>)(?:assistant|model|user|system)\b",
        r"(?:\bPicture \d+: ?)?<img>[^<>]*</img>",
        r"<[|｜][^<>|｜]{1,40}[|｜]>",
        r"""(?<!["“「])</?[A-Za-z_][\w:.-]*+(?: [\w-]+="[^"]*")*+ ?/?>""",  # in quotes, it is writing
        r"\[/?(?:CLS|SEP|PAD|UNK|EOS|BOS|INST|IMG|V|trigger)\]",
    )
)
_TRIGGER = r"\b(?:sks|ohwx|zwx|TOK)\b(?= \w)"  # the usual words by which a fine-tuned model knows its subject
_MARKUP = re.compile(f"{_BOX}|{_TOKEN}")
_MAY_HAVE_MARKUP = re.compile(r"[<\[]|\(\d|sks|ohwx|zwx|TOK")
_RUN = re.compile(rf"(?:(?<!\s)\s++)?(?:(?:{_BOX}|{_TOKEN}|{_TRIGGER})\s*+)++")
_NAME = r"(?:ref|phrase|p|point|points)"
OPENER = rf"(?:<{_NAME}(?: [^<>]*)?>|<\|(?:object_ref_start|ref)\|>)"  # of the words that a box is for
_GROUNDING = re.compile(
    rf"{OPENER}(?P<marked>[^<>]*+)"
    rf"(?:</{_NAME}>|<\|(?:object_ref_end|/ref)\|>)(?: ?{_BOXES})?"
    r"|(?:<(?:loc\d{4}|seg\d{3})>)++ ?(?P<following>[^<>;.,\n]*[^<>;.,\s])"  # PaliGemma puts the box first
    rf"|(?P<word>(?<!\w)\w++) ?{_BOXES}"
)
_HAS_NO_SPACE_BEFORE = ".,;:!?)。、！？"


@dataclass(frozen=True)
class Grounding:
    """Words with the markup that ties them to a part of the picture."""

    span: Offsets
    words: Offsets


def groundings(text: str) -> list[Grounding]:
    found = _GROUNDING.finditer(text) if _MAY_HAVE_MARKUP.search(text) else ()
    return [Grounding(each.span(), each.span(each.lastgroup or 0)) for each in found]


def markup_places(text: str) -> set[int]:
    """Of the tokens and boxes themselves, without the spaces around them."""
    found = _MARKUP.finditer(text) if _MAY_HAVE_MARKUP.search(text) else ()
    return {place for each in found for place in range(*each.span())}


def hidden_places(line: str) -> tuple[set[int], set[int]]:
    """The markup with its own spaces, and where it alone parts two words, and so reads as a space."""
    hidden, spaces = set[int](), set[int]()
    if not _MAY_HAVE_MARKUP.search(line):
        return hidden, spaces
    markup = markup_places(line)
    grounded = {place for each in groundings(line) for place in range(*each.span)}
    for run in _RUN.finditer(line):
        start, end = run.span()
        hidden.update(range(start, end))
        if start == 0 or end == len(line) or line[end] in _HAS_NO_SPACE_BEFORE or has_japanese(line[end]):
            continue
        if gaps := [place for place in range(start, end) if line[place].isspace() and place not in markup]:
            hidden.remove(min(gaps, key=grounded.__contains__))
        elif re.fullmatch(r"[0-9A-Za-z.,;:!?][0-9A-Za-z]", line[start - 1] + line[end]):
            spaces.add(start)
    return hidden, spaces


def without_markup(text: str) -> str:
    hidden, spaces = hidden_places(text)
    if not hidden:
        return text
    return "".join(" " if at in spaces else "" if at in hidden else each for at, each in enumerate(text))
