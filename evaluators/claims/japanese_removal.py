"""The smallest cut that takes a claim out of Japanese prose: a word, a phrase, a clause or the sentence."""

import re
from dataclasses import replace

from evaluators.claims.grammar import Claim, Edit, Offsets
from evaluators.claims.japanese_clauses import Clause, clause_at, clauses
from evaluators.claims.japanese_parse import Sentence, Word, parse, sentences
from evaluators.claims.japanese_phrases import (
    Phrase,
    next_in_list,
    opening,
    owned,
    owner,
    particle_of,
    phrases,
    predicate_of,
)
from evaluators.claims.japanese_vocabulary import EXISTING, RELATIONS, SIDE, STAYING
from evaluators.sentences import sentence_spans

_REFERS_BACK = re.compile("それ|その|これは|これら|彼")
_DEGREE = re.compile(r"(?:とても|非常に|かなり|やや|少し|真っ|[濃薄淡]い|明るい|暗い|鮮やかな)?\Z")
_WRITTEN_BEFORE_A_NOUN = re.compile(
    "」(?:と(?:書かれ|書い|記され|表示され|印刷され|刻まれ)(?:た|て[いあ]る)|という)(?![。、のがこ]|文字|\\Z)"
)
# How a clause ends once the next is gone: politely, and plainly.
_ENDINGS = (
    (r"(?<=[すんたるい])(?:が|けど|けれど|ので|から|し)、?\Z", "", ""),
    (r"(?<=[てで])(?:おり|いて)、\Z", "います", "いる"),
    (r"あ(?:り|って)、\Z", "あります", "ある"),
    (r"(?<=[がも])いて、\Z", "います", "いる"),
    (r"(?<=[赤青白黒色き高長広])くて?、\Z", "いです", "い"),
    (r"(?<![んい])で、\Z", "です", "だ"),
)


def removal(text: str, claim: Claim) -> list[Edit]:
    """Within a sentence if that leaves it grammatical, and otherwise the sentence."""
    start, end = next(span for span in sentences(text) if span[1] > claim.focus[0][0])
    focus = (claim.focus[0][0] - start, claim.focus[-1][1] - start)
    sentence = parse(text[start:end])
    edits = [] if claim.kind == "statement" else _words(sentence, claim, focus) or _clause(sentence, focus[0])
    return [replace(e, start=e.start + start, end=e.end + start) for e in edits] or _sentence(text, claim)


def _words(sentence: Sentence, claim: Claim, focus: Offsets) -> list[Edit]:
    text, (start, end) = sentence.text, focus
    phrase = next((each for each in phrases(sentence) if each.start < end <= each.head.end), None)
    match claim.kind:
        case "attribute" | "count" if claim.focus[-1][1] < claim.span[1]:
            return _modifier(text, start, end)
        case "count" if not re.match(r"です|だ|[。、]|\Z", text[end:]):
            return [Edit(start, end + text.startswith(("も", " "), end))]
        case "object" | "name" | "denial" if phrase:
            return _from_list(sentence, phrase) or _describing(sentence, phrase) or _setting(sentence, phrase)
        case "position" if phrase:
            return _describing(sentence, phrase) or _setting(sentence, phrase)
        case "action":
            verb = [word for word in sentence.words if word.end < end and word.role != "aux"][-1]
            return _relative_clause(sentence, verb) or _only_there(sentence, verb)
        case "writing" if (link := _WRITTEN_BEFORE_A_NOUN.match(text, end)) and not text.endswith(
            ("」", "」と", "」や", "」、", "で"), 0, start - 1
        ):
            return [Edit(start - 1, link.end())]
    return []


def _modifier(text: str, start: int, end: int) -> list[Edit]:
    """赤い塔, 赤色の塔, 3隻の船."""
    degree = _DEGREE.search(text, 0, start)
    start, end = degree.start() if degree else start, end + (text[end] in "のなて")
    if text.endswith("くて", 0, start):  # 大きくて赤い塔
        return [Edit(start - 2, end, "い")]
    return [Edit(start, end)]


def _beginning(sentence: Sentence, phrase: Phrase) -> int:
    """With the A of AのB, and the modifiers of each."""
    while before := owner(sentence, phrase):
        phrase = before
    start = opening(sentence, phrase)
    return start - 2 * sentence.text.endswith(("この", "その", "あの"), 0, start)


def _has_more_before(sentence: Sentence, start: int) -> bool:
    """Such as a relative clause, which would pass to whatever came next."""
    before = [word for word in sentence.words if word.end <= start][-1:]
    return any(w.form.startswith(("連体形", "終止形")) or w.text == "の" or w.tag == "連体詞" for w in before)


def _from_list(sentence: Sentence, phrase: Phrase) -> list[Edit]:
    start = opening(sentence, phrase)
    before = next((each for each in phrases(sentence) if next_in_list(sentence, each) == phrase), None)
    if following := next_in_list(sentence, phrase):
        return [] if _has_more_before(sentence, start) else [Edit(start, opening(sentence, following))]
    return [Edit(before.head.end, phrase.head.end)] if before else []


def _describing(sentence: Sentence, phrase: Phrase) -> list[Edit]:
    """眼鏡の男性, 机の上の本 and 帽子をかぶった男性 keep their last noun."""
    whole = owned(sentence, phrase)
    if whole and _is_a_place(whole):
        phrase, whole = whole, owned(sentence, whole)
    start = _beginning(sentence, phrase)
    if whole and whole.sort != "other" and not _has_more_before(sentence, start):
        return [Edit(start, phrase.head.end + 1)]
    predicate = predicate_of(sentence, phrase)
    return _relative_clause(sentence, predicate) if predicate else []


def _is_a_place(phrase: Phrase) -> bool:
    return phrase.text in RELATIONS or bool(SIDE.fullmatch(phrase.text))


def _relative_clause(sentence: Sentence, verb: Word) -> list[Edit]:
    end = [verb, *sentence.ending(verb)][-1].end
    described = [
        each for each in phrases(sentence) if opening(sentence, each) == end and each.sort != "other"
    ]
    if verb.role != "acl" or not described:
        return []
    start = sentence.reach(verb)
    # The parser may give it the sentence's own topic, or an earlier clause.
    return (
        []
        if re.search("[は、]", sentence.text[start:end]) or _has_more_before(sentence, start)
        else [Edit(start, end)]
    )


def _setting(sentence: Sentence, phrase: Phrase) -> list[Edit]:
    """ソファの上に, or 公園で: the sentence stands without it."""
    if (whole := owned(sentence, phrase)) and _is_a_place(whole):
        phrase = whole
    particle, predicate = particle_of(sentence, phrase), predicate_of(sentence, phrase)
    if (
        not predicate
        or particle not in ("に", "には", "で", "では")
        or (particle[0] == "に" and predicate.norm not in STAYING)
    ):
        return []
    start, end = _beginning(sentence, phrase), phrase.head.end + len(particle)
    subjects = sentence.children(predicate, "nsubj")
    if not subjects or _has_more_before(sentence, start):
        return []
    edits = [Edit(start, end + sentence.text.startswith("、", end))]
    if predicate.norm in EXISTING and sentence.text.startswith("は", subjects[0].end):  # 塔があります
        edits.append(Edit(subjects[0].end, subjects[0].end + 1, "が"))
    return sorted(edits, key=lambda edit: edit.start)


def _only_there(sentence: Sentence, verb: Word) -> list[Edit]:
    """猫が泳いでいます becomes 猫が写っています."""
    subjects, clause = sentence.children(verb, "nsubj"), clause_at(sentence, verb.start)
    link = next(word for word in sentence.ending(verb) if word.text in ("て", "で"))
    if not subjects or subjects[-1].start < clause.start or sentence.text[subjects[-1].end] not in "がは":
        return []
    return [Edit(subjects[-1].end, link.end, "が写って")]


def _clause(sentence: Sentence, position: int) -> list[Edit]:
    every, clause = clauses(sentence), clause_at(sentence, position)
    if clause != every[-1]:
        following = every[every.index(clause) + 1]
        return [Edit(clause.start, clause.end)] if _stands_alone(sentence, following) else []
    for ending, polite, plain in _ENDINGS:
        if found := re.search(ending, sentence.text[: clause.start]):
            is_polite = re.search("ま[すせし]|です", sentence.text[clause.start :])
            return [Edit(found.start(), len(sentence.text.rstrip("。！")), polite if is_polite else plain)]
    return []


def _stands_alone(sentence: Sentence, clause: Clause) -> bool:
    """It has a subject of its own, and does not point back."""
    has_subject = any(clause.start <= w.start < clause.end and w.role == "nsubj" for w in sentence.words)
    return has_subject and not _REFERS_BACK.match(sentence.text, clause.start)


def _sentence(text: str, claim: Claim) -> list[Edit]:
    (start, end), *following = (span for span in sentence_spans(text) if span[1] >= claim.span[1])
    for _, further in following if claim.kind == "object" else ():
        if not _REFERS_BACK.match(text, end):
            break
        end = further
    return [Edit(start, end)]
