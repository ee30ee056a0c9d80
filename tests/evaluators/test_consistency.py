import pytest

from evaluators.claims.consistency import conflicts, read_caption, read_reply, stated_fact, three_forms
from evaluators.claims.english import GRAMMAR as EN
from evaluators.claims.japanese import GRAMMAR as JA


@pytest.mark.parametrize(
    ("text", "grammar"),
    [
        ("The cat is sleeping on the sofa", EN),
        ("The red sign says STOP", EN),
        ("There is a cat on the sofa.", EN),
        ("The tower is red and white.", EN),
        ("この塔は東京タワーです", JA),
        ("黒い猫が寝ています", JA),
    ],
)
def test_a_sentence_that_says_more_is_asked_whole(text, grammar):
    assert all(text in form.prompt for form in three_forms(stated_fact(text, grammar), grammar))


@pytest.mark.parametrize(
    ("text", "grammar", "key"),
    [
        ("There is a crane in the picture.", EN, "object/crane/"),
        ("Three red cups", EN, "count/red cup/3"),
        ("The cup is white", EN, "attribute/cup/white"),
        ("塔は赤い", JA, "attribute/塔/red"),
        ("猫が2匹います", JA, "count/猫/2"),
    ],
)
def test_a_plain_fact_is_asked_by_its_value(text, grammar, key):
    assert stated_fact(text, grammar).key == key


def readings(text, chosen, short, caption="", grammar=EN):
    fact = stated_fact(text, grammar)
    _, choice, open_form = three_forms(fact, grammar)
    letter = next(line[0] for line in choice.prompt.split("\n") if line[1:] == f". {chosen}")
    return {
        "choice": read_reply(fact, choice, letter, grammar),
        "short": read_reply(fact, open_form, short, grammar),
        "caption": read_caption(fact, caption, grammar),
    }


@pytest.mark.parametrize(
    ("text", "chosen", "short", "caption", "expected"),
    [
        ("There are two cats", "0", "1.", "", [("choice", "short")]),
        (
            "There are two cats",
            "1",
            "One",
            "There are three cats.",
            [("choice", "caption"), ("short", "caption")],
        ),
        ("There are two cats", "3", "15", "", []),  # 15 was not on offer
        ("There are two cats", "2", "15", "", [("choice", "short")]),
        ("The tower is red", "red", "White and red.", "A red and white tower.", []),
        ("The tower is red", "red", "Not red but white", "", [("choice", "short")]),
    ],
)
def test_values_are_compared(text, chosen, short, caption, expected):
    assert conflicts(readings(text, chosen, short, caption)) == expected


def test_japanese_values():
    assert readings("塔は赤い", "赤", "白と赤です", grammar=JA)["short"].affirms
    assert readings("塔は赤い", "赤", "赤色ではなく白", grammar=JA)["short"].affirms is False
    assert readings("猫が3匹います", "3", "十三匹", grammar=JA)["short"].affirms is False


@pytest.mark.parametrize(
    ("text", "grammar", "short", "caption", "affirms"),
    [
        ("There are fifteen cats", EN, "15", "There are 15 cats.", True),
        ("There are 200 cats", EN, "Two hundred.", "There are two hundred cats.", True),
        ("There are 1000 cats", EN, "1,000", "There are 1,000 cats.", True),
        ("猫が十三匹います", JA, "13匹", "猫が１３匹います。", True),
        ("Tシャツが3枚あります", JA, "三枚です", "Tシャツが三枚あります。", True),
        ("There are two Ferris wheels", EN, "2", "Two Ferris wheels stand by the sea.", True),
        ("There are three cats", EN, "Twenty three", "There are twenty three cats.", False),
        ("There are three cats", EN, "None.", "There is one cat.", False),
        ("There are three cats", EN, "There is no way to know.", "There are cats.", None),
    ],
)
def test_a_count_is_the_same_however_it_is_written(text, grammar, short, caption, affirms):
    fact = stated_fact(text, grammar)
    assert read_reply(fact, three_forms(fact, grammar)[2], short, grammar).affirms is affirms
    assert read_caption(fact, caption, grammar).affirms is affirms


@pytest.mark.parametrize(
    ("fact", "grammar", "caption", "affirms"),
    [
        ("The cat is sleeping", EN, "The cat is not sleeping.", False),
        ("The cat is sleeping", EN, "A room. The black cat isn't sleeping, but it is calm.", False),
        ("The cat is sleeping", EN, "The cat does not sleep.", False),
        ("The cat is sleeping", EN, "It is not true that the cat is sleeping.", False),
        ("The cat is sleeping", EN, "No cat is sleeping here.", False),
        ("The cat is sleeping", EN, "There is no dog, and a cat is sleeping on the sofa.", True),
        ("The cat is sleeping", EN, "The dog is not sleeping.", None),
        ("The cat on the sofa is not sleeping", EN, "The cat on the sofa is sleeping.", False),
        ("There is a tower", EN, "There is no tower.", False),
        ("There is a tower", EN, "There is no crane, but there is a tower.", True),
        ("There are two cats", EN, "I cannot see any cats.", False),
        ("The tower is red", EN, "The tower is not red.", False),
        ("猫が寝ています", JA, "猫は寝ていません。", False),
        ("猫が寝ています", JA, "ソファの上で、猫が寝ている。", True),
        ("塔は赤い", JA, "塔は赤くありません。", False),
        ("塔があります", JA, "塔は写っていません。", False),
    ],
)
def test_a_caption_that_denies_the_fact_disagrees(fact, grammar, caption, affirms):
    assert read_caption(stated_fact(fact, grammar), caption, grammar).affirms is affirms
