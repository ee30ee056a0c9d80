"""The Japanese grammar. GiNZA is loaded when claims are first wanted, and not for words alone."""

from evaluators.claims.grammar import Grammar
from evaluators.claims.japanese_claims import claims
from evaluators.claims.japanese_correction import correction
from evaluators.claims.japanese_english import in_english
from evaluators.claims.japanese_questions import WORDING, listing, restated
from evaluators.claims.japanese_removal import removal
from evaluators.claims.japanese_tag_claims import claims_in_tag
from evaluators.claims.japanese_vocabulary import COLOURS, word_set
from evaluators.claims.japanese_words import content_words, words
from evaluators.claims.prose import through_markup

GRAMMAR = Grammar(
    words=words,
    content_words=content_words,
    claims=through_markup(claims, claims_in_tag),
    claims_in_tag=claims_in_tag,
    claims_in_prose=claims,
    removal=removal,
    correction=correction,
    restated=restated,
    listing=listing,
    in_english=in_english,
    language="ja",
    colours=COLOURS,
    filler=word_set("この 画像 写真 に は が の だ です ある あり いる い ます 写っ て"),
    wording=WORDING,
)
