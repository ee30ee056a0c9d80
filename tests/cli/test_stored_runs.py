"""`vlm-arena runs` and `diff`, and the calls of `Lab` behind them."""

import json

import pytest

import arena as api
from tests.support.commands import command
from tests.support.runs import planted, questions


@pytest.fixture
def pair(arena):
    items = [*questions(8, "art"), *questions(2, "law")]
    before = planted(arena.store, "m", items, [True] * 8 + [False] * 2)
    return before, planted(arena.store, "m", items, ["<b>No</b>"] * 8 + [True, False], max_tokens=16)


def test_a_named_baseline_gives_the_same_difference_to_the_command_and_to_python(pair):
    command("runs", pair[0].id[:8], "--name", "基準")
    found = json.loads(command("diff", "基準", pair[1].id, "--json").stdout)
    assert (found["regressed"], found["fixed"]) == ([f"art{n}" for n in range(8)], ["law0"])
    assert found["settings"] == [{"name": "max_tokens", "baseline": "64", "candidate": "16"}]
    assert (found["outcome"], found["p_value"]) == ("worse", pytest.approx(20 / 2**9))
    text = command("diff", "基準", pair[1].id, "--items", "1").stdout
    assert all(
        part in text for part in ("-70.0 pt", "art went from 100.0% to 0.0%", "Candidate: <b>No", "7 more")
    )
    with api.open() as lab:
        result = lab.diff("基準", pair[1].id)
        assert set(lab.answers(run="基準").run_id) == {pair[0].id} == set(lab.runs(run="基準").run_id)
    assert (result.regressed, result.candidate.label) == (found["regressed"], "m (Token limit: 16)")
    assert "&lt;b&gt;No" in result._repr_html_()


def test_runs_are_put_away_and_found_again(pair):
    def listed(*options):
        return [run["id"] for run in json.loads(command("runs", "--json", *options).stdout)["runs"]]

    old, new = (run.id for run in pair)
    command("runs", old, "--archive", "--note", "Wrong learning rate")
    assert (listed(), listed("--archived"), listed("--archived", "--search", "RATE")) == ([new], [old], [old])
    assert command("runs", "--archive").returncode == command("runs", old, new, "--name", "x").returncode == 2
    assert "nowhere" in command("runs", new, "nowhere", "--archive").stderr
    command("runs", old, "--unarchive")
    assert listed() == [old, new]
