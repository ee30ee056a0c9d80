import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.cli.common import print_json
from arena.store import schema
from arena.store.checks.audit_results import NO_SUMMARY
from arena.workflows.audit import results
from arena.workflows.audit.results import audit_page, audit_result
from evaluators.clusters import clustered_rate, clustered_share
from tests.support.audits import caption_table
from tests.support.captions import CAPTION, answering

CAPTIONS = (
    "There is a boat.",
    CAPTION,
    "Thank you.",
    "There is a boat. There is a dog.",
    f"A boat. {CAPTION}",
)


@pytest.fixture
def audit(lab, arena, chat, tmp_path):
    chat.play("third-x", answering({"fireworks": "No", "dog": "No"}))
    return arena.store.audits.get(lab.audit(caption_table(tmp_path, *CAPTIONS), verifier="third-x").id)


def test_pages_are_worst_first_and_can_be_filtered(arena, audit):
    def ids(*place, **filters):
        result, total = audit_page(arena.store, audit, *place, **filters)
        return [each.item_id for each in result.answers], total

    assert (sorted(ids(0, 3)[0]), ids(3, 3), ids(9, 3)) == (["r1", "r3", "r4"], (["r0", "r2"], 5), ([], 5))
    assert (ids(0, 9, phrase="fireworks"), ids(0, 0, refuted=True)) == ((["r1", "r4"], 2), ([], 3))
    summary, _ = audit_page(arena.store, audit, 0, 0)
    assert [(each.phrase, each.captions) for each in summary.phrases] == [("fireworks", 2), ("dog", 1)]
    assert (summary.captions, summary.repaired, summary.flagged, summary.waiting) == (5, 3, 0, 0)


def test_an_earlier_release_s_audit_is_summarised_when_it_is_opened(arena, audit):
    expected = audit_result(arena.store, audit)
    with arena.store._database.write() as connection:
        connection.execute(schema.audit_phrases.delete())
        connection.execute(schema.audit_items.update().values(NO_SUMMARY))
    assert audit_page(arena.store, audit, 0, 9) == (expected, 5)


def test_a_large_audit_s_answers_are_read_as_they_are_used(arena, audit, monkeypatch, capsys):
    held = audit_result(arena.store, audit)
    print_json(held)
    expected = json.loads(capsys.readouterr().out)
    monkeypatch.setattr(results, "_MOST_HELD", 2)
    assert audit_result(arena.store, audit) == held  # a list, as programs expect
    late = audit_result(arena.store, audit, lazy=True)
    print_json(late)
    assert json.loads(capsys.readouterr().out) == expected
    assert not isinstance(late.answers, list)
    assert (late.answers[-1], late.answers[1:4]) == (held.answers[-1], held.answers[1:4])
    assert pickle.loads(pickle.dumps(late)) == replace(late, answers=held.answers)


@settings(max_examples=40)
@given(st.lists(st.lists(st.booleans(), min_size=1, max_size=5), max_size=8))
def test_a_rate_from_counts_is_the_rate_from_each_claim(pictures):
    names = [number for number, claims in enumerate(pictures) for _ in claims]
    expected = clustered_rate([claim for claims in pictures for claim in claims], names)
    found = clustered_share(np.array([*map(sum, pictures)], float), np.array([*map(len, pictures)], float))
    assert vars(found) == pytest.approx(vars(expected))
