"""Taking one thing out of a list in an English sentence."""

from evaluators.claims.english_correction import agreement
from evaluators.claims.english_cuts import (
    clause_end,
    clause_start,
    cut,
    dependants_end,
    has_verb,
    joins_clauses,
    stretch_end,
)
from evaluators.claims.english_lexicon import MASS_NOUNS, word_set
from evaluators.claims.english_phrases import PRESENTING, Phrase, Sentence
from evaluators.claims.english_predicates import INTRANSITIVE
from evaluators.claims.english_words import article_for
from evaluators.claims.grammar import Edit

_Member = tuple[int, int]  # its first and last word
_JOINERS = ("and", "or")
_LISTING = PRESENTING | {"including", "also"}
_NEEDING_TWO = word_set("both together between either")


def needs_two(sentence: Sentence, first: int, last: int) -> bool:
    """As in "between a cat and a dog" and "a cat and a dog look at each other"."""
    clause = sentence.lower(clause_start(sentence, first), clause_end(sentence, last))
    return "each other" in clause or not _NEEDING_TWO.isdisjoint(clause.split())


def with_its_partner(sentence: Sentence, first: int, last: int) -> tuple[int, int]:
    if sentence.at(first - 1).lower == "and" and (other := sentence.ending(first - 2)):
        return sentence.whole_start(other), last
    if sentence.at(last + 1).lower == "and" and (other := sentence.starting(last + 2)):
        return first, sentence.whole_end(other)
    return first, last


def without_member(sentence: Sentence, first: int, last: int) -> list[Edit]:
    members = _members(sentence, first, last)
    if len(members) < 3 and needs_two(sentence, first, last):
        return []
    if not members:
        return _without_described_member(sentence, first, last)
    place = members.index((first, last))
    joiner = members[-1][0] - 1
    serial_comma = sentence.at(joiner - 1).text == ","
    if place == len(members) - 1:
        edits = cut(sentence, members[-2][1] + 1, _end_of_last(sentence, members))
        if len(members) > 2:
            comma = "," * (len(members) > 3 and serial_comma)
            edits.append(Edit(*sentence.at(members[-2][0] - 1).span, f"{comma} {sentence.at(joiner).text}"))
    else:
        edits = cut(sentence, members[place - 1][1] + 1, last) if place else _without_first(sentence, members)
        if len(members) == 3 and serial_comma:  # two take no comma
            edits.append(Edit(*sentence.at(joiner - 1).span))
    if len(members) == 2:
        edits += _agreeing(sentence, members[0][0], members[1][1], members[1 - place], edits)
    return edits


def _members(sentence: Sentence, first: int, last: int) -> list[_Member]:
    """Of the list of plain noun phrases that these words are in: "a cup, a fork and plates"."""
    members = [(first, last)]
    while sentence.at(members[-1][0] - 1).lower not in _JOINERS or not _earlier(sentence, members[-1][0]):
        start = members[-1][1] + 1
        start += sentence.at(start).text == ","
        start += sentence.at(start).lower in _JOINERS
        if start == members[-1][1] + 1 or not (phrase := sentence.starting(start)):
            return []
        if sentence.at(phrase.last).lower in ("others", "other"):  # "some by the door and others outside"
            return []
        members.append((start, sentence.whole_end(phrase)))
    while earlier := _earlier(sentence, members[0][0]):
        if len(members) > 1 and sentence.at(members[0][0] - 1).lower in _JOINERS:
            break
        fronted = not has_verb(sentence, 0, earlier[0]) and sentence.at(0).tag == "IN"
        if fronted and sentence.at(members[0][0] - 1).text == ",":  # "On the table, a cup and a fork"
            break
        members.insert(0, earlier)
    two_with_a_comma = len(members) == 2 and sentence.at(members[0][1] + 1).text == ","
    return (
        [] if two_with_a_comma or len(members) < 2 or joins_clauses(sentence, members[-1][0] - 1) else members
    )


def _earlier(sentence: Sentence, start: int) -> _Member | None:
    phrase = sentence.before_in_list(start)
    return (sentence.whole_start(phrase), phrase.last) if phrase else None


def _end_of_last(sentence: Sentence, members: list[_Member]) -> int:
    """What a participle or an adjective says after a list, it may say of all."""
    last = members[-1][1]
    following, neighbour = sentence.at(last + 1), sentence.ending(members[-2][1])
    shared = following.tag == "VBN" or following.lower in ("visible", "present", "nearby")
    all_do_it = following.lower in INTRANSITIVE and (members[0][0] == 0 or (neighbour and neighbour.animate))
    return last if shared or all_do_it else dependants_end(sentence, last)


def _without_first(sentence: Sentence, members: list[_Member]) -> list[Edit]:
    """The next may share its article: "a knife and fork"."""
    (first, _), (following, end) = members[:2]
    opener, word, noun = sentence.at(first), sentence.at(following), sentence.at(end)
    if not opener.determiner or word.determiner or word.role in ("number", "quantifier") or noun.proper:
        return cut(sentence, first, following - 1)
    if opener.lower not in ("a", "an"):
        return cut(sentence, first + 1, following - 1)
    needs_none = noun.plural or noun.lower in MASS_NOUNS
    return cut(sentence, first, following - 1, "" if needs_none else article_for(word.text))


def _agreeing(sentence: Sentence, first: int, last: int, left: _Member, cuts: list[Edit]) -> list[Edit]:
    phrase = sentence.around(left[0])
    plural = bool(phrase and sentence.at(sentence.main(phrase).last).plural)
    edits = agreement(sentence, first, last, plural)
    return [edit for edit in edits if not any(c.start < edit.end and edit.start < c.end for c in cuts)]


def _without_described_member(sentence: Sentence, first: int, last: int) -> list[Edit]:
    """Where words stand between the things: "a man in a hat and a dog on a leash"."""
    lead = sentence.at(first - 1)
    if lead.lower in _JOINERS and first > 1 and not joins_clauses(sentence, first - 1):
        end = stretch_end(sentence, last)
        subject = sentence.starting(0)
        edits = cut(sentence, first - 1, end)
        if subject and sentence.at(end + 1).finite and not has_verb(sentence, 0, first):
            edits += _agreeing(sentence, 0, end, (0, subject.last), edits)
        return edits
    other = _next_member(sentence, first, last) if first == 0 or lead.lower in _LISTING else None
    if not other:
        return []
    edits = cut(sentence, first, other.start - 1)
    return edits + _agreeing(sentence, first, other.last, (other.start, other.last), edits)


def _next_member(sentence: Sentence, first: int, last: int) -> Phrase | None:
    """After the words that describe this one. In "a man in a hat and a coat" the coat is among those."""
    thing = sentence.ending(last)
    may_be_worn = first == 0 or bool(thing and thing.animate)
    for place in range(last + 1, clause_end(sentence, last)):
        if sentence.at(place).finite:
            break
        other = sentence.starting(place + 1) if sentence.at(place).lower == "and" else None
        counted = sentence.at(place + 1).role in ("article", "number")
        if other and other.nouns and counted:
            after_a_comma = sentence.at(place - 1).text == ","
            return other if other.animate or after_a_comma or not may_be_worn else None
    return None
