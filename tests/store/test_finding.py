"""Searching, filtering and sorting, on both databases and by both of the finder's ways."""

import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from arena.exchange.exports.filters import Filters, FoundAnswers, Scope
from arena.records.annotations import Annotation, Mark, Queue, Work
from arena.records.answers import Actor, Answer, Decoding, ModelIdentity, Reply
from arena.records.battles import Ballot, Battle, Side
from arena.records.browsing import AnswerFilter
from arena.records.runs import Entry, Run, Selection, StoredItem
from arena.records.stars import Star
from arena.store import Store
from arena.store.erasure.erasure import ErasureTarget
from arena.store.search import finding
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.browse.finding import Browsing
from evaluators.benchmarks.protocol import Item, OtherColumn, Score
from evaluators.tokens import Token
from evaluators.votes import Pair
from tests.support.released import RELEASED

ME, YOU = Actor("me"), Actor("you")
ONE, TWO = ModelIdentity("one", "one"), ModelIdentity("two", "two")


def answer(id_, at, text, model=ONE, logprob=None, *, owner=ME, stop="finished", prompt="What is it?"):
    tokens = None if logprob is None else (Token(0, 1, logprob),)
    return Answer(prompt, None, Reply(model, text, stop, tokens), Decoding(), owner, id=id_, created_at=at)


def battle(store, id_, *answers):
    sides = tuple(Side(n, each.reply.model, each.id) for n, each in enumerate(answers))
    store.battles.add(Battle(id_, id_, 0, "blind", "What is it?", None, sides, answers[0].owner), answers)


@pytest.fixture
def filled(store):
    made = [
        answer("right", 1, "ｶﾞﾗｽの窓", logprob=-0.1, prompt="これは何？"),
        answer("wrong", 2, "A CAFÉ, 100% sure", logprob=-2.0),
        answer("unread", 3, "カラス\0\ud800"),
        answer("refused", 4, "", stop="refused"),
    ]
    scores = (Score("a", 1), Score("b", 0), Score(None, 0), Score(None, 0))
    columns = [(OtherColumn("場所", value),) for value in ("東京", "東京\0", "a_b", "")]
    items = [Item(f"q{n}", "?", "even" if n % 2 == 0 else "odd", other_columns=columns[n]) for n in range(4)]
    entries = [Entry(n, StoredItem.of(items[n], None), made[n].id, score=scores[n]) for n in range(4)]
    for id_, some in (("run", entries), ("short", entries[:2])):
        store.runs.add(Run(id_, Selection(id_, "set", "own", "", len(some)), ONE, Decoding(), ME), some, made)
    battle(
        store, "blind", answer("b1", 5, "A red tower", logprob=-9.0), answer("b2", 6, "A crane", TWO, -0.01)
    )
    battle(
        store, "yours", *(answer(f"y{n}", 6 + n, "Yours" * n, (ONE, TWO)[n - 1], owner=YOU) for n in (1, 2))
    )
    store.ballots.add(Ballot("vote", "yours", ME, 1, (Pair(0, 1, "model_b"),), True))
    queue, mark = Queue("Labels", "spans", ME), Mark(0, 1, "A", "invention")
    labels = [
        Annotation("first", queue.id, "right", YOU, Work((mark,))),
        Annotation("revised", queue.id, "right", YOU, Work(rejected=(mark,)), revises="first"),
        Annotation("marked", queue.id, "wrong", YOU, Work((mark,), rejected=(replace(mark, label="OCR"),))),
        Annotation("overruled", queue.id, "unread", YOU, Work((mark,))),
        Annotation("ruling", queue.id, "unread", ME, Work(), final=True),
    ]
    store.queues.add_labelled(queue, made[:3], labels)
    store.stars.set(Star("wrong", ME, note="Ｆor the résumé"), Star("right", YOU), Star("unread", ME, False))
    return store


def found(store, order="oldest", *, viewer=ME, owner=None, **asked):
    query = Browsing(store, Scoreboard(store), viewer, owner).query(AnswerFilter(**asked))
    ids = store.finder.ids(query, order)
    assert store.finder.count(query) == len(ids)
    assert [
        id_ for start in range(0, len(ids) + 3, 3) for id_ in store.finder.ids(query, order, start, 3)
    ] == ids
    return " ".join(ids)


FILTERS = [
    ({"search": "ガラス"}, "right"),
    ({"search": "ｶﾗｽ"}, "unread"),
    ({"search": "sure cafe"}, "wrong"),
    ({"search": '"sure cafe"'}, ""),
    ({"search": "%"}, "wrong"),
    ({"search": "_"}, ""),
    ({"search": "\0"}, "unread"),
    ({"search": "何?"}, "right"),
    ({"search": "for resume"}, "wrong"),
    ({"search": "for resume", "viewer": YOU}, ""),
    ({"search": "q2"}, "unread"),
    ({"kind": "comparison"}, "b1 b2 y1 y2"),
    ({"kind": "run", "search": "what"}, "wrong unread refused"),
    ({"kind": "import"}, ""),
    ({"set": "set", "category": "odd"}, "wrong refused"),
    ({"set": "no such set"}, ""),
    ({"run": "short", "category": "even"}, "right"),
    ({"columns": (("場所", "東京"),)}, "right"),
    ({"columns": (("場所", "A_B"),)}, ""),
    ({"outcome": "correct"}, "right"),
    ({"outcome": "wrong"}, "wrong"),
    ({"outcome": "unreadable"}, "unread"),
    ({"outcome": "refused"}, "refused"),
    ({"outcome": "unvoted"}, "b1 b2"),
    ({"outcome": "won"}, "y2"),
    ({"outcome": "lost", "model": ONE.id}, "y1"),
    ({"labels": "marked"}, "wrong"),
    ({"labels": "clean"}, "right unread"),
    ({"labels": "unlabelled"}, "refused y1 y2"),
    ({"labels": "suspected"}, ""),
    ({"span_type": "invention"}, "wrong"),
    ({"span_type": "OCR"}, ""),
    ({"starred": True}, "wrong"),
    ({"owner": YOU, "viewer": YOU}, "y1 y2"),
    # Blind to one person, and not to another
    ({"model": TWO.id}, "y2"),
    ({"model": TWO.id, "viewer": YOU}, ""),
]
ORDERS = [
    ("newest", {}, "y2 y1 b2 b1 refused unread wrong right"),
    ("longest", {"search": "a red"}, "b1"),
    ("shortest", {"kind": "comparison"}, "y1 b2 y2 b1"),
    ("doubt_high", {}, "wrong right y2 y1 b2 b1 refused unread"),
    ("doubt_low", {}, "right wrong y2 y1 b2 b1 refused unread"),
    ("score_high", {}, "right wrong unread refused y2 y1 b2 b1"),
    ("score_low", {"run": "short"}, "wrong right"),
    ("position", {"run": "run", "search": "it"}, "wrong unread refused"),
]


@pytest.mark.parametrize("small", [(1000, 1000), (0, 1000), (0, 0)], ids=["few", "little in common", "many"])
def test_filters_and_orders(filled, monkeypatch, small):
    monkeypatch.setattr(finding, "SMALL_SET", small[0])
    monkeypatch.setattr(finding, "SMALL_OVERLAP", small[1])
    assert [(asked, found(filled, **asked)) for asked, _ in FILTERS] == FILTERS
    assert [(order, asked, found(filled, order, **asked)) for order, asked, _ in ORDERS] == ORDERS


def test_only_filters_that_find_something_are_offered(filled):
    def facets(viewer=ME, owner=None, **asked):
        return Browsing(filled, Scoreboard(filled), viewer, owner).facets(AnswerFilter(**asked))

    assert facets().kinds == ["comparison", "run"]
    run = facets(run="short")
    assert (run.outcomes, run.categories, run.models) == (["correct", "wrong"], ["even", "odd"], [ONE])
    assert (run.columns, run.labels) == ({"場所": ["東京", "東京\0"]}, ["marked", "clean", "unlabelled"])
    compared = facets(kind="comparison")
    assert (compared.outcomes, compared.scored, compared.doubted) == (
        ["unvoted", "won", "lost"],
        False,
        False,
    )
    yours = facets(YOU, YOU)
    assert (yours.kinds, yours.models, yours.outcomes) == (["comparison"], [], ["unvoted"])


def test_exports_read_only_what_their_filters_could_take(filled):
    def taken(attached=None, **filters):
        scope = Scope(filled, Filters(**filters))
        return " ".join(scope.answer_ids(attached)), [each.id for page in scope.ballots() for each in page]

    assert taken(models=("two",)) == ("b2 y2", ["vote"])
    assert taken(runs=("short",)) == ("right wrong", [])
    assert taken(language="ja") == ("right", [])
    assert taken(since=2, until=4) == ("wrong unread", [])
    assert taken(queue="Labels") == taken("corrections", until=9) == ("right wrong unread", [])
    assert taken(collection="arena", blind_only=True) == ("b1 b2 y1 y2", ["vote"])
    assert taken(answers=FoundAnswers(frozenset({"y1", "wrong"}))) == ("wrong y1", ["vote"])
    assert taken(answers=FoundAnswers(frozenset())) == ("", [])


def test_stars_are_listed_for_a_report_and_go_with_their_author(filled):
    assert {id_: [s.note for s in own] for id_, own in filled.stars.of_run("run").items()} == {
        "right": [""],
        "wrong": ["Ｆor the résumé"],
    }
    filled.erasure.erase(ErasureTarget(YOU))
    assert list(filled.stars.of_answers(["right", "wrong", "unread"])) == ["wrong"]


@pytest.mark.parametrize("source", ["database", "mirror", "backup"])
def test_the_first_release_s_answers_are_searched_too(source, home, tmp_path):
    release = min(RELEASED.iterdir())
    if source != "backup":
        left_out = shutil.ignore_patterns("arena.db") if source == "mirror" else None
        shutil.copytree(release, home, dirs_exist_ok=True, ignore=left_out)
    with closing(Store(home, None, Path("mirror") if source == "mirror" else None)) as store:
        if source == "backup":
            assert found(store) == ""
            with store.snapshot(Path(shutil.copy(release / "arena.db", tmp_path))) as snapshot:
                store.merge(snapshot)
        answers = list(store.answers.all())
        assert set(found(store).split()) == {each.id for each in answers if each.relation != "refines"}
        with_word = {each.id for each in answers if "fireworks" in each.reply.text}
        assert with_word and with_word <= set(found(store, search="ＦＩＲＥＷＯＲＫＳ").split())
