import pytest

from evaluators.claims.japanese import GRAMMAR as JA


def claim_in(text, key):
    return next(claim for claim in JA.claims_in_prose(text) if claim.key == key)


def edited(text, edits):
    for edit in sorted(edits, key=lambda edit: -edit.start):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


@pytest.mark.parametrize(
    ("text", "key", "expected"),
    [
        ("猫と犬がソファに座っています。", "object/犬/", "猫がソファに座っています。"),
        ("りんご、バナナ、みかんがある。", "object/バナナ/", "りんご、みかんがある。"),
        ("ソファの上に猫がいます。", "object/ソファ/", "猫がいます。"),
        ("帽子をかぶった男性が立っている。", "object/帽子/", "男性が立っている。"),
        ("男性が傘を持っています。", "object/傘/", "男性が写っています。"),
        ("猫が寝ていて、車が止まっています。", "object/車/", "猫が寝ています。"),
        ("猫が寝ていて、車が止まっています。", "object/猫/", "車が止まっています。"),
        ("猫がいますが犬はいません。", "denial/犬/", "猫がいます。"),
        ("大きくて赤い車があります。", "attribute/車/red", "大きい車があります。"),
        ("猫が二匹います。", "count/猫/2", "猫がいます。"),
        ("猫が泳いでいます。", "action/猫/泳いでいる", "猫が写っています。"),
        ("塔は画像の左側にあります。", "position/塔/left", "塔があります。"),
        ("「STOP」と書かれた標識があります。", "writing/標識/STOP", "標識があります。"),
        ("空が見えます。エッフェル塔です。左側にあります。", "name/エッフェル塔/", "空が見えます。"),
    ],
)
def test_removal_leaves_the_rest(text, key, expected):
    assert edited(text, JA.removal(text, claim_in(text, key))) == expected


@pytest.mark.parametrize(
    ("text", "key", "value", "expected"),
    [
        ("猫が二匹います。", "count/猫/2", "12", "猫が十二匹います。"),
        ("２頭の馬がいます。", "count/馬/2", "3", "３頭の馬がいます。"),
        ("りんごが3つあります。", "count/りんご/3", "10", "りんごが10個あります。"),
        ("青い車があります。", "attribute/車/blue", "red", "赤い車があります。"),
        ("青い車があります。", "attribute/車/blue", "green", "緑色の車があります。"),
        ("緑色の車があります。", "attribute/車/green", "red", "赤色の車があります。"),
        ("車は青く、空が見えます。", "attribute/車/blue", "pink", "車はピンク色で、空が見えます。"),
        ("塔は左側にあります。", "position/塔/left", "right", "塔は右側にあります。"),
        ("これはエッフェル塔です。", "name/エッフェル塔/", "東京タワー", "これは東京タワーです。"),
        ("看板に「出口」と書いてある。", "writing/看板/出口", "入口", "看板に「入口」と書いてある。"),
    ],
)
def test_a_correction_keeps_the_style(text, key, value, expected):
    assert edited(text, JA.correction(text, claim_in(text, key), value)) == expected


def test_a_restated_claim_asks_about_its_new_value():
    assert JA.restated(claim_in("猫が二匹います。", "count/猫/2"), "3").question == "猫は三匹写っていますか？"
    assert JA.restated(claim_in("青い車です。", "attribute/車/blue"), "red").question == "車は赤ですか？"
    assert JA.restated(claim_in("パリです。", "name/パリ/"), "ローマ").key == "name/ローマ/"


def test_a_listing_names_each_thing_once():
    things = [claim for claim in JA.claims("猫と犬がいます。猫が見えます。") if claim.kind == "object"]
    assert JA.listing(things) == "猫と犬が写っています。"
