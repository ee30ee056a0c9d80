"""What a stored check says it covers."""

from dataclasses import replace

from arena.display.terminal import terminal_text
from arena.errors import message
from arena.io.translation import translated
from arena.models.protocol import Progress
from arena.workflows.check.results import ClaimCounts, check_result, claim_results
from evaluators.verification import Finding, Probe
from tests.support.findings import CAPTION, add_check, asked, found


def test_every_claim_shows_once_with_its_kind_its_evidence_and_its_measure(arena):
    result = check_result(arena.store, add_check(arena.store))
    assert result.counts == ClaimCounts(supported=3, refuted=2, corrected=2, unsure=1, unchecked=1)
    printed = terminal_text(result.blocks())
    for line in (
        "Eiffel Tower → Tokyo Tower: refuted, doubt 0.99 · name · AUROC 0.94 for this kind",
        "OPEM → OPEN: refuted, doubt 0.95 · quoted writing of “sign” · not measured for this kind",
        "OCR did not find “OPEM”. The nearest that it read is “OPEN”.",
        "behind a boat: not checked · position of “Eiffel Tower”\n  No witness here can tell",
        "boat: supported",
        "Asked “Is there a boat?” on a closer look, the verifier said “Yes” (yes 95%).",
        "Asked “Is there a cat?”, the verifier said “No” (yes 2%).",
        "3 supported, 2 refuted (2 corrected), 1 unsure, 1 not checked",
    ):
        assert printed.count(line) == 1, line
    assert "The <mark>Eiffel Tower</mark> is on the left" in result._repr_html_()


def test_a_japanese_claim_shows_the_english_that_was_asked_and_a_rival_its_own_yes():
    probes = (asked("Is the cat black?", "No", 0.1), asked("Is the cat white?", "Yes", 0.2, "rival"))
    (claim,) = claim_results(
        "黒い猫", [Finding("attribute", 0, 2, None, "猫は黒いですか？", "unsure", probes)]
    )
    assert [translated(each, "ja") for each in claim.evidence] == [
        "「Is the cat black?」と尋ねると、検証モデルは「No」と答えました（「はい」の確率 10%）。",
        "代わりに「Is the cat white?」と尋ねると、検証モデルは「Yes」と答えました（「はい」の確率 80%）。",
    ]


def test_a_check_with_no_doubts_is_not_taken_for_one_by_triggers(arena):
    unchecked = replace(found("object", "boat", "unchecked", reason="language"), probability=0.5)
    unread = found("count", "a boat", "unreadable", None, Probe("short", "How many?", "Hmm", None))
    assert not check_result(
        arena.store, add_check(arena.store, [unchecked, unread], "unreadable")
    ).by_triggers


def test_a_check_of_an_earlier_release_claims_no_more_than_it_did(arena):
    old = found("object", "boat", "supported", 0.1, asked("Is there a boat?", "Yes", 0.9), subject="")
    again = replace(old, question="Are there any boats?", probes=())
    result = check_result(arena.store, add_check(arena.store, [old, again], "nothing_refuted"))
    assert result.counts.supported == 1
    assert (result.caption, result.claims[0].measured, result.by_triggers) == (CAPTION, None, False)
    assert "the rest may be wrong" in result.message


def test_the_shell_names_what_is_being_downloaded():
    assert str(Progress("downloading", 0.25, what=message("SigLIP (1.5 GB)"))) == "SigLIP (1.5 GB) 25%"
