"""A claim that a check corrected is mended, and a caption that it flagged has no repair."""

import pytest

from arena.exchange.exports.exporting import export
from arena.records.annotations import Queue
from tests.support.comparisons import read_rows
from tests.support.exports import FIRST, add_labels, add_picture
from tests.support.queues import mark
from tests.workflows.label.test_correcting import check_of

TOWER = "I see the Eiffel Tower."


def repairs(store, folder, kind="sft"):
    export(store, kind, folder, overwrite=True)
    rows = (row for row in read_rows(folder / f"{kind}.jsonl") if row["origin"] == "refinement")
    turns = (row.get("chosen") or row.get("completion") or row["messages"] for row in rows)
    return [each[-1]["content"][0]["text"] for each in turns]


def checked(store, text, better):
    return check_of(store, text, dict.fromkeys(better, "refuted"), better, picture_id=add_picture(store))[0]


@pytest.mark.parametrize("kind", ["sft", "dpo"])
def test_a_correction_that_holds_the_wrong_word_is_a_repair_and_a_flagged_caption_is_none(
    store, tmp_path, kind
):
    checked(store, "There is a dog.", {"object/dog/": None})
    checked(store, 'A sign says "EXIT".', {"writing/sign/EXIT": "NO EXIT"})
    assert repairs(store, tmp_path, kind) == ['A sign says "NO EXIT".']


@pytest.mark.parametrize(
    ("quote", "correction", "stands"),
    [
        ("Eiffel Tower", None, True),
        ("see the Eiffel Tower", "see Tokyo Tower", True),
        ("see the Eiffel Tower", None, False),
        ("the Eiffel Tower", "Blackpool Tower", False),
    ],
)
def test_a_correction_mends_what_a_person_marked_unless_they_say_otherwise(
    store, tmp_path, quote, correction, stands
):
    caption = checked(store, TOWER, {"name/Eiffel Tower/": "Tokyo Tower"})
    store.queues.add(queue := Queue("towers", "spans", FIRST), [caption.id])
    add_labels(store, queue, caption, FIRST, mark(TOWER, quote, correction=correction))
    assert repairs(store, tmp_path) == (["I see Tokyo Tower."] if stands else [])
