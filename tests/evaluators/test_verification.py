import math

import pytest

from evaluators.tokens import Token
from evaluators.verification import METHODS, Caption, Response, Verifier
from evaluators.verification.calibration import Rule

MEASURED = "HuggingFaceTB/SmolVLM-500M-Instruct"


def check(text, reply, model="", closer=None, **caption):
    asked = []

    def ask(questions, max_tokens):
        asked.extend((question, max_tokens) for question in questions)
        return [reply(question, max_tokens) for question in questions]

    checked = METHODS["thorough"].check(Caption(text, **caption), Verifier(ask, model, look_closer=closer))
    return checked, asked


def things(checked):
    return [each for each in checked.findings if each.kind == "object"]


def believing(**yes):
    def reply(question, _):
        p = next((p for word, p in yes.items() if word.replace("_", " ") in question), 0.99)
        return Response("", [(" Yes", p), (" No", 1 - p)])

    return reply


def test_an_unmeasured_verifier_s_doubt_is_its_probability_of_no():
    text = "There is a cat and a dog. The dog sees a bird."
    checked, _ = check(text, believing(dog=0.1, bird=0.4))
    assert [
        (text[each.start : each.end], round(each.doubt, 2), each.verdict) for each in things(checked)
    ] == [
        ("cat", 0.01, "supported"),
        ("dog", 0.9, "refuted"),
        ("dog", 0.9, "refuted"),
        ("bird", 0.6, "unsure"),
    ]
    assert checked.repaired == "There is a cat."


def test_a_denied_thing_is_asked_again_under_its_whole_name():
    checked, _ = check("There is a hot dog.", believing(a_dog=0.01))
    assert checked.repaired == "There is a hot dog."


def test_a_verifier_without_probabilities_is_read_by_its_words():
    def wordy(question, max_tokens):
        return Response("**" if max_tokens == 1 else "**No**, there is none." if "dog" in question else "Hmm")

    checked, _ = check("There is a cat. There is a dog.", wordy)
    assert [(each.verdict, each.doubt and round(each.doubt)) for each in things(checked)] == [
        ("unreadable", None),
        ("refuted", 1),
    ]


def test_the_writer_s_confidence_is_shown_but_decides_nothing_about_what_is_asked():
    checked, _ = check("A cat.", believing(cat=0.01), tokens=[Token(2, 5, math.log(0.99))])
    assert (things(checked)[0].probability, things(checked)[0].verdict) == (pytest.approx(0.99), "refuted")


@pytest.mark.parametrize("model", [MEASURED, "an/unmeasured-one"])
@pytest.mark.parametrize("text", ["There is a red cat.", "There are two cats."])
def test_a_colour_or_a_count_without_a_better_value_is_marked_and_left(model, text):
    checked, _ = check(text, believing(red=0.01, two=0.01), model)
    (value,) = (each for each in checked.findings if each.kind in ("attribute", "count"))
    assert (value.verdict, checked.repaired) == ("unsure", text)


def test_a_doubt_is_the_logistic_of_the_weighted_evidence():
    rule = Rule({"intercept": math.log(1 / 4), "place": 1})
    assert rule.doubt({"intercept": 1, "place": 0, "unweighed": 9}) == pytest.approx(1 / 5)
    assert rule.doubt({"intercept": 1, "place": math.log(12)}) == pytest.approx(3 / 4)


def test_nothing_is_cut_for_coming_late():
    text = "There is a cat. " * 200 + "There is a dog."
    checked, _ = check(text, believing(dog=0.51), MEASURED)
    assert checked.repaired == text


@pytest.mark.parametrize(("yes", "left"), [(0.9, "There is a cat and a dog."), (0.001, "There is a cat.")])
def test_the_closer_look_must_agree_before_a_cut(yes, left):
    def closer(asked):
        return [((0, 0, 0.6, 0.6), Response("", [(" Yes", yes), (" No", 1 - yes)])) for _ in asked]

    checked, _ = check("There is a cat and a dog.", believing(dog=0.001), MEASURED, closer)
    assert checked.repaired == left


def test_a_denial_is_checked_as_its_thing_reversed():
    checked, _ = check("A cat is swimming. There is no cat. There is no dog.", believing(dog=0.01))
    denials = [(each.subject, each.verdict) for each in checked.findings if each.kind == "denial"]
    assert denials == [("cat", "refuted"), ("dog", "supported")]
    assert checked.repaired == "A cat is swimming. There is no dog."


def test_a_caption_is_flagged_and_never_emptied():
    checked, _ = check("There is a dog.", believing(dog=0.01))
    assert (checked.flagged, checked.repaired) == (True, "There is a dog.")


@pytest.mark.parametrize(("absent", "left"), [("犬", "猫"), ("猫", "犬")])
def test_what_two_do_is_kept_of_the_one_that_is_there(absent, left):
    checked, _ = check("ソファの上に猫と犬が座っています。", believing(**{absent: 0.01}))
    assert checked.repaired == f"ソファの上に{left}が座っています。"


def test_a_gloss_in_the_plural_is_asked_in_the_plural():
    grammar = Caption("ジーンズとバスがあります。").grammar
    things = [
        grammar.in_english(c) for c in grammar.claims("ジーンズとバスがあります。") if c.kind == "object"
    ]
    assert [each.question for each in things] == [
        "Are there any jeans in the picture?",
        "Is there a bus in the picture?",
    ]


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("The main sight is the Eiffel Tower, on the left side of the picture.", [("Eiffel Tower", "left")]),
        ("It is a tower, located on the left.", [("tower", "left")]),
        ("There is a cat, on the left a dog, and on the right a bird.", [("dog", "left"), ("bird", "right")]),
    ],
)
def test_a_side_after_a_comma_is_of_the_right_thing(text, sides):
    assert [(c.subject, c.value) for c in Caption(text).grammar.claims(text) if c.kind == "position"] == sides


def test_japanese_reaches_an_english_verifier_through_the_dictionary():
    asked = []

    def ask(questions, _):
        asked.extend(questions)
        return [believing(dog=0.01)(question, 1) for question in questions]

    checked = METHODS["thorough"].check(Caption("猫と犬がいます。"), Verifier(ask, reads_japanese=False))
    assert checked.repaired == "猫がいます。" and all(map(str.isascii, asked))
    assert [(f.verdict, f.reason) for f in checked.findings if f.kind == "statement"] == [
        ("unchecked", "language")
    ]
