import json
import pickle

import pytest
from PIL import Image

import arena as api
from arena.errors import ArenaError
from tests.support.captions import answering, prompt_of
from tests.support.chat_server import Fails
from tests.support.comparisons import command
from tests.support.labelled import FALSE, REPAIRED, TRUE, agreeable, rows_of, write_table


def refined(result):
    return sorted(each.refined for each in result.answers)


def test_a_calibration_decides_later_checks_until_it_is_removed(lab, chat, tmp_path):
    chat.play("third-x", agreeable)
    rows = rows_of(70, 30)
    for row in rows[:2]:  # true, and yet doubted more than anything false
        row["caption"] = "A kite."
    table, picture = write_table(tmp_path, rows), tmp_path / "0.png"
    untouched = sorted(row["caption"] for row in rows)
    assert refined(lab.audit(table, verifier="third-x")) == untouched
    paid = len(chat.requests)

    strict = lab.calibrate(table, verifier="third-x", keep=1)
    assert (strict.cut_off, strict.kept.value, strict.changed) == (None, 1, [])
    moved = lab.calibrate(verifier="third-x", keep=97)
    assert (moved.kept.value, moved.removed.value) == (pytest.approx(68 / 70), 1)
    assert (moved.built_in.kept.value, moved.built_in.removed.value) == (1, 0)
    assert [(c.true, c.after, c.flagged) for c in moved.changed] == [
        *[(True, "A kite.", True)] * 2,
        *[(False, REPAIRED, False)] * 30,
    ]
    assert lab.calibrate(table, verifier="third-x").id == moved.id != strict.id
    again = lab.audit(table, verifier="third-x")
    assert again.calibrated and refined(again) == ["A kite."] * 2 + [TRUE] * 98
    assert len(chat.requests) == paid
    assert lab.export("sft", tmp_path / "sft").rows == 30
    assert lab.export("dpo", tmp_path / "dpo").rows == 30

    checked = lab.verify(picture, caption=FALSE, verifier="third-x")
    assert (checked.refined, checked.calibration, checked.calibrated) == (REPAIRED, moved.id, True)
    assert lab.verify(picture, caption=FALSE, verifier="third-x", detail="low").refined == FALSE
    checker = pickle.dumps(api.Checker("third-x"))
    listed = json.loads(command("calibrate", "--list", "--json").stdout)["calibrations"]
    assert [(each["id"], each["verifier"]) for each in listed] == [(moved.id, "third-x@high")]

    assert lab.remove_calibration(moved.id[:8]).calibrations == []
    assert pickle.loads(checker)([picture], [FALSE])["refined"] == [REPAIRED]
    assert lab.verify(picture, caption=FALSE, verifier="third-x").calibration is None
    paid = len(chat.requests)
    assert refined(lab.audit(table, verifier="third-x")) == untouched
    assert len(chat.requests) == paid
    assert lab.export("sft", tmp_path / "later").rows == 1  # the single check's; the audit's are taken back
    assert lab.export("dpo", tmp_path / "later pairs").rows == 1
    with pytest.raises(ArenaError, match="has no calibration"):
        lab.calibrate(verifier="third-x", keep=0.9)


def test_true_captions_make_no_training_data_and_a_calibration_goes_with_its_maker(lab, chat, tmp_path):
    chat.play("third-x", answering({"dog": "No"}))
    rows = rows_of(70, 30)
    rows[0]["caption"] = FALSE  # this picture does have a dog
    with api.open(name="ann") as hers:
        hers.calibrate(write_table(tmp_path, rows), verifier="third-x")
    assert [lab.export(kind, tmp_path / kind).rows for kind in ("sft", "dpo")] == [30, 30]

    Image.new("RGB", (9, 9)).save(picture := tmp_path / "mine.png")
    mine = lab.verify(picture, caption=FALSE, verifier="third-x")
    assert mine.calibration and lab.erase("person", "ann").counts.calibrations == 1
    assert lab.calibrations().calibrations == []
    assert lab.export("sft", tmp_path / "left").rows == 1
    assert lab.verify(picture, caption=FALSE, verifier="third-x").calibration is None


def test_failed_checks_are_named_when_they_leave_too_few(lab, chat, tmp_path):
    too_large = Fails(400, {"message": "too large"})
    chat.play("third-x", lambda request: too_large if "kite" in prompt_of(request) else agreeable(request))
    rows = rows_of(70, 30)
    rows[40]["caption"] = "A kite."
    with pytest.raises(ArenaError, match=r"next time: 1\. .*too large.* 69 true and 30 false"):
        lab.calibrate(write_table(tmp_path, rows), verifier="third-x")


def test_imported_spans_calibrate_as_a_queue(lab, chat, tmp_path):
    chat.play("third-x", agreeable)
    dog = [{"start": 14, "end": 17, "label": "invention"}]
    rows = [{"caption": row["caption"], "spans": [] if row["true"] else dog} for row in rows_of(70, 30)]
    lab.import_spans(write_table(tmp_path, rows, "marked.jsonl"))
    (queue,) = lab._store.queues.all()
    done = command("calibrate", queue.name, "--verifier", "third-x")
    assert "removes 100.0%" in done.stdout and "keeps 100.0%" in done.stdout
    assert "Checking: 100 of 100" in done.stderr
    assert f"False: {FALSE}\n  After: {REPAIRED}" in done.stdout


@pytest.mark.parametrize(
    ("rows", "told"),
    [
        (rows_of(10, 10), "needs 100 .* 10 true and 10 false, so label at least 80 more"),
        (rows_of(95, 10), "at least 30 true and 30 false.* at least 20 more"),
        ([{"caption": TRUE, "spans": "[]"}, {"caption": TRUE, "spans": ""}], "1 true and 0 false"),
        ([{"caption": FALSE, "spans": "[[14, 17]]"}, {"caption": TRUE, "spans": ""}], "1 true and 1 false"),
        ([{"caption": TRUE, "true": "perhaps"}], "row 2: 'perhaps' is neither true nor false"),
        ([{"caption": FALSE, "true": "yes", "spans": "[[14, 17]]"}], "called true, and yet has spans"),
        ([{"caption": TRUE}], "needs a column `true`, or `spans`"),
    ],
)
def test_labels_that_will_not_do_are_refused_before_any_call(lab, chat, tmp_path, rows, told):
    with pytest.raises(ArenaError, match=told):
        lab.calibrate(write_table(tmp_path, rows, "labels.csv"), verifier="third-x")
    assert not chat.requests and not lab._store.audits.all()
