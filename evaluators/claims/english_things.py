"""The claims that one English noun phrase makes: that the thing is there, how many, and of what kind."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evaluators.claims.english_lexicon import (
    BODY_PARTS,
    COLOUR_WORDS,
    META_ADJECTIVES,
    OTHER_COLOURS,
    SHADES,
    word_set,
)
from evaluators.claims.english_phrases import Phrase, Sentence
from evaluators.claims.english_questions import (
    attribute_claim,
    count_claim,
    of_any_such_thing,
    placed,
    thing_claim,
)
from evaluators.claims.english_tags import Word
from evaluators.claims.grammar import NUMBER_SPELLINGS, Claim, canonical

_ROUGHLY = word_set("least most about around over than approximately roughly nearly almost to or another")
_ONE_OF_SEVERAL = word_set("other another more additional second third each")


def about(sentence: Sentence, phrase: Phrase) -> Iterator[Claim]:
    head = sentence.at(phrase.last)
    if phrase.nouns and not _is_someones_part(sentence, phrase):
        yield _thing(sentence, phrase)
        yield from _count(sentence, phrase)
        yield from _attributes(sentence, phrase)
    elif head.lower == "background":  # always there, but what is said of it can be wrong
        yield from _attributes(sentence, replace(phrase, nouns=(head,)))
    elif head.lower in ("slices", "pieces") and sentence.whole_end(phrase) > phrase.last:
        yield from _count(sentence, replace(phrase, nouns=(head,)))


def is_one_of_several(sentence: Sentence, phrase: Phrase) -> bool:
    """Then a question about "the cat" could be answered of another."""
    head = phrase.nouns[-1].singular
    twins = [each for each in sentence.phrases if each.nouns and each.nouns[-1].singular == head]
    return len(twins) > 1 or any(w.lower in _ONE_OF_SEVERAL for w in _leading(sentence, phrase))


def _leading(sentence: Sentence, phrase: Phrase) -> Sequence[Word]:
    return sentence.words[phrase.start : phrase.first]


def _is_someones_part(sentence: Sentence, phrase: Phrase) -> bool:
    """ "In his hand" says where something is, and the hand is often hidden."""
    return sentence.at(phrase.start).tag == "PRP$" and phrase.nouns[-1].singular in BODY_PARTS


def _thing(sentence: Sentence, phrase: Phrase) -> Claim:
    claim = placed(
        thing_claim(phrase.name, phrase.plural), phrase.span, *(noun.span for noun in phrase.nouns)
    )
    lead = sentence.at(phrase.first - 1)
    is_whole = sentence.at(phrase.first - 2).tag != "MOD"  # unlike "covered" in "snow covered"
    if phrase.start < phrase.first and lead.describes and is_whole and lead.lower not in META_ADJECTIVES:
        return replace(claim, full_question=thing_claim(f"{lead.text} {phrase.name}", phrase.plural).question)
    return claim


def _count(sentence: Sentence, phrase: Phrase) -> Iterator[Claim]:
    place = next((i for i in range(phrase.start, phrase.first) if sentence.at(i).role == "number"), None)
    if place is None or sentence.at(place - 1).lower in _ROUGHLY or is_one_of_several(sentence, phrase):
        return
    number = sentence.at(place)
    value = canonical(number.lower, NUMBER_SPELLINGS)
    if not value.isdecimal() or (value == "1") == phrase.plural:
        return
    # "One man holds a cup" leaves room for others.
    if value == "1" and sentence.at(place - 1).lower not in ("is", "'s", "only", "exactly", "just", "shows"):
        return
    kinds = [
        word.lower
        for word in sentence.words[place + 1 : phrase.first]
        if (word.describes and word.lower not in META_ADJECTIVES) or word.lower == "and"
    ]
    name, end = " ".join([*kinds, phrase.name]), sentence.whole_end(phrase)
    if end > phrase.last and sentence.at(phrase.last + 1).lower == "of":  # "two glasses of wine"
        name += f" {sentence.written(phrase.last + 1, end)}"
    claim = count_claim(name, value, phrase.plural)
    yield placed(claim, (number.span[0], phrase.span[1]), number.span)


def _predicate(sentence: Sentence, phrase: Phrase) -> range:
    """The adjectives in "the sky is clear and blue". In "the top of the sky is blue" they are another's."""
    before_a_verb = (each for each in sentence.phrases if sentence.at(each.last + 1).lower == "are")
    phrase = next(
        (each for each in before_a_verb if phrase in sentence.subjects_with(each, finite=True)), phrase
    )
    if sentence.at(phrase.last + 1).lower not in ("is", "are") or sentence.is_object(phrase):
        return range(0)
    if sentence.whole_start(phrase) < phrase.start and sentence.at(phrase.start).tag != "POS":
        return range(0)
    start = end = phrase.last + 2
    while sentence.at(end).describes or (end > start and sentence.at(end).text in (",", "and")):
        if sentence.around(end):
            break
        end += 1
    needs_more = sentence.at(end).lower in ("to", "of", "for", "about", "than")  # "full of", "eager to"
    return range(start, end - needs_more)


def _attributes(sentence: Sentence, phrase: Phrase) -> Iterator[Claim]:
    places = [*range(phrase.start, phrase.first), *_predicate(sentence, phrase)]
    places = [place for place in places if sentence.at(place).role == "adjective"]
    colours = sum(sentence.at(place).lower in COLOUR_WORDS | OTHER_COLOURS for place in places)
    for place in places:
        word = sentence.at(place)
        if (
            word.lower in META_ADJECTIVES
            or word.tag != "JJ"
            or not word.text.islower()
            or word.lower.endswith(("able", "ible"))
        ):
            continue
        shaded = word.lower in COLOUR_WORDS and sentence.at(place - 1).lower in SHADES
        focus = sentence.span(place - shaded, place)
        claim = attribute_claim(phrase.name, word.text, phrase.plural)
        if colours > 1 and word.lower in COLOUR_WORDS | OTHER_COLOURS:  # so another colour is no rival
            partly = attribute_claim(phrase.name, f"partly {word.text}", phrase.plural)
            claim = replace(claim, question=partly.question, open_question="")
        elif is_one_of_several(sentence, phrase):
            claim = of_any_such_thing(claim)
        yield placed(claim, (min(focus[0], phrase.span[0]), max(focus[1], phrase.span[1])), focus)
