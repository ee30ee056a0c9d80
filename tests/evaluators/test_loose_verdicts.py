"""Verdicts from a judge whose server does not enforce the schema."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluators.judging import replies

NINE = '{"reason": "Right.", "score": 9}'
WRAPPERS = [
    "<|begin_of_box|>{}<|end_of_box|>",
    "<answer>{}</answer>",
    "<answer>\n<|begin_of_box|>{}<|end_of_box|>\n</answer>",
    "<|begin_of_box|>```JSON\n{}\n```<|end_of_box|>",
    "<answer>{}",
]


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_markers_around_a_structured_verdict(wrapper):
    assert replies.read_score(wrapper.format(NINE)).score == 9
    pair = wrapper.format('{"reason": "", "winner": "second"}')
    assert replies.read_pairwise(pair, swapped=False).winner == "model_b"
    assert replies.read_spans(wrapper.format('{"spans": []}'), "A bus.").spans == ()


@pytest.mark.parametrize("text", ["<|begin_of_box|>8 7<|end_of_box|>\nWhy.", "<answer>\n8 7\nWhy.</answer>"])
def test_markers_around_herons_marks(text):
    verdict = replies.read_heron(text)
    assert (verdict.reference_score, verdict.score, verdict.reason) == (8, 7, "Why.")


def test_a_box_after_prose_counts_unless_it_is_copied():
    reply = f"All three are there. <|begin_of_box|>{NINE}<|end_of_box|>"
    assert replies.read_score(replies.closing_block(reply, "Three discs.")).score == 9
    assert replies.closing_block(reply, f"Reply {NINE}") is None
    assert replies.closing_block(f"It says {NINE}", "") is None


@pytest.mark.parametrize(
    "mark", ['"9"', "9.0", '" 9.0"', '"９"', '"9/10"', '"9点"', "<|begin_of_box|>9<|end_of_box|>"]
)
def test_a_whole_mark_however_it_is_written(mark):
    assert replies.read_score(f'{{"reason": "", "score": {mark}}}').score == 9


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"reason": ["No star.", "Wrong count."], "score": 1}', "No star. Wrong count."),
        ('{"reason": {"count": "Wrong."}, "score": 1}', "count: Wrong."),
        ('{"reason": null, "score": 1}', ""),
        ('{"Reason": "A\nB", "Score": 1, "confidence": 0.9}', "A\nB"),
        ("{reason: 'No.', 'score': 1,}", "No."),
    ],
)
def test_loose_reasons_and_keys(text, reason):
    verdict = replies.read_score(text)
    assert (verdict.reason, verdict.score) == (reason, 1)


@pytest.mark.parametrize(
    "text",
    [
        *(f'{{"reason": "", "score": {m}}}' for m in ("7.5", '"7-8"', '"4/5"', '"0"', "NaN", "null", "[7]")),
        '{"reason": "", "score": 1',
        '{"reason": "", "score": 1, "score": 10}',
        '{"reason": "", "score": 1, "Score": 10}',
        '{"reason": "\\ud83d", "score": 1}',
        f"<answer>{NINE}</answer><answer>{NINE}</answer>",
        f"<answer>{NINE}</answer> But that is wrong.",
        '{"a":' * 2000 + "}",
    ],
    ids=lambda text: text[:40],
)
def test_nothing_is_guessed(text):
    assert replies.read_score(text) is None


def test_words_in_any_case_and_spans_with_numbers_and_nulls():
    assert replies.read_pairwise('{"reason": "", "winner": "Both bad"}', swapped=False).winner == "both_bad"
    text = '{"spans": {"quote": 3, "type": "ocr", "correction": null}}'
    assert replies.read_spans(text, "Gate 3").spans == (replies.Span(5, 6, "3", "OCR", ""),)


@given(st.lists(st.text() | st.sampled_from(["}", "```", "<|end_of_box|>", "</answer>"])).map("".join))
def test_a_reason_comes_through_unchanged(reason):
    for ascii_only in (True, False):
        text = json.dumps({"reason": reason, "score": 4}, ensure_ascii=ascii_only)
        assert replies.read_score(WRAPPERS[2].format(text)).reason == reason
