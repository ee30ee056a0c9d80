"""Scoring and opening a large run, and memory while a set's pictures are read."""

import random
import tempfile
from pathlib import Path

import psutil
from PIL import Image

from arena.records.answers import Actor, Answer, ModelIdentity, Reply
from arena.records.browsing import AnswerFilter
from arena.records.runs import Entry, Run, Selection, StoredItem
from arena.ui.access.identity import Identity
from arena.ui.actions import Caller, Services, respond
from arena.ui.pages import benchmarks
from arena.ui.pages.run_items import items_of_run
from arena.workflows.benchmark.answering import rescore
from arena.workflows.benchmark.sets import SetChoice, open_set, prepare
from arena.workflows.context import Arena
from evaluators.benchmarks import BENCHMARKS
from scripts.bench.harness import Options, scratch_arena, timed

_ITEMS, _PICTURES = 10_000, 1000
_WORDS = "資料 に よる と 市 の 人口 は 前年 より 増え て い ます 。 図 表 から 分かる 割合"


def _stored_run(arena: Arena) -> Run:
    """JDocQA is the slowest to score: as in its test split, half of the answers need BLEU."""
    chance, model, owner = random.Random(0), ModelIdentity("m", "m"), Actor("bench")
    item_of, entries, answers = BENCHMARKS["jdocqa"].item_of, [], []
    assert item_of
    for position in range(_ITEMS):
        gold, text = ("".join(chance.choices(_WORDS.split(), k=length)) for length in (30, 50))
        kind = "open-ended" if position % 2 else "factoid"
        item = item_of({"id": position, "answer_type": kind, "answer": gold})
        answers.append(Answer(item.prompt, None, Reply(model, text, "finished"), None, owner))
        entries.append(Entry(position, StoredItem.of(item, None), answers[-1].id))
    run = Run("run", Selection("all", "jdocqa", "jdocqa", "", _ITEMS), model, None, owner)
    arena.store.runs.add(run, entries, answers)
    return run


def _open(arena: Arena, run: Run) -> None:
    caller = Caller(Services(arena), Identity(Actor("bench"), "admin", "owner"))
    assert "result" in respond(caller.arena.store.pictures, lambda: benchmarks.open_run(caller, run.id, None))
    assert "result" in respond(
        caller.arena.store.pictures, lambda: items_of_run(caller, [run.id], AnswerFilter(outcome="wrong"))
    )


def runs(_: Options) -> None:
    with scratch_arena() as arena, tempfile.TemporaryDirectory() as folder:
        run = _stored_run(arena)
        seconds = timed(lambda: rescore(arena.store, run))[1]
        print(f"Scoring {_ITEMS:,} stored answers: {seconds:.2f} s, target 5")
        print(f"Opening that run, uncached: {timed(lambda: _open(arena, run))[1]:.2f} s, target 1")
        for number in range(_PICTURES):
            Image.effect_noise((800, 600), 40).convert("RGB").save(Path(folder, f"{number}.jpg"))
        sizes = []
        opened = open_set(arena, SetChoice(folder))
        prepare(arena, opened, on_item=lambda *_: sizes.append(psutil.Process().memory_info().rss / 1e6))
        print(f"Memory after 100 and {_PICTURES:,} pictures: {sizes[100]:.0f} and {sizes[-1]:.0f} MB")
