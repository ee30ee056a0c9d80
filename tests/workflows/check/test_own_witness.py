"""A researcher's witness in a file of their own, starting from the manual's example."""

import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

import arena
from arena.errors import ArenaError
from arena.ui.pages.detectors import add_detector
from arena.workflows.context import Arena
from tests.support.captions import answering
from tests.support.commands import command
from tests.support.imports import write

SECTION = (
    (Path(__file__).parents[3] / "docs" / "detectors.md").read_text().partition("## Your own witness")[2]
)
CODE, SETTINGS = re.findall(r"```\w+\n(.*?)```", SECTION, re.DOTALL)
RED = Image.new("RGB", (30, 20), "red")


@pytest.fixture
def witness(chat, home):
    chat.play("third-x", answering({}))
    with (home / "arena.toml").open("a") as settings:
        settings.write("\n" + SETTINGS)
    (home / "colours.py").write_text(CODE)
    return home / "colours.py"


def check(caption, verifier="third-x+colours"):
    with arena.open() as lab:
        return lab.verify(RED, caption=caption, verifier=verifier)


def test_the_manual_s_witness_settles_its_claims_and_leaves_the_rest(witness, chat):
    assert len(SECTION.splitlines()) < 30
    claims = {each.phrase: each for each in check("A blue car and a red bus.").claims}
    assert (claims["blue car"].verdict, claims["blue car"].doubt) == ("unsure", pytest.approx(0.9))
    assert (claims["red bus"].verdict, claims["red bus"].probes[0].witness) == ("supported", "colours")
    assert claims["car"].probes[0].witness == "verifier"


def test_the_manual_s_witness_is_a_row_by_its_name_or_its_file(witness, tmp_path):
    RED.save(tmp_path / "red.png")
    rows = [("A blue car.", [[2, 6]]), ("A red car.", [])]
    labels = [{"picture": "red.png", "caption": caption, "spans": spans} for caption, spans in rows]
    command("import", "spans", write(tmp_path / "labels.jsonl", *labels))
    for given in ("colours", witness):
        (row,) = json.loads(command("detectors", "--witness", given, "--json").stdout)["detectors"]
        kinds = {each["kind"]: each for each in row["figures"]}
        assert [kinds["attribute"][name]["value"] for name in ("precision", "recall", "auroc", "iou")] == [
            1
        ] * 4
        assert (row["name"], kinds["object"]["checked"]) == ("colours", 0)
    witness.write_text("def doubt(picture, claim): return 1 / 0")
    assert "ZeroDivisionError" in command("detectors", "--witness", "colours").stderr


def test_an_audit_cuts_by_it_and_checks_anew_once_the_file_changes(witness, tmp_path):
    RED.save(tmp_path / "red.png")
    table = write(tmp_path / "c.jsonl", {"picture": "red.png", "caption": "A cat and a dog sit on a sofa."})
    for absent, refined in (("dog", "A cat sits on a sofa."), ("cat", "A dog sits on a sofa.")):
        witness.write_text(f"def doubt(picture, claim): return 0.9 if claim.subject == '{absent}' else None")
        done = command("audit", table, "--verifier", "third-x+colours", "--json")
        assert json.loads(done.stdout)["answers"][0]["refined"] == refined


@pytest.mark.parametrize("body", ["1 / 0", "exit(1)", "'0.9'", "7", "float('nan')", "[0.9]"])
def test_a_witness_that_raises_or_gives_nonsense_leaves_the_claim_unchecked(witness, body):
    witness.write_text(f"def doubt(picture, claim): return {body}")
    result = check("There is a dog.")
    assert {(each.verdict, each.reason) for each in result.claims} == {("unchecked", "unavailable")}
    assert result.refined == "There is a dog."
    assert "colours" in result.warnings[0]


@pytest.mark.parametrize(("code", "told"), [("def doubt(", "SyntaxError"), ("doubt = 1", "needs a function")])
def test_a_file_that_is_no_witness_says_why(witness, code, told):
    witness.write_text(code)
    assert told in check("There is a dog.").message


def test_a_verifier_s_name_cannot_name_a_file(witness):
    for added in ("clip", witness):
        with pytest.raises(ArenaError, match=r"Unknown witness.*colours"):
            check("There is a dog.", f"third-x+{added}")
    witness.unlink()
    with pytest.raises(ArenaError, match="cannot be read"):
        check("There is a dog.")


def test_the_page_can_name_no_file(witness, tmp_path):
    RED.save(tmp_path / "red.png")
    command(
        "import", "spans", write(tmp_path / "l.jsonl", {"picture": "red.png", "caption": "A.", "spans": []})
    )
    with Arena() as opened, pytest.raises(ArenaError, match="Unknown witness"):
        caller = SimpleNamespace(arena=opened, admin=True)
        add_detector(caller, opened.store.queues.all()[0].id, None, False, [str(witness)])


def test_a_checker_uses_it_and_stops_on_a_worker_that_lacks_it(witness):
    checker, batch = arena.Checker("third-x+colours"), {"picture": [RED], "caption": ["A blue car."]}
    assert "colours" in str(checker(batch)["claims"])
    witness.unlink()
    with pytest.raises(ArenaError, match=r"colours\.py is not the same here"):
        checker(batch)
