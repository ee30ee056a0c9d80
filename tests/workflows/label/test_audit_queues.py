import pytest

from arena.errors import ArenaError
from arena.exchange.imports.captions import holds_captions, read_captions
from arena.workflows.audit.auditing import AuditJob, AuditPlan
from arena.workflows.audit.captions import CaptionSource
from arena.workflows.label.queues import queue_of_audit
from tests.support.captions import CAPTION, captioner, doubting_fireworks
from tests.support.chat_server import Says
from tests.support.comparisons import ME
from tests.support.sets import colour_set


@pytest.fixture
def chat(chat, home):
    """One call at a time, so that a stop falls between two known captions."""
    settings = home / "arena.toml"
    settings.write_text(settings.read_text().replace('id = "qwen-x"', 'id = "qwen-x"\nconcurrency = 1'))
    return chat


@pytest.fixture
def plan(arena, tmp_path):
    """For a folder of four pictures."""
    colour_set(tmp_path / "colours").unlink()
    source, verifier = CaptionSource(tmp_path / "colours"), arena.catalog.resolve("qwen-x")
    return AuditPlan(source, verifier, ME, read_captions, holds_captions=holds_captions)


def test_a_stop_while_captioning_makes_no_audit_of_half_the_folder(arena, chat, plan):
    job = AuditJob("audit", plan)
    chat.play("qwen-x", Says(CAPTION), lambda _: job.stop.set() or Says(CAPTION))
    job.work(arena)
    assert (job.audit, arena.store.audits.all()) == (None, [])


def test_an_audits_queue_grows_as_its_captions_are_checked(arena, chat, plan):
    store, job = arena.store, AuditJob("audit", plan)
    chat.play("qwen-x", captioner(CAPTION, checker=lambda _: job.stop.set() or Says("Yes")))
    job.work(arena)
    with pytest.raises(ArenaError, match="has been checked yet"):
        queue_of_audit(store, job.audit, ME)

    def stopping_after_two(request):
        if again.progress.done == 2:
            again.stop.set()
        return doubting_fireworks(request)

    again, sizes = AuditJob("audit", job.audit), []
    for resumed, checker in ((again, stopping_after_two), (AuditJob("audit", job.audit), doubting_fireworks)):
        chat.play("qwen-x", checker)
        resumed.work(arena)
        sizes.append(store.queues.fill(queue_of_audit(store, job.audit, ME).id).items)
    assert (sizes, len(store.queues.all())) == ([2, 4], 1)
