from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluators.claims.english import GRAMMAR as EN


def applied(text, edits):
    ordered = sorted(edits, key=lambda edit: edit.start)
    assert all(one.end <= other.start for one, other in pairwise(ordered))
    for edit in reversed(ordered):
        assert 0 <= edit.start < edit.end <= len(text)
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


def first(text, key):
    return next(claim for claim in EN.claims(text) if claim.key.startswith(key))


@pytest.mark.parametrize(
    ("before", "thing", "after"),
    [
        ("A cat and a dog sit on a sofa.", "dog", "A cat sits on a sofa."),
        ("A man holding a cup sits.", "cup", "A man sits."),
        ("A man is holding a cup in a kitchen.", "cup", "A man is in a kitchen."),
        ("A boy holding a pie in a box.", "pie", "A boy."),
        ("A man in a hat holds a cup.", "cup", "There is a man in a hat."),
        ("She is holding a cup and smiling.", "cup", "She is smiling."),
        ("A girl sits on a bench near a lake.", "bench", "A girl sits near a lake."),
        ("A girl stands next to a boy in a coat.", "boy", "A girl stands."),
        ("A cat sits to the left of the lamp.", "lamp", "A cat sits."),
        ("The goat, standing on a rock, is white.", "rock", "The goat is white."),
        ("On the table, there is a cup.", "table", "There is a cup."),
        ("There is a bowl of plums.", "plum", "There is a bowl."),
        ("There is a bowl of plums.", "bowl", "There are plums."),
        ("A bowl of rice and beans is here.", "rice", "A bowl of beans is here."),
        ("A boy watches a group of ducks and a swan.", "duck", "A boy watches a swan."),
        ("The dog's bowl is empty.", "dog", "The bowl is empty."),
        ("The sky is gray, and a boat is sailing.", "sky", "A boat is sailing."),
        ("There is a bag on the floor and a cup on the desk.", "bag", "There is a cup on the desk."),
        ("A cat sleeps between a lamp and a vase.", "vase", "A cat sleeps."),
        ("There is a cat and a dog on the left.", "dog", "There is a cat."),
        (
            "A boat can be seen floating on water in the distance.",
            "water",
            "A boat can be seen in the distance.",
        ),
        ("A cat is here. The cat is on a sofa.", "sofa", "A cat is here."),
        ("A cat sleeps. There are about ten cups. They are red.", "cup", "A cat sleeps."),
    ],
)
def test_a_thing_goes_and_its_neighbours_stay(before, thing, after):
    assert applied(before, EN.removal(before, first(before, f"object/{thing}/"))) == after


@pytest.mark.parametrize(
    ("before", "key", "after"),
    [
        ("A boat on light blue water.", "attribute", "A boat on water."),
        ("The tower is red.", "attribute", "There is a tower."),
        ("There are a total of four cups.", "count", "There are cups."),
        ("A cat is swimming in a pool.", "action", "A cat is in a pool."),
        ("A cat is swimming.", "action", "There is a cat."),
        ("A man riding a horse.", "action", "A man with a horse."),
        ("A dog on the left side of the image is barking.", "position", "A dog is barking."),
        ("A cat sleeps under a table.", "position", "A cat sleeps."),
        ("A bridge in London at night.", "name", "A bridge at night."),
        ("It shows the London skyline.", "name", "It shows the skyline."),
        ('A van has a sign that reads "Ice" in red letters.', "writing", "A van has a sign."),
        ('There is an "Exit" sign.', "writing", "There is a sign."),
        ("A man with no hat holds a dog.", "denial", "A man holds a dog."),
        ("There are no cats or dogs.", "denial/cat", "There are no dogs."),
        ("A cat sleeps. There is no cat.", "denial", "A cat sleeps."),
        ("A cat sleeps. It is night.", "statement/A cat", "It is night."),
    ],
)
def test_every_kind_can_go(before, key, after):
    assert applied(before, EN.removal(before, first(before, key))) == after


@pytest.mark.parametrize(
    ("before", "key", "value", "after"),
    [
        ("Two cats sit and look up.", "count", "3", "Three cats sit and look up."),
        ("Two cats sit on a sofa and look up.", "count", "1", "One cat sits on a sofa and looks up."),
        ("There is one knife.", "count", "2", "There are two knives."),
        ("A man walks 2 dogs that bark.", "count", "1", "A man walks 1 dog that barks."),
        ("A red bus.", "attribute", "orange", "An orange bus."),
        ("Light blue water.", "attribute", "green", "Green water."),
        ("This is the Eiffel Tower.", "name", "Tokyo Tower", "This is Tokyo Tower."),
        ("The Eiffel Tower is lit.", "name", "Tokyo Tower", "Tokyo Tower is lit."),
        ("This is Tokyo Tower.", "name", "Eiffel Tower", "This is the Eiffel Tower."),
        ("Tokyo Tower is lit.", "name", "Eiffel Tower", "The Eiffel Tower is lit."),
        ("It shows the London skyline.", "name", "Yokohama", "It shows the Yokohama skyline."),
        ("The tower is on the left.", "position", "right", "The tower is on the right."),
        ('A sign says "SHOP".', "writing", "stop", 'A sign says "STOP".'),
    ],
)
def test_corrections(before, key, value, after):
    claim = first(before, key)
    edits = EN.correction(before, claim, value)
    assert applied(before, edits) == after
    assert (edits[0].start, edits[0].end) == claim.focus[0]


@pytest.mark.parametrize(
    ("text", "kind", "value", "question"),
    [
        ("Two black cats.", "count", "1", "Is there exactly one black cat?"),
        ("The buses are red.", "attribute", "blue", "Are the buses blue?"),
        ("A tower is on the left.", "position", "right", "Is the tower on the right side of the picture?"),
        ("Big Ben is on the left.", "position", "right", "Is Big Ben on the right side of the picture?"),
        ("This is Tokyo Tower.", "name", "Eiffel Tower", "Does the picture show the Eiffel Tower?"),
        ('A sign says "SHOP".', "writing", "STOP", 'Is "STOP" written on the sign?'),
    ],
)
def test_a_rival_is_asked_as_its_claim_was(text, kind, value, question):
    assert EN.restated(first(text, kind), value).question == question


def test_one_colour_of_several_is_not_corrected():
    text = "A red and white tower."
    assert EN.correction(text, first(text, "attribute"), "white") == []


def test_a_listing_has_things_without_their_numbers():
    claims = EN.claims("A sofa, two cups and water are near a sofa.")
    assert EN.listing(claims) == "There is a sofa, cups and water."
    claims = EN.claims("A boat passes the Eiffel Tower.")
    assert EN.listing(claims) == "There is a boat. The picture shows the Eiffel Tower."
    assert EN.listing([]) == ""


WORDS = (
    "A a the no two one red very cat dogs man bowl 's and or , , . ! ( ) \" with in of on left is are there "
    "It which while holding sits reads London STOP behind likely not between"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join))
def test_any_claim_has_edits_that_fit_its_text_and_take_its_words(text):
    for claim in EN.claims_in_prose(text):
        edits = EN.removal(text, claim)
        applied(text, edits)
        assert any(edit.start <= claim.focus[0][0] < edit.end for edit in edits)
        applied(text, EN.correction(text, claim, "1"))
