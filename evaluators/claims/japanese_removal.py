"""The smallest cut that takes a claim out of Japanese prose: a word, a phrase, a clause or the sentence."""

import re
from dataclasses import replace

from evaluators.claims.grammar import Claim, Edit, Offsets
from evaluators.claims.japanese_clauses import Clause, clause_at, clauses, is_negated
from evaluators.claims.japanese_parse import Sentence, Word, parse, sentences
from evaluators.claims.japanese_phrases import (
    Phrase,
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
from evaluators.claims.japanese_vocabulary import EXISTING, STAYING
from evaluators.sentences import sentence_spans

_REFERS_BACK = re.compile("それ|その|これは|これら|彼|[^はが。]*(?:あります|います|ある|いる)。")
_DEGREE = re.compile(r"(?:とても|非常に|かなり|やや|少し|真っ|[濃薄淡]い|明るい|暗い|鮮やかな)?\Z")
_WRITTEN_BEFORE_A_NOUN = re.compile(
    "(?:と(?:書かれ|書い|記され|表示され|印刷され|刻まれ)(?:た|て[いあ]る)|という)(?![。、のがこ]|文字|\\Z)"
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
            cuts = (_from_list, _describing, _setting, _acted_on)
            return next(filter(None, (cut(sentence, phrase) for cut in cuts)), [])
        case "position" if phrase:
            return _describing(sentence, phrase) or _setting(sentence, phrase)
        case "action":
            verb = [word for word in sentence.words if word.end < end and word.role != "aux"][-1]
            return _relative_clause(sentence, verb) or _only_there(sentence, verb)
        case "writing":
            return _quotation(text, start - 1, end + 1)
    return []


def _quotation(text: str, start: int, end: int) -> list[Edit]:
    """One of several, or with the words that tie it to a noun: 「止まれ」と書かれた標識."""
    if joiner := re.match("[、とや]*(?=「)", text[end:]):
        return [Edit(start, end + joiner.end())]
    if joiner := re.search(r"(?<=」)[、とや]*\Z", text[:start]):
        return [Edit(joiner.start(), end)]
    link = _WRITTEN_BEFORE_A_NOUN.match(text, end)
    return [Edit(start, link.end())] if link and not text.endswith("で", 0, start) else []


def _modifier(text: str, start: int, end: int) -> list[Edit]:
    """赤い塔, 赤色の塔, 3隻の船."""
    degree = _DEGREE.search(text, 0, start)
    start, end = degree.start() if degree else start, end + (text[end] in "のなて")
    if text.endswith("くて", 0, start):  # 大きくて赤い塔
        return [Edit(start - 2, end, "い")]
    return [Edit(start, end)]


def _beginning(sentence: Sentence, phrase: Phrase) -> int:
    """With the A of AのB, and all that describes each."""
    while before := owner(sentence, phrase):
        phrase = before
    start = opening(sentence, phrase)
    for verb in sentence.children(phrase.head, "acl"):
        if not re.search("[は、]", sentence.text[sentence.reach(verb) : start]):
            start = min(start, sentence.reach(verb))
    return start - 2 * sentence.text.endswith(("この", "その", "あの"), 0, start)


def _has_more_before(sentence: Sentence, start: int) -> bool:
    """Such as a relative clause, which would pass to whatever came next."""
    if re.search(r"\d、\Z", sentence.text[:start]):  # 2、3匹の
        return True
    before = [word for word in sentence.words if word.end <= start][-1:]
    return any(w.form.startswith(("連体形", "終止形")) or w.text == "の" or w.tag == "連体詞" for w in before)


def _from_list(sentence: Sentence, phrase: Phrase) -> list[Edit]:
    start = _beginning(sentence, phrase)
    before = next((each for each in phrases(sentence) if next_in_list(sentence, each) == phrase), None)
    if following := next_in_list(sentence, phrase):
        if (place := owner(sentence, phrase)) and place.is_a_location:  # 机の上の is said of them all
            return [Edit(opening(sentence, phrase), opening(sentence, following))]
        return [] if _has_more_before(sentence, start) else [Edit(start, opening(sentence, following))]
    return [Edit(before.head.end, phrase.head.end)] if before and before.sort != "other" else []


def _describing(sentence: Sentence, phrase: Phrase) -> list[Edit]:
    """眼鏡の男性, 机の上の本 and 帽子をかぶった男性 keep their last noun."""
    whole = owned(sentence, phrase)
    if whole and whole.is_a_location:
        phrase, whole = whole, owned(sentence, whole)
    start = _beginning(sentence, phrase)
    if whole and not phrase.is_a_location and modifiers(sentence, whole):  # 髪の長い女性
        return []
    if whole and whole.sort != "other" and not _has_more_before(sentence, start):
        return [Edit(start, phrase.head.end + 1)]
    predicate = predicate_of(sentence, phrase)
    return _relative_clause(sentence, predicate) if predicate else []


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
    if (whole := owned(sentence, phrase)) and whole.is_a_location:
        phrase = whole
    particle, predicate = particle_of(sentence, phrase), predicate_of(sentence, phrase)
    if (
        not predicate
        or particle not in ("に", "には", "で", "では")
        or (particle[0] == "に" and predicate.norm not in STAYING)
    ):
        return []
    start, end = _beginning(sentence, phrase), phrase.head.end + len(particle)
    subjects = _things_doing(sentence, predicate)
    is_one_of_several = (
        sum(
            each.is_a_location
            for each in phrases(sentence)
            if clause_at(sentence, each.start) == clause_at(sentence, start)
        )
        > 1
    )
    if not subjects or is_one_of_several or _has_more_before(sentence, start):
        return []
    edits = [Edit(start, end + sentence.text.startswith("、", end))]
    if predicate.norm in EXISTING and sentence.text.startswith("は", subjects[0].end):  # 塔があります
        edits.append(Edit(subjects[0].end, subjects[0].end + 1, "が"))
    return sorted(edits, key=lambda edit: edit.start)


def _things_doing(sentence: Sentence, verb: Word) -> list[Word]:
    subjects = sentence.children(verb, "nsubj")
    return [word for word in subjects if (each := phrase_of(sentence, word)) and each.sort != "other"]


def _acted_on(sentence: Sentence, phrase: Phrase) -> list[Edit]:
    """男性が傘を持っています keeps its man."""
    verb = predicate_of(sentence, phrase)
    if not verb or any(word.start >= phrase.start for word in sentence.children(verb, "nsubj")):
        return []
    return _only_there(sentence, verb)


def _only_there(sentence: Sentence, verb: Word) -> list[Edit]:
    """猫が泳いでいます becomes 猫が写っています."""
    subjects, clause = _things_doing(sentence, verb), clause_at(sentence, verb.start)
    link = next((word for word in sentence.ending(verb) if word.text in ("て", "で")), None)
    if not (subjects and link and sentence.text.startswith(("い", "お"), link.end)) or is_negated(
        sentence, verb
    ):
        return []
    if subjects[-1].start < clause.start or sentence.text[subjects[-1].end] not in "がは":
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
    for _, further in following if claim.kind in ("object", "name") else ():
        if not _REFERS_BACK.match(text, end):
            break
        end = further
    return [Edit(start, end)]
