"""The smallest cut that takes a claim out of English prose and leaves a sentence that reads.

Tried in turn: the word alone, its place in a list, the phrase or clause that brings it in, the sentence.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from textblob.en.inflect import pluralize

from evaluators.claims.english_lexicon import word_set
from evaluators.claims.english_words import Word, article_for, tagged
from evaluators.claims.grammar import Claim, Edit
from evaluators.sentences import sentence_spans

_DETERMINERS = word_set("its his her their this that these those another any")
_JOINERS = word_set("and or")
_NEEDING_TWO = word_set("each both together between either")
_GUESSES = word_set("likely possibly probably perhaps")
_SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does"}
# What follows one of these only adds to a sentence that is whole already.
_ASIDE = re.compile(
    r",? (?:along with|as well as|such as|including|with|without|near|next to|beside|behind|in front of|"
    r"under|underneath|beneath|above|below|on top of|on|in|inside|at|by|against|around|from|"
    r"which|where|while|likely|possibly|probably|perhaps|and)\b|"
    r", (?:but|given|(?:[a-z]+ly )?[a-z]+(?:ing|ed))\b|;"
)
_REFERS_BACK = re.compile(r"(?:It|Its|They|Their|He|She|His|Her|These|This|Both|One|The other|Each)\b")
_NOT_A_THING = re.compile(r"(?:It (?:is|appears|seems) (?:\w+ )?that|This (?:image|picture|photo|scene))")


@dataclass(frozen=True)
class _Sentence:
    start: int
    end: int  # after the spaces that follow it
    words: Sequence[Word]


def removal(text: str, claim: Claim) -> list[Edit]:
    spans, words = sentence_spans(text), tagged(text)
    sentences = [_Sentence(a, b, [w for w in words if a <= w.span[0] < b]) for a, b in spans]
    place = next(i for i, each in enumerate(sentences) if claim.focus[0][0] < each.end)
    words = list(sentences[place].words)
    first = next(i for i, word in enumerate(words) if word.span[0] >= claim.focus[0][0])
    last = max(i for i, word in enumerate(words) if word.span[1] <= claim.focus[-1][1])
    if claim.kind == "object":
        while _role_at(words, last + 1) == "noun":  # "a dining area" is a claim about dining
            last += 1
        edits = (
            _from_list(words, first, last)
            or _inserted(words, first, last)
            or _aside(text, words, first, last)
        )
    elif claim.focus[-1][1] < claim.span[1]:
        edits = _modifier(words, first)
    else:
        edits = _predicate(words, first) or _aside(text, words, first, last)
    return edits or _whole(text, sentences, place, claim.kind == "object")


def _between(words: Sequence[Word], first: int, following: int, text: str = "") -> list[Edit]:
    """Up to the word that follows, which inherits a capital."""
    start, after = words[first].span[0], words[following]
    if first == 0:
        opening = text + after.text[0]
        return [Edit(start, after.span[0] + 1, opening[0].upper() + opening[1:])]
    return [Edit(start, after.span[0], text)]


def _modifier(words: Sequence[Word], place: int) -> list[Edit]:
    """A number or an adjective before its noun."""
    first, following = place, place + 1
    while first and words[first - 1].tag == "RB" and words[first - 1].lower not in ("also", "there", "not"):
        first -= 1  # "very tall", "about five"
    while words[following].lower in (",", "and"):
        following += 1
    if following == place + 1:  # the last of "tall, red and white"
        joined = first
        while joined and words[joined - 1].lower in (",", "and"):
            joined -= 1
        if 0 < joined < first and words[joined - 1].role == "adjective":
            return [Edit(words[joined - 1].span[1], words[place].span[1])]
    if first and words[first - 1].lower in ("a", "an"):
        article = article_for(words[following].text)
        if article != words[first - 1].lower:
            return _between(words, first - 1, following, f"{article} ")
    elif words[place].lower in ("one", "1") and not (first and words[first - 1].role == "article"):
        return _between(words, first, following, f"{article_for(words[following].text)} ")
    return _between(words, first, following)


def _predicate(words: Sequence[Word], place: int) -> list[Edit]:
    """One of the two in "is tall and red"."""
    if [w.lower for w in words[place + 1 : place + 2]] == ["and"] and _role_at(
        words, place + 2
    ) == "adjective":
        return _between(words, place, place + 2)
    if words[place - 1].lower == "and" and _role_at(words, place - 2) == "adjective":
        return [Edit(words[place - 2].span[1], words[place].span[1])]
    return []


def _role_at(words: Sequence[Word], place: int) -> str:
    return words[place].role if 0 <= place < len(words) else ""


def _phrase_start(words: Sequence[Word], first: int) -> int:
    """Of the noun phrase whose nouns start at `first`."""
    while first:
        word = words[first - 1]
        if word.role == "article" or word.lower in _DETERMINERS:
            return first - 1
        between_adjectives = (
            word.lower in (",", "and") and _role_at(words, first - 2) == words[first].role == "adjective"
        )
        participle = word.tag in ("VBG", "VBN") and _role_at(words, first - 2) in ("article", "adjective")
        if word.role == "other" and not (between_adjectives or participle):
            break
        first -= 1
    return first


def _phrase_end(words: Sequence[Word], first: int) -> int | None:
    """The last noun of a plain noun phrase that starts at `first`, if one does."""
    for last in range(first, len(words)):
        if words[last].role == "noun" and _role_at(words, last + 1) != "noun":
            return last if _phrase_start(words, last) == first else None
    return None


def _listed(words: Sequence[Word], first: int, last: int) -> list[tuple[int, int]]:
    """The first and last word of each phrase in this one's list: "a cup, a fork and plates"."""
    phrases = [(_phrase_start(words, first), last)]
    while not _has_joiner(words, phrases[-2:]):
        start = after = phrases[-1][1] + 1
        while start < len(words) and words[start].lower in (",", *_JOINERS):
            start += 1
        if start == after or (end := _phrase_end(words, start)) is None:
            break
        phrases.append((start, end))
    while True:
        end = phrases[0][0] - 1
        joiners = (",",) if len(phrases) > 1 else (",", *_JOINERS)
        while end >= 0 and words[end].lower in joiners:
            end -= 1
        if end == phrases[0][0] - 1 or _role_at(words, end) != "noun":
            break
        start = _phrase_start(words, end)
        if start and words[start - 1].tag == "IN" and not _has_verb(words[:start]):  # "On the table, a cup"
            break
        phrases.insert(0, (start, end))
    # In "a cup, and the fork is bent" the last is the subject of another clause.
    new_clause = _has_verb(words[: phrases[0][0]]) and _has_verb(
        words[phrases[-1][1] + 1 : phrases[-1][1] + 2]
    )
    new_clause |= len(phrases) == 2 and words[phrases[0][1] + 1].text == ","
    return phrases if _has_joiner(words, phrases[-2:]) and not new_clause else []


def _has_joiner(words: Sequence[Word], phrases: Sequence[tuple[int, int]]) -> bool:
    return len(phrases) == 2 and words[phrases[1][0] - 1].lower in _JOINERS


def _has_verb(words: Sequence[Word]) -> bool:
    return any(word.finite for word in words)


def _from_list(words: Sequence[Word], first: int, last: int) -> list[Edit]:
    if not (phrases := _listed(words, first, last)):
        return []
    if len(phrases) == 2 and any(word.lower in _NEEDING_TWO for word in words):
        return []
    place = next(i for i, (_, end) in enumerate(phrases) if end == last)
    start, joiner = phrases[place][0], words[phrases[-1][0] - 1]
    if place < len(phrases) - 1:
        following = phrases[place + 1][0]
        if place == 0:
            shared = (
                words[start].role == "article" and words[following].role != "article"
            )  # "a knife and fork"
            bare = shared and (words[start].lower == "the" or not words[phrases[1][1]].plural)
            article = "the" if words[start].lower == "the" else article_for(words[following].text)
            edits = _between(words, start, following, f"{article} " if bare else "")
        else:
            edits = [Edit(words[phrases[place - 1][1]].span[1], words[last].span[1])]
        if len(phrases) == 3 and words[phrases[-1][0] - 2].text == ",":  # two take no comma
            edits.append(Edit(*words[phrases[-1][0] - 2].span))
    else:
        if _goes_on(words[last + 1 :]):
            return []  # what follows is about this one, and would pass to its neighbour
        edits = [Edit(words[phrases[-2][1]].span[1], words[last].span[1])]
        if len(phrases) > 2:
            comma = words[phrases[-2][0] - 1]
            serial = len(phrases) > 3 and words[phrases[-1][0] - 2].text == ","
            edits.append(Edit(*comma.span, f"{',' * serial} {joiner.text}"))
    left = [phrase for phrase in phrases if phrase != phrases[place]]
    return edits + (_agreement(words, phrases, words[left[0][1]]) if len(left) == 1 else [])


def _goes_on(after: Sequence[Word]) -> bool:
    """Whether these words say more about the noun before them: "with a lid", "riding a bike"."""
    following = after[0] if after else None
    if following is None or following.text in ",.;!?" or following.finite:
        return False
    return following.lower in ("with", "of", "that") or following.tag not in ("IN", "TO", "VB")


def _inserted(words: Sequence[Word], first: int, last: int) -> list[Edit]:
    """In the middle of a sentence: "A man with a hat is", "a child, likely a toddler, stands"."""
    start = _phrase_start(words, first)
    if start < 2 or last + 1 == len(words):
        return []
    lead, following = words[start - 1], words[last + 1]
    if lead.lower in _GUESSES and words[start - 2].text == following.text == ",":
        return [Edit(words[start - 2].span[0], following.span[1])]
    in_subject = following.finite and words[start - 2].role == "noun" and not _has_verb(words[:start])
    if in_subject and lead.tag == "IN" and lead.lower != "of":
        return [Edit(words[start - 2].span[1], words[last].span[1])]
    return []


def _agreement(words: Sequence[Word], phrases: Sequence[tuple[int, int]], noun: Word) -> list[Edit]:
    """The verb of a list that is now one thing."""
    before, after = words[: phrases[0][0]], words[phrases[-1][1] + 1 :]
    if [word.lower for word in before[-2:-1]] == ["there"] and before[-1].lower in ("is", "are"):
        verb = "are" if noun.plural else "is"
        return [Edit(*before[-1].span, verb)] if verb != before[-1].lower else []
    if noun.plural or _has_verb(before):
        return []
    for word in after:
        if word.lower in _SINGULAR or (word is after[0] and word.tag in ("VB", "VBP")):
            return [Edit(*word.span, _SINGULAR.get(word.lower) or pluralize(word.lower))]
        if word.finite:
            break
    return []


def _aside(text: str, words: Sequence[Word], first: int, last: int) -> list[Edit]:
    """From the nearest word that opens an aside to the end of the sentence."""
    end = next(word for word in reversed(words) if word.text not in ".!?").span[1]
    for opening in reversed([*_ASIDE.finditer(text, words[0].span[0], words[first].span[0])]):
        kept = [word for word in words if word.span[1] <= opening.start()]
        if _describes(words, len(kept) - 1, first):
            continue  # "a tall, red and white tower"
        inside = [word for word in words[:first] if word.span[0] >= opening.end()]
        is_clause = re.search(r", and|but|which|where|while|;", opening[0])
        # With a verb still to come, it is part of the subject: "The man with a hat is tall".
        rest = [*inside, *words[last + 1 :]]
        if _stands_alone(kept) and (is_clause or not _has_verb(rest)):
            return [Edit(opening.start(), end)]
    return []


def _describes(words: Sequence[Word], place: int, noun: int) -> bool:
    """Whether that word is in the phrase that an article opens for this noun."""
    start = _phrase_start(words, noun)
    return words[noun].role == "noun" and words[start].role == "article" and start < place


def _stands_alone(words: Sequence[Word]) -> bool:
    """Whether a sentence could end here: its last clause has a verb, and that lacks nothing."""
    starts = [
        i
        for i, w in enumerate(words)
        if w.lower in ("that", "which", "where", "while", "but")
        or (w.lower == "and" and words[i - 1].text == ",")
    ]
    clause = words[starts[-1] + 1 :] if starts else words
    return (
        _has_verb(clause)
        and words[-1].role in ("noun", "adjective")
        and words[-1].lower not in ("next", "close", "adjacent")
    )


def _whole(text: str, sentences: Sequence[_Sentence], place: int, is_thing: bool) -> list[Edit]:
    """With the sentences after it that go on about the same thing as "it"."""
    last = place
    while is_thing and last + 1 < len(sentences):
        start = sentences[last + 1].start
        if not _REFERS_BACK.match(text, start) or _NOT_A_THING.match(text, start):
            break
        last += 1
    start, end = sentences[place].start, sentences[last].end
    if end == len(text):  # the space before it goes, and any at the end of the line stays
        return [Edit(len(text[:start].rstrip()), len(text.rstrip()))]
    return [Edit(start, end)]
