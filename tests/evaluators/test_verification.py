import math

import pytest

from evaluators.tokens import Token
from evaluators.verification import METHODS, Caption, Response, Verifier
from evaluators.verification.calibration import Evidence, Rule, Weights


def check(text, reply, model="", **caption):
    asked = []

    def ask(questions, max_tokens):
        asked.extend((question, max_tokens) for question in questions)
        return [reply(question, max_tokens) for question in questions]

    return METHODS["thorough"].check(Caption(text, **caption), Verifier(ask, model)), asked


def believing(**yes):
    def reply(question, _):
        p = next((p for word, p in yes.items() if word.replace("_", " ") in question), 0.99)
        return Response("", [(" Yes", p), (" No", 1 - p)])

    return reply


def test_an_unmeasured_verifier_s_doubt_is_its_probability_of_no():
    text = "There is a cat and a dog. The dog sees a bird."
    checked, asked = check(text, believing(dog=0.1, bird=0.4))
    assert [
        (text[each.start : each.end], round(each.doubt, 2), each.verdict) for each in checked.findings
    ] == [
        ("cat", 0.01, "supported"),
        ("dog", 0.9, "refuted"),
        ("dog", 0.9, "refuted"),
        ("bird", 0.6, "unsure"),
    ]
    assert (checked.repaired, len(asked)) == ("There is a cat.", 3)


def test_a_denied_thing_is_asked_again_under_its_whole_name():
    checked, _ = check("There is a hot dog.", believing(a_dog=0.01))
    assert checked.repaired == "There is a hot dog."


def test_a_verifier_without_probabilities_is_read_by_its_words():
    def wordy(question, max_tokens):
        return Response("**" if max_tokens == 1 else "**No**, there is none." if "dog" in question else "Hmm")

    checked, _ = check("There is a cat. There is a dog.", wordy)
    assert [(each.verdict, each.doubt and round(each.doubt)) for each in checked.findings] == [
        ("unreadable", None),
        ("refuted", 1),
    ]


def test_the_writer_s_confidence_is_shown_but_decides_nothing_about_what_is_asked():
    checked, _ = check("A cat.", believing(cat=0.01), tokens=[Token(2, 5, math.log(0.99))])
    assert (checked.findings[0].probability, checked.findings[0].verdict) == (pytest.approx(0.99), "refuted")


@pytest.mark.parametrize("model", ["HuggingFaceTB/SmolVLM-500M-Instruct", "an/unmeasured-one"])
@pytest.mark.parametrize("text", ["There is a red cat.", "There are two cats."])
def test_a_colour_or_a_count_is_marked_and_left(model, text):
    checked, _ = check(text, believing(red=0.01, two=0.01), model)
    assert ([each.verdict for each in checked.findings], checked.repaired) == (["unsure", "supported"], text)


def test_a_claim_is_doubted_if_it_is_denied_or_may_have_been_overlooked():
    rule = Rule(Weights(math.log(1 / 4), place=1, mentions=-1), with_writer=Weights(0, first_token=-1))
    assert rule.doubt(Evidence(0.5)) == pytest.approx(1 - 0.5 * 4 / 5)
    assert rule.doubt(Evidence(1, place=300)) == pytest.approx(1 / 2)  # odds of 1/4 x 4
    assert rule.doubt(Evidence(1, place=300, mentions=3)) == pytest.approx(1 / 4)
    assert rule.doubt(Evidence(1, first_token=0.2)) == pytest.approx(4 / 5)


def test_a_claim_that_the_verifier_affirms_is_never_refuted():
    rule = Rule(Weights(5), refuted_from=0.7)
    assert [rule.verdict(Evidence(yes)) for yes in (0.6, 0.4)] == ["unsure", "refuted"]
