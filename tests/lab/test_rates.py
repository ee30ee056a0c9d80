import json

import pytest

import arena as api
from tests.support.commands import command
from tests.support.planted import WRONG, judge_all, label, planted_runs, queue_from


def test_the_call_and_the_command_give_each_rate_under_its_own_name(arena, tmp_path):
    runs = planted_runs(arena, tmp_path, 60, alpha=0.3)
    judge_all(arena.store)
    labelled = label(arena.store, queue_from(arena.store, runs, limit=20), 20)
    with api.open() as lab:
        frame = lab.rates(run=runs[0][:8], judge="judge")
        with pytest.raises(api.ArenaError, match="either a queue or runs"):
            lab.rates()
    assert frame[["method", "counted"]].values.tolist() == [["people", 20], ["model", 60], ["ppi++", 20]]
    assert frame.rate[0] == sum(WRONG in each.reply.text for each in labelled) / 20
    assert "needs more answers" in frame.note[2]
    printed = json.loads(command("rates", "--queue", "Sample", "--margin", "0.15", "--json").stdout)["rates"]
    assert [each["rate"] for each in printed] == frame.rate.tolist()
    assert 0 < printed[2]["more_labels"] < printed[0]["more_labels"]
    keys = ["model", "method", "judge", "rate", "lower", "upper", "counted", "answers", "more_labels", "note"]
    assert [*printed[0]] == [*frame.columns] == keys
    text = command("rates", "--queue", "Sample", "--margin", "0.15").stdout
    assert all(
        part in text for part in ("alpha: 60 answers", "20 / 60", f"about {printed[2]['more_labels']}")
    )
