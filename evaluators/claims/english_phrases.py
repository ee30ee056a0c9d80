"""The noun phrases of an English sentence, and which of them a verb is said of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from evaluators.claims.english_lexicon import (
    ANIMATE,
    COMPOUNDS,
    MEASURES,
    PICTURES,
    UNITS,
    is_thing,
    phrase_set,
    word_set,
)
from evaluators.claims.english_tags import CLAUSE_OPENERS, Word, at
from evaluators.claims.english_words import sentences, tagged_sentence
from evaluators.claims.grammar import Offsets, overlap

# "A beach scene" is a beach, and "circle shapes" are circles.
_EMPTY_HEADS = word_set("shape scene setting area item object view type")
_LONG_PREPOSITIONS = phrase_set(
    """in front of, on top of, next to, close to, closer to, adjacent to, out of, inside of, outside of,
    away from, across from, ahead of, along with, together with, as well as, such as, in addition to, left of,
    right of, full of, up to, on to, off of, up against, apart from"""
)
_LAST_WORDS = {phrase.split()[-1] for phrase in _LONG_PREPOSITIONS}
_NOT_PREPOSITIONS = CLAUSE_OPENERS | word_set("if whether than so since")


@dataclass(frozen=True)
class Phrase:
    """By the places of its words: "the tall | tower crane"."""

    start: int
    first: int  # noun
    last: int
    nouns: tuple[Word, ...]  # those that name a thing; none for a name, an idea or a measure

    @property
    def name(self) -> str:
        return " ".join(noun.text for noun in self.nouns)

    @property
    def plural(self) -> bool:
        return bool(self.nouns) and self.nouns[-1].plural

    @property
    def animate(self) -> bool:
        return bool(self.nouns) and self.nouns[-1].singular in ANIMATE

    @property
    def span(self) -> Offsets:
        return self.nouns[0].span[0], self.nouns[-1].span[1]


@dataclass(frozen=True)
class Sentence:
    text: str
    words: Sequence[Word]
    phrases: Sequence[Phrase]

    def at(self, place: int) -> Word:
        return at(self.words, place)

    def span(self, first: int, last: int) -> Offsets:
        return self.words[first].span[0], self.words[last].span[1]

    def written(self, first: int, last: int) -> str:
        return self.text[slice(*self.span(first, last))]

    def lower(self, first: int, last: int) -> str:
        return " ".join(word.lower for word in self.words[max(first, 0) : last + 1])

    def within(self, span: Offsets) -> range:
        """The places of the words that it touches."""
        places = [i for i, word in enumerate(self.words) if overlap(span, word.span)]
        return range(places[0], places[-1] + 1) if places else range(0)

    def starting(self, place: int) -> Phrase | None:
        return next((phrase for phrase in self.phrases if phrase.start == place), None)

    def ending(self, place: int) -> Phrase | None:
        return next((phrase for phrase in self.phrases if phrase.last == place), None)

    def around(self, place: int) -> Phrase | None:
        return next((phrase for phrase in self.phrases if phrase.start <= place <= phrase.last), None)

    def whole_end(self, phrase: Phrase) -> int:
        """With what follows "of" or an apostrophe: "a glass of wine", "the man's hat"."""
        while True:
            link = self.at(phrase.last + 1)
            following = self.starting(phrase.last + (1 if link.tag == "POS" else 2))
            if not following or not (link.tag == "POS" or link.lower == "of"):
                return phrase.last
            phrase = following

    def whole_start(self, phrase: Phrase) -> int:
        while earlier := self._linked_before(phrase):
            phrase = earlier
        return phrase.start

    def _linked_before(self, phrase: Phrase) -> Phrase | None:
        if self.at(phrase.start).tag == "POS":
            return self.ending(phrase.start - 1)
        if (
            self.preposition_before(phrase.start) == phrase.start - 1
            and self.at(phrase.start - 1).lower == "of"
        ):
            return self.ending(phrase.start - 2)
        return None

    def main(self, phrase: Phrase) -> Phrase:
        """What all of it is about: the people in "a group of people", the glass in "a glass of wine"."""
        start, end = self.whole_start(phrase), self.whole_end(phrase)
        parts = [p for p in self.phrases if start <= p.start <= end and self.at(p.last + 1).tag != "POS"]
        carriers = MEASURES | PICTURES
        return next((part for part in parts if self.words[part.last].singular not in carriers), phrase)

    def preposition_before(self, place: int) -> int | None:
        """Where one starts that ends just before this place."""
        return self._prepositions.get(place)

    @cached_property
    def _prepositions(self) -> dict[int, int | None]:
        return {place: self._find_preposition(place) for place in range(1, len(self.words) + 1)}

    def _find_preposition(self, place: int) -> int | None:
        if self.at(place - 1).lower in _LAST_WORDS:
            for length in range(min(3, place), 1, -1):
                is_a_noun = self.at(place - length).role == "noun"  # "the left of"
                if not is_a_noun and self.lower(place - length, place - 1) in _LONG_PREPOSITIONS:
                    return place - length
        word = self.at(place - 1)
        is_one = word.tag in ("IN", "TO") or word.lower in ("down", "up", "past", "including")
        return place - 1 if is_one and word.lower not in _NOT_PREPOSITIONS else None

    def after_preposition(self, place: int) -> int | None:
        """Where one ends that starts at this place."""
        return next(
            (end for end in range(place + 3, place, -1) if self.preposition_before(end) == place), None
        )

    def phrase_after(self, place: int) -> Phrase | None:
        """The noun phrase of a preposition that starts here."""
        end = self.after_preposition(place)
        return None if end is None else self.starting(end)

    def head_before(self, place: int) -> Phrase | None:
        """The phrase that those up to this place hang on: the man in "a man in a hat by a door"."""
        phrase = self.ending(place - 1)
        while phrase:
            preposition = self.preposition_before(self.whole_start(phrase))
            if preposition is None:
                return self.main(phrase)
            phrase = self.ending(preposition - 1)
        return None

    def before_in_list(self, start: int) -> Phrase | None:
        """The phrase that a comma, "and" or "or" joins to the one that starts here."""
        end = start - 1
        end -= self.at(end).lower in ("and", "or")
        end -= self.at(end).text == ","
        return self.ending(end) if end < start - 1 else None

    def subjects_with(self, phrase: Phrase, finite: bool) -> list[Phrase]:
        """All of "a cat, a dog and a bird", from its last. A finite verb's list opens its clause."""
        members, start = [phrase], self.whole_start(phrase)
        joined = self.at(start - 1).lower == "and"
        while joined and (earlier := self.before_in_list(start)):
            members.insert(0, self.main(earlier))
            start = self.whole_start(earlier)
        follows_a_verb = self.at(start - 1).tag.startswith("VB")
        return [phrase] if self.is_object(members[0]) or (finite and follows_a_verb) else members

    def is_object(self, phrase: Phrase) -> bool:
        """Of a preposition, or of a verb that does more than bring it in."""
        start = self.whole_start(phrase)
        verb = self.at(start - 1)
        acted_on = verb.tag.startswith("VB") and verb.lower not in PRESENTING
        return acted_on or self.preposition_before(start) is not None


PRESENTING = word_set(
    """is are was were 's shows show showing features featuring depicts depicting captures displays showcases
    includes contains presents portrays see"""
)


@lru_cache(maxsize=1024)
def parsed(text: str) -> Sentence:
    words, phrases, place = tagged_sentence(text), list[Phrase](), 0
    while place < len(words):
        last = place
        if words[place].role == "noun":
            while _continues(text, words, last):
                last += 1
            start = max(_start(words, place), phrases[-1].last + 1 if phrases else 0)
            counted = any(word.role in ("number", "quantifier") for word in words[start:place])
            measures = counted and place == last and words[place].singular in UNITS
            nouns = () if measures else _naming(words[place : last + 1], at(words, last + 1))
            phrases.append(Phrase(start, place, last, nouns))
        place = last + 1
    return Sentence(text, words, phrases)


def _continues(text: str, words: Sequence[Word], place: int) -> bool:
    following = at(words, place + 1)
    numbered = following.role == "number" and words[place].proper  # "Terminal 2"
    after_a_number = words[place].role == "number"
    joins = following.role == "noun" or (numbered and not after_a_number)
    return joins and text[words[place].span[1] : following.span[0]].isspace()


def _start(words: Sequence[Word], first: int) -> int:
    while first:
        word, earlier = words[first - 1], at(words, first - 2)
        if word.determiner:
            return first - 1
        between = word.text in (",", "and") and (earlier.describes or earlier.text == ",")
        joins = between and (words[first].describes or words[first].lower == "and" or word.text == ",")
        degree = word.lower in ("very", "fairly", "slightly", "brightly") and words[first].describes
        counts = word.role in ("number", "quantifier")
        if word.text == "," and earlier.text == ",":
            break
        if not (word.describes or counts or degree or (joins and _opens_descriptions(words, first - 1))):
            break
        first -= 1
        if counts and not (earlier.determiner or earlier.lower in ("other", "all")):
            break
    return first


def _opens_descriptions(words: Sequence[Word], place: int) -> bool:
    """Whether the adjectives before this place await a noun, unlike "is blue, and white clouds"."""
    while at(words, place - 1).describes or at(words, place - 1).text in (",", "and"):
        place -= 1
    lead = at(words, place - 1)
    return lead.role != "noun" and not (lead.lower in ("is", "are") and at(words, place - 2).lower != "there")


def _naming(nouns: Sequence[Word], following: Word) -> tuple[Word, ...]:
    named = max((place for place, noun in enumerate(nouns) if noun.tag not in ("NN", "NNS")), default=-1)
    common = list(nouns[named + 1 :])  # "a Dodge truck" is a truck
    while len(common) > 1 and common[-1].singular in _EMPTY_HEADS:
        common.pop()
    while len(common) > 1 and common[0].lower in ("left", "right", "background", "foreground"):
        common.pop(0)
    if not common or len(common[-1].text) < 2:
        return ()
    head = common[-1].singular
    measures = following.lower == "of" and head in MEASURES
    known = len(common) > 1 and f"{common[-2].lower} {head}" in COMPOUNDS
    return tuple(common) if (known or is_thing(head, len(common) > 1)) and not measures else ()


def sentence_at(text: str, offset: int) -> tuple[int, Sentence]:
    """With where it starts."""
    start, end = next(span for span in sentences(text) if offset < span[1])
    return start, parsed(text[start:end])
