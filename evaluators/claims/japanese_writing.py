"""The words that a Japanese sentence says are written in the picture."""

import re
from collections.abc import Iterator

from evaluators.claims.grammar import Claim
from evaluators.claims.japanese_clauses import QUOTATION, clause_at
from evaluators.claims.japanese_parse import Sentence
from evaluators.claims.japanese_phrases import (
    opening,
    phrases,
)
from evaluators.claims.japanese_questions import worded

_MORE_QUOTATIONS = re.compile(rf"(?:[、とや]{{0,2}}(?:{QUOTATION.pattern})|（[^（）]*）)+")
_IS_WRITTEN = re.compile(
    "(?:など)?(?:[とが](?:[^、。「」]{1,8}で|大きく)?(?:書[かい]|記さ|記載|"
    "表[示記]|印[刷字]|刻ま|描か|読め|あ[りる])|"
    "(?:という|といった|との|の)[^、。「」]{0,6}?(?:文字|単語|ロゴ|表[示記]|"
    "テキスト|数字|看板|標識)|を(?:表示|示して))"
)
_WRITING_IS = re.compile(r"(?:書かれて(?:いる|ある)(?:の|文字|言葉|単語)|文字|テキスト)は、?\Z")


def writings(sentence: Sentence) -> Iterator[Claim]:
    text = sentence.text
    for quoted in QUOTATION.finditer(text):
        more = _MORE_QUOTATIONS.match(text, quoted.end())
        start, end = quoted.start(), more.end() if more else quoted.end()
        clause, words = clause_at(sentence, start), quoted[0][1:-1]
        is_written = _IS_WRITTEN.match(text, end) or _WRITING_IS.search(text, 0, start)
        is_denied = re.search("ません|ない|なく", text[end : clause.end])
        if is_written and words.strip() and clause.mood == "stated" and not is_denied:
            focus = (start + 1, quoted.end() - 1)
            yield worded("writing", focus, focus, _surface(sentence, start, end), words)


def _surface(sentence: Sentence, start: int, end: int) -> str:
    """The 看板 of 「…」と書かれた看板, or else of 看板には「…」."""
    for each in reversed(phrases(sentence)):
        follows = re.fullmatch(".{1,7}[たる]", sentence.text[end : opening(sentence, each)])
        precedes = re.fullmatch("(?:には?|が|は)、?", sentence.text[each.end : start])
        if each.sort == "thing" and (follows or precedes):
            return each.text
    return ""
