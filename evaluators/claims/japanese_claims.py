"""The claims in Japanese prose. Where the parse leaves a doubt, there is no claim."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from evaluators.claims.grammar import Claim, canonical
from evaluators.claims.japanese_clauses import clause_at, clauses, is_negated
from evaluators.claims.japanese_parse import Sentence, Word, parse, sentences
from evaluators.claims.japanese_phrases import (
    Modifier,
    Phrase,
    is_a_modifier,
    is_visible_quality,
    last_in_list,
    modifiers,
    next_in_list,
    opening,
    owned,
    owner,
    particle_of,
    phrase_of,
    phrases,
    predicate_of,
)
from evaluators.claims.japanese_positions import around, positions, subject_of
from evaluators.claims.japanese_questions import worded
from evaluators.claims.japanese_vocabulary import (
    AMOUNT,
    COLOURS,
    EXISTING,
    PICTURE,
    word_set,
)
from evaluators.claims.japanese_writing import writings

# After a noun: it is a likeness, an alternative or a contrast, and need not be there.
_ONLY_MENTIONED = re.compile(
    "[」』]?(?:など)?(?:のよう|の様[なに]|みたい|らし[きい]|っぽ|だ?と(?:思|"
    "見られ|考え)|[にと]似|に見え(?=る[^。、])|"
    "(?:で[はも]?|じゃ)(?:な[いく]|ありません)|なし|無し|抜き|以外|の代わり|"
    "より|とは?(?:異な|違)|と同[じ様]|と比|"
    "か(?![らけ])|、?(?:または|又は|あるいは|もしくは)|を(?:模|かたど|モチーフ|イメージ|思わせ|連想|待|探)|"
    "の(?:形|柄|模様|味|ため|ぬいぐるみ|置物|像|模型|人形|おもちゃ|マーク|"
    "ロゴ|キャラクター)|行き|方面|へ向か|に向か)"
)
_AN_ALTERNATIVE = re.compile(r"(?:または|又は|あるいは|もしくは|まるで)、?\Z")
_MATERIALS = word_set("木 石 紙 革 布 鉄 竹 金 銀 金属 ガラス プラスチック レンガ コンクリート 陶器")
_VIEWS = PICTURE | word_set("風景 景色 夜景 街並み 町並み 街 町 通り 都市 中心部 様子 姿 眺め 一部 夕暮れ")
_AMOUNT_AFTER = re.compile(rf"(?:[がはをも][、 ]?)?(?P<amount>{AMOUNT.pattern})(?!の)")
_ROUGHLY_BEFORE = re.compile(
    r"(?:約|およそ|少なくとも|もう|うちの?|他の|別の|[各第〜~,.数何百千万]|[\d一二三四五六七八九]、?)\Z"
)
_ROUGHLY_AFTER = re.compile("以[上下]|ほど|程|くらい|ぐらい|前後|目|ずつ|[かや〜~]|乗り|用|分|前|で(?!す)")
_PREDICATE = re.compile("(?:の色)?[はが]、?(?:とても|すべて|全て)?")
_ENDS_A_PREDICATE = re.compile(
    r"(?:です|だ|である)?(?:[。！が]|\Z)|で、|て?、|をして(?:いま[すし]|いる|おり)"
)
_NOT_ACTIONS = (EXISTING - {"見る"}) | word_set(
    """位置 広がる 示す 表す 表現 成る 為る 捉える 与える 含む 似る 異なる 続く 付く 入る 出る 作り出す
    醸し出す 演出 提供 強調 引き立てる 目立つ 楽しむ 向く 感ずる 行う 使う 備える 添える 囲む 占める 残る
    利用 使用 止まる 停車 駐車 住む 分かれる うつる 移る"""
)


def claims(text: str) -> list[Claim]:
    found, topic = [], ""
    for start, end in sentences(text):
        own, topic = _of_sentence(text[start:end], topic)
        found += [_moved(claim, start) for claim in own]
    return found


def _moved(claim: Claim, by: int) -> Claim:
    span, *focus = ((start + by, end + by) for start, end in (claim.span, *claim.focus))
    return replace(claim, span=span, focus=tuple(focus))


@lru_cache(maxsize=2048)
def _of_sentence(text: str, topic: str) -> tuple[tuple[Claim, ...], str]:
    """The topic is what the sentence before was about. With the claims comes the next topic."""
    sentence = parse(text)
    found = list(writings(sentence))
    written = [claim.span for claim in found]
    unquoted = [each for each in phrases(sentence) if not any(a <= each.start < b for a, b in written)]
    present = [each for each in unquoted if _is_present(sentence, each)]
    for phrase in unquoted:
        if phrase in present:
            found += _about(sentence, phrase)
        elif _is_denied(sentence, phrase):
            span = (phrase.start, phrase.end)
            found.append(worded("denial", span, span, phrase.text, "name" if phrase.sort == "place" else ""))
        found += positions(sentence, phrase, present, topic)
    found += (claim for word in sentence.words for claim in _actions(sentence, word, present))
    found = [claim for claim in found if not any(_counts_another(claim, other) for other in found)]
    found.sort(key=lambda claim: (claim.span[1], claim.kind not in ("object", "name")))
    if found and all(clause.mood == "stated" for clause in clauses(sentence)):
        found.append(worded("statement", (0, len(text)), (0, len(text)), text))
    return tuple(found), _topic(sentence, present)


def _counts_another(one: Claim, other: Claim) -> bool:
    """Neither 手前に1機 nor 奥に2機 is the number in the picture."""
    return one.kind == other.kind == "count" and one.subject == other.subject and one.focus != other.focus


def _topic(sentence: Sentence, present: list[Phrase]) -> str:
    """The one thing or place that a sentence brings in, as in 東京タワーです or 塔があります."""
    main = [each for each in present if each.head.role in ("ROOT", "nsubj") and each.sort != "person"]
    listed = any(next_in_list(sentence, each) in main for each in present)
    named = [each for each in main if each.head.role == "ROOT"] or main
    return named[0].text if len(named) == 1 and not listed else ""


def _is_only_mentioned(sentence: Sentence, phrase: Phrase) -> bool:
    """Also if the phrase that it leads up to is: the 猫 of 猫の耳のような."""
    if _AN_ALTERNATIVE.search(sentence.text, 0, opening(sentence, phrase)):
        return True
    following: Phrase | None = phrase
    while following:
        if _ONLY_MENTIONED.match(sentence.text, following.head.end):
            return True
        following = owned(sentence, following) or next_in_list(sentence, following)
    return False


def _is_present(sentence: Sentence, phrase: Phrase) -> bool:
    mood, particle = (
        clause_at(sentence, phrase.start).mood,
        particle_of(sentence, last_in_list(sentence, phrase)),
    )
    if phrase.sort == "other" or mood == "aside" or _is_only_mentioned(sentence, phrase):
        return False
    if mood == "request" and particle not in ("は", "として"):  # it may ask for what is not there
        return False
    if (whole := owned(sentence, phrase)) and not _is_there_as_owner(phrase, whole):
        return False
    if is_a_modifier(sentence, phrase.start):
        return False  # オレンジの服
    predicate = predicate_of(sentence, phrase)
    if predicate and is_negated(sentence, predicate):
        return (
            predicate.norm not in EXISTING - {"見る"}
            and particle in ("は", "が")
            and phrase.head.role == "nsubj"
        )
    return True


def _is_there_as_owner(phrase: Phrase, whole: Phrase) -> bool:
    if phrase.sort != "place":
        return not (phrase.text in _MATERIALS and whole.sort == "thing")
    # 日本の車 may be anywhere, and 京都の文化 is nowhere.
    is_located = whole.sort == "thing" and phrase.head.entity != "Country"
    return is_located or whole.sort == "place" or whole.text in _VIEWS or whole.is_a_location


def _is_denied(sentence: Sentence, phrase: Phrase) -> bool:
    """Absent from the whole picture: 机の上に猫はいません and 白い猫はいません leave room for a cat."""
    if phrase.sort not in ("thing", "place") or clause_at(sentence, phrase.start).mood != "stated":
        return False
    last = last_in_list(sentence, phrase)
    if (whole := owned(sentence, last)) and whole.text == "姿":
        last = whole
    predicate = predicate_of(sentence, last)
    if not predicate or predicate.norm not in EXISTING or not is_negated(sentence, predicate):
        return False
    if not re.fullmatch(
        "(?:など)?[はがも]、?(?:どこにも|全く|まったく)?", sentence.text[last.head.end : predicate.start]
    ):
        return False
    first = next(each for each in phrases(sentence) if each == phrase or last_in_list(sentence, each) == last)
    clause = clause_at(sentence, phrase.start)
    whole_picture = (
        rf"(?:また|しかし|ただし|なお|いいえ)?、?(?:この)?(?:(?:{'|'.join(PICTURE)})(?:の中)?に?は?、?)?"
    )
    ending = sentence.text[predicate.start : clause.end]
    return (
        bool(re.fullmatch(whole_picture, sentence.text[clause.start : first.start]))
        and opening(sentence, phrase) == phrase.start
        and bool(re.fullmatch(r"[^、。]{0,6}(?:ません|ない(?:です)?|なく|ず)(?:が|けど)?[、。！]?", ending))
    )


def _about(sentence: Sentence, phrase: Phrase) -> Iterator[Claim]:
    span = (phrase.start, phrase.end)
    if phrase.sort != "thing":
        yield worded("name", span, span, phrase.text, "person" if phrase.sort == "person" else "")
        return
    yield worded("object", span, span, phrase.text)
    predicate = predicate_of(sentence, phrase)
    if clause_at(sentence, phrase.start).mood != "stated" or (predicate and is_negated(sentence, predicate)):
        return
    for each in (*_own_modifiers(sentence, phrase), *_said_after(sentence, phrase)):
        focus = (each.start, each.end)
        if each.is_amount:
            yield from _count(sentence, phrase, each)
        elif is_visible_quality(sentence, each, phrase):
            value = canonical(each.text, COLOURS)
            yield worded("attribute", around(span, focus), focus, phrase.text, value, each.text)


def _own_modifiers(sentence: Sentence, phrase: Phrase) -> list[Modifier]:
    """Not the 長い of 髪の長い女性, nor the 二人 of 二人の眼鏡の男性."""
    whole = owned(sentence, phrase)
    rival = whole.head.index if whole and whole.sort == "thing" else None
    own = []
    for each in modifiers(sentence, phrase):
        word = next(word for word in sentence.words if word.end >= each.end)
        if each.is_amount:  # 赤い服を着た may stand between a number and the people whom it counts
            is_own = rival is None and (
                particle_of(sentence, phrase) != "を" or word.head == phrase.head.index
            )
        else:
            before = owner(sentence, phrase)
            has_subject = any(w.end + 1 == each.start for w in sentence.children(word, "nsubj"))
            may_have_one = before and before.sort == "thing" and before.head.end + 1 == each.start
            is_own = word.head != rival and not (has_subject or may_have_one)
        if is_own:
            own.append(each)
    return own


def _said_after(sentence: Sentence, phrase: Phrase) -> Iterator[Modifier]:
    """猫が三匹, or 空は青い."""
    text, end = sentence.text, phrase.head.end
    if found := _AMOUNT_AFTER.match(text, end):
        is_listed = any(next_in_list(sentence, each) == phrase for each in phrases(sentence))
        if not (is_listed and found.start("amount") > end):  # 猫と犬が三匹 are three in all
            yield Modifier(*found.span("amount"), found["amount"])
    elif link := _PREDICATE.match(text, end):
        ends = [word.end for word in sentence.words if word.start >= link.end()][:2]
        if last := next((each for each in ends if _ENDS_A_PREDICATE.match(text, each)), None):
            yield Modifier(link.end(), last, re.sub(r"く\Z", "い", text[link.end() : last]))


def _count(sentence: Sentence, phrase: Phrase, amount: Modifier) -> Iterator[Claim]:
    text, value = sentence.text, _number(amount.text)
    if _ROUGHLY_BEFORE.search(text, 0, amount.start) or _ROUGHLY_AFTER.match(text, amount.end):
        return
    if any(word.tag.startswith("動詞") for word in sentence.children(phrase.head, "acl")):
        return  # 座っている二人の男性 may be two of many
    if re.search(f"に(?:{AMOUNT.pattern})、", text[: amount.start]):
        return  # 右に三匹、左に四匹の猫
    sort = owner(sentence, phrase)
    if sort and not (sort.is_a_location or sort.text in PICTURE or is_a_modifier(sentence, sort.start)):
        return  # 野菜の天ぷら are not all of the 天ぷら
    predicate = predicate_of(sentence, phrase)
    if value == "1" and amount.start < phrase.start and not (predicate and predicate.norm in EXISTING):
        return  # 一人の男性 is "a man"
    described = "".join(
        each.text if each.text.endswith("い") else f"{each.text}の"
        for each in _own_modifiers(sentence, phrase)
        if is_visible_quality(sentence, each, phrase)
    )
    focus = (amount.start, amount.end)
    span = around((phrase.start, phrase.end), focus)
    yield worded("count", span, focus, described + phrase.text, value, amount.text)


def _number(amount: str) -> str:
    amount = unicodedata.normalize("NFKC", amount).replace("ひと", "一").replace("ふた", "二")
    if digits := re.match(r"\d+", amount):
        return str(int(digits[0]))
    number = 0
    for numeral in re.findall("[一二三四五六七八九十]", amount):
        number = (number or 1) * 10 if numeral == "十" else number + int(unicodedata.numeric(numeral))
    return str(number)


def _actions(sentence: Sentence, verb: Word, present: list[Phrase]) -> Iterator[Claim]:
    """What is going on, as 〜ている says. A passive tells of no doer."""
    ending = sentence.ending(verb)
    forms = [word.norm for word in ending if word.norm != "為る"]
    if forms[:2] not in (["て", "居る"], ["で", "居る"], ["て", "おる"]) or verb.role in ("aux", "fixed"):
        return
    if (
        verb.norm in _NOT_ACTIONS
        or is_negated(sentence, verb)
        or clause_at(sentence, verb.start).mood != "stated"
    ):
        return
    subject = subject_of(sentence, verb)
    doer = phrase_of(sentence, subject) if subject else None
    if not doer or doer not in present or doer.sort != "thing":
        return
    start, targets = verb.start, [phrase_of(sentence, each) for each in sentence.children(verb, "obj")]
    for each in present:
        if each != doer and sentence.text[each.end : verb.start] in ("を", "に"):
            start = each.start
    if targets and (start == verb.start or targets[-1] not in present):
        return
    end = next(word.end for word in ending if word.text in ("て", "で"))
    focus, doing = (start, end), sentence.text[start:end] + "いる"
    for each in present:  # both do it in 猫と犬が座っている
        if each.sort == "thing" and doer in (each, last_in_list(sentence, each)):
            yield worded("action", around((each.start, each.end), focus), focus, each.text, doing)
