import pytest

from arena.workflows.check import choosing
from arena.workflows.context import Arena
from tests.support.labelled import agreeable, rows_of, write_table


@pytest.mark.parametrize(
    ("lineup", "downloaded", "best"),
    [
        (["smolvlm-500m:nf4", "qwen3-vl-8b:nf4"], False, ("smolvlm-500m:int8", "low")),
        (["gpt-4o", "qwen3-vl-8b:nf4"], True, ("smolvlm-500m:int8", "low")),
        (["qwen3-vl-8b:nf4", "smolvlm-256m", "gpt-4o"], False, ("qwen3-vl-8b:nf4", None)),
    ],
)
def test_the_measured_verifier_comes_first_as_it_was_measured_if_it_is_at_hand(
    home, migrated, monkeypatch, lineup, downloaded, best
):
    (home / "arena.toml").write_text(f"lineup = {lineup}\n")
    monkeypatch.setattr(choosing, "is_downloaded", lambda spec: downloaded)
    with Arena() as arena:
        first = choosing.verifiers_at_hand(arena)[0]
    assert (first.spec.reference, first.detail) == best


def test_a_verifier_that_was_calibrated_here_comes_before_the_unmeasured(
    arena, lab, chat, tmp_path, monkeypatch
):
    monkeypatch.setattr(choosing, "is_downloaded", lambda spec: False)
    chat.play("third-x", agreeable)
    lab.calibrate(write_table(tmp_path, rows_of(70, 30)), verifier="third-x")
    assert [each.spec.name for each in choosing.verifiers_at_hand(arena)] == [
        "third-x",
        "sarashina-x",
        "qwen-x",
    ]
