"""What the browser tells whom, and what a filter can become."""

import json

import pytest

from arena.errors import ArenaError
from arena.exchange.exports.filters import Filters
from arena.records.answers import Actor, Decoding
from arena.records.browsing import AnswerFilter
from arena.ui.access.identity import Identity
from arena.ui.actions import Caller, Services, respond
from arena.ui.pages import audits, history, run_items
from arena.ui.pages.check import How, stored_answer, verify_answers
from arena.ui.pages.data import export_preview
from arena.workflows.asking import Question
from arena.workflows.audit.auditing import captions_of_answers, create_audit
from arena.workflows.check.checking import CheckPlan, check_caption
from arena.workflows.check.jobs import battle_id_of, offer_vote, write_caption
from arena.workflows.compare.voting import vote
from arena.workflows.probing import Watch
from tests.support import stores
from tests.support.captions import CAPTION, REWRITE, add_picture, captioner
from tests.support.chat_server import Says
from tests.support.comparisons import ME, compare
from tests.support.sets import colour_set, run_set


@pytest.fixture
def admin(arena):
    services = Services(arena)
    yield Caller(services, Identity(ME, "admin", "owner"))
    services.close()


def entries(caller, order="newest", **asked):
    return history.history(caller, AnswerFilter(**asked), order).entries


def test_every_kind_is_listed_once(admin, arena, chat, tmp_path):
    stores.fill(arena, chat, tmp_path)
    kinds = [entry.kind for entry in entries(admin)]
    assert (kinds.count("comparison"), kinds.count("probe"), kinds.count("run")) == (1, 1, 4)
    (probe,), (check,) = entries(admin, kind="probe"), entries(admin, kind="check")
    assert (probe.id, "".join(probe.question)) == ("probe", "There is a tower")
    assert (check.kind, check.models, len(check.checks)) == ("check", ["qwen-x@low"], 1)
    (followed,) = entries(admin, kind="comparison", search="ＡＮＤ then?")
    assert (followed.question, followed.vote.turns, followed.vote.choice) == (("", "And", " then?"), 2, "tie")


def test_a_blind_comparison_gives_nothing_away_until_the_vote(admin, arena):
    comparison = compare(arena, mode="blind")
    first, second = comparison.answers_in(comparison.latest).values()
    history.star_item(admin, "comparison", comparison.id, True, "Odd")
    views = [entries(admin, order) for order in ("newest", "oldest", "doubt_high", "longest", "shortest")]
    assert views == [entries(admin, starred=True)] * 5 == [entries(admin, search="odd")] * 5
    assert [entry.star.note for entry in views[0]] == ["Odd"]
    sent = json.dumps(
        respond(arena.store.pictures, lambda: [views, history.history_filters(admin, AnswerFilter())])
    )
    assert not any(secret in sent for secret in ("qwen", "sarashina", first.id, second.id))
    assert entries(admin, model=first.reply.model.id) == []
    assert export_preview(admin, "answers", Filters(), False, AnswerFilter()).count == 0
    with pytest.raises(ArenaError, match="Vote first"):
        run_items.stored_item(admin, first.id, [], None)

    vote(arena, comparison.id, ME, 0)
    (entry,) = entries(admin, model=second.reply.model.id)
    assert ("".join(entry.text), entry.star.note) == (second.reply.text, "Odd")
    assert export_preview(admin, "battles", Filters(), False, AnswerFilter(outcome="won")).count == 1


def test_a_blind_check_does_not_tell_the_caption_from_its_rewrite(admin, arena, chat, tmp_path):
    chat.play("qwen-x", captioner(CAPTION, REWRITE))
    question = Question("What is it?", add_picture(arena, tmp_path), ME, "low", Decoding(64))
    caption = write_caption(arena, arena.catalog.resolve("qwen-x"), question, Watch())
    offer_vote(arena, check := check_caption(arena, caption, CheckPlan(), ME), "blind")
    assert [entry.text for entry in entries(admin, kind="check")] == [None]
    assert "fireworks" not in json.dumps(respond(arena.store.pictures, lambda: entries(admin)))
    assert entries(admin, search="fireworks") == []
    with pytest.raises(ArenaError, match="Vote first"):
        stored_answer(admin, caption.id)
    with pytest.raises(ArenaError, match="Vote first"):
        verify_answers(
            admin, [caption.id], How(mode="thorough", threshold=1, verifier=None, vote_first=False)
        )
    vote(arena, battle_id_of(check), ME, 0)
    assert [entry.text[1] for entry in entries(admin, kind="check", search="FIREWORKS")] == ["fireworks"]


def test_others_see_and_star_only_their_own(admin, arena, chat, tmp_path):
    stores.fill(arena, chat, tmp_path)
    other = Caller(admin.services, Identity(Actor("one"), "annotator", "account"))
    assert (entries(other), entries(other, search="tower"), history.history_count(other, AnswerFilter())) == (
        [],
        [],
        0,
    )
    offered = history.history_filters(other, AnswerFilter())
    assert not any(vars(offered).values())
    for entry in entries(admin):
        kind = entry.kind if entry.kind in ("comparison", "probe") else "answer"
        if kind != "answer" or arena.store.answers.get(entry.id).owner != other.actor:
            with pytest.raises(ArenaError, match="not in the store"):
                history.star_item(other, kind, entry.id, True)
    with pytest.raises(ArenaError, match="more rights"):
        entries(other, set="colours")


def test_a_star_and_a_note_are_changed_apart(admin, arena):
    (answer,) = compare(arena, ["qwen-x"]).answers.values()
    history.star_item(admin, "answer", answer.id, True, " Look ")
    assert history.star_item(admin, "answer", answer.id, False).note == "Look"
    assert arena.store.stars.of_answers([answer.id]) == {}
    history.star_item(admin, "answer", answer.id, True)
    assert [star.note for star in arena.store.stars.of_answers([answer.id])[answer.id]] == ["Look"]


def test_a_run_s_filter_becomes_a_queue_an_audit_and_an_export(admin, arena, chat, tmp_path):
    chat.play("qwen-x", Says("red"))
    chat.play("sarashina-x", Says("blue"))
    colours, store = colour_set(tmp_path / "set"), arena.store
    first, second = (run.id for run in run_set(arena, colours, ["qwen-x", "sarashina-x"]).runs)
    run_set(arena, colours, control="swapped")
    differing = AnswerFilter(run=first, outcome="disagree", against=(second,))
    items = run_items.items_of_run(admin, [first, second], differing).items
    assert [[each.score.value for each in item.answers] for item in items] == [[1, 0], [0, 1]]

    assert export_preview(admin, "answers", Filters(), False, differing).count == 2
    queued = history.queue_found(admin, differing, None, "Disputed")
    assert (queued.added, history.queue_found(admin, AnswerFilter(), queued.queue_id, "").added) == (2, 6)

    captions = captions_of_answers(store, " Red ", history.found_ids(admin, AnswerFilter("red")))
    audit = create_audit(arena, captions, arena.catalog.resolve("third-x"), "low", ME)
    assert (audit.name, len(store.audits.items(audit.id))) == ("Red", 4)  # not the control's four
    audits.edit_audit(admin, audit.id, archived=True)
    audits.edit_audit(admin, audit.id, name="Reds")
    assert [(each.name, each.archived) for each in audits.earlier_audits(admin)] == [("Reds", True)]
    again = create_audit(arena, captions, arena.catalog.resolve("third-x"), "low", ME)
    assert (again.name, again.archived) == ("Reds", False)
    with pytest.raises(ArenaError, match="a name"):
        audits.edit_audit(admin, audit.id, name=" ")
