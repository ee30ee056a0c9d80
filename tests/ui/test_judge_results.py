"""A judging is one record to Python, to `--json` and to the page."""

import json

from scripts.bench.page_client import PageClient
from tests.support.commands import command
from tests.support.comparisons import compare, until
from tests.support.judges import crane_lover

KEYS = {
    *("judge", "estimate", "graded", "ungraded", "left_ungraded", "remaining", "calls", "tokens", "notes"),
    *("capped", "failed", "failure", "error", "notice", "conduct"),
}


def test_the_page_and_the_command_tell_a_capped_judging_alike(arena, chat, url):
    chat.play("fourth-x", crane_lover)
    compare(arena)
    work = {"model": ["fourth-x", None], "kinds": ["score"]}
    with PageClient(url) as page:
        offer = page.call("judge_offer", **work)
        page.call("judge_all", **work, max_calls=1)
        until(lambda: page.call("judge_run")["ended"])
        first = page.call("judge_run")
    assert (offer["estimate"]["calls"], offer["remaining"], offer["calls"]) == (2, 2, 0)
    assert first["estimate"] == offer["estimate"]
    assert (first["graded"], first["remaining"], first["capped"]) == (1, 1, True)

    rest = json.loads(command("judge", "--judge", "fourth-x", "--kind", "score", "--json").stdout)
    assert set(rest) == KEYS <= set(first)
    assert (rest["graded"], rest["remaining"], rest["capped"]) == (1, 0, False)


def test_a_notebook_is_told_the_cost_and_the_outcome(lab, chat):
    chat.play("fourth-x", crane_lover)
    lab.ask(None, "What?", models=["qwen-x", "third-x"])
    estimate = lab.judge("score", judge="fourth-x", estimate=True)._repr_html_()
    assert "2 judgments by fourth-x: 2 calls" in estimate and "Graded" not in estimate
    done = lab.judge("score", judge="fourth-x", max_calls=1)._repr_html_()
    assert "Graded 1, ungraded 0, remaining 1, calls 1" in done and "Stopped at the cap" in done
