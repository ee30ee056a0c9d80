"""A store with a little of everything that an export carries."""

import io
from dataclasses import replace
from types import SimpleNamespace

from PIL import Image

from arena.io.pictures import normalise
from arena.records.annotations import Annotation, Queue, Work
from arena.records.answers import Actor, Answer, Credit, ModelIdentity, Reply
from arena.records.battles import Ballot, Battle, Side
from arena.records.checks import Check, Pass
from arena.records.ids import new_id
from arena.records.judgments import Judgment, Target
from arena.records.runs import Entry, Run, Selection, StoredItem
from evaluators.benchmarks.protocol import Item, Score
from evaluators.judging.replies import Verdict
from evaluators.tokens import Token
from evaluators.verification import Finding
from evaluators.votes import implied_pairs
from tests.support.queues import judge_marks, mark

FIRST, SECOND, THIRD = (Actor(f"annotator-{n}") for n in "abc")
JUDGE = Actor("judge", "model")
TEXT = "🗼 Three red towers\r\nstand here."
NEW_YEAR = 1_767_268_800.0  # noon on 1 January 2026, UTC


def add_picture(store, shade=0, credit=None):
    Image.new("RGB", (30, 20), (shade, 0, 255)).save(buffer := io.BytesIO(), "PNG")
    return store.pictures.add(normalise(buffer.getvalue()), owner=None, credit=credit).id


def add_answer(store, text, model="alpha", prompt="What is it?", picture_id=None, tokens=None, **more):
    reply = Reply(ModelIdentity(model, model), text, "finished", tokens)
    store.answers.add(answer := Answer(prompt, picture_id, reply, None, FIRST, **more))
    return answer


def add_battle(store, *answers, mode="named"):
    id_, sides = new_id(), tuple(Side(n, a.reply.model, a.id) for n, a in enumerate(answers))
    battle = Battle(id_, id_, 0, mode, answers[0].prompt, answers[0].picture_id, sides, FIRST, "en")
    store.battles.add(battle)
    return battle


def add_vote(store, battle, voter, choice, blind=True, **more):
    store.ballots.add(
        Ballot(new_id(), battle.id, voter, choice, implied_pairs(choice, (0, 1)), blind, **more)
    )


def add_labels(store, queue, answer, actor, *marks, score=None, final=False):
    store.annotations.add(Annotation(new_id(), queue.id, answer.id, actor, Work(marks, score), final))


def fill(store):
    picture = add_picture(store, credit=Credit("The city", "CC BY 4.0"))
    wrong = add_answer(store, TEXT, picture_id=picture, tokens=(Token(0, 1, float("-inf")),))
    right = add_answer(store, "One tower.", "beta", picture_id=picture)
    plain = add_answer(store, "塔です。", "beta", "これは何ですか", created_at=NEW_YEAR)
    battle = add_battle(store, wrong, right)
    add_vote(store, battle, FIRST, 1)
    add_vote(store, battle, SECOND, "both_bad", blind=False)
    add_vote(store, battle, JUDGE, 0)

    store.queues.add(queue := Queue("towers", "spans", FIRST), [wrong.id])
    three = mark(TEXT, "Three", "miscounting", correction="Two")
    add_labels(store, queue, wrong, FIRST, three, mark(TEXT, "red", correction="", note="white"), score=2)
    add_labels(store, queue, wrong, SECOND, replace(three, correction=None), score=5)
    add_labels(store, queue, wrong, THIRD)
    judge_marks(store, wrong, "here")
    scored = Judgment(
        new_id(), new_id(), "score", "1", JUDGE, Target(wrong.id), 0, "graded", Verdict("so", 4), ()
    )
    store.judgments.add(scored, None)

    refined = add_answer(
        store, "A tower.", prompt="Rewrite it.", picture_id=picture, parent_id=wrong.id, relation="refines"
    )
    passes = (Pass(wrong.id, (Finding("count", 2, 7, 0.4, "Are there three?", "refuted"),), refined.id),)
    trace = Check(wrong.id, refined.id, "thorough", 0.5, 1, wrong.reply.model, "rewritten", passes, 1, FIRST)
    store.checks.add(trace, [])

    run = Run(new_id(), Selection("s", "signs", "own", "", 1), right.reply.model, None, FIRST)
    item = StoredItem.of(Item("q1", right.prompt, gold=("One",)), picture)
    store.runs.add(run, [Entry(0, item, right.id, score=Score("One", 1.0))])
    return SimpleNamespace(wrong=wrong, right=right, plain=plain, battle=battle, queue=queue, run=run)
