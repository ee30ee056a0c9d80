"""Where a text names a thing, and whether it does so only to say that it is not there."""

import re

from evaluators.claims.grammar import Offsets

_REACH = 120  # characters on either side

# A denial reaches to the end of its noun phrase, or list of them: "no boats near the tower" has a tower.
_ENDS_A_PHRASE = (
    "a an the no and but except only just than that which who what where whether if is are was were has have "
    "of in on at by to from with near beside behind above below under over around inside atop doubt"
)
_WORD = rf"(?!(?:{_ENDS_A_PHRASE.replace(' ', '|')}|or|nor)\b)[\w-]+"
_ARTICLE = r"(?:(?:an?|the|any) )?"
_THING = rf"{_ARTICLE}{_WORD}(?: {_WORD}){{0,2}}"
_SHOWS = r"(?:(?:seem|appear) to )?(?:be|see|show|contain|include|have|depict|feature|find|make out)"
_NEGATION = (
    rf"(?:\b(?:no longer|cannot|not|never)|n['’]t)(?: (?!only)\w+ly)?(?: {_SHOWS}s?|(?= (?:an?|the|any) ))"
    r"|\b(?:no|without|neither|lacks?|(?:absence|devoid|none|instead) of|rather than)"
)
_BEFORE = re.compile(
    rf"(?:{_NEGATION}) (?:{_ARTICLE}(?:\w+ )?(?:signs?|traces?|evidence) of )?"
    rf"(?P<commas>(?:{_THING}, )*)(?P<joined>(?:(?:{_THING} )?n?or )*){_ARTICLE}(?:{_WORD} ){{0,3}}\Z",
    re.IGNORECASE,
)
_LIST_GOES_ON = re.compile(rf"(?:, {_THING})*,? n?or ", re.IGNORECASE)
_AFTER = re.compile(
    r" (?:(?:is|are)(?: not|n['’]t| no longer| nowhere) (?:visible|present|there|shown|pictured|to be seen"
    r"|in (?:the|this) (?:picture|image|photo))|(?:is|are) (?:absent|gone)|can(?:not|['’]t) be seen)"
    r"|」?(?:[やと、も][^\Wぁ-ん]{1,10})*(?:など|の姿|らしきもの|のようなもの)?"
    r"(?:[はもが]、?(?:(?:この)?(?:画像|写真)には?|どこにも|全く|まったく|特に|もう)*"
    r"(?:[写映]ってい|描かれてい|見え|見当た[らり]|確認でき|存在し|あり|い)?(?:ません|ない|なく)"
    r"|(?:では|じゃ)(?:ありません|ない|なく)|の(?:ない|いない))",
    re.IGNORECASE,
)


def mentions(text: str, phrase: str) -> list[Offsets]:
    """Whatever the case, and in the plural too; not as a part of another English word."""
    if not (words := phrase.split()):
        return []
    pattern = r"[\s*_]+".join(map(re.escape, words))
    found = re.finditer(rf"(?<![a-z]){pattern}(?:e?s)?(?![a-z])", text, re.IGNORECASE)
    return [each.span() for each in found]


def is_said_absent(text: str, span: Offsets) -> bool:
    """As in "there is no tall tower" or タワーは写っていません, but not "the tower is not red"."""
    start, end = span
    before, after = (
        re.sub("[*_`]", "", part) for part in (text[max(0, start - _REACH) : start], text[end : end + _REACH])
    )
    if found := _BEFORE.search(before):
        # After a comma it is either the next of a list, or a new clause: "no crane, the tower is red".
        return not found["commas"] or bool(found["joined"] or _LIST_GOES_ON.match(after))
    return bool(_AFTER.match(after))
