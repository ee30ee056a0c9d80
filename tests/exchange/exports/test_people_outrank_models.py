"""Training data never holds a model's word against a person's, and `sft` never holds a known mistake."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.exchange.exports.exporting import export
from arena.exchange.exports.filters import Filters
from arena.records.annotations import Queue
from arena.records.checks import Check, Pass
from evaluators.verification import Finding
from tests.support.comparisons import read_rows
from tests.support.exports import (
    FIRST,
    JUDGE,
    SECOND,
    THIRD,
    add_answer,
    add_battle,
    add_labels,
    add_picture,
    add_vote,
)
from tests.support.queues import judge_marks, mark

CAPTION, REPAIR = "Three cats sit on a sofa. A red dog sleeps.", "Three cats sit on a sofa."
OVERRULED = "Models' corrections left out because people's labels or votes go against them: 1."
STILL_WRONG = "Corrections left out because they still hold a span that is marked wrong: 1."


@pytest.fixture
def caption(store):
    return add_answer(store, CAPTION, picture_id=add_picture(store))


@pytest.fixture
def label(store):
    def label(answer, *quotes, by=FIRST, final=False, correction=None):
        store.queues.add(queue := Queue("cats", "spans", FIRST), [answer.id])
        marks = [mark(answer.reply.text, quote, correction=correction) for quote in quotes]
        add_labels(store, queue, answer, by, *marks, final=final)

    return label


@pytest.fixture
def trained(store, tmp_path):
    def trained(kind, **filters):
        done = export(store, kind, tmp_path, filters=Filters(**filters), overwrite=True)
        rows = read_rows(tmp_path / f"{kind}.jsonl")
        assert len(rows) == done.rows
        better = [row.get("chosen") or row.get("completion") or row["messages"] for row in rows]
        texts = [
            (row["origin"], turns[-1]["content"][0]["text"]) for row, turns in zip(rows, better, strict=True)
        ]
        return texts, [*map(str, done.warnings)]

    return trained


def repair_of(store, caption, text=REPAIR, refuted=("dog",)):
    repair = add_answer(store, text, picture_id=caption.picture_id, parent_id=caption.id, relation="refines")
    places = [mark(caption.reply.text, quote) for quote in refuted]
    findings = tuple(Finding("object", each.start, each.end, None, "?", "refuted") for each in places)
    passes = (Pass(caption.id, findings, repair.id),)
    store.checks.add(
        Check(caption.id, repair.id, "thorough", 0.5, 1, None, "rewritten", passes, 1, FIRST), []
    )
    return repair


@pytest.mark.parametrize("kind", ["sft", "dpo"])
def test_a_repair_stands_until_people_call_the_caption_clean_and_a_ruling_decides(
    store, caption, label, trained, kind
):
    repair_of(store, caption)
    assert trained(kind) == ([("refinement", REPAIR)], [])
    label(caption)
    assert trained(kind) == ([], [OVERRULED])
    label(caption, "A red dog", by=SECOND, final=True)
    assert trained(kind) == ([("refinement", REPAIR)], [])


@pytest.mark.parametrize(("choice", "pairs"), [(0, [("vote", CAPTION)]), ("tie", []), ("both_bad", [])])
def test_a_repair_that_people_did_not_prefer_goes_with_a_judge_s_vote_for_it(
    store, caption, trained, choice, pairs
):
    battle = add_battle(store, caption, repair_of(store, caption))
    add_vote(store, battle, FIRST, choice)
    add_vote(store, battle, JUDGE, 1)
    assert trained("sft") == ([], [OVERRULED])
    assert trained("dpo") == (
        pairs,
        ["Judges' votes left out because people's labels or votes go against them: 1.", OVERRULED],
    )


def test_most_voters_decide(store, caption, trained):
    battle = add_battle(store, repair_of(store, caption), caption)
    for voter, choice, rows in ((FIRST, 0, 1), (SECOND, 1, 0), (THIRD, 0, 1)):
        add_vote(store, battle, voter, choice)
        assert len(trained("sft")[0]) == rows


def test_neither_a_second_check_nor_a_filter_brings_a_repair_back(store, caption, trained):
    add_vote(store, add_battle(store, caption, repair_of(store, caption)), FIRST, 0, blind=False)
    repair_of(store, add_answer(store, CAPTION, picture_id=caption.picture_id))
    assert trained("sft")[0] == trained("dpo", blind_only=True)[0] == []
    repair_of(store, add_answer(store, CAPTION, picture_id=add_picture(store, 9)))
    assert trained("sft")[0] == [("refinement", REPAIR)]  # another picture


@pytest.mark.parametrize(("quotes", "rows"), [((), 0), (("sofa",), 0), (("Three",), 1), (("Three cats",), 1)])
def test_a_judge_s_correction_needs_people_to_have_marked_the_place(
    store, caption, label, trained, quotes, rows
):
    judge_marks(store, caption, "Three")
    label(caption, *quotes)
    assert len(trained("dpo")[0]) == rows


def test_a_person_s_correction_replaces_a_judge_s_other_one(store, caption, label, trained):
    judge_marks(store, caption, "Three")
    label(caption, "Three", correction="Four")
    assert trained("sft") == ([("correction", "Four cats sit on a sofa. A red dog sleeps.")], [OVERRULED])


def test_labels_overrule_a_judge_s_vote_and_not_a_person_s(store, caption, label, trained, tmp_path):
    battle = add_battle(store, caption, add_answer(store, "Cats.", "beta", picture_id=caption.picture_id))
    add_vote(store, battle, JUDGE, 0)
    assert trained("dpo")[0] == [("vote", CAPTION)]
    label(caption, "dog")
    assert trained("dpo")[0] == []
    add_vote(store, battle, SECOND, 0)
    trained("dpo")
    (row,) = read_rows(tmp_path / "dpo.jsonl")
    assert (row["model_made"], row["uncorrected_spans"]) == (False, 1)


@pytest.mark.parametrize(
    "wrong", ["by the corrector", "by another", "in the caption", "in the repair", "refuted"]
)
def test_a_text_that_holds_a_wrong_span_is_a_pair_and_no_sft_row(
    store, caption, label, trained, tmp_path, wrong
):
    if wrong == "by the corrector":
        store.queues.add(queue := Queue("cats", "spans", FIRST), [caption.id])
        add_labels(
            store, queue, caption, FIRST, mark(CAPTION, "Three", correction="Two"), mark(CAPTION, "dog")
        )
    elif wrong == "by another":
        label(caption, "Three", correction="Two")
        label(caption, "dog", by=SECOND)
    elif wrong == "in the caption":
        repair_of(store, caption)
        label(caption, "Three", "dog")
    elif wrong == "in the repair":
        label(repair_of(store, caption), "sofa")
    else:
        repair_of(store, caption, refuted=("sofa", "dog"))
    assert trained("sft") == ([], [STILL_WRONG])
    trained("dpo")
    assert [row["uncorrected_spans"] for row in read_rows(tmp_path / "dpo.jsonl")] == [1]


@pytest.mark.parametrize(
    ("before", "after", "refuted", "marked"),
    [
        (CAPTION, CAPTION.replace("red ", ""), "red", "A red dog"),
        ("猫と赤い犬がいます。", "猫と犬がいます。", "赤い", "赤い犬"),
    ],
)
def test_cutting_part_of_a_wrong_span_is_not_enough(store, label, trained, before, after, refuted, marked):
    repair_of(store, caption := add_answer(store, before), after, [refuted])
    label(caption, marked)
    assert trained("sft") == ([], [STILL_WRONG])
    label(caption, refuted, final=True)
    assert trained("sft") == ([("refinement", after)], [])


@given(st.lists(st.booleans(), min_size=6, max_size=6))
def test_an_edit_keeps_exactly_the_words_that_were_not_cut(kept):
    from arena.exchange.exports.edits import Rewrite

    words = ["猫", "Three", "café", "塔", "42", "dog"]
    before = "🗼 " + ", ".join(words)
    edit = Rewrite(before, " ".join(word for word, stays in zip(words, kept, strict=True) if stays))
    assert [edit.keeps_all(mark(before, word)) for word in words] == kept
    assert edit.keeps_any(mark(before, before)) == any(kept)
