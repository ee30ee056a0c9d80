"""Which claims a caption makes, and how sure the model was of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from evaluators.claims.grammar import Claim, Grammar
from evaluators.claims.markup import markup_places, without_markup
from evaluators.claims.tag_lists import tag_lists
from evaluators.claims.tag_vocabulary import is_visual
from evaluators.language import Language, detect_language, has_japanese
from evaluators.tokens import Token, probability

THRESHOLD = 0.85  # the paper's


@dataclass(frozen=True)
class Candidate:
    claim: Claim
    probability: float


def grammar_for(text: str) -> Grammar | None:
    """None for a language other than English or Japanese. The taggers are slow to import."""
    match _language_of(text):
        case "en":
            from evaluators.claims import english

            return english.GRAMMAR
        case "ja":
            from evaluators.claims import japanese

            return japanese.GRAMMAR
    return None


@lru_cache(maxsize=256)  # each step of a check asks again
def _language_of(text: str) -> Language:
    """Japanese tags may be all kanji, or stand among English ones. Most Chinese ones are not in Shift JIS."""
    tags = [tag.text for each in tag_lists(text) for tag in each.tags if is_visual(tag.text)]
    japanese = [tag for tag in tags if has_japanese(tag)]
    if 2 * len(japanese) >= len(tags) > 0 and all(map(_is_in_shift_jis, japanese)):
        return "ja"
    return detect_language(without_markup(text))


def _is_in_shift_jis(text: str) -> bool:
    return text.encode("cp932", "ignore").decode("cp932") == text


def word_claims(text: str, grammar: Grammar) -> list[Claim]:
    """The paper's: each noun, adjective and quantifier by itself."""
    markup = markup_places(text)
    words = ((span, text[slice(*span)]) for span in grammar.content_words(text) if span[0] not in markup)
    question = grammar.wording.word_question
    return [
        Claim("word", span, (span,), word.lower(), "", question.format(word=word)) for span, word in words
    ]


def candidates(text: str, tokens: Sequence[Token], grammar: Grammar) -> list[Candidate]:
    """In reading order. Those under the threshold are the triggers."""
    scored = ((claim, probability(tokens, *claim.span)) for claim in word_claims(text, grammar))
    return [Candidate(claim, score) for claim, score in scored if score is not None]
