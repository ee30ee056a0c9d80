import json
import re

import pytest
from PIL import Image

from arena.workflows.label.suggestions import model_marks
from tests.support.calls import png
from tests.support.captions import CAPTION, captioner, doubting_fireworks
from tests.support.chat_server import Fails
from tests.support.comparisons import command
from tests.support.judges import crane_lover

ROWS = [
    {"id": "a7", "picture": "one.png", "model": "big", "caption": "There is a tower."},
    {
        "id": "b8",
        "picture": "two.png",
        "model": "big",
        "caption": "😀 A tower.\n\nThere are fireworks. A boat.",
    },
    {"id": "c9", "picture": "one.png", "model": "small", "caption": "Il y a une tour dans la ville."},
]


@pytest.fixture
def table(tmp_path, chat):
    chat.play("third-x", doubting_fireworks)
    for name, colour in (("one", "red"), ("two", "blue")):
        Image.new("RGB", (40, 40), colour).save(tmp_path / f"{name}.png")
    (tmp_path / "captions.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    return tmp_path / "captions.jsonl"


def test_a_table_of_anyone_s_captions(table, chat):
    done = command("audit", table, "--verifier", "third-x", "--json")
    result = json.loads(done.stdout)
    worst, clean, french = result["answers"]
    assert [each["item_id"] for each in result["answers"]] == ["b8", "a7", "c9"]
    assert (worst["refined"], clean["refined"]) == ("😀 A tower.\n\nA boat.", "There is a tower.")
    things = [each for each in worst["claims"] if each["kind"] != "statement"]
    assert worst["counts"] == {"supported": 4, "refuted": 1, "corrected": 0, "unsure": 1, "unchecked": 0}
    assert [(worst["text"][c["start"] : c["end"]], c["verdict"], round(c["doubt"])) for c in things] == [
        ("tower", "supported", 0),
        ("fireworks", "refuted", 1),
        ("boat", "supported", 0),
    ]
    assert [(m["model"], m["claims"], m["rate"]["value"]) for m in result["models"]] == [("big", 4, 0.25)]
    assert (
        "neither" in french["error"]
        and "1 could not be checked" in done.stderr
        and "uncalibrated" in done.stderr
    )
    sent = len(chat.requests)
    printed = command("audit", table, "--verifier", "third-x").stdout
    assert "fireworks: refuted" in printed.split("b8: big")[1].split(": big")[0]
    assert len(chat.requests) == sent


def test_failures_are_counted_and_asked_again_and_a_sample_is_not(lab, table, chat):
    sample = lab.audit(table, verifier="third-x", limit=1)
    assert (len(sample.answers), len(chat.requests)) == (1, 2)  # the tower, and its sentence
    chat.play("third-x", Fails(400, {"message": "too wide"}))
    failed = lab.audit(table, verifier="third-x")
    assert [count for reason, count in failed.unchecked.items() if "too wide" in reason] == [1]
    chat.play("third-x", doubting_fireworks)
    again = lab.audit(table, verifier="third-x")
    assert (again.id, again.answers[0].item_id, len(again.unchecked)) == (failed.id, "b8", 1)


def test_a_folder_is_captioned_first_and_its_run_and_audit_can_be_judged(lab, table, chat, tmp_path):
    chat.play("qwen-x", captioner(CAPTION))
    chat.play("fourth-x", crane_lover)
    result = lab.audit(tmp_path, verifier="third-x", models="qwen-x")
    assert {(each.item_id, each.refined) for each in result.answers} == {
        ("one.png", "There is a tower."),
        ("two.png", "There is a tower."),
    }
    assert lab.audit(run=lab.runs().run_id[0], verifier="third-x").id == result.id
    assert lab.judge(judge="fourth-x", audit=result.id[:8]).graded == 2
    assert "<mark>fireworks</mark>" in result._repr_html_()


def test_a_row_without_its_picture_is_counted_and_named(lab, table, capsys):
    table.write_text(table.read_text().replace("two.png", "lost.png"))
    result = lab.audit(table, verifier="third-x")
    assert ([each.item_id for each in result.answers], sum(result.unchecked.values())) == (["a7", "c9"], 2)
    assert re.search(r"row 2.*lost\.png", capsys.readouterr().err)


def test_a_given_caption(table, tmp_path):
    (tmp_path / "p.png").write_bytes(png())
    done = command("verify", tmp_path / "p.png", "--caption", CAPTION, "--verifier", "third-x", "--json")
    result = json.loads(done.stdout)
    assert (result["refined"], result["triggers"]) == ("There is a tower.", [])
    assert [each["kind"] for each in result["claims"]] == ["statement", "object"] * 2


def test_a_caption_with_no_claims_still_counts_for_its_verifier(table, lab, arena):
    table.write_text("\n".join(map(json.dumps, [ROWS[0], {**ROWS[1], "caption": "Thank you."}])))
    lab.audit(table, verifier="third-x")
    found = model_marks(arena.store, {each.id: each.reply.text for each in arena.store.answers.all()})
    markers = [[each.marker for each in marks] for marks in found.values()]
    assert markers == [["self-verification (thorough, third-x@high)"]] * 2
