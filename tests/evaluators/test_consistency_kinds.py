"""The consistency probe on actions, sides, names, denials and writing."""

import pytest

from evaluators.claims.consistency import read_caption, read_reply, stated_fact, three_forms
from evaluators.claims.triggers import grammar_for

# A fact and its kind; then short replies, and captions, that affirm it, deny it and do not say.
FACTS = [
    (
        *("The cat sleeps.", "action"),
        ("Sleeping.", "It is not sleeping.", "Lying down."),
        ("A black cat sleeps on a sofa.", "There is no cat.", "A dog is sleeping."),
    ),
    (
        *("The tower is on the left.", "position"),
        ("Left.", "On the right", "In the middle."),
        ("On the left is a tall tower.", "A tower stands on the right.", "A boat is on the right."),
    ),
    (
        *("This is Tokyo Tower.", "name"),
        ("Tokyo Tower, in Japan.", "The Eiffel Tower.", "Tokyo."),
        ("The picture shows Tokyo Tower.", "This is the Eiffel Tower.", "This is Tokyo."),
    ),
    (
        *("There is no cat.", "denial"),
        ("None.", "Two", "Hmm"),
        ("There is a dog, but no cat.", "A cat is on a sofa.", "There is a dog."),
    ),
    (
        *('The sign says "NO ENTRY".', "writing"),
        ("No entry", "EXIT", "ENTRY"),
        ('A red sign reads "No Entry".', 'A sign says "EXIT".', 'A shirt says "EXIT".'),
    ),
    (
        *("猫が寝ています。", "action"),
        ("猫は寝ています。", "寝ていません。", "横になっています。"),
        ("ソファの上で猫が寝ている。", "猫はいません。", "犬が寝ています。"),
    ),
    (
        *("塔は左側にあります。", "position"),
        ("左側", "右です", "中央"),
        ("左側に塔があります。", "右側に塔があります。", "右側に船があります。"),
    ),
    (
        *("これは東京タワーです。", "name"),
        ("東京タワーです。", "エッフェル塔です。", "東京です。"),
        ("東京タワーが写っています。", "エッフェル塔が写っています。", "塔が写っています。"),
    ),
    (
        *("猫はいません。", "denial"),
        ("0", "2匹", "うーん"),
        ("犬がいますが猫はいません。", "猫がいます。", "犬がいます。"),
    ),
    (
        *("看板に「止まれ」と書かれています。", "writing"),
        ("「止まれ」です。", "「出口」です。", ""),
        ("赤い看板に「止まれ」と書かれている。", "看板に「出口」と書かれています。", "看板があります。"),
    ),
]


@pytest.mark.parametrize(("text", "kind", "replies", "captions"), FACTS, ids=[each[0] for each in FACTS])
def test_a_fact_meets_open_replies_and_the_same_kind_of_claim_in_a_caption(text, kind, replies, captions):
    grammar = grammar_for(text)
    fact = stated_fact(text, grammar)
    yes_no, _, short = three_forms(fact, grammar)
    assert fact.kind == kind
    assert read_reply(fact, yes_no, "Yes", grammar).affirms is (kind != "denial")
    assert [read_reply(fact, short, each, grammar).affirms for each in replies] == [True, False, None]
    assert [read_caption(fact, each, grammar).affirms for each in captions] == [True, False, None]


def test_a_side_is_chosen_against_the_other_side():
    grammar = grammar_for(text := "The tower is on the left.")
    _, choice, _ = three_forms(stated_fact(text, grammar), grammar)
    options = {line[0].lower(): line for line in choice.prompt.split("\n")[1:3]}
    assert "left" in options[choice.agree[0]] and "right" in options[choice.disagree[0]]


@pytest.mark.parametrize("text", ["The cat is behind the sofa.", "There is water."])
def test_a_fact_with_no_open_question_is_asked_as_true_or_false(text):
    grammar = grammar_for(text)
    fact = stated_fact(text, grammar)
    short = three_forms(fact, grammar)[2]
    assert text in short.prompt
    assert [read_reply(fact, short, each, grammar).affirms for each in ("True", "False")] == [True, False]
