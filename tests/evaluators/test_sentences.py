import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluators.sentences import sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["A cat. ", "A dog! ", "Is it 3.5 m?"],
        ["a cat. ", "a dog"],
        ["Fruit, e.g. apples, pears etc. lies by Mt. Fuji. ", 'It says "Open." ', "Good."],
        ["It is in the U.S. ", "A flag flies.\n\n", "Title\n", "Text"],
        ["「止まれ！」と書かれています。", "赤いですか？ ", "はい。"],
        ["はい!", "猫です"],
    ],
)
def test_sentences(sentences):
    text = "".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@given(st.text('aB .!?"\n。猫」'))
def test_the_sentences_spell_the_text(text):
    parts = [text[start:end] for start, end in sentence_spans(text)]
    assert "".join(parts) == text and all(parts)
