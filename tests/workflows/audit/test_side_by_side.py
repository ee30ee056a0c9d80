import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import pytest

from arena.errors import ArenaError
from arena.exchange.imports.captions import read_captions
from arena.workflows.audit.auditing import AuditJob, create_audit
from arena.workflows.audit.captions import CaptionSource
from arena.workflows.audit.results import audit_result
from tests.support.audits import caption_table
from tests.support.captions import CAPTION, doubting_fireworks, prompt_of
from tests.support.chat_server import Fails
from tests.support.comparisons import ME

TOWER = "There is a tower."  # takes two calls


def stored_audit(arena, table, verifier="third-x"):
    captions = read_captions(arena.store, CaptionSource(table), ME)
    return create_audit(arena, captions, arena.catalog.resolve(verifier), None, ME)


def test_short_captions_fill_a_server_s_slots_and_a_stop_ends_them_all(arena, chat, tmp_path):
    job = AuditJob("audit", stored_audit(arena, caption_table(tmp_path, *[TOWER] * 20)))
    full, ended = threading.Barrier(8, job.stop.set), threading.Event()

    def held(request):
        full.wait(30)
        ended.wait(30)
        return doubting_fireworks(request)

    chat.play("third-x", doubting_fireworks, held)
    job.work(arena)
    calls = len(chat.requests)
    ended.set()
    assert (job.stop.is_set(), audit_result(arena.store, job.audit).waiting) == (True, 20)
    assert calls < 20


def test_two_audits_of_one_set_share_the_work(arena, chat, tmp_path):
    chat.play("third-x", doubting_fireworks)
    AuditJob("one", stored_audit(arena, caption_table(tmp_path, f"{CAPTION} "))).work(arena)
    for_one = len(chat.requests)
    audit = stored_audit(arena, caption_table(tmp_path, *[CAPTION] * 6))
    jobs = [AuditJob("a", audit), AuditJob("b", audit)]
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda job: job.work(arena), jobs))
    assert (len(chat.requests), [job.progress.done for job in jobs]) == (7 * for_one, [6, 6])
    assert sum(each.relation == "refines" for each in arena.store.answers.all()) == 7


def test_a_local_verifier_is_asked_about_one_picture_at_a_time(batches, arena, tmp_path):
    table = caption_table(
        tmp_path, *(f"There is a {each}." for each in ("tower", "boat", "dog") * 4), pictures=4
    )
    AuditJob("audit", stored_audit(arena, table, "honest")).work(arena)
    pictures = [request.picture for _, requests in batches for request in requests]
    assert len(list(groupby(pictures))) == len(set(pictures)) == 4


def test_a_few_pictures_that_always_fail_do_not_keep_an_audit_from_ending(arena, chat, tmp_path, monkeypatch):
    monkeypatch.setattr("arena.workflows.audit.workers._FAILURES_IN_A_ROW", 1)
    chat.play("third-x", lambda r: Fails(400) if "boat" in prompt_of(r) else doubting_fireworks(r))
    audit = stored_audit(arena, caption_table(tmp_path, "There is a boat.", *[TOWER] * 9, pictures=1))
    with pytest.raises(ArenaError, match="scripted failure"):
        AuditJob("audit", audit).work(arena)
    AuditJob("audit", audit).work(arena)
    assert audit_result(arena.store, audit).waiting == 1
