"""Whole checks by a scripted hosted verifier, from the caption to what the user reads."""

import json

import pytest
from PIL import Image

from arena.display.terminal import terminal_notes, terminal_text
from arena.errors import ArenaError
from arena.workflows.check import verifier
from tests.support.captions import answering
from tests.support.chat_server import Says
from tests.support.comparisons import command

TIE = Says("Yes", top={"Yes": 0.5, "No": 0.5})
COLOUR = "The car is red.", {"What colo": "Blue", "red": "No"}
NUMBER = "There are two dogs.", {"How many": "3", "two": "No"}
SIDE = "The tower is on the left.", {"left": "No"}


@pytest.fixture
def check(lab, chat):
    def check(caption, replies, verifier="third-x"):
        chat.play("third-x", answering(replies))
        return lab.verify(Image.new("RGB", (30, 20)), caption=caption, verifier=verifier)

    return check


@pytest.mark.parametrize(
    ("given", "refined", "kind", "correction"),
    [
        (COLOUR, "The car is blue.", "attribute", "blue"),
        (NUMBER, "There are three dogs.", "count", "three"),
        (SIDE, "The tower is on the right.", "position", "right"),
    ],
)
def test_a_value_that_the_verifier_knows_better_is_corrected(check, given, refined, kind, correction):
    result = check(*given)
    assert result.refined == refined
    assert [(c.kind, c.correction) for c in result.claims if c.verdict == "refuted"] == [(kind, correction)]
    assert (result.counts.refuted, result.counts.corrected) == (1, 1)
    assert f" → {correction}: refuted" in terminal_text(result.blocks())


@pytest.mark.parametrize(("given", "rival"), [(COLOUR, "blue"), (NUMBER, "three"), (SIDE, "right")])
@pytest.mark.parametrize("reply", [TIE, "Hmm"])
def test_a_tie_with_the_rival_or_an_unreadable_reply_changes_nothing(check, given, rival, reply):
    caption, replies = given
    result = check(caption, {rival: reply, **replies})
    assert (result.refined, result.counts.refuted) == (caption, 0)
    assert any(probe.style == "rival" for claim in result.claims for probe in claim.probes)


def test_a_caption_that_cannot_be_mended_is_flagged_whole_in_an_audit(chat, tmp_path):
    chat.play("third-x", answering({"dog": "No"}))
    Image.new("RGB", (30, 20)).save(tmp_path / "one.png")
    (tmp_path / "captions.csv").write_text("picture,caption\none.png,There is a dog.\n")
    result = json.loads(command("audit", tmp_path / "captions.csv", "--verifier", "third-x", "--json").stdout)
    (answer,) = result["answers"]
    assert (answer["flagged"], answer["refined"], answer["error"]) == (True, "There is a dog.", None)
    assert result["models"][0]["claims"] == 1  # the dog, and not its sentence too


class OfflineWitness:
    name = "names"

    def sees(self, claim, grammar):
        return claim.kind == "name"

    def evidence(self, claims, grammar):
        raise ArenaError("The Hub cannot be reached.")


def test_a_witness_that_cannot_be_had_leaves_its_claims_unchecked_and_says_why(check, monkeypatch):
    monkeypatch.setattr(verifier, "witnesses_for", lambda _, names, *__: [OfflineWitness()] * bool(names))
    caption = "This is the Eiffel Tower. The Eiffel Tower stands in a city."
    result = check(caption, {"Eiffel": "No"}, "third-x+witnesses")
    names = [claim for claim in result.claims if claim.kind == "name"]
    assert [(c.verdict, c.doubt, c.reason) for c in names] == [("unchecked", None, "unavailable")] * 2
    assert all("The Hub cannot be reached." in claim.why_unchecked for claim in names)
    assert (result.refined, result.counts.unchecked) == (caption, 1)
    assert sum("The Hub cannot be reached." in note for note in terminal_notes(result.blocks())) == 1

    alone = check(caption, {})
    assert (alone.counts.unchecked, alone.warnings) == (0, [])
