"""One answer as it is compared with others: its claims and its sentences, in English where that can be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from evaluators.claims import english
from evaluators.claims.english_inflection import singular_of
from evaluators.claims.grammar import SIDES, Claim, ClaimKind, Grammar, Offsets, overlap
from evaluators.claims.places import known_places
from evaluators.claims.prose import before_the_cut
from evaluators.claims.triggers import grammar_for
from evaluators.disputes.meanings import is_listed
from evaluators.disputes.terms import Term, english_terms, japanese_terms, moved
from evaluators.disputes.vocabulary import QUALITIES
from evaluators.reasoning import split_reasoning
from evaluators.verification import Caption

_BARE = 30  # characters: "Two." makes no claim by itself, but it is an answer


@dataclass(frozen=True)
class Sentence:
    span: Offsets
    terms: Sequence[Term]


@dataclass(frozen=True)
class Reading:
    text: str
    language: str
    claims: Sequence[Claim]  # without whole sentences
    sentences: Sequence[Sentence]

    def of_kind(self, kind: ClaimKind) -> list[Claim]:
        return [claim for claim in self.claims if claim.kind == kind]


@dataclass(frozen=True)
class Said:
    span: Offsets
    words: str  # what tells it from its rival


@dataclass(frozen=True)
class Conflict:
    """Between two answers."""

    kind: ClaimKind
    subject: str
    one: Said
    other: Said


def read(caption: Caption) -> Reading:
    """In a language other than English and Japanese, it says nothing."""
    written = split_reasoning(caption.text)
    text = " " * written.start + written.answer
    grammar = grammar_for(text) if any(map(str.isalpha, text)) else english.GRAMMAR  # "3"
    if grammar is None:
        return Reading("", "", (), ())
    end = before_the_cut(text) if caption.cut_off else len(text)
    found = [claim for claim in grammar.claims(text) if claim.span[1] <= end]
    claims = [_comparable(claim, grammar) for claim in found if claim.kind != "statement"]
    spans = [claim.span for claim in found if claim.kind == "statement"]
    if not found and len(text.strip()) <= _BARE:
        spans = [(0, end)]
    terms_of = japanese_terms if grammar.language == "ja" else english_terms
    sentences = [
        Sentence(span, _with_things([moved(t, span[0]) for t in terms_of(text[slice(*span)])], claims))
        for span in spans
    ]
    return Reading(text, grammar.language, claims, sentences)


def _comparable(claim: Claim, grammar: Grammar) -> Claim:
    """With the English of its subject and value. Its questions stay, since they tell one from several."""
    put = grammar.in_english(claim) or claim
    if place := known_places().named(claim.subject):
        subject = place.english
    else:
        subject = put.subject if claim.kind == "name" else singular_of(put.subject.lower())
    kept = claim.kind in ("writing", "name") or claim.value in SIDES
    return replace(claim, subject=subject, value=claim.value if kept else put.value)


def _with_things(terms: Sequence[Term], claims: Sequence[Claim]) -> list[Term]:
    """The words of a thing or a name become one term. Quoted words are compared as claims alone."""
    found = [term for term in terms if term.word]
    for claim in claims:
        span = claim.focus[0][0], claim.focus[-1][1]
        own = [term for term in found if overlap(term.span, span)]
        if own and claim.kind in ("object", "name", "writing"):
            found = [*(term for term in found if term not in own), *_as_terms(claim, span, own)]
    return sorted(found, key=lambda term: term.span)


def _as_terms(claim: Claim, span: Offsets, words: Sequence[Term]) -> list[Term]:
    if claim.kind != "object":
        return [Term(claim.subject, span, "name")] if claim.kind == "name" else []
    first, _, rest = claim.subject.partition(" ")
    if len(words) > 1 and first == words[0].word and is_listed(first, QUALITIES):  # "stone bench"
        thing = Term(rest, (words[1].span[0], span[1]), "thing", words[-1].just_one)
        return [replace(words[0], role="quality"), thing]
    return [Term(claim.subject, span, "thing", words[-1].just_one)]
