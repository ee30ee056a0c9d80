import pytest

from arena.records.annotations import Work
from scripts.bench.page_client import Refused
from tests.support.queues import judge_marks, mark, queue_of, standing


def test_an_open_desk_follows_the_lead_s_changes_and_archiving_loses_no_work(team, arena):
    lead, annotator = team["admin"], team["annotator"]
    queue, (answer,) = queue_of(arena.store, "Two dogs", labels=("miscounting",))
    judge_marks(arena.store, answer, "Two")
    here = {"queue_id": queue.id}
    annotator.call("open_desk", **here)
    annotator.call("skip_item", **here, position=0, reason="blurred", seconds=1)
    assert lead.call("review", **here)["people"] == ["admin", "annotator"]
    with pytest.raises(Refused, match="cannot open"):
        lead.call("reassign", **here, positions=[0], name="nobody")
    lead.call("reassign", **here, positions=[0], name="annotator")

    lead.call(
        "edit_queue", **here, edit={"archived": True, "types": [{"was": "miscounting", "name": "count"}]}
    )
    work = Work((mark("Two dogs", "dogs", "miscounting"),))
    annotator.call("save_draft", **here, position=0, work=work)
    with pytest.raises(Refused, match="archived"):
        annotator.call("submit_labels", **here, position=0, work=work, clean=False, seconds=1)
    assert (annotator.call("queues"), [each["waiting"] for each in lead.call("queues")]) == ([], [False])

    lead.call("edit_queue", **here, edit={"archived": False})
    desk = annotator.call("open_desk", **here)
    names, task = dict(desk["view"]["types"]), desk["task"]
    assert [names[each["label"]] for each in (*task["draft"]["marks"], *task["suggestions"])] == [
        "count",
        "count",
    ]


def test_a_desk_that_was_open_while_two_names_were_swapped_stores_the_type_that_was_chosen(team, arena):
    lead, annotator = team["admin"], team["annotator"]
    queue, _ = queue_of(arena.store, "Two dogs", labels=("a", "b"))
    here, first_type = {"queue_id": queue.id, "position": 0}, Work((mark("Two dogs", "dogs", "a"),))
    annotator.call("open_desk", queue_id=queue.id)
    swap = {"types": [{"was": "a", "name": "b"}, {"was": "b", "name": "a"}]}
    lead.call("edit_queue", queue_id=queue.id, edit=swap)
    annotator.call("submit_labels", **here, work=first_type, clean=False, seconds=1)
    lead.call("rule", **here, work=first_type, seen=lead.call("open_case", **here)["version"])
    assert [each.work.marks[0].label for each in standing(arena.store)] == ["b", "b"]
    with pytest.raises(Refused, match="meanwhile"):  # another lead's form, as old as that desk
        lead.call("edit_queue", queue_id=queue.id, edit=swap)


def test_the_corrected_text_is_for_whoever_has_the_item_and_for_a_lead(team, arena):
    queue, _ = queue_of(arena.store, text := "A cat and a dog sit on a sofa.")
    marks = [mark(text, "dog", correction=""), mark(text, "sofa")]
    asked = {"queue_id": queue.id, "position": 0, "marks": marks}
    with pytest.raises(Refused, match="not yours"):
        team["annotator"].call("corrected_text", **asked)
    team["annotator"].call("open_desk", queue_id=queue.id)
    for name in ("annotator", "admin"):
        assert team[name].call("corrected_text", **asked) == {
            "text": "A cat sits on a sofa.",
            "uncorrected": 1,
        }
