"""Scoring one response, on cases of our own."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluators.benchmarks import BENCHMARKS
from evaluators.benchmarks.protocol import Item, Score
from evaluators.benchmarks.yomi_answers import asked_kanji, vowels
from evaluators.errors import ArenaError

CHOICE = {"question_type": "multiple-choice", "options": "['red fox', 'owl', 'grey heron']", "answer": "B"}
READING = {
    "task": "tasks/kanji_reading_prediction/single",
    "input": "「山道」の「道」は？答えは：",
    "output": "みち",
}
SELECTION = {
    "task": "rhyme_selection\\kanji",
    "input": "「時計」と韻を踏む語は？\n(A) 未来\n(B) 模型\n(C) 電車\n(D) 砂糖\n正解は：",
    "output": "1",
}
GENERATION = {"task": "rhyme_generation", "input": "「さくら」と同じ母音の語を", "output": "さくら"}


def score(name, row, response):
    return BENCHMARKS[name].score(BENCHMARKS[name].item_of({"id": 1, **row}), response)


@pytest.mark.parametrize(
    ("response", "letter"),
    [
        ("B\n", "B"),
        ("(A) ではなく (C)", "C"),
        ("正解はBです", "B"),
        ("C. 3 mA", "C"),
        ("A or B", "B"),
        ("B.も違うしA.も違う", "A"),
        ("not the owl but the Grey Heron there", "C"),
        *((unread, None) for unread in ("Bです", "**B**", "（B）", "Ｂ", "b", "B) owl", "owl", "D", "")),
    ],
)
def test_jmmmu_letter(response, letter):
    assert score("jmmmu", CHOICE, response) == Score(letter, letter == "B")


@pytest.mark.parametrize(
    ("gold", "response", "right"),
    [
        ("3.14", "答えは3.141です。", True),
        ("2500", "2,500円", True),
        ("500", "2,500円", False),
        ("7", "-7度", False),
        ("7", "7を足すと、x = 12", False),
        ("9", "回答は4です。9ではありません。", False),
        ("B", "点Bです", True),
        ("B", "USB", False),
        ("['酸素', 'O2']", "o2です", True),
        ("[1, 2]", "1", False),
    ],
)
def test_jmmmu_open_answer(gold, response, right):
    assert score("jmmmu", {"question_type": "open", "answer": gold}, response).value == right


@pytest.mark.parametrize(
    ("kind", "gold", "response", "value"),
    [
        ("factoid", "中央図書館です。", "中央　図書館", 1),
        ("numerical", "4割", "１４割", 1),
        ("numerical", "2400", "2,400", 0),
        ("Yes/No", "はい", "いいえ", 0),
        ("open-ended", "猫が庭で寝ています。", "猫が庭で寝ています。", 1),
        ("open-ended", "猫です", "猫です", 0),
        # Five of six words in a row: precisions 5/6, 4/5, 3/4 and 2/3
        ("open-ended", "one two three four five six", "one two three four five ten", (1 / 3) ** 0.25),
    ],
)
def test_jdocqa(kind, gold, response, value):
    assert score("jdocqa", {"answer_type": kind, "answer": gold}, response).value == pytest.approx(value)


@pytest.mark.parametrize(
    ("field", "gold", "response", "expected"),
    [
        ("N/Y", "Yes", "**Yes**, no doubt", Score("yes", 1)),
        ("N/Y", "No", "Not sure", Score(None, 0)),
        ("Choices", "c", "(C) a kite", Score("C", 1)),
        ("Choices", "B", "Based on it, B", Score(None, 0)),
        ("Q/A", "abcde", "abxyz", Score("abxyz", 0)),
        ("Q/A", "abcde", "AB\nCyz", Score("abcyz", 1)),
        ("Q/A", "cat", " ", Score(None, 0)),
        ("Caption", "", "A kite.", Score()),
    ],
)
def test_conbench(field, gold, response, expected):
    assert score("conbench", {"question_field": field, "answer": gold}, response) == expected


@pytest.mark.parametrize(
    ("row", "response", "expected"),
    [
        *(
            (READING, right, Score("みち", 1))
            for right in ("みち", "答えは：「ミチ」\n説明", "**ﾐﾁ**", "「みち」です。")
        ),
        (READING, "みちのり", Score("みちのり", 0)),
        (READING, "道\nみち", Score(None, 0)),
        *(
            (SELECTION, right, Score("B", 1))
            for right in (
                "正解は：**B**",
                "**正解は：(B) 模型**",
                "（Ｂ）",
                "模型",
                "(A)は違う。正解は：**模型**",
                "b",
            )
        ),
        (SELECTION, "正解は：**(D)**\n**B**は違います", Score("D", 0)),
        *((SELECTION, unread, Score(None, 0)) for unread in ("AかB", "1", "A word", "")),
        (GENERATION, "**さくら**と同じ母音なのは**マクラ**です", Score("まくら", 1)),
        (GENERATION, "**サクラ**", Score("さくら", 0)),
        (GENERATION, "**枕**", Score("枕", 0)),
        (GENERATION, "**まくり**", Score("まくり", 0)),
        (GENERATION, "思いつきません", Score(None, 0)),
        ({**READING, "task": "kanji_reading_qa/single", "output": "No"}, "no.", Score("no", 1)),
    ],
)
def test_yomi(row, response, expected):
    assert score("yomi", row, response) == expected


def test_vowels_go_by_spelling():
    words = {"こうてい": "ouei", "きしゃ": "ia", "しゃっかん": "aqan", "ふぁーむ": "aau", "ちゅうを": "uuo"}
    assert {word: vowels(word) for word in words} == words


def test_the_kanji_is_the_last_question_s():
    solved = "「川上」の「川」は？答えは：かわ\n"
    assert asked_kanji(solved + "「山道」の「道」は？\n答えは：") == "道"
    assert asked_kanji(solved + "山道の道は？答えは：") == ""


@pytest.mark.parametrize(
    ("response", "letter"),
    [
        ("B", "B"),
        ("A cat", "C"),
        ("a cat.", "C"),
        ("東京です。", "D"),
        ("(A)", "A"),
        ("cat", "C"),
        ("a bird", None),
    ],
)
def test_own_choice(response, letter):
    item = Item("1", "", kind="choice", gold=("C",), options=("B", "dog", "A cat", "東京"))
    assert BENCHMARKS["own"].score(item, response) == Score(letter, letter == "C")


@pytest.mark.parametrize(
    ("gold", "right", "wrong"),
    [
        ("3", ["３個", "There are 3.", "3cm", "3.0"], ["2-3", "13", "3.5", "0.3", "3,000", "-3", "B3", ".3"]),
        ("1,200", ["1200円", "¥1,200"], ["11,200", "1,200,000"]),
        ("Cat", ["a CAT.", "それはcatです"], ["category", "bobcat", ""]),
        ("5 kg", ["5kg", "約5 kg"], ["15 kg", "5 kgf"]),
        ("東京タワーです。", ["東京 ﾀﾜｰだと思います"], ["東京"]),
        ("C++", ["c++"], ["ccc"]),
    ],
)
def test_own_short_answer(gold, right, wrong):
    item = Item("1", "", kind="short", gold=(gold,))
    assert [r for r in right + wrong if BENCHMARKS["own"].score(item, r).value == 1] == right


@pytest.mark.parametrize(
    ("name", "row", "complaint"),
    [
        ("jmmmu", {"question_type": "open"}, "answer is missing"),
        ("jmmmu", {"question_type": "open", "answer": []}, "answer is empty"),
        ("jmmmu", {**CHOICE, "options": "red, green"}, "must be a list"),
        ("jmmmu", {**CHOICE, "options": ["x"] * 27}, "27 options"),
        ("jmmmu", {**CHOICE, "answer": "AB"}, "not a letter"),
        ("jdocqa", {"answer_type": 3, "answer": "x"}, "A number will not do"),
        ("jdocqa", {"answer_type": "factoid", "answer": {}}, "must hold text"),
        ("conbench", {"question_field": "Essay", "answer": "x"}, "Essay is not one of"),
        ("conbench", {"question_field": "N/Y", "answer": "B"}, "not yes or no"),
        ("yomi", {**SELECTION, "output": "4"}, "from 0 to 3"),
        ("yomi", {**READING, "task": "single"}, "not one of"),
        ("yomi", {**GENERATION, "input": "さくら"}, "no kana word"),
    ],
)
def test_bad_rows_are_explained(name, row, complaint):
    with pytest.raises(ArenaError, match=complaint):
        BENCHMARKS[name].item_of({"id": 1, **row})


PIECES = st.sampled_from([*"ABC()*「」。.,-=e19９ \n\0\ud83dーゃっンゝ道", "答えは", "正解は：", "**", "yes"])
ROWS = [
    ("jmmmu", CHOICE),
    ("jmmmu", {"question_type": "open", "answer": "1"}),
    *(("jdocqa", {"answer_type": kind, "answer": "道"}) for kind in ("factoid", "open-ended")),
    *(("conbench", {"question_field": field, "answer": "A"}) for field in ("Choices", "Q/A")),
    *(("yomi", row) for row in (READING, SELECTION, GENERATION)),
]


@given(st.lists(PIECES).map("".join) | st.text())
def test_any_response_gets_a_score_and_an_unreadable_one_gets_zero(response):
    for name, row in ROWS:
        found = score(name, row, response)
        assert 0 <= found.value <= (found.extracted is not None)


@given(st.integers(-(10**9), 10**9), st.sampled_from(["{}", "{:,}円", "答えは{:,}です。"]))
def test_a_number_matches_itself_and_no_neighbour(number, form):
    for gold in (number, number + 1, number * 10 or 7, -number or 7):
        own = BENCHMARKS["own"].score(Item("1", "", kind="short", gold=(str(gold),)), form.format(number))
        jmmmu = score("jmmmu", {"question_type": "open", "answer": gold}, form.format(number))
        assert own.value == jmmmu.value == (gold == number)


SENTENCES = st.lists(st.sampled_from(["猫", "が", "庭で", "寝る", "。", " ", "\n", "A"]), max_size=25).map(
    "".join
)


@given(SENTENCES.filter(str.strip), SENTENCES)
def test_bleu_equals_sacrebleu_s(gold, response):
    from sacrebleu import corpus_bleu

    expected = corpus_bleu([response], [[gold]], tokenize="ja-mecab").score / 100
    found = score("jdocqa", {"answer_type": "open-ended", "answer": gold}, response)
    assert found.value == pytest.approx(expected)
