"""The actions for testing answers by changing their picture."""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from arena.errors import Message
from arena.io.html import to_html
from arena.io.markdown import Highlight, rendered
from arena.models.protocol import Progress
from arena.records.answers import Answer, Reply, StopReason
from arena.records.changes import ChangeKind, PictureChange, Retest
from arena.records.regions import Box
from arena.ui.access.permissions import check_may_run, check_question, own_job, owns, revealed_answer
from arena.ui.actions import Caller, open_to
from arena.workflows.asking import question_like
from arena.workflows.look.results import RetestResult, retest_result
from arena.workflows.look.retesting import Retesting, affirmed_mentions, writers_of

_SHOWN = 12  # the latest tests


@dataclass(frozen=True)
class RetestAnswer:
    """It may be unfinished, and withholds how its model is set up, which can name the server's files."""

    text: str
    html: str
    has_phrase: bool
    stop_reason: StopReason | None  # None while it is being written
    error: Message | None
    warning: Message | None


@dataclass(frozen=True)
class RetestRow:
    model: str
    before: RetestAnswer
    after: RetestAnswer
    progress: Progress | None = None


@dataclass(frozen=True)
class RetestView:
    id: str
    retest: RetestResult  # its answers are in `rows`
    phrase: str
    follows: bool  # earlier turns, which may name what the picture no longer shows
    rows: list[RetestRow]
    place_in_queue: int = 0
    ended: bool = True
    error: Message | None = None


@open_to("visitor", "questions")
def retest(
    caller: Caller,
    answer_ids: Annotated[list[str], Field(min_length=1, max_length=4)],
    change: ChangeKind,
    box: Box,
    phrase: str = "",
) -> RetestView:
    answers = [revealed_answer(caller, id_) for id_ in answer_ids]
    check_may_run(caller, *writers_of(caller.arena, answers))
    for answer in answers:  # the limits may have been lowered since
        check_question(caller, replace(question_like(answer, answer.prompt, caller.actor), detail=None))
    job = Retesting(caller.arena, answers, change, box, phrase, caller.actor)
    caller.services.jobs.start(job)
    return _live(caller, job)


@open_to("visitor")
def watch_retest(caller: Caller, id: str) -> RetestView | None:
    """None if the server has restarted since."""
    job = own_job(caller, id, Retesting)
    return _live(caller, job) if job else None


@open_to("visitor", "drafts")
def retests_of(caller: Caller, answer_ids: Annotated[list[str], Field(max_length=400)]) -> list[RetestView]:
    """The latest first, with any that are still under way."""
    store = caller.arena.store
    originals = {
        each.id: each for each in (store.answers.original(revealed_answer(caller, i)) for i in answer_ids)
    }
    under_way = {  # read first, so that one which ends meanwhile is not missed
        job.key: job
        for job in reversed(caller.services.jobs.live(Retesting))
        if own_job(caller, job.key, Retesting) and all(each.id in originals for each in job.originals)
    }
    links = [link for link in store.changes.retests_of(originals) if link.test_id not in under_way]
    made = store.answers.get_many(link.answer_id for link in links)
    tests: dict[str, list[Retest]] = {}
    for link in reversed(links):
        if owns(caller, made[link.answer_id].owner):
            tests.setdefault(link.test_id, []).append(link)
    views = [_live(caller, job) for job in under_way.values()]
    for id_, test in [*tests.items()][:_SHOWN]:
        phrase, again = test[0].phrase, {link.original_id: made[link.answer_id].reply for link in test}
        tested = [each for each in originals.values() if each.id in again]
        rows = [_row(each, again[each.id].text, again[each.id], phrase) for each in tested]
        views.append(_view(caller, id_, test[0].change, phrase, tested[0], rows))
    return views


def _live(caller: Caller, job: Retesting) -> RetestView:
    ended = job.ended  # read first, so that what follows is final if it has
    rows = [
        replace(_row(original, column.text, column.reply, job.phrase), progress=column.progress)
        for original, column in zip(job.originals, job.columns, strict=True)
    ]
    view = _view(caller, job.key, job.change, job.phrase, job.originals[0], rows)
    return replace(
        view, place_in_queue=caller.services.jobs.place_in_queue(job), ended=ended, error=job.error
    )


def _view(
    caller: Caller, id_: str, change: PictureChange, phrase: str, original: Answer, rows: list[RetestRow]
) -> RetestView:
    result = retest_result(caller.arena.store, original.prompt, change)
    return RetestView(id_, result, phrase, original.parent_id is not None, rows)


def _row(original: Answer, text: str, reply: Reply | None, phrase: str) -> RetestRow:
    before = original.reply
    return RetestRow(before.model.label, _answer(before.text, before, phrase), _answer(text, reply, phrase))


def _answer(text: str, reply: Reply | None, phrase: str) -> RetestAnswer:
    found = [Highlight(*span) for span in affirmed_mentions(text, phrase)]
    ending = (reply.stop_reason, reply.error, reply.warning) if reply else (None, None, None)
    return RetestAnswer(text, to_html(rendered(text, found)), bool(found), *ending)


ACTIONS = (retest, watch_retest, retests_of)
