import random

import pytest
from scipy.special import expit

from evaluators.verification import METHODS, Caption, Response, Verifier
from evaluators.verification.calibration import UNMEASURED, Rule
from evaluators.verification.curve import fitted_curve
from evaluators.verification.fitting import fitted_weights
from evaluators.verification.labelled import LabelledCaption
from evaluators.verification.thorough import decide, gather, recall

TRUE, FALSE = "There is a tower. There is a boat.", "There is a tower. There is a dog."
DOG = (FALSE.index("dog"), FALSE.index("dog") + 3)


def verifier(yes_to_true, yes_to_false, wrong="dog", **more):
    """Each is a probability, or a function that draws one."""

    def ask(questions, max_tokens):
        drawn = (yes_to_false if wrong in each else yes_to_true for each in questions)
        chances = [each() if callable(each) else each for each in drawn]
        return [Response("Yes" if p >= 0.5 else "No", [("Yes", p), ("No", 1 - p)]) for p in chances]

    return Verifier(ask, **more)


def labelled(asked, true=TRUE, false=FALSE, spans=(), count=100, false_share=0.3):
    for number in range(count):
        is_true = number >= count * false_share
        caption = Caption(true if is_true else false)
        cases = [*gather(caption, asked, UNMEASURED).values()]
        yield LabelledCaption(f"picture {number}", "en", cases, is_true, () if is_true else spans)


def repaired(text, rules, *chances, **more):
    return METHODS["thorough"].check(Caption(text), verifier(*chances, own_rules=rules, **more)).repaired


@pytest.mark.parametrize(
    ("true", "false", "between"),
    [
        (0.99, 0.9, (0.975, 0.955)),
        (0.3, 0.01, (0.1, 0.04)),
        (0.55, 0.45, (0.51, 0.49)),
        (1 - 1e-8, 1 - 1e-5, (1 - 1e-7, 1 - 1e-6)),
        (1e-5, 1e-8, (1e-6, 1e-7)),
    ],
)
@pytest.mark.parametrize("spans", [(), (DOG,)])
def test_the_cut_off_lies_in_the_gap_wherever_that_is(true, false, between, spans):
    curve = fitted_curve([*labelled(verifier(true, false), spans=spans)])
    point = curve.point(0.97)
    assert (point.kept.value, point.removed.value) == (1, 1)
    assert point.kept.lower < 1 and point.removed.lower < 0.9
    assert repaired(FALSE, curve.rules_at(point), *between) == "There is a tower."
    assert repaired(TRUE, curve.rules_at(point), *between) == TRUE


def test_the_curve_is_that_of_the_two_distributions():
    chance = random.Random(0)
    asked = verifier(lambda: expit(chance.gauss(4, 1)), lambda: expit(chance.gauss(2, 1)))
    curve = fitted_curve([*labelled(asked, spans=(DOG,), count=600, false_share=0.5)])
    # Two deviations apart: the cut-off that keeps 97% removes 55%, and that which keeps 90% removes 76%.
    for keep, removed in ((0.97, 0.55), (0.9, 0.76)):
        point = curve.point(keep)
        assert keep <= point.kept.value < keep + 0.02
        assert point.removed.value == pytest.approx(removed, abs=0.08)
    assert curve.built_in.removed.value < 0.05


def test_a_verifier_that_guesses_only_marks():
    chance = random.Random(0)
    curve = fitted_curve([*labelled(verifier(chance.random, chance.random), count=200)])
    assert curve.point(0.97).cut_off is None
    assert repaired(TRUE, curve.rules_at(curve.point(0.97)), 0.001, 0.001) == TRUE


def test_replies_without_probabilities_are_not_cut_where_that_loses_too_many():
    chance = random.Random(0)
    curve = fitted_curve([*labelled(verifier(lambda: float(chance.random() > 0.1), 0.0))])
    assert repaired(FALSE, curve.rules_at(curve.point(0.97)), 1.0, 0.0) == FALSE
    assert repaired(FALSE, curve.rules_at(curve.point(0.8)), 1.0, 0.0) == "There is a tower."


def test_only_the_kind_that_the_labels_speak_of_gets_a_rule():
    captions = labelled(verifier(0.99, 0.8, "green"), "There is a red car.", "There is a green car.")
    curve = fitted_curve([*captions])
    rules = curve.rules_at(curve.point(0.97))
    assert set(rules) == {"en"} and set(rules["en"]) == {"colour", "statement"}
    assert repaired("There is a green car.", rules, 0.99, 0.8, wrong="green") == "There is a car."
    assert [repaired(FALSE, rules, 0.99, yes) for yes in (0.8, 0.1)] == [FALSE, "There is a tower."]


def test_a_fault_among_several_claims_gives_the_weights_that_made_it():
    chance, truth = random.Random(0), Rule({"intercept": -2, "yes_no": -1.5})
    claims = [("", {"intercept": 1, "yes_no": chance.gauss(0, 1)}) for _ in range(9000)]
    true, faults = [], []
    for caption in (range(start, start + 3) for start in range(0, len(claims), 3)):
        if any(chance.random() < truth.doubt(claims[place][1]) for place in caption):
            faults.append(caption)
        else:
            true += caption
    found = fitted_weights(claims, true, faults, {"": ["yes_no"]}, ridge=0)
    assert found[""] == pytest.approx(truth.weights, abs=0.15)


@pytest.mark.parametrize("model", ["", "HuggingFaceTB/SmolVLM-500M-Instruct"])
@pytest.mark.parametrize(
    "text",
    ["Two dogs sleep under a red tree. The dog is small. There is no cat.", "赤い車と犬が写っています。"],
)
def test_stored_findings_decide_as_the_check_did(model, text):
    chance = random.Random(1)
    checked = METHODS["thorough"].check(Caption(text), verifier(chance.random, 0.01, model=model))
    assert decide(Caption(text), recall(Caption(text), checked.findings, model), {}) == checked
    assert recall(Caption(TRUE), checked.findings, model) is None


def test_faults_that_the_verifier_misses_leave_other_kinds_as_they_were():
    asked, true = verifier(0.99, 0.8), "A red tower and a boat."
    seen = labelled(asked, true, "A red tower and a dog.")
    missed = labelled(asked, true, "A green tower and a boat.", count=10, false_share=1)
    curve = fitted_curve([*seen, *missed])
    rules = {each.topic: each.rule for each in curve.kinds}
    assert (rules["object"], rules["colour"]) == ("fitted", "built_in")
    assert (curve.point(0.97).kept.value, curve.point(0.97).removed.value) == (1, 30 / 40)


def test_an_absent_thing_is_cut_and_not_only_what_is_said_of_it():
    true, false = (f"A brown {animal} is sleeping next to a bench." for animal in ("cat", "dog"))
    curve = fitted_curve([*labelled(verifier(0.99, 0.8), true, false, false_share=0.68)])
    assert repaired(false, curve.rules_at(curve.point(0.97)), 0.99, 0.8) == "There is a bench."


def test_a_fault_that_looks_true_does_not_cost_the_ones_that_do_not():
    for seed in range(8):
        chance = random.Random(seed)

        def true(chance=chance):
            return chance.uniform(0.8, 0.99)

        asked = verifier(
            true, lambda chance=chance: chance.uniform(0.05, 0.45) if chance.random() > 0.1 else 0.8
        )
        curve = fitted_curve([*labelled(asked, "A cat.", "A dog.", false_share=0.7)])
        assert curve.point(0.97).removed.value > 0.75
