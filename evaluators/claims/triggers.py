"""Which claims a caption makes, and how sure the model was of each."""

from collections.abc import Sequence
from dataclasses import dataclass

from evaluators.claims.grammar import Claim, Grammar
from evaluators.language import detect_language
from evaluators.tokens import Token, probability

THRESHOLD = 0.85  # the paper's


@dataclass(frozen=True)
class Candidate:
    claim: Claim
    probability: float


def grammar_for(text: str) -> Grammar | None:
    """None for a language other than English or Japanese. The taggers are slow to import."""
    match detect_language(text):
        case "en":
            from evaluators.claims import english

            return english.GRAMMAR
        case "ja":
            from evaluators.claims import japanese

            return japanese.GRAMMAR
    return None


def word_claims(text: str, grammar: Grammar) -> list[Claim]:
    """The paper's: each noun, adjective and quantifier by itself."""
    words = ((span, text[slice(*span)]) for span in grammar.content_words(text))
    question = grammar.wording.word_question
    return [
        Claim("word", span, (span,), word.lower(), "", question.format(word=word)) for span, word in words
    ]


def candidates(text: str, tokens: Sequence[Token], grammar: Grammar) -> list[Candidate]:
    """In reading order. Those under the threshold are the triggers."""
    scored = ((claim, probability(tokens, *claim.span)) for claim in word_claims(text, grammar))
    return [Candidate(claim, score) for claim, score in scored if score is not None]
