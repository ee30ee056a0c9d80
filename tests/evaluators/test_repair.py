import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluators.claims.english import GRAMMAR as EN
from evaluators.claims.japanese import GRAMMAR as JA
from evaluators.verification.repair import repaired

DOG = {"object/dog/"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("A cat sleeps. A dog barks. A bird sings.", "A cat sleeps. A bird sings."),
        ("There is a cat. There is a dog. It is brown. The sky is blue.", "There is a cat. The sky is blue."),
        ("I see a cat, a dog, and a bird.", "I see a cat and a bird."),
        ("I see a dog, a cat and a bird.", "I see a cat and a bird."),
        ("I see a cat, a bird, and a small dog.", "I see a cat and a bird."),
        ("I see a cat, a cow, a bird, and a dog.", "I see a cat, a cow, and a bird."),
        ("A dog and a cat are on the sofa.", "A cat is on the sofa."),
        ("A cat and a dog sit on a sofa.", "A cat sits on a sofa."),
        ("There is a dog and two cats.", "There are two cats."),
        ("It shows the dog and owner.", "It shows the owner."),
        ("A man walks in a park with a dog.", "A man walks in a park."),
        ("A man with a dog is on the beach.", "A man is on the beach."),
        ("The cat is white, and the dog is brown.", "The cat is white."),
        ("It shows a cat and a dog wearing a hat.", "It shows a cat."),
        ("The bowl is placed next to a dog. The floor is wet.", "The floor is wet."),
        ("A cat and a dog look at each other. The room is dark.", "The room is dark."),
        ("There is no dog. There is a cat.", "There is no dog. There is a cat."),
        ("A cat.\r\n\r\nA dog is here.\r\n\r\nA  bird. \r\n", "A cat.\r\n\r\nA  bird. \r\n"),
        (
            "## Pets\n- A **cat**\n- **Left:** a dog\n- A bird\n\nEnd.",
            "## Pets\n- A **cat**\n- A bird\n\nEnd.",
        ),
        ("I see **a cat** and **a dog**.\nAnd 𠮷.", "I see **a cat**.\nAnd 𠮷."),
        ("There is a dog.", ""),
        ("The image shows a black and white dog. The room is dark.", "The room is dark."),
        ("A man is in a park with a tall, red and white dog.", "A man is in a park."),
    ],
)
def test_a_thing_goes_and_the_rest_stays(before, after):
    assert repaired(before, DOG, EN) == after


@pytest.mark.parametrize(
    ("before", "key", "after"),
    [
        ("There is a **red** apple.", "attribute/apple/red", "There is an apple."),
        ("It is a tall, red tower.", "attribute/tower/red", "It is a tall tower."),
        ("Red and white flags fly.", "attribute/flag/red", "White flags fly."),
        ("The tower is red and tall.", "attribute/tower/red", "The tower is tall."),
        ("The tower is red. It has a clock.", "attribute/tower/red", "It has a clock."),
        ("There are **three** boats.", "count/boat/3", "There are boats."),
        ("Three boats are here.", "count/boat/3", "Boats are here."),
        ("There is one owl.", "count/owl/1", "There is an owl."),
    ],
)
def test_a_quality_or_a_number_goes_alone(before, key, after):
    assert repaired(before, {key}, EN) == after


@pytest.mark.parametrize(
    ("before", "key", "after"),
    [
        (
            "夜空が見えます。花火が見えます。それは大きいです。\n船があります。",
            "object/花火/",
            "夜空が見えます。\n船があります。",
        ),
        ("港に船と赤い灯台があります。", "object/灯台/", "港に船があります。"),
        ("港に**3隻**の船と灯台があります。", "object/船/", "港に灯台があります。"),
        ("港に**3隻**の船があります。", "count/船/3", "港に船があります。"),
        ("赤い灯台があります。", "attribute/灯台/赤", "灯台があります。"),
    ],
)
def test_japanese(before, key, after):
    assert repaired(before, {key}, JA) == after


ENGLISH = (
    "A a the two one red tall very cat dogs and or , , . . ! with in of is are there It which likely "
    "** \n - :"
)
JAPANESE = "猫 犬 と や の が は 赤い 3 匹 います です 。 、 それ ** \n"


@pytest.mark.parametrize(
    ("grammar", "words", "gap"), [(EN, ENGLISH, " "), (JA, JAPANESE, "")], ids=["en", "ja"]
)
@given(st.data())
def test_any_claim_can_be_taken_out_of_any_text(grammar, words, gap, data):
    text = gap.join(data.draw(st.lists(st.sampled_from(words.split(" ")), max_size=16)))
    for key in {claim.key for claim in grammar.claims(text)}:
        after = repaired(text, {key}, grammar)
        assert len(after) < len(text) and key not in {claim.key for claim in grammar.claims(after)}
