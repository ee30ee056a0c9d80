"""The page gets a diff's own record, and its items a page at a time."""

import re

import pytest

from arena.exchange.exports.report.chosen import chosen_sets
from arena.store.answers.answers import Answers
from tests.support.marked_runs import FALSE, TRUE, captions, checked, judged
from tests.support.runs import planted, questions


def test_neither_the_page_nor_a_reports_diff_reads_every_changed_answer(team, arena, monkeypatch):
    items = [*questions(20, "art"), *questions(2)]
    old = planted(arena.store, "old", items, [True] * 20 + [False] * 2)
    new = planted(arena.store, "new", items, [False] * 20 + [True] * 2)
    read, texts = [], Answers.texts

    def counted(self, ids):
        read.extend(found := texts(self, ids))
        return found

    monkeypatch.setattr(Answers, "texts", counted)
    pair = {"baseline": old.id, "candidate": new.id, "judge": None}
    view = team["admin"].call("run_diff", **pair)
    assert (view["regressed"], view["fixed"]) == ({"art": 20}, {"uncategorised": 2})
    assert view["diff"]["counts"]["values"] == {"count": "22", "regressed": "20", "fixed": "2"}
    [chosen] = chosen_sets(arena.store, [old, new], None)
    assert chosen.diffs[0].counts == "Items compared: 22. Regressed: 20. Fixed: 2."
    assert (view["diff"]["items"], read) == ([], [])
    rest = team["admin"].call("changed_items", **pair, which="regressed", category="art", offset=12)
    assert [each["item"]["id"] for each in rest] == [f"art{n}" for n in range(12, 20)]


def test_the_page_compares_by_a_metric_and_lists_its_items(team, arena):
    old, new = (planted(arena.store, "m", questions(8), replies) for replies in ([False] * 8, ["Hm."] * 8))
    pair = {"baseline": old.id, "candidate": new.id, "judge": None, "metric": "unreadable"}
    assert team["admin"].call("run_diff", **pair)["diff"]["outcome"] == "worse"
    assert len(team["admin"].call("changed_items", **pair, which="regressed", category=None, offset=0)) == 8


@pytest.mark.parametrize("mark", [checked, judged])
def test_an_item_that_began_to_hallucinate_shows_where(team, arena, mark):
    old, new = (mark(arena.store, captions(arena.store, "m", [text] * 2)) for text in (TRUE, FALSE))
    pair = {"baseline": old.id, "candidate": new.id, "judge": None}
    item, _ = team["admin"].call("changed_items", **pair, which="regressed", category=None, offset=0)
    assert [re.findall("<mark>(.*?)</mark>", each["html"]) for each in item["answers"]] == [[], ["dog"]]
