"""Whether two words say the same, say different things, or rule each other out."""

from collections.abc import Sequence
from functools import lru_cache

from evaluators.claims.japanese_dictionary import share_a_sense
from evaluators.disputes.vocabulary import KINDS_OF, ROLES, SYNONYMS

Questions = Sequence[Sequence[frozenset[str]]]  # each with its groups of words that give one answer
_NOT_THEIR_HEADS = ("hot dog", "teddy bear", "stuffed animal", "train car", "ice cream")


def rule_out(one: str, other: str, questions: Questions) -> bool:
    """Whether they are different answers to some question."""
    for groups in questions:
        ones, others = ({i for i, group in enumerate(groups) if word in group} for word in (one, other))
        if ones and others and ones.isdisjoint(others):
            return True
    return False


def is_listed(word: str, questions: Questions) -> bool:
    return any(word in group for groups in questions for group in groups)


def say_the_same(one: str, other: str, questions: Questions) -> bool:
    together = any({one, other} <= group for groups in questions for group in groups)
    return one == other or (together and not rule_out(one, other, questions))


def head_of(thing: str) -> str:
    """A police car is a car, but a hot dog is no dog."""
    words = thing.partition(" of ")[0].split() or [thing]
    last_two = " ".join(words[-2:])
    return last_two if last_two in _NOT_THEIR_HEADS else words[-1]


def _modifiers(thing: str) -> set[str]:
    return set(thing.split()) - set(head_of(thing).split())


@lru_cache(maxsize=4096)
def _synonyms(word: str) -> frozenset[str]:
    return frozenset([word]).union(*(group for group in SYNONYMS if word in group))


@lru_cache(maxsize=4096)
def _covered_by(word: str) -> frozenset[str]:
    """Its synonyms, and all that it is a general word for."""
    found, new = set[str](), set(_synonyms(word))
    while new:
        found |= new
        new = {
            same for general in new for each in KINDS_OF.get(general, ()) for same in _synonyms(each)
        } - found
    return frozenset(found)


def same_thing(one: str, other: str) -> bool:
    """As "sofa" and "leather couch" are. "Tennis ball" and "soccer ball" are not."""
    if one.replace(" ", "") == other.replace(" ", ""):
        return True
    ones, others = _modifiers(one), _modifiers(other)
    return head_of(other) in _synonyms(head_of(one)) and (ones <= others or others <= ones)


def is_a(specific: str, general: str) -> bool:
    return head_of(specific) in _covered_by(head_of(general)) and _modifiers(general) <= _modifiers(specific)


@lru_cache(maxsize=16384)
def may_be_one_thing(one: str, other: str) -> bool:
    """Synonyms, a general and a specific word, or a person and what they do."""
    first, second = head_of(one), head_of(other)
    people = _covered_by("person")
    if {first, second} <= people and (first in ROLES) != (second in ROLES):
        return True
    if same_thing(one, other) or is_a(one, other) or is_a(other, one):
        return True
    if first in _modifiers(other) or second in _modifiers(one):  # "pizza" and "pizza slice"
        return True
    return share_a_sense(one, other) and not are_siblings(one, other)


def are_siblings(one: str, other: str) -> bool:
    """Two kinds of one general thing, such as a cat and a dog."""
    return any({head_of(one), head_of(other)} <= _covered_by(general) for general in KINDS_OF)
