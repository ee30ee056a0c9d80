"""The forms of English words. A guessed form counts if the tagger's word list has it."""

import re
from functools import lru_cache

from evaluators.claims.english_lexicon import word_set
from evaluators.claims.english_word_list import listed_tag

_PLURALS = {
    "person": "people",
    "child": "children",
    "foot": "feet",
    "tooth": "teeth",
    "mouse": "mice",
    "goose": "geese",
    "ox": "oxen",
    "cactus": "cacti",
    **{noun: noun for noun in ("sheep", "deer", "fish", "cattle", "aircraft")},
    **{noun: f"{noun}es" for noun in ("potato", "tomato", "mango", "volcano", "bus", "lens")},
    **{
        noun: re.sub("fe?$", "ves", noun)
        for noun in word_set("knife leaf shelf bookshelf scarf calf loaf wolf")
    },
}
_SINGULARS = {plural: singular for singular, plural in _PLURALS.items()} | {"skis": "ski", "fries": "fry"}
_ALWAYS_PLURAL = word_set(
    "jeans pants shorts trousers pajamas clothes scissors sunglasses goggles headphones series species"
)
_MAN = re.compile(r"(?<!hu)(?<!otto)(?<!speci)(?<!ra)m[ae]n$")
_WITH_A_SINGULAR_SUBJECT = {"are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_WITH_A_PLURAL_SUBJECT = {one: several for several, one in _WITH_A_SINGULAR_SUBJECT.items()}


def _head(name: str) -> tuple[str, str, str]:
    """With what comes before and after it, as in "thin slices of pizza"."""
    measure, of, rest = name.partition(" of ")
    lead, space, head = measure.rpartition(" ")
    return lead + space, head, of + rest


@lru_cache(maxsize=4096)
def singular_of(name: str) -> str:
    lead, head, rest = _head(name)
    if head in _SINGULARS or head in _ALWAYS_PLURAL:
        return lead + _SINGULARS.get(head, head) + rest
    return lead + (_without_s(head) if head.endswith("s") else _MAN.sub("man", head)) + rest


def plural_of(name: str) -> str:
    lead, head, rest = _head(name)
    if head in _PLURALS or head in _ALWAYS_PLURAL:
        return lead + _PLURALS.get(head, head) + rest
    return lead + (_MAN.sub("men", head) if _MAN.search(head) else _with_s(head)) + rest


def is_plural(noun: str, tag: str) -> bool:
    """The tagger has "broccoli" as a plural, and "scarves" as none."""
    irregular = _SINGULARS.get(noun, noun) != noun or noun in _ALWAYS_PLURAL
    return irregular or (tag.endswith("S") and noun.endswith(("s", "men", "sheep", "cattle")))


def is_listed_plural(name: str) -> bool:
    """For a name without a sentence to tag it in."""
    head = _head(name)[1]
    return is_plural(head, listed_tag(head))


def _with_s(word: str) -> str:
    if re.search("(?:s|x|z|ch|sh)$", word):
        return f"{word}es"
    return re.sub("(?<=[^aeiou])y$", "ie", word) + "s"


def _without_s(word: str) -> str:
    if re.search("(?:ss|x|zz|ch|sh)es$", word):
        return word[:-2]
    if word.endswith("ies") and listed_tag(f"{word[:-3]}y") and not listed_tag(word[:-1]):
        return f"{word[:-3]}y"
    return re.sub("(?<!s)s$", "", word)


def agreeing(verb: str, plural: bool) -> str:
    """A verb in the present tense, or "was", for such a subject."""
    base = _WITH_A_PLURAL_SUBJECT.get(verb) or _without_s(verb)
    return base if plural else _WITH_A_SINGULAR_SUBJECT.get(base) or _with_s(base)


def ing_form(verb: str) -> str:
    """Of a verb in the present tense. Empty for a word that is no verb."""
    base = "ski" if verb == "skis" else agreeing(verb, plural=True)
    stems = [base.removesuffix("e"), base, base + base[-1:], re.sub("ie$", "y", base)]
    if re.fullmatch("[^aeiou]+[aeiou][^aeiouwxy]", base):  # "sitting", not "siting"
        stems = [base + base[-1]]
    return next((f"{stem}ing" for stem in stems if listed_tag(f"{stem}ing") in ("VBG", "NN")), "")


def can_be_noun(word: str) -> bool:
    return listed_tag(word).startswith("NN") or listed_tag(_with_s(word)) == "NNS"
