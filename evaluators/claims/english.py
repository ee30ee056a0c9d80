"""The English grammar."""

from evaluators.claims.english_claims import claims_in_prose
from evaluators.claims.english_correction import correction
from evaluators.claims.english_lexicon import COLOURS, word_set
from evaluators.claims.english_questions import listing, restated
from evaluators.claims.english_removal import removal
from evaluators.claims.english_tag_claims import claims_in_tag
from evaluators.claims.english_words import TOKEN, tagged
from evaluators.claims.grammar import Grammar, Wording
from evaluators.claims.prose import through_markup

GRAMMAR = Grammar(
    words=lambda text: [match.span() for match in TOKEN.finditer(text)],
    content_words=lambda text: [word.span for word in tagged(text) if word.role not in ("article", "other")],
    claims=through_markup(claims_in_prose, claims_in_tag),
    claims_in_tag=claims_in_tag,
    claims_in_prose=claims_in_prose,
    removal=removal,
    correction=correction,
    restated=restated,
    listing=listing,
    colours=COLOURS,
    filler=word_set("there is are a an the this in picture image photo photograph i can see shows exactly"),
    wording=Wording(
        word_question="Is there {word} in the picture?",
        yes_or_no="{question} Answer yes or no.",
        # Told to answer with a letter, SmolVLM starts with "Answer:", and its first token says nothing.
        choice="{question}\n{options}\n{letters} or {last}?",
        which_is_true="Which is true of the picture?",
        short_answer="{question} Answer in one word.",
        recount='You were asked: "{question}" You answered: "{answer}" ',
        try_again="With that in mind, try again. {prompt}",
        describe="Describe this picture in detail.",
    ),
)
