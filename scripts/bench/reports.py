"""The pages that read the whole store: the judge's estimate, the leaderboard and the trust report."""

import random
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from arena.records.annotations import Annotation, Mark, Queue, Work
from arena.records.answers import Actor, Answer, Decoding, ModelIdentity, Reply, Usage
from arena.records.battles import Ballot, Battle, Side
from arena.records.ids import new_id
from arena.records.judgments import Judgment
from arena.records.runs import Entry, Run, Selection, StoredItem
from arena.store.votes.tallies import VoteFilter
from arena.ui.access.identity import Identity
from arena.ui.actions import Caller, Services, respond
from arena.ui.pages import judge, leaderboard
from arena.workflows.context import Arena
from arena.workflows.judge.plan import choose_judge, plan
from arena.workflows.judge.tasks import all_tasks
from evaluators.benchmarks.protocol import Item, Score
from evaluators.judging.prompts import VERSIONS
from evaluators.judging.replies import Verdict
from evaluators.tokens import Token
from evaluators.votes import Choice, implied_pairs
from scripts.bench.harness import CAPTION, Options, new_picture, scratch_arena, timed

_MODELS = [ModelIdentity(f"model-{number}", f"model-{number}") for number in range(16)]
_PEOPLE = [Actor(f"person-{number}") for number in range(20)]
_JUDGE = Actor("gpt-4o (gpt-4o-2024-08-06, pairwise-1)", "model")
_RUNS, _ITEMS, _BATTLES = 10, 1000, 20_000  # 10,000 answers in runs, and 40,000 in comparisons
_PEOPLES_VOTES, _JUDGES_VOTES, _LABELLED = 45_000, 5000, 10_000  # each labelled twice
_TOKENS = tuple(Token(n * 5, n * 5 + 5, -n / 100) for n in range(100))
_CHOICES: tuple[Choice, ...] = (0, 0, 1, 1, "tie")
_chance = random.Random(0)


def _answer(model: ModelIdentity, picture_id: str) -> Answer:
    text = "word " * _chance.randint(100, 120) + new_id()
    reply = Reply(model, text, "finished", _TOKENS, Usage(80, 100, 0.2, 2.0))
    return Answer(CAPTION, picture_id, reply, Decoding(), _PEOPLE[0])


def _add_runs(arena: Arena, pictures: Sequence[str]) -> None:
    selection = Selection("set", "set", "own", "set.csv", _ITEMS)
    items = [
        StoredItem.of(Item(str(n), CAPTION, gold=("word",)), pictures[n % len(pictures)])
        for n in range(_ITEMS)
    ]
    for model in _MODELS[:_RUNS]:
        made = [_answer(model, item.picture_id or "") for item in items]
        entries = [
            Entry(n, item, made[n].id, score=Score("word", _chance.randint(0, 1)))
            for n, item in enumerate(items)
        ]
        arena.store.runs.add(Run(new_id(), selection, model, Decoding(), _PEOPLE[0]), entries, made)


def _ballot(battle_id: str, voter: Actor) -> Ballot:
    choice = _chance.choice(_CHOICES)
    return Ballot(new_id(), battle_id, voter, choice, implied_pairs(choice, (0, 1)), blind=True)


def _add_comparisons(arena: Arena, pictures: Sequence[str]) -> list[str]:
    battles, answers = [], []
    for picture_id in _chance.choices(pictures, k=_BATTLES):
        made = [_answer(model, picture_id) for model in _chance.sample(_MODELS, 2)]
        sides = tuple(Side(place, answer.reply.model, answer.id) for place, answer in enumerate(made))
        battles.append(Battle(id_ := new_id(), id_, 0, "blind", CAPTION, picture_id, sides, _PEOPLE[0], "en"))
        answers += made
    ballots = [_ballot(battles[n % _BATTLES].id, _PEOPLE[n % 19]) for n in range(_PEOPLES_VOTES)]
    arena.store.ballots.add_with_battles(ballots, battles, answers)
    return [answer.id for answer in answers]


def _add_judgments(arena: Arena) -> None:
    chosen = choose_judge(arena)
    for planned in plan(arena, chosen, all_tasks(arena, ["pairwise"]))[:_JUDGES_VOTES]:
        target = planned.task.target
        ballot = _ballot(target.battle_id or "", _JUDGE)
        winner = ballot.pairs[0].winner
        verdict = Verdict("word " * 30, winner=winner, orders=(winner, winner))
        task_id, version = chosen.task_id(planned.task, 0), VERSIONS["pairwise"]
        judgment = Judgment(new_id(), task_id, "pairwise", version, _JUDGE, target, 0, "graded", verdict, ())
        arena.store.judgments.add(judgment, ballot)


def _add_labels(arena: Arena, answer_ids: Sequence[str]) -> None:
    queue = Queue("bench", "spans", _PEOPLE[0], per_item=2)
    arena.store.queues.add(queue, answer_ids)
    for answer_id in answer_ids:
        for person in _PEOPLE[:2]:
            starts = _chance.sample(range(0, 20, 5), _chance.randint(0, 2))
            marks = tuple(Mark(start, start + 4, "word", "invention") for start in sorted(starts))
            arena.store.annotations.add(Annotation(new_id(), queue.id, answer_id, person, Work(marks)))


def fill(arena: Arena) -> None:
    pictures = [new_picture(arena).stem for _ in range(100)]
    _add_runs(arena, pictures)
    _add_labels(arena, _add_comparisons(arena, pictures)[:_LABELLED])
    _add_judgments(arena)


def measure(arena: Arena) -> None:
    import scipy.sparse.csgraph  # noqa: F401  # a server imports it once

    pages: dict[str, Callable[[Caller], object]] = {
        "The judge's estimate, pairwise": partial(judge.judge_offer, model=None, kinds=["pairwise"]),
        "The judge's estimate, every kind": partial(judge.judge_offer, model=None, kinds=list(VERSIONS)),
        "The leaderboard": partial(leaderboard.leaderboard, only=VoteFilter(), control_length=False),
        "The same, controlling for length": partial(
            leaderboard.leaderboard, only=VoteFilter(), control_length=True
        ),
        "The trust report": partial(judge.trust, blind_only=True),
    }
    for name, page in pages.items():
        with closing(Services(arena)) as services:  # new ones, which have cached nothing
            caller, began = Caller(services, Identity(_PEOPLE[0], "admin", "owner")), time.process_time()
            reply, seconds = timed(partial(respond, caller.arena.store.pictures, partial(page, caller)))
        if "error" in reply:
            raise SystemExit(str(reply["error"]))
        print(f"{name}: {seconds:.2f} s ({time.process_time() - began:.2f} s of CPU), target 2", flush=True)


def reports(_: Options) -> None:
    """With 50,000 answers, 50,000 votes and 20,000 labels."""
    with scratch_arena() as arena:
        fill(arena)
        measure(arena)
