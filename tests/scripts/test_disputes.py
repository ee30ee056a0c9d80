from evaluators.verification import Response, Verifier
from scripts.checking.disputes import changed, trials


def pair(true, false):
    row = {"picture": "p.jpg", "dataset": "mme"}
    return row | {"caption": true, "true": True}, row | {"caption": false, "true": False}


def test_the_changed_words_are_those_between_a_shared_start_and_end():
    assert changed(*pair("There are four dogs.", "There are five dogs.")) == [(10, 14)]


def test_a_pair_is_marked_in_both_orders():
    doubting = Verifier(lambda asked, _: [Response("No" if "dog" in each else "Yes") for each in asked])
    for sentences, expected in (
        (("A cat sits here.", "A dog sits here."), (True, True)),
        (("A dog sits here.", "A cat sits here."), (True, False)),
        (("A cat sits here.", "A cow sits here."), (True, None)),
        (("A cat sits here.", "A big cat sits here."), (False, None)),
    ):
        assert [(each.found, each.right) for each in trials(pair(*sentences), doubting)] == [expected] * 2
