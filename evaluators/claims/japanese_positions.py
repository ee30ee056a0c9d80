"""Where a Japanese sentence says that things are: on a side of the picture, or by another thing."""

import re
from collections.abc import Iterator

from evaluators.claims.grammar import Claim, Offsets
from evaluators.claims.japanese_clauses import clause_at, is_negated
from evaluators.claims.japanese_parse import Sentence, Word
from evaluators.claims.japanese_phrases import (
    Phrase,
    last_in_list,
    next_in_list,
    opening,
    owned,
    owner,
    particle_of,
    phrase_of,
    phrases,
    predicate_of,
)
from evaluators.claims.japanese_questions import worded
from evaluators.claims.japanese_vocabulary import (
    PICTURE,
    RELATIONS,
    SIDE,
    STAYING,
)


def subject_of(sentence: Sentence, predicate: Word) -> Word | None:
    """Its own, or the noun that its clause describes, or the subject that it shares with the next clause."""
    if subjects := sentence.children(predicate, "nsubj"):
        return subjects[-1]
    head = sentence.words[predicate.head]
    if predicate.role == "acl":
        return head
    shared = subject_of(sentence, head) if predicate.role == "advcl" and head.role != "acl" else None
    return shared if shared and shared.index < predicate.index else None


def around(one: Offsets, other: Offsets) -> Offsets:
    return min(one[0], other[0]), max(one[1], other[1])


def positions(sentence: Sentence, place: Phrase, present: list[Phrase], topic: str) -> Iterator[Claim]:
    text = sentence.text
    said = text[place.start : place.head.end]
    side, landmark = SIDE.fullmatch(said), owner(sentence, place)
    if not (side or said in RELATIONS) or clause_at(sentence, place.start).mood != "stated":
        return
    focus = (place.start, place.head.end)
    follows_another = text.endswith(("の", "から見て", "のすぐ", "の少し"), 0, place.start)
    if side and (landmark.text in PICTURE if landmark else not follows_another):
        value = "left" if side["side"] == "左" else "right"
        focus = (place.start + side.start("side"), place.head.end)
    elif landmark in present and landmark:
        value, focus = f"{landmark.text}の{said}", (landmark.start, place.head.end)
    else:
        return
    for thing in _placed(sentence, place):
        if thing is None and topic:
            yield worded("position", focus, focus, topic, value)
        elif (
            thing and thing in present and thing.sort != "person" and not value.startswith(f"{thing.text}の")
        ):
            yield worded("position", around((thing.start, thing.end), focus), focus, thing.text, value)


def _placed(sentence: Sentence, place: Phrase) -> list[Phrase | None]:
    """What is said to be at a place. None stands for a subject that is left out."""
    thing = owned(sentence, place)
    if thing and thing.text != "方":  # 左の男性; but 左の男性の帽子 and 左手の傘 say less
        return [] if owned(sentence, thing) or place.text.endswith("手") else [thing]
    predicate = _locating_predicate(sentence, place, thing or place)
    if not predicate or is_negated(sentence, predicate):
        return []
    if beside := _placed_beside(sentence, thing or place):
        return [beside]
    between = [each for each in phrases(sentence) if place.start < each.start < predicate.start]
    if any(each.is_a_location for each in between) and particle_of(sentence, place):
        return []
    subject = subject_of(sentence, predicate)
    if subject is None or subject.text in ("それ", "これ"):
        has_another = re.search("(?<![にでれ])[はが]", sentence.text[: predicate.start])
        return [] if has_another else [None]
    last = phrase_of(sentence, subject)
    return [each for each in phrases(sentence) if last_in_list(sentence, each) == last]


def _locating_predicate(sentence: Sentence, place: Phrase, marked: Phrase) -> Word | None:
    """None for 右に曲がる or 右手で持つ, and where it is an object that is put there."""
    particle = particle_of(sentence, marked)
    if particle in ("です", "だ"):
        return marked.head
    predicate = predicate_of(sentence, marked)
    if particle in ("で", "では"):
        return None if place.text.endswith("手") else predicate
    if not predicate or particle not in ("に", "には", "にも", "") or sentence.children(predicate, "obj"):
        return None
    return predicate if predicate.norm in STAYING or place.text in RELATIONS else None


def _placed_beside(sentence: Sentence, place: Phrase) -> Phrase | None:
    """By word order alone, since the parser loses its way in 左に猫、右に犬 and 猫は左、犬は右."""
    text, end = sentence.text, place.head.end
    for each in phrases(sentence):
        led_by = text[end : opening(sentence, each)]
        if re.fullmatch("に(?:ある|いる|見える|写っている)のは、?", led_by) and not owned(sentence, each):
            return each
        if (
            not next_in_list(sentence, each)
            and re.fullmatch("には?、?", led_by)
            and text.startswith(("、", "が"), each.head.end)
        ):
            return each
        if re.fullmatch("[はが](?:画像の|写真の)?", text[each.head.end : place.start]) and text.startswith(
            ("、", "に、"), end
        ):
            return each
    return None
