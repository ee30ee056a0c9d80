import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluators.disputes.lining_up import line_up
from evaluators.disputes.weighing import weigh
from evaluators.verification import METHODS, Caption, Response, Verifier

CONFLICTS = [
    ("name", "This is [Tokyo Tower].", "The photo shows the [Eiffel Tower] at night."),
    ("name", "これは[東京タワー]です。", "This is the [Eiffel Tower]."),
    ("position", "The tower is on the [left].", "We see a tower on the [right] side of the picture."),
    ("position", "猫がテーブルの[上]にいます。", "The cat is [under] the table."),
    ("position", "A cat is [behind] a dog.", "A dog is [behind] a cat."),
    ("count", "猫が[2匹]います。", "There are [three] cats."),
    ("count", "A [cat] sits on a sofa.", "[Two] cats sit on a sofa."),
    ("count", "[2]", "[3]"),
    ("count", "There are [three] black cats.", "There are [two] cats."),
    ("attribute", "[赤い]車があります。", "A bus passes a [blue] car."),
    ("attribute", "A woman sits on a [wooden] bench.", "A woman sits on a [stone] bench."),
    ("writing", 'The sign says "[STOP]".', 'A sign reads "[SHOP]".'),
    ("object", "テーブルの上に[マヨネーズ]があります。", "テーブルの上に[ペットボトル]があります。"),
    ("object", "[猫]がソファで寝ています。", "A [dog] is sleeping on the couch."),
    ("object", "It is sunny. A [cat] sits on the sofa.", "This is a living room. A [dog] sits on the sofa."),
    ("denial", "There are no [people] in the picture.", "A [man] walks by."),
    ("denial", "[犬]はいません。", "A [dog] sits on the grass."),
    ("action", "男性が[座っ]ています。", "A man is [standing]."),
    ("statement", "[Yes], there is.", "[いいえ]。"),
]
NO_CONFLICTS = [
    ("A pink bathroom with a tub.", "A pink bathroom with a bathtub."),
    ("A pink bathroom.", "1950's pink bathroom"),
    ("A cat sits on a sofa.", "A cat sits on a couch."),
    ("An animal stands in a field.", "A cow stands in a field."),
    ("A man rides a bike.", "A person rides a bicycle."),
    ("A man holds an umbrella.", "A man carries an umbrella."),
    ("猫がソファで寝ています。", "A cat is sleeping on the couch."),
    ("This is Tokyo Tower.", "これは東京タワーです。"),
    ("This is Tokyo Tower.", "This is Tokyo."),
    ("There is a tree.", "There is a car."),
    ("A large dog.", "A brown dog."),
    ("A woman is reading.", "A woman is sitting."),
    ("The sky is blue.", "The grass is green."),
    ("A black and white cat.", "A black cat."),
    ("A red car and a blue car.", "A blue car."),
    ("A man in a red shirt stands by a woman.", "A woman in a blue shirt stands by a man."),
    ("There are two black cats.", "There are three cats."),
    ("There are several cats.", "There are three cats."),
    ("There is no cat.", "There is no dog."),
    ("There is no man.", "There is a person."),
    ("The cat is left of the dog.", "The dog is right of the cat."),
    ('The sign says "Stop".', 'The sign says "STOP here".'),
    ("A cat sits on the sofa. A dog is near.", "A dog sits on the sofa."),
    ("Il y a une tour dans la ville.", "A cat."),
]


def lined_up(*texts):
    return line_up(dict(enumerate(map(Caption, texts))))


def plain(marked):
    return marked.replace("[", "").replace("]", "")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("case", CONFLICTS)
def test_a_conflict_is_found_on_its_words(case, order):
    kind, marked = case[0], case[1:][::order]
    (dispute,) = (each for each in lined_up(*map(plain, marked)) if each.is_dispute)
    assert dispute.kind == kind
    for mention, text in zip(dispute.mentions, marked, strict=True):
        assert mention.start <= text.index("[") and text.index("]") - 1 <= mention.end


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("pair", NO_CONFLICTS)
def test_what_merely_differs_is_no_conflict(pair, order):
    assert not any(each.is_dispute for each in lined_up(*pair[::order]))


def test_four_answers_fall_into_versions_shared_claims_and_lone_ones():
    points = lined_up("A red car.", "A blue car.", "There is a red car by a tree.", "緑の車があります。")
    assert [(p.kind, p.subject, [(m.answer, m.version) for m in p.mentions]) for p in points] == [
        ("attribute", "car", [(0, 0), (1, 1), (2, 0), (3, 2)]),
        ("object", "car", [(0, 0), (1, 0), (2, 0), (3, 0)]),
        ("object", "tree", [(2, 0)]),
    ]


def weighed(texts, chances):
    """By a verifier that gives each word's chance of yes, and otherwise 0.9."""

    def ask(questions, _):
        yeses = (min((p for word, p in chances.items() if word in each), default=0.9) for each in questions)
        return [Response("Yes" if p > 0.5 else "No", [("Yes", p), ("No", 1 - p)]) for p in yeses]

    findings = [METHODS["thorough"].check(Caption(text), Verifier(ask)).findings for text in texts]
    point = weigh(lined_up(*texts)[0], dict(enumerate(findings)))
    return [each.answer for each in point.mentions if each.version == point.favoured], point.grounds


CAT, DOG = "A cat sits on a sofa.", "A dog sits on a sofa."


@pytest.mark.parametrize(
    ("chances", "favoured", "grounds"),
    [
        ({"dog": 0.1}, [3], "claims"),
        ({"cat": 0.1}, [0, 1, 2], "claims"),
        ({'"A dog': 0.6}, [3], "sentences"),
        ({}, [], "close"),
        ({"cat": 0.88}, [], "close"),
        ({"cat": 0.1, "dog": 0.001}, [], "both_doubted"),
    ],
)
def test_the_evidence_decides_and_three_against_one_count_for_nothing(chances, favoured, grounds):
    assert weighed([DOG, DOG, DOG, CAT], chances) == (favoured, grounds)


def test_without_evidence_nobody_is_favoured():
    assert weighed(["Yes.", "No."], {}) == ([], "unchecked")


WORDS = 'a the no not two cats dog red blue is on left of sofa sitting Tokyo 猫 が いる 。 . , ** "STOP" 3'


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join), min_size=2, max_size=4))
def test_every_mention_lies_in_its_answer_and_no_answer_disputes_itself(texts):
    for point in lined_up(*texts):
        assert len({each.answer for each in point.mentions}) == len(point.mentions)
        assert all(0 <= each.start < each.end <= len(texts[each.answer]) for each in point.mentions)
    assert not any(each.is_dispute for each in lined_up(texts[0], texts[0]))


def test_a_denial_is_worded_by_its_sentence():
    texts = ["It is dusk. A bridge spans 1.5 km. Lights glow.", "夕方です。橋はありません。"]
    (point,) = (each for each in line_up(dict(enumerate(map(Caption, texts)))) if each.is_dispute)
    assert [point.wording(each, texts[each.answer]) for each in point.mentions] == [
        "A bridge spans 1.5 km",
        "橋はありません",
    ]
