"""The names in an English sentence that are a place's, or may be a person's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evaluators.claims.english_lexicon import word_set
from evaluators.claims.english_phrases import PRESENTING, Phrase, Sentence
from evaluators.claims.english_tags import BE
from evaluators.claims.places import find_places, known_places

_PLACE_WORDS = word_set(
    """tower towers bridge castle palace temple shrine cathedral church basilica mosque abbey chapel pagoda
    museum gallery library theatre theater opera hall house building hotel stadium arena station airport
    square plaza park garden gardens st street avenue road crossing market gate arch wall monument memorial
    statue fountain lighthouse warehouse dam canal harbour harbor port pier bay beach island islands lake
    river falls mount mt mountain mountains peak valley canyon desert forest city town village district
    university pyramid"""
)
# A place's name before one of these still says where the picture was taken, unlike "a London bus".
_PARTS_OF_A_PLACE = _PLACE_WORDS | word_set("skyline cityscape waterfront streets area scene landscape")
_NO_PLACE = word_set(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may june july
    august september october november december christmas halloween easter thanksgiving english japanese
    chinese french german spanish italian korean airlines airways corporation company inc motors question"""
)
_GIVEN_NAMES = word_set(
    """mr mrs ms miss dr sir lady lord president prince princess king queen pope captain senator james john
    robert michael william david richard joseph thomas charles chris daniel matthew mark paul steve peter
    george tom bob bill joe jack mike donald barack scott andrew kevin brian mary patricia jennifer linda
    elizabeth barbara susan sarah karen lisa emma anna jane alice emily maria kate laura taro hanako ken
    yuki"""
)
_WHERE = word_set("in at near over across throughout")


@dataclass(frozen=True)
class Name:
    first: int
    last: int
    spoken: str  # with its article
    person: bool = False  # it may be one's


def with_article(name: str) -> str:
    """As it stands in a sentence: "Tokyo Tower", but "the Eiffel Tower"."""
    place = known_places().named(name)
    return f"the {name}" if place and place.the and not name.lower().startswith("the ") else name


def names_in(sentence: Sentence) -> list[Name]:
    listed = [sentence.within((start, end)) for start, end, _ in find_places(sentence.text)]
    names = []
    for run in _runs(sentence, listed):
        first, last = run[0], run[-1]
        lead, following = sentence.at(first - 1).lower, sentence.at(last + 1)
        if following.lower in _PLACE_WORDS and known_places().named(
            sentence.written(first, last + 1).title()
        ):
            last += 1  # "the Eiffel tower"
        elif lead == "from" or (following.role == "noun" and following.lower not in _PARTS_OF_A_PLACE):
            continue
        spoken = f"{'the ' * (lead == 'the')}{sentence.written(first, last)}"
        if run in listed or last > run[-1] or _could_be_a_place(sentence, first, last):
            names.append(
                Name(first, last, with_article(sentence.written(first, last)) if run in listed else spoken)
            )
        elif following.role != "noun" and _could_be_a_person(sentence, first, last):
            names.append(Name(first, last, spoken, person=True))
    return names


def name_at(names: Sequence[Name], phrase: Phrase) -> Name | None:
    return next((name for name in names if name.first <= phrase.last <= name.last), None)


def _runs(sentence: Sentence, listed: list[range]) -> Iterator[range]:
    """Of capitalised words, and of those in a listed name."""
    inner = {place for run in listed for place in run}
    place = 0
    while place < len(sentence.words):
        end = place
        while end in inner or sentence.at(end).proper or (end > place and _links(sentence, end)):
            end += 1
        if end > place:
            yield range(place, end)
        place = end + 1


def _links(sentence: Sentence, place: int) -> bool:
    """As in "Queen's Square", "Tower of Hercules" and "Terminal 2"."""
    previous, word, following = (sentence.at(place + step) for step in (-1, 0, 1))
    if word.role == "number":
        return word.text.isdecimal()
    if word.lower == "of":
        return previous.lower in _PLACE_WORDS and following.proper
    joins = word.lower in ("de", "del", "di", "da", "la", "al") or (
        word.tag == "POS" and following.lower in _PLACE_WORDS
    )
    return joins and following.proper


def _could_be_a_person(sentence: Sentence, first: int, last: int) -> bool:
    words = sentence.lower(first, last).split()
    return not sentence.at(first - 1).determiner and (_NO_PLACE | _PLACE_WORDS).isdisjoint(words)


def _could_be_a_place(sentence: Sentence, first: int, last: int) -> bool:
    words = sentence.lower(first, last).split()
    if not _NO_PLACE.isdisjoint(words):
        return False
    if len(words) > 1 and not _PLACE_WORDS.isdisjoint(words):
        return words[0] not in _GIVEN_NAMES or len(words) > 2
    if words[0] in _GIVEN_NAMES or sentence.at(last + 1).tag == "POS":
        return False
    lead, verb = sentence.at(first - 1).lower, sentence.at(first - 2).lower
    if lead == "the":
        return verb in BE | PRESENTING and sentence.at(last + 1).role != "noun"
    if lead == "," and sentence.at(first - 2).proper and sentence.at(first - 3).lower == "in":
        return True  # "in Almada, Portugal"
    if lead in _WHERE:
        return lead == "in" or not sentence.at(first - 2).tag.startswith("VB")  # not "looking at Sam"
    located = sentence.at(last + 1).lower == "in" and sentence.at(last + 2).proper
    return located and (lead in PRESENTING or not lead)
