"""The number that a reply gives as its answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from evaluators.marking.numerals import with_digits
from evaluators.marking.replies import (
    conclusions,
    declarations,
    emphasised,
    first_sentence,
    gives_up,
    is_denied,
    key_words,
    plain,
    sentences,
    word_pattern,
)
from evaluators.marking.separators import without_spaces

_DIGITS = r"(?:(?<![a-z0-9])-)?(?:\d+(?:\.\d+)?|(?<![\w.])\.\d+)"
# Not part of a name (B3), a time, a date, a fraction or a version.
_NUMBER = re.compile(
    rf"(?P<sign>[$¥€£])? ?(?<![a-z\d])(?<!\d[:/.])(?P<digits>(?>{_DIGITS}))(?![:/.]\d)"
    r"(?: ?(?P<unit>%|[$¥€£](?! ?\d)|°[cf]?|per cent|[a-z]+\d?|[ァ-ヶー]+|つ|[一-龥]))?"
)
_LIST_NUMBER = re.compile(
    r"^[-• ]*(?:(?:step|ステップ) ?\d+[.:)]?|\(?\d{1,2}[.)](?!\d))(?= ?\S)", re.MULTILINE
)
_LIST_IN_A_LINE = re.compile(r"(?<![\d.])\(?1[.)] \D+\(?2[.)] (?:\D+\(?\d[.)] (?=[a-z]))*")
_EITHER = re.compile(
    r"(?: ?[a-z%]+|[^\W\d])?,? (?:or(?: maybe| possibly| perhaps)?|to) "
    r"|[^\W\d]? ?(?:[-~〜–]|か|から|または) ?|、"
)
_BOUND = re.compile(r"\b(?:(?:more|less|fewer) than|at (?:least|most)) \Z")
_A_PART = re.compile(r" of (?:them|which|whom|these|those)\b")
_TOTAL = re.compile(r"\b(?:total|altogether|in all|overall)\b|合計|全部で|合わせて|計(?=\d)|の(?=\d+.です)|=")
_CLAUSE_END = re.compile(r"[,;:()、。\n]|\. |\b(?:and|but|with|while|plus|including)\b|と(?!思)")
_COUNTS = re.compile(r"how many|number of|count|いくつ|何[個匹人本枚台羽頭冊つ]")
_NONE = re.compile(
    r"\b(?:no|none|not any|nobody)\b|n't (?:\w+ )?any|not (?:\w+ )?any|いません|ありません|いない"
)
_COUNTERS = "個つ匹人本枚台羽頭冊名件点"
_NOT_UNITS = frozenset("abdefhijknopqruxyz")  # with one of these a number is a name, such as seat 12A
_SAME_UNITS = {
    spelling: spellings[0]
    for spellings in map(
        str.split,
        (
            "% percent パーセント",
            "¥ yen 円 jpy",
            "$ dollar ドル usd",
            "€ euro ユーロ eur",
            "°c °  degree 度",
            "kg kilogram kilo キログラム キロ",
            "g gram グラム",
            "km kilometer kilometre キロメートル",
            "m meter metre メートル",
            "cm centimeter centimetre センチ センチメートル",
            "l liter litre リットル",
            " ".join(_COUNTERS),
        ),
    )
    for spelling in spellings
}


@dataclass(frozen=True)
class Quantity:
    value: Decimal
    unit: str  # the currency's sign or the next word, in one spelling
    clause: str = ""  # the words around it
    vague: bool = False  # one end of "2 or 3"

    def __str__(self) -> str:
        return f"{self.value.normalize() + 0:f}"

    def answers(self, gold: "Quantity") -> bool:
        """A unit may be left out, but not changed."""
        if self.value != gold.value:
            return False
        return not gold.unit or self.unit in ("", gold.unit) or _has(self.clause, gold.unit)


def as_quantity(gold: str) -> Quantity | None:
    """If the gold is one number, with a unit at most."""
    found = _NUMBER.fullmatch(_digits(without_spaces(gold)).rstrip(".。").removesuffix("です"))
    if not found or found["unit"] in _NOT_UNITS:
        return None
    return Quantity(Decimal(found["digits"]), _unit(found))


def read_quantity(reply: str, question: str, like: Quantity) -> Quantity | None:
    """`like` says what sort of number is wanted, by its unit and its length; its value plays no part."""
    asked = _digits(question)
    given, words = {each.value for each in _quantities(asked)}, key_words(question)
    counts = bool(_COUNTS.search(asked)) and not re.search("what('s| is) the number of the", asked)
    if counts and words and _counts_only_other_things(reply, words[0 if asked.isascii() else -1]):
        return Quantity(Decimal(0), "")
    for part in _parts(reply):
        found = _quantities(part)
        found = [each for each in found if each.value not in given] or found
        found = [each for each in found if like.unit and each.unit == like.unit] or found
        if counts:
            found = [each for each in found if each.unit == _COUNTERS[0]] or found
        else:  # a year among the parts of a date
            found = [each for each in found if len(str(each)) == len(str(like)) > 2] or found
        if found := _closest(found, words, counts):
            if any(each.vague for each in found):
                return None
            if len({each.value for each in found}) == 1:
                return found[0]
    text = _digits(reply)
    if counts and not _quantities(text) and not gives_up(text):
        if _NONE.search(text):
            return Quantity(Decimal(0), "")
        if re.search(r"\b(?:a single|(?:only|just) (?:an?|(?:the )?one))\b", text):
            return Quantity(Decimal(1), "")
    return None


def _counts_only_other_things(reply: str, thing: str) -> bool:
    """As in "There are no dogs, only 2 cats"."""
    text, word = _digits(reply), word_pattern(thing)
    denial = re.search(rf"\b(?:are|is|see|has|shows) no {word}|{word}[はが](?:いません|ありません)", text)
    if not denial or gives_up(text) or declarations(reply):
        return False
    before, after = _quantities(text[: denial.start()]), _quantities(text[denial.end() :])
    return not before and all(each.unit and not _has(each.clause, thing) for each in after)


def _parts(reply: str) -> Iterator[str]:
    """Where to look, the surest place first."""
    for part in map(_digits, declarations(reply)):
        first = first_sentence(part).rpartition("=")[2]
        yield _CLAUSE_END.split(first)[0]
        yield first
    text = _LIST_IN_A_LINE.sub(lambda listed: re.sub(r"\d", "", listed[0]), _digits(reply))
    if len(_LIST_NUMBER.findall(text)) > 1:
        text = _LIST_NUMBER.sub("", text)
    for sentence in reversed(sentences(text)):
        if total := _TOTAL.search(sentence):
            after = sentence[total.end() :].rpartition("=")[2].lstrip(":、 ")
            if total[0].isascii() and total[0] != "=":  # "6 in total" as well as "a total of 6"
                yield from filter(_TOTAL.search, _CLAUSE_END.split(sentence))
            yield _CLAUSE_END.split(after)[0]
            yield after
    yield from map(_digits, conclusions(reply))
    if len(bold := [part for part in map(_digits, emphasised(reply)) if _quantities(part)]) == 1:
        yield from bold if not bold[0].endswith(":") else ()
    if not gives_up(text):
        yield text
        # "There are 5 birds: 3 on the roof and 2 on the wall" leads with the whole.
        first = next(filter(_quantities, sentences(text)), "")
        if not first.startswith(("-", "•", "・")) and not re.search(r"\b(?:also|another|more)\b|も\d", text):
            yield re.split(r"[:(—]| - |, (?:including|of which)|そのうち|内訳", first)[0]


def _digits(text: str) -> str:
    return with_digits(plain(text).casefold())


def _quantities(text: str) -> list[Quantity]:
    found = [each for each in _NUMBER.finditer(text) if not is_denied(text, *each.span("digits"))]
    found = [
        each for each in found if not _is_ordinal(each) and not _A_PART.match(text, each.end("digits"))
    ] or found
    quantities = []
    for before, number, after in zip([None, *found], found, [*found[1:], None], strict=False):
        start, end = number.span("digits")
        left = text[before.end("digits") if before else 0 : start]
        right = text[end : after.start("digits") if after else None]
        vague = (
            _BOUND.search(left[-12:])
            or (before and _joins(left, text, before))
            or (after and _joins(right, text, number))
        )
        near = [_CLAUSE_END.split(left[-80:]), _CLAUSE_END.split(right[:80])]
        # Between two numbers of one clause, English words belong to the first and Japanese to the second.
        ahead = "" if before and len(near[0]) == 1 and left.isascii() else near[0][-1]
        behind = "" if after and len(near[1]) == 1 and not right.isascii() else near[1][0]
        quantities.append(
            Quantity(Decimal(number["digits"]), _unit(number), f"{ahead} {behind}", bool(vague))
        )
    return quantities


def _joins(gap: str, text: str, first: re.Match[str]) -> bool:
    between = gap == " and " and text.endswith("between ", 0, first.start("digits"))
    is_date = gap == "-" and len(first["digits"]) == 4
    return between or (bool(_EITHER.fullmatch(gap)) and not is_date)


def _is_ordinal(number: re.Match[str]) -> bool:
    return number["unit"] in ("st", "nd", "rd", "th") or number.string.startswith("目", number.end())


def _unit(number: re.Match[str]) -> str:
    word = (number["sign"] or number["unit"] or "").replace(" ", "")
    word = word.removesuffix("s") if len(word) > 3 or word == "kgs" else word
    is_unit = not word.isalpha() or not word.isascii() or bool(key_words(word))
    return _SAME_UNITS.get(word, word) if is_unit else ""


def _has(clause: str, word: str) -> bool:
    return bool(re.search(word_pattern(word), clause))


def _closest(found: Sequence[Quantity], words: Sequence[str], counts: bool) -> list[Quantity]:
    """Those with most of the question's words around them: the dogs of "2 cats and 3 dogs"."""
    # What is counted comes first in an English question, and last in a Japanese one.
    words = words if "".join(words).isascii() else words[::-1]
    has = [[_has(each.clause, word) for word in words] for each in found]
    shared = [(counts and any(each[:1]), sum(each)) for each in has]
    most = max(shared, default=None)
    return [each for each, count in zip(found, shared, strict=True) if count == most]
