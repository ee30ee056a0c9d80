"""A store with every kind of record in it, and everything in a store as plain rows."""

import sqlalchemy as sa

from arena.exchange.imports.imported import unwatched
from arena.exchange.imports.own_set import keep_set
from arena.records.annotations import Work
from arena.records.answers import Actor
from arena.records.regions import Box
from arena.records.stars import Star
from arena.store.schema import metadata
from arena.workflows.asking import question_like
from arena.workflows.audit.auditing import AuditJob, Captions, create_audit
from arena.workflows.benchmark.keeping import edit_run
from arena.workflows.benchmark.sets import SetChoice
from arena.workflows.check import consistency
from arena.workflows.check.checking import CheckPlan, check_caption
from arena.workflows.check.jobs import offer_vote
from arena.workflows.compare.voting import vote
from arena.workflows.judge.judging import JudgeJob
from arena.workflows.judge.plan import choose_judge
from arena.workflows.judge.tasks import battle_tasks
from arena.workflows.label import labelling
from arena.workflows.look.retesting import Retesting
from arena.workflows.probing import Watch
from tests.support.captions import CAPTION, REWRITE, add_picture, captioner
from tests.support.comparisons import ME, compare, follow_up
from tests.support.judges import crane_lover
from tests.support.queues import LEAD, label_next, mark, queue_of
from tests.support.sets import colour_set, run_set


def fill(arena, chat, folder):
    """Returns the id of the picture that most of it is about."""
    store, picture_id = arena.store, add_picture(arena, folder, owner=ME)
    chat.play("qwen-x", captioner(CAPTION, "The second turn.", REWRITE))
    first = compare(arena, mode="blind", prompt="これは何？", picture_id=picture_id)
    battle = follow_up(arena, first, "And then?").latest
    vote(arena, battle.id, ME, "tie", "𠮷\r\n", vote(arena, battle.id, ME, 0).id)
    caption = next(answer for answer in first.answers.values() if answer.reply.text == CAPTION)
    store.stars.set(Star(caption.id, ME, note="For the report"))
    offer_vote(arena, check_caption(arena, caption, CheckPlan(), ME), "named")
    Retesting(arena, [caption], "hide", Box(0, 0, 0.6, 1), "tower", ME).work(arena)
    audit = create_audit(
        arena, Captions("Captions", [("1", caption.id)]), arena.catalog.resolve("qwen-x"), "low", ME
    )
    AuditJob("audit", audit).work(arena)
    spec, fact = arena.catalog.resolve("qwen-x"), consistency.read_fact("There is a tower")
    consistency.probe_fact(arena, spec, fact, question_like(caption, "", ME), Watch(), "probe")
    chat.play("third-x", crane_lover)
    judge = choose_judge(arena, "third-x")
    JudgeJob("judge", arena, judge, battle_tasks(arena, first.latest)).work(arena)
    (run,) = run_set(arena, colours := colour_set(folder / "set"), ["sarashina-x"]).runs
    edit_run(store, run, ME, note="The first try")
    keep_set(arena, SetChoice(str(colours), title="Kept"), "colours.csv", unwatched)
    queue, _ = queue_of(store, "A red 𠮷\0", "Next", picture_id=picture_id, per_item=2)
    boxed = mark("A red 𠮷", "red", correction="blue", box=Box(0.1, 0.2, 0.5, 1), box_origin="attention")
    label_next(store, queue, "one", boxed, score=4)
    labelling.submit(store, queue, 0, Actor("one"), Work((mark("A red 𠮷", "𠮷"),)), clean=False)
    labelling.save_draft(store, queue, 1, Actor("one"), Work(score=2))
    label_next(store, queue, "two")
    labelling.adjudicate(store, queue, 0, LEAD, Work())
    return picture_id


def rows(store):
    with store._database.read() as connection:
        return {
            table.name: [
                dict(row)
                for row in connection.execute(sa.select(table).order_by(*table.primary_key)).mappings()
            ]
            for table in metadata.sorted_tables
        }


def picture_bytes(store):
    return {picture.id: store.pictures.path(picture).read_bytes() for picture in store.pictures.all()}
