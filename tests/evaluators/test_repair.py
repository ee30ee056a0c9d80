from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluators.claims.english import GRAMMAR as EN
from evaluators.claims.grammar import Edit
from evaluators.claims.japanese import GRAMMAR as JA
from evaluators.claims.triggers import grammar_for
from evaluators.verification.repair import Repair, repair

DOG = {"object/dog/": None}


def keys(text, grammar):
    return {claim.key for claim in grammar.claims(text) if claim.kind != "statement"}


def mended(text, refuted, grammar=None):
    """All else that it claims is supported."""
    grammar = grammar or grammar_for(text)
    return repair(text, refuted, keys(text, grammar) - refuted.keys(), grammar)


def repaired(text, refuted, grammar):
    """Nothing is known to be supported."""
    return repair(text, dict.fromkeys(refuted), set(), grammar).text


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
        ("The bowl is placed next to a dog. The floor is wet.", "There is a bowl. The floor is wet."),
        ("A cat and a dog look at each other. The room is dark.", "The room is dark."),
        ("There is no dog. There is a cat.", "There is no dog. There is a cat."),
        ("A cat.\r\n\r\nA dog is here.\r\n\r\nA  bird. \r\n", "A cat.\r\n\r\nA  bird. \r\n"),
        (
            "## Pets\n- A **cat**\n- **Left:** a dog\n- A bird\n\nEnd.",
            "## Pets\n- A **cat**\n- A bird\n\nEnd.",
        ),
        ("I see **a cat** and **a dog**.\nAnd 𠮷.", "I see **a cat**.\nAnd 𠮷."),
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
        ("The tower is red. It has a clock.", "attribute/tower/red", "There is a tower. It has a clock."),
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
        ("赤い灯台があります。", "attribute/灯台/red", "灯台があります。"),
    ],
)
def test_japanese(before, key, after):
    assert repaired(before, {key}, JA) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("A dog sleeps on a sofa.", "There is a sofa."),
        ("A **dog** sleeps on a **sofa**. It is brown.", "There is a **sofa**."),
        ("**A dog** sleeps on a sofa.", "There is a sofa."),
        ("The sofa is old. A dog sleeps on the sofa.", "The sofa is old."),
        ("A dog sleeps on a sofa. A dog lies on a sofa.", "There is a sofa."),
        ("- A dog sleeps on a sofa.\n- A bird", "- There is a sofa.\n- A bird"),
        (
            "A cat sleeps. There is a dog." + " It is brown." * 9 + " A bird sings.",
            "A cat sleeps. A bird sings.",
        ),
    ],
)
def test_a_supported_thing_outlives_its_sentence_unless_another_names_it(before, after):
    assert mended(before, DOG) == Repair(after, False, {})


def test_words_that_a_cut_brings_together_are_no_new_claim():
    result = mended("A phone is visible on a table near the man.", {"object/table/": None})
    assert result.text == "A phone is visible near the man."


def test_a_supported_thing_outlives_its_japanese_sentence():
    assert mended("犬がソファで寝ています。", {"object/犬/": None}).text == "ソファが写っています。"


TOWER = {"name/Eiffel Tower/": "Tokyo Tower", "position/Eiffel Tower/left": "right"}
TOWER_JA = {"name/エッフェル塔/": "東京タワー", "position/エッフェル塔/left": "right"}
CORRECTIONS = [
    ("The **Eiffel Tower** is on the left.", TOWER, "**Tokyo Tower** is on the right."),
    ("This is the Eiffel Tower. It is on the left.", TOWER, "This is Tokyo Tower. It is on the right."),
    ("エッフェル塔が左側にあります。", TOWER_JA, "東京タワーが右側にあります。"),
    ("エッフェル塔です。左側にあります。", TOWER_JA, "東京タワーです。右側にあります。"),
    (
        "There are three red boats.",
        {"count/red boat/3": "1", "attribute/boat/red": "orange"},
        "There is one orange boat.",
    ),
    (
        "There is a **red** car and a dog.",
        {"attribute/car/red": "orange", **DOG},
        "There is an **orange** car.",
    ),
    (
        "A cat and a dog are on the left.",
        {"position/cat/left": "right", "position/dog/left": "right"},
        "A cat and a dog are on the right.",
    ),
    ('A sign says "STOP".', {"writing/sign/STOP": "SHOP"}, 'A sign says "SHOP".'),
    ("港に**3隻**の船があります。", {"count/船/3": "2"}, "港に**2隻**の船があります。"),
]


@pytest.mark.parametrize(("before", "refuted", "after"), CORRECTIONS)
def test_a_better_value_is_put_in(before, refuted, after):
    result = mended(before, refuted)
    assert (result.text, result.flagged) == (after, False)
    assert result.corrections.keys() == {key for key, better in refuted.items() if better}
    assert all(words in after for words in result.corrections.values())


def test_a_thing_goes_before_what_is_said_of_it():
    result = mended("A cat sleeps. There is a dog. It is red.", {**DOG, "attribute/dog/red": "brown"})
    assert result == Repair("A cat sleeps.", False, {})


def test_a_correction_never_changes_what_is_said_of_another_thing():
    text, dog = "A cat and a dog are on the left.", {"position/dog/left": "right"}
    assert keys(mended(text, dog).text, EN) == {"object/cat/", "object/dog/"}


@pytest.mark.parametrize(
    "text", ["There is a dog.", "# Pets\n\n- A **dog**\n", "A dog barks. The dog is red."]
)
def test_a_caption_that_would_be_emptied_is_flagged_and_left(text):
    result = repair(text, DOG, set(), EN)
    assert (result.text, result.flagged) == (text, True)


def test_a_flagged_caption_still_has_its_corrections():
    result = mended(text := "There is a red dog.", {**DOG, "attribute/dog/red": "brown"})
    assert result == Repair(text, True, {"attribute/dog/red": "brown"})


@pytest.mark.parametrize(
    "edit", [Edit(0, 0), Edit(18, 21, "fox"), Edit(0, 30, "A man waits.")], ids=["stands", "adds", "loses"]
)
def test_a_bad_edit_gives_way_to_a_wider_one(edit):
    grammar = replace(EN, removal=lambda *_: [edit])
    after = mended("A man waits with a dog and a cat.", DOG, grammar).text
    assert {key for key in keys(after, EN) if key.startswith("object")} == {"object/man/", "object/cat/"}


@pytest.mark.parametrize("loop", ["A dog sleeps on a sofa number {}. ", "a dog, a sofa number {}, "])
def test_the_reading_grows_in_proportion_to_the_length(loop):
    def characters_read(times):
        read = []
        grammar = replace(EN, claims_in_prose=lambda text: read.append(len(text)) or EN.claims_in_prose(text))
        text = "A cat sleeps. " + "".join(map(loop.format, range(100, 100 + times)))
        assert "dog" not in repair(text, DOG, {"object/cat/"}, grammar).text
        return sum(read)

    assert characters_read(120) < 2.2 * characters_read(60)


SENTENCES = {
    "en": [
        "A cat and a dog sit on a sofa.",
        "A **dog** sleeps under a table.",
        "It is brown.",
        "There are three red boats.",
        "The Eiffel Tower is on the left.",
        "A man with a hat holds a cup.",
        "There is no bird.",
        'A sign says "OPEN".',
        "The sky is blue, and the grass is green.",
    ],
    "ja": [
        "猫と犬がソファにいます。",
        "**犬**が机の下で寝ています。",
        "港に3隻の赤い船があります。",
        "エッフェル塔です。",
        "左側にあります。",
        "鳥はいません。",
        "空は青いです。",
    ],
}
BETTER = {"attribute": "purple", "count": "7", "name": "Big Ben", "writing": "SHUT"}


@st.composite
def verdicts(draw, grammar):
    """A caption, and some of its claims with or without a better value."""
    sentences = draw(st.lists(st.sampled_from(SENTENCES[grammar.language]), min_size=1, max_size=4))
    text = draw(st.sampled_from([" " if grammar is EN else "", "\n", "\n\n- "])).join(sentences)
    found = sorted(keys(text, grammar))
    chosen = draw(st.lists(st.sampled_from(found), max_size=3, unique=True)) if found else []
    better = {key: "right" if key.endswith("/left") else BETTER.get(key.split("/")[0]) for key in chosen}
    return text, {key: draw(st.sampled_from([None, value])) for key, value in better.items()}


@pytest.mark.parametrize("grammar", [EN, JA], ids=["en", "ja"])
@given(st.data())
def test_a_repair_mends_all_that_is_refuted_and_harms_nothing_else(grammar, data):
    text, refuted = data.draw(verdicts(grammar))
    opening = "A horse stands in a field.  " if grammar is EN else "馬が草原にいます。 "
    result = mended(opening + "\r\n" + text, refuted, grammar)
    assert not result.flagged and result.text.startswith(opening)
    before, after = keys(opening + "\n" + text, grammar), keys(result.text, grammar)
    assert not after & refuted.keys()
    things = {key for key in before - refuted.keys() if key.startswith(("object", "name"))}
    assert things <= after
    assert {key for key in after if key.startswith("object")} <= before
    for line in text.splitlines():
        assert line in result.text or keys(line, grammar) & refuted.keys()


ENGLISH = (
    "A a the two one red tall very cat dogs and or , , . . ! with in of is are there It which likely "
    "** \n - :"
)
JAPANESE = "猫 犬 と や の が は 赤い 3 匹 います です 。 、 それ ** \n"


@pytest.mark.parametrize(
    ("grammar", "words", "gap"), [(EN, ENGLISH, " "), (JA, JAPANESE, "")], ids=["en", "ja"]
)
@given(st.data())
def test_any_text_is_mended_or_flagged_and_never_emptied(grammar, words, gap, data):
    text = gap.join(data.draw(st.lists(st.sampled_from(words.split(" ")), max_size=16)))
    for key in keys(text, grammar):
        result = mended(text, {key: None}, grammar)
        assert result.text.strip()
        assert result.text == text if result.flagged else key not in keys(result.text, grammar)
