import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluators.claims import english, japanese
from evaluators.claims.consistency import Reading, conflicts, read_caption, stated_fact, three_forms
from evaluators.claims.diff import word_diff
from evaluators.claims.forms import Form, agreement, stance, yes_no
from evaluators.claims.triggers import candidates, grammar_for, word_claims
from evaluators.tokens import Token, Transcript

EN, JA = english.GRAMMAR, japanese.GRAMMAR


def word_tokens(text, probabilities):
    words = re.finditer(r"\w+", text)
    return [Token(*word.span(), math.log(p)) for word, p in zip(words, probabilities, strict=True)]


def test_the_papers_illustration():
    text = "A cat walks on the street"
    found = candidates(text, word_tokens(text, [0.98, 0.72, 0.99, 0.99, 0.96, 0.93]), EN)
    assert [(c.claim.question, round(c.probability, 2)) for c in found] == [
        ("Is there cat in the picture?", 0.72),
        ("Is there street in the picture?", 0.93),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It's 4 red cups and several dogs.", ["4", "red", "cups", "several", "dogs"]),
        ("𠮷\r\n赤い車が 3台 走っている。", ["赤い", "車", "3"]),
    ],
)
def test_the_paper_keeps_nouns_adjectives_and_quantifiers(text, words):
    assert [text[slice(*claim.span)] for claim in word_claims(text, grammar_for(text))] == words


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("The image features a wooden table.", ["Is there a table in the picture?", "Is the table wooden?"]),
        ("There are three cranes.", ["Are there any cranes in the picture?", "Are there three cranes?"]),
        ("The view is of a fireworks display.", ["Is there a fireworks display in the picture?"]),
        ("The cross is purple.", ["Is there a cross in the picture?", "Is the cross purple?"]),
        ("There is clothing.", ["Is there any clothing in the picture?"]),
        (
            "There are no people or cars, but there is water.",
            [
                "Is there any water in the picture?",
                "Are there any people in the picture?",
                "Are there any cars in the picture?",
            ],
        ),
        (
            "An owl is near Tokyo Tower.",
            [
                "Is there an owl in the picture?",
                "Does the picture show Tokyo Tower?",
                "Is the owl near Tokyo Tower?",
            ],
        ),
    ],
)
def test_thorough_questions_are_grammatical_and_about_the_picture(text, questions):
    assert [claim.question for claim in EN.claims(text) if claim.kind != "statement"] == questions


def test_a_kanji_in_three_byte_tokens_gets_their_mean():
    transcript = Transcript()
    for byte, probability in zip("猫".encode(), (0.2, 0.5, 0.8), strict=True):
        transcript.add(bytes([byte]), math.log(probability))
    transcript.add("と犬がいる".encode(), math.log(0.9))
    found = candidates(transcript.text, transcript.tokens(), JA)
    assert [(c.claim.subject, round(c.probability, 6)) for c in found] == [("猫", 0.5), ("犬", 0.9)]


PARTS = "The a two 3 red big dog dogs is are not and , . 's "
PARTS += "😀 𠮷 e\u0301 猫 が は の 赤い 2匹 です 色 shapes \0 \r\n 　"
TEXTS = st.lists(st.sampled_from([*PARTS.split(" "), " ", " ", " "]) | st.text(max_size=2), max_size=25).map(
    "".join
)


@given(TEXTS, st.sampled_from([EN, JA]))
def test_every_claim_lies_on_word_edges_inside_its_text(text, grammar):
    words = grammar.words(text)
    assert re.sub(r"[\s\0]", "", "".join(text[a:b] for a, b in words)) == re.sub(r"[\s\0]", "", text)
    for claim in (*word_claims(text, grammar), *grammar.claims(text)):
        for start, end in (claim.span, *claim.focus):
            assert start in {a for a, _ in words} and end in {b for _, b in words}
            assert claim.span[0] <= start < end <= claim.span[1]


@given(TEXTS, TEXTS)
def test_a_diff_spells_both_texts(before, after):
    changes = word_diff(before, after)
    assert "".join(c.text for c in changes if c.kind != "added") == before
    assert "".join(c.text for c in changes if c.kind != "removed") == after


def test_a_diff_is_by_words_in_both_languages():
    def changed(before, after):
        return [change.text for change in word_diff(before, after) if change.kind != "kept"]

    assert changed("The cats sit.", "The cat sit.") == [" cats", " cat"]
    assert changed("赤い車がある。", "青い車がある。") == ["赤い", "青い"]
    assert changed('The sign says "東京駅の出口".', 'The sign says "東京駅の入口".') == ["出口", "入口"]


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ([(" Yes", 0.3), ("yes", 0.3), (" No", 0.2), ("Not", 0.2)], 0.75),
        ([("は", 0.2), ("いい", 0.6), ("\ufffd", 0.2)], 0.25),
        ([("The", 0.7), ("Yes", 0.3)], None),
    ],
)
def test_the_probability_of_yes_sums_spellings_and_needs_most_of_the_mass(tokens, expected):
    assert agreement(yes_no(""), tokens) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [("**Yes**", True), ("I know: no.", False), ("いいえ、違います", False), ("None", None)],
)
def test_reading_a_written_yes_or_no(reply, expected):
    assert stance(yes_no(""), reply) is expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [("Answer: B", True), ("(A) red", False), ("Ｂです", True), ("A dog is here", None)],
)
def test_reading_a_written_choice(reply, expected):
    assert stance(Form("choice", "", ("b",), ("a", "c")), reply) is expected


def test_a_fact_in_three_forms_and_against_a_caption():
    fact = stated_fact("There are three cranes.", EN)
    yes, choice, short = three_forms(fact, EN)
    assert yes.prompt.startswith("Are there three cranes?") and short.prompt.startswith("How many cranes")
    assert f"{choice.agree[0].upper()}. 3\n" in choice.prompt and len(choice.disagree) == 3
    assert [stance(short, reply) for reply in ("3.", "Two", "Many")] == [True, False, None]
    captions = ("I see 3 cranes.", "There are two cranes.", "There is a tower.")
    assert [read_caption(fact, caption, EN).affirms for caption in captions] == [True, False, None]
    readings = {"a": Reading(True), "b": Reading(None), "c": Reading(False), "d": Reading(True)}
    assert conflicts(readings) == [("a", "c"), ("c", "d")]
