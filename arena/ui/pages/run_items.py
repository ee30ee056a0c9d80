"""An item in full: of a run, with each model's answer, or any one stored answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from arena.errors import ArenaError, Message
from arena.io.html import to_html
from arena.io.markdown import rendered
from arena.records.answers import Answer, Picture, StopReason
from arena.records.browsing import AnswerOrder, CheckLink
from arena.records.judgments import Judgment
from arena.records.runs import Entry, Run
from arena.records.stars import Star
from arena.ui.access.permissions import only_of, revealed_answer
from arena.ui.actions import Caller, open_to
from arena.ui.pages.history import Filter, Offset, browsing
from arena.ui.pages.history_views import StarView
from arena.ui.pages.judge import JudgmentView, is_of_one_answer
from arena.ui.pages.start import picture_of
from arena.workflows.benchmark import run_battles
from arena.workflows.benchmark.results import (
    ItemResults,
    benchmark_of,
    check_same_items,
    default_judge,
    judge_targets,
    judged_kind,
)
from evaluators.benchmarks.protocol import Item, Score
from evaluators.judging.replies import Verdict

PAGE_SIZE = 12
RunIds = Annotated[list[str], Field(min_length=1, max_length=50)]


@dataclass(frozen=True)
class ItemAnswer:
    id: str
    text: str
    html: str
    reasoning: str
    stop_reason: StopReason
    error: Message | None
    warning: Message | None
    score: Score
    unreadable: bool
    refined: str | None
    refined_html: str | None
    verdicts: list[Verdict | None]  # those that its benchmark needs; None where the judge left it ungraded
    judgments: list[JudgmentView]  # any judge's marks and spans
    control: str
    picture_id: str | None  # what the model was shown
    star: StarView


@dataclass(frozen=True)
class ItemView:
    position: int | None  # None outside a run
    item: Item
    picture: Picture | None
    answers: list[ItemAnswer | None]  # in the order of the runs


@dataclass(frozen=True)
class Items:
    items: list[ItemView]
    next: int | None  # the offset of the page after it


@dataclass(frozen=True)
class StoredItemView:
    item: ItemView
    label: str
    run_id: str | None
    checks: list[CheckLink]


def items_of_run(
    caller: Caller, run_ids: RunIds, filter: Filter, order: AnswerOrder = "position", offset: Offset = 0
) -> Items:
    """The filter and the order look at the first run."""
    query = browsing(caller).query(replace(filter, run=run_ids[0]))
    ids = caller.arena.store.finder.ids(query, order, offset, PAGE_SIZE + 1)
    views = _views(caller, run_ids, ids[:PAGE_SIZE], filter.judge)
    return Items(views, offset + PAGE_SIZE if len(ids) > PAGE_SIZE else None)


def _views(caller: Caller, run_ids: list[str], answer_ids: list[str], judge: str | None) -> list[ItemView]:
    """Of the first run's items that have these answers."""
    store = caller.arena.store
    check_same_items(runs := [*map(store.runs.get, run_ids)])
    held = store.runs.of_answers(answer_ids, [runs[0].id])
    entries = [held[id_][1] for id_ in answer_ids if id_ in held and held[id_][0] == runs[0].id]
    focus, shown = (
        caller.services.scoreboard.item_results(runs[0], judge),
        [entry.position for entry in entries],
    )
    columns = [item_answers(caller, run, focus, shown, judge) for run in runs]
    return [
        ItemView(
            e.position,
            e.stored.item,
            picture_of(caller, e.stored.picture_id),
            [c.get(e.position) for c in columns],
        )
        for e in entries
    ]


@open_to("visitor")
def stored_item(
    caller: Caller, answer_id: str, run_ids: Annotated[list[str], Field(max_length=50)], judge: str | None
) -> StoredItemView:
    """In these runs or, without any, in one that has it. Only an admin sees a run's item."""
    store, answer = caller.arena.store, revealed_answer(caller, answer_id)
    checks = store.finder.places([answer_id], caller.actor, only_of(caller)).checks.get(answer_id, [])
    run_ids = (
        (run_ids or [run for run, _ in store.runs.of_answers([answer_id]).values()])
        if caller.reads_all
        else []
    )
    if not run_ids:
        star = store.stars.of_person(caller.actor, [answer_id]).get(answer_id)
        asked = Item("", store.answers.original(answer).prompt)
        shown = _item_answer(answer, star, store.judgments.of_answers([answer_id]) if caller.admin else [])
        views = [ItemView(None, asked, picture_of(caller, answer.picture_id), [shown])]
    elif not (views := _views(caller, run_ids, [answer_id], judge)):
        raise ArenaError("That answer is not in the store.")
    return StoredItemView(views[0], answer.reply.model.label, next(iter(run_ids), None), checks)


def item_answers(
    caller: Caller, run: Run, focus: ItemResults, shown: list[int], judge: str | None
) -> dict[int, ItemAnswer]:
    """Reads only these items' cases, so that other models' runs add little to opening a large one."""
    store = caller.arena.store
    cases = {entry.stored.item.case for entry in focus.entries if entry.position in shown}
    entries = store.runs.entries(run.id, (e.position for e in focus.entries if e.stored.item.case in cases))
    answers = store.answers.get_many(id_ for e in entries for id_ in (e.answer_id, e.refined_id) if id_)
    wanted = (judged_kind(run), default_judge(store, run, judge), 0)
    judgments = store.judgments.of_answers(answers)
    judged = {j.target: j for j in judgments if (j.kind, j.judge.name, j.repeat) == wanted}
    targets = {entry.position: found for entry, found in judge_targets(run, entries)}
    stars, could_not_read = store.stars.of_person(caller.actor, answers), benchmark_of(run).could_not_read

    def view(entry: Entry, answer: Answer) -> ItemAnswer:
        refined = answers.get(entry.refined_id or "")
        rewritten = refined.reply.text if refined and refined is not answer else None
        return replace(
            _item_answer(answer, stars.get(answer.id), judgments if caller.admin else []),
            score=entry.score,
            unreadable=could_not_read(entry.score),
            refined=rewritten,
            refined_html=None if rewritten is None else to_html(rendered(rewritten)),
            verdicts=[judged[each].verdict for each in targets.get(entry.position, ()) if each in judged],
        )

    return {e.position: view(e, answers[e.answer_id]) for e in entries if e.answer_id and e.position in shown}


def _item_answer(answer: Answer, star: Star | None, judgments: Sequence[Judgment]) -> ItemAnswer:
    reply = answer.reply
    own = (each for each in judgments if each.target.answer_id == answer.id and is_of_one_answer(each))
    return ItemAnswer(
        id=answer.id,
        text=reply.text,
        html=to_html(rendered(reply.text)),
        reasoning=reply.reasoning,
        stop_reason=reply.stop_reason,
        error=reply.error,
        warning=reply.warning,
        score=Score(),
        unreadable=False,
        refined=None,
        refined_html=None,
        verdicts=[],
        judgments=[JudgmentView.of(each) for each in own],
        control=reply.model.control,
        picture_id=answer.picture_id,
        star=StarView.of(star),
    )


def item_to_compare(caller: Caller, run_ids: RunIds, position: Annotated[int, Field(ge=0, lt=2**31)]) -> str:
    store = caller.arena.store
    return run_battles.item_battle(store, [*map(store.runs.get, run_ids)], position, caller.actor).id


ACTIONS = (items_of_run, stored_item, item_to_compare)
