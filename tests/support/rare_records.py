"""Records for the columns that `stores.fill` leaves at their defaults."""

import io
import math
from dataclasses import replace
from pathlib import Path

from PIL import Image

from arena.errors import message
from arena.io.pictures import normalise
from arena.records.annotations import Queue, Work
from arena.records.answers import Actor, Answer, Credit, Decoding, ModelIdentity, Reply, Usage
from arena.records.audits import Audit, AuditItem, AuditSource
from arena.records.battles import Ballot, Battle, Side
from arena.records.calibrations import CalibrationItem, OwnCalibration
from arena.records.checks import Check, Pass
from arena.records.disputes import BattleCheck
from arena.records.judgments import Judgment, Target
from arena.records.runs import Entry, Exclusion, Run, Selection, StoredItem
from arena.workflows.audit.summaries import summary_of
from arena.workflows.benchmark.keeping import edit_run
from arena.workflows.label import labelling, lists
from arena.workflows.label.editing import QueueEdit, TypeEdit, edit_queue
from evaluators.agreement import Estimate
from evaluators.benchmarks.protocol import Item, Score
from evaluators.disputes.points import Mention
from evaluators.disputes.points import Point as Said
from evaluators.tokens import Token
from evaluators.verification import Finding
from evaluators.verification.calibration import Rule
from evaluators.verification.curve import Curve, Point
from evaluators.votes import implied_pairs
from tests.support.queues import LEAD, MODEL, judge_marks, label_next, mark

TUNED = ModelIdentity(
    "tuned", "org/tuned", "abc123", "int8", "native", "low", "on", base="org/base", picture_tokens=256
)
SERVED = ModelIdentity("served", "org/served", method="endpoint", options="0a1b2c3d4e5f")
TEXT = "Two cranes stand here."
ERROR = message("{problem} Try again.", problem=message("{count} calls failed.", count=2))


def add(store):
    Image.new("RGB", (30, 20), "gold").save(file := io.BytesIO(), "PNG")
    credit = Credit("An author", "CC0", "https://example.org/gold")
    picture_id = store.pictures.add(normalise(file.getvalue()), owner=None, credit=credit).id
    tokens, usage = (Token(0, 3, -math.inf), Token(3, len(TEXT), -0.5)), Usage(9, 2, 0.25, 1.5, "cpu")
    reply = Reply(TUNED, TEXT, "length", tokens, usage, reasoning="Count.", warning=message("It was shrunk."))
    caption = Answer("Describe it.", picture_id, reply, Decoding(64), LEAD)
    rewrite = Answer(
        "", picture_id, Reply(TUNED, "Cranes stand here.", "finished"), None, LEAD, caption.id, "refines"
    )
    failed = Answer("How many?", picture_id, Reply.failure(TUNED, ERROR), Decoding(64), LEAD)
    store.answers.add(caption, rewrite, failed)
    store.answers.add(Answer("Hello?", None, Reply(SERVED, "Hello.", "finished"), Decoding(8), LEAD))
    _checks(store, caption, rewrite)
    _judgments(store, caption)
    _votes(store, caption)
    _labels(store, caption, rewrite, _run(store, caption, rewrite, failed))


def _checks(store, caption, rewrite):
    passes = (
        Pass(caption.id, (Finding("count", 0, 3, None, "Are there two?", "refuted", (), 0.9),), rewrite.id),
    )
    check = Check(caption.id, rewrite.id, "thorough", 0.5, 1, TUNED, "rewritten", passes, 1, LEAD)
    store.checks.add(check := replace(check, calibrated=True, calibration_id="own"), [])
    store.checks.add(Check(caption.id, caption.id, "paper", 0.5, 1, None, "failed", (), 0, LEAD, ERROR), [])
    items = [AuditItem(0, "a", caption.id, check.id), AuditItem(1, "b", rewrite.id)]
    store.audits.add(Audit("put-away", "Old captions", TUNED, LEAD, archived=True), items)
    _cleaning(store, caption, rewrite, check)
    _calibration(store, check)


def _cleaning(store, caption, rewrite, check):
    """Of a file, with a check that lacked a witness and one that failed."""
    source = AuditSource(Path("/sets/chat.json"), {"response": "words"}, "utf-8", 2, {ERROR: 1})
    store.checks.add(
        failed := Check(rewrite.id, rewrite.id, "thorough", 0.5, 1, TUNED, "failed", (), 0, LEAD, ERROR), []
    )
    items = [
        AuditItem(1, "a", caption.id, check.id, 0, "chat.json, row 1"),
        AuditItem(2, "b", rewrite.id, failed.id, 2, "chat.json, row 3"),
    ]
    store.audits.add(Audit("cleaning", "chat", TUNED, LEAD, source=source), items)
    summaries = replace(summary_of(caption, check), warnings=[ERROR]), summary_of(rewrite, failed)
    store.audits.update("cleaning", [*zip(items, summaries, strict=True)])


def _calibration(store, check):
    rules, point = {"en": {"count": Rule(refuted_from=0.8)}}, Point(0.8, Estimate(1), Estimate(0.5), 1)
    own = OwnCalibration("own", "labels", TUNED, LEAD, 0.95, rules, Curve(rules, [point], point, [], 1, 1))
    store.calibrations.use(own, [CalibrationItem(check.id, True, [0.9])])


def _judgments(store, caption):
    judge = judge_marks(store, caption, "Two").judge
    failure = Judgment(
        "no-reply", "task", "score", "1", judge, Target(caption.id), 1, "failed", None, (), ERROR
    )
    store.judgments.add(failure, None)


def _votes(store, caption):
    """An imported battle of three, in a queue of pairs."""
    sides = (Side(0, TUNED, caption.id), Side(1, MODEL, None), Side(2, replace(MODEL, name="third"), None))
    battle = Battle(
        "three", "three", 0, "blind", caption.prompt, caption.picture_id, sides, Actor("votes", "import")
    )
    ballot = Ballot("leaked", battle.id, Actor("votes/9"), 1, implied_pairs(1, (0, 1, 2)), True, True)
    with store.imports.arriving("votes", "votes", "votes.csv") as arrival:
        arrival.brings(battles=[battle.id], ballots=[ballot.id])
        store.battles.add(replace(battle, language="en", collection="votes", external_id="7"))
        store.ballots.add(ballot)
    store.queues.add(Queue("Pairs", "pairs", LEAD), [battle.id])
    check, said = store.checks.of_captions([caption.id])[0], Said("count", "crane", (Mention(0, 0, 3),))
    store.battle_checks.add(BattleCheck(battle.id, {0: check.id}, (said,), LEAD))


def _run(store, caption, rewrite, failed):
    asked = Item(
        "n", failed.prompt, "counting", "choice", "case", ("A",), ("2", "3"), "Count?", "A yard.", "Two."
    )
    described = Item("c", caption.prompt, kind="caption", case="case")
    entries = [
        Entry(0, StoredItem.of(asked, failed.picture_id), failed.id, failed=True),
        Entry(
            1, StoredItem.of(described, caption.picture_id), caption.id, False, rewrite.id, Score("Two", 1)
        ),
    ]
    notes = {"excluded": (Exclusion(message("no picture"), 2),), "warnings": (ERROR,)}
    selection = Selection("yards", "yards", "conbench", "yards", 2, limit=2, seed=1, **notes)
    run = Run("refined", selection, TUNED, Decoding(64), LEAD, "thorough", "again", {"torch": "2"})
    store.runs.add(run, entries)
    return edit_run(store, run, LEAD, name="Baseline", archived=True)


def _labels(store, caption, rewrite, run):
    """A reassigned skip, a withdrawn ruling, an added answer and a renamed type, in an archived queue."""
    queue = Queue("Yards", "spans", LEAD, "Short spans.", ("count",), per_item=2, public=True)
    store.queues.add(queue, [caption.id], "runs", [run.id], drawn_from=2)
    label_next(store, queue, "one", two := mark(TEXT, "Two", "count", correction="", note="Only one"))
    store.assignments.take(queue, Actor("two"))
    labelling.skip(store, queue, 0, Actor("two"), "blurred")
    lists.reassign(store, queue, [0], Actor("three"))
    labelling.adjudicate(store, queue, 0, LEAD, Work((two,)))
    labelling.withdraw(store, queue, 0, LEAD)
    store.queues.add(queue, [rewrite.id])
    edit_queue(store, queue.id, QueueEdit(types=[TypeEdit("count", "数")], archived=True))
