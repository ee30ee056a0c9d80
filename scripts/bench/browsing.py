"""The first page of a search, filter or sort among 100,000 answers, and the Data page's preview."""

import os
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median

import sqlalchemy as sa

from arena.exchange.exports.filters import Filters
from arena.records.annotations import Annotation, Mark, Queue, Work
from arena.records.answers import Actor, Answer, Decoding, ModelIdentity, Reply
from arena.records.battles import Battle, Side
from arena.records.browsing import AnswerFilter, AnswerOrder
from arena.records.ids import new_id
from arena.records.runs import Entry, Run, Selection, StoredItem
from arena.store import Store
from arena.ui.access.identity import Identity
from arena.ui.actions import Caller, Services, respond
from arena.ui.pages.data import export_preview
from arena.ui.pages.history import history
from arena.workflows.context import Arena
from evaluators.benchmarks.protocol import Item, OtherColumn, Score
from evaluators.tokens import Token
from scripts.bench.harness import Options, met_or_missed, scratch_arena, timed

_ITEMS, _COMPARISONS, _LABELLED = 11_250, 5000, 5000  # two sets by four models, and two answers a comparison
_ME, _TARGET_MS = Actor("bench"), 500
_MODELS = [ModelIdentity(f"model-{n}", f"model-{n}") for n in range(4)]
_WORDS = {
    "english": "the picture shows a red crane beside two towers and a café under grey clouds with people",
    "japanese": "写真 には 赤い クレーン と 二つの タワー が 写って います 。 空 は 曇り で 人 も",
}


def _answer(chance: random.Random, prompt: str, model: ModelIdentity, language: str, asked: bool) -> Answer:
    """100 words on average, with as many token probabilities."""
    words = chance.choices(_WORDS[language].split(), k=chance.randint(20, 180))
    text, logprob = (" " if language == "english" else "").join(words), -round(chance.random(), 3)
    tokens = tuple(Token(n, n + 1, logprob) for n in range(len(words)))
    return Answer(prompt, None, Reply(model, text, "finished", tokens), Decoding() if asked else None, _ME)


def _fill(store: Store) -> None:
    chance = random.Random(0)
    for name in _WORDS:
        selection, items = Selection(name, name, "own", "", _ITEMS), []
        for n in range(_ITEMS):
            columns = (OtherColumn("site", f"site {n % 7}"), OtherColumn("row", str(n)))
            item = Item(
                f"{name}-{n}", f"What is in picture {n}?", f"category {n % 12}", other_columns=columns
            )
            items.append(StoredItem.of(item, None))
        for model in _MODELS:
            asked = model is not _MODELS[-1]  # the last one's answers were imported
            made = [_answer(chance, each.item.prompt, model, name, asked) for each in items]
            entries = [
                Entry(n, each, answer.id, score=Score("read", float(chance.random() < 0.7)))
                for n, (each, answer) in enumerate(zip(items, made, strict=True))
            ]
            run = Run(f"{name}-{model.name}", selection, model, Decoding() if asked else None, _ME)
            store.runs.add(run, entries, made)
    queue, mark = Queue("Labels", "spans", _ME), Mark(0, 2, "写真", "invention")
    labels = [
        Annotation(new_id(), queue.id, answer.id, _ME, Work((mark,) * (n % 2)))
        for n, answer in enumerate(made[:_LABELLED])
    ]
    store.queues.add_labelled(queue, made[:_LABELLED], labels)
    battles, made = [], []
    for n in range(_COMPARISONS):
        pair = [_answer(chance, f"Question {n}", model, "english", True) for model in _MODELS[:2]]
        sides = tuple(Side(place, answer.reply.model, answer.id) for place, answer in enumerate(pair))
        battles.append(Battle(id_ := new_id(), id_, 0, "blind", pair[0].prompt, None, sides, _ME))
        made += pair
    store.ballots.add_with_battles([], battles, made)


_VIEWS: dict[str, tuple[AnswerFilter, AnswerOrder]] = {
    "everything": (AnswerFilter(), "newest"),
    "a common word": (AnswerFilter("CAFE crane"), "newest"),
    "half-width kana": (AnswerFilter("ｸﾚｰﾝ"), "newest"),
    "a word that is nowhere": (AnswerFilter("zebra"), "newest"),
    "a Japanese word that is nowhere": (AnswerFilter("シマウマ", kind="run"), "doubt_high"),
    "a word that is only in another set": (AnswerFilter("クレーン", set="english"), "longest"),
    "a model": (AnswerFilter(model=_MODELS[0].id), "newest"),
    "the oldest set": (AnswerFilter(set="english"), "newest"),
    "a category's wrong answers": (
        AnswerFilter(set="japanese", category="category 1", outcome="wrong"),
        "newest",
    ),
    "a kept column": (AnswerFilter(set="english", columns=(("site", "site 1"),)), "shortest"),
    "a kept column's missing value": (AnswerFilter(set="english", columns=(("site", "none"),)), "newest"),
    "an outcome that nothing has": (AnswerFilter(outcome="unreadable"), "newest"),
    "labelled": (AnswerFilter(labels="marked", span_type="invention"), "newest"),
    "unlabelled": (AnswerFilter(labels="unlabelled"), "oldest"),
    "by score": (AnswerFilter(), "score_low"),
    "by doubt": (AnswerFilter(), "doubt_high"),
    "blind comparisons by doubt": (AnswerFilter(kind="comparison"), "doubt_high"),
    "comparisons by score": (AnswerFilter(kind="comparison"), "score_high"),
    "blind comparisons by model": (AnswerFilter(kind="comparison", model=_MODELS[0].id), "newest"),
}
_PREVIEWS = {
    "answers in a language that none has": ("answers", Filters(language="other")),
    "answers before the first": ("answers", Filters(until=1)),
    "corrected captions": ("sft", Filters(models=("model-0",))),
    "preference pairs": ("dpo", Filters(only_labelled=True, models=("model-0",))),
}


def browsing(_: Options) -> None:
    with scratch_arena() as arena:
        _fill(arena.store)
        _measure("SQLite", arena)
    if not (url := os.environ.get("VLM_ARENA_TEST_POSTGRES")):
        print("PostgreSQL is left out. Run this under .ci/with-postgres to have it.")
        return
    with _own_schema(url) as (own, server), scratch_arena(f'database_url = "{own}"') as arena:
        _fill(arena.store)
        server.exec_driver_sql("VACUUM ANALYZE")  # as its autovacuum would within a minute
        _measure("PostgreSQL", arena)


@contextmanager
def _own_schema(url: str) -> Iterator[tuple[str, sa.Connection]]:
    engine, schema = sa.create_engine(url, isolation_level="AUTOCOMMIT"), f"bench_{new_id()}"
    own = engine.url.update_query_dict({"options": f"-csearch_path={schema}"})
    with engine.connect() as server:
        server.execute(sa.schema.CreateSchema(schema))
        try:
            yield own.render_as_string(hide_password=False), server
        finally:
            server.execute(sa.schema.DropSchema(schema, cascade=True))


def _measure(database: str, arena: Arena) -> None:
    caller = Caller(Services(arena), Identity(_ME, "admin", "owner"))
    pages = {name: partial(history, caller, *view) for name, view in _VIEWS.items()}
    previews = {name: partial(export_preview, caller, *asked, False) for name, asked in _PREVIEWS.items()}
    for what, calls in (("first page", pages), ("Data preview", previews)):
        times = {name: _milliseconds(caller, call) for name, call in calls.items()}
        for name, each in times.items():
            print(f"  {name}: {each:.0f} ms")
        slowest = max(times.values())
        target = f"target {_TARGET_MS} {met_or_missed(slowest <= _TARGET_MS)}"
        print(f"{database}, 100,000 answers, the slowest {what}: {slowest:.0f} ms, {target}", flush=True)


def _milliseconds(caller: Caller, call: Callable[[], object]) -> float:
    """The median of three."""
    results = [timed(lambda: respond(caller.arena.store.pictures, call)) for _ in range(3)]
    assert all("result" in result for result, _ in results)
    return 1000 * median(seconds for _, seconds in results)
