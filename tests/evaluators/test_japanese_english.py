import pytest

from evaluators.claims.consistency import stated_fact, three_forms
from evaluators.claims.japanese import GRAMMAR as JA
from evaluators.claims.japanese_english import to_english


def in_english(text, kind):
    return JA.in_english(next(claim for claim in JA.claims(text) if claim.kind == kind))


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("人", "person"),
        ("本", "book"),
        ("象", "elephant"),
        ("バス", "bus"),
        ("電話", "telephone"),
        ("Tシャツ", "T-shirt"),
        ("建設用クレーン", "crane"),
        ("三匹の白い猫", "white cat"),
        ("猫が寝ている", "cat"),
        ("東京タワー", "Tokyo Tower"),
        ("泳いでいる", "swimming"),
        ("ぬぽぽ", None),
    ],
)
def test_a_phrase(phrase, expected):
    assert to_english(phrase) == expected


@pytest.mark.parametrize(
    ("text", "kind", "question"),
    [
        ("象がいます。", "object", "Is there an elephant in the picture?"),
        ("犬はいません。", "denial", "Is there a dog in the picture?"),
        ("赤い車があります。", "attribute", "Is the car red?"),
        ("白い猫が三匹います。", "count", "Are there three white cats?"),
        ("猫が泳いでいます。", "action", "Is the cat swimming?"),
        ("机の下に猫がいます。", "position", "Is the cat under the desk?"),
        ("エッフェル塔です。", "name", "Does the picture show the Eiffel Tower?"),
    ],
)
def test_a_claim(text, kind, question):
    assert in_english(text, kind).question == question


def test_a_second_gloss_is_a_second_question():
    assert in_english("時計があります。", "object").full_question == "Is there a watch in the picture?"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("猫がいます。", "statement"),
        ("山田太郎がいます。", "name"),
        ("建設用クレーンはありません。", "denial"),
    ],
)
def test_what_has_no_english(text, kind):
    assert in_english(text, kind) is None


def test_a_japanese_probe_offers_japanese_colours():
    _, choice, _ = three_forms(stated_fact("塔は赤い", JA), JA)
    assert ". 赤\n" in choice.prompt
    assert "red" not in choice.prompt
