"""A picture is found by the name that its owner knows it by."""

from arena.records.browsing import AnswerFilter
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.browse.finding import Browsing
from evaluators.benchmarks.protocol import Item
from tests.support.calls import png
from tests.support.comparisons import ME
from tests.support.runs import planted

CAT, WILDCAT, WINDOWS, DECOMPOSED = (
    "photos/cat.jpg",
    "photos/wildcat.jpg",
    "old\\CAT.JPG",
    "写真/ハ\u309aン.png",
)


def found(store, search):
    query = Browsing(store, Scoreboard(store), ME).query(AnswerFilter(search=search))
    return {
        answer.reply.text for answer in store.answers.get_many(store.finder.ids(query, "oldest")).values()
    }


def test_with_or_without_its_folders(arena):
    names = [CAT, WILDCAT, WINDOWS, DECOMPOSED]
    items = [Item(f"q{n}", f"Which, {n}?", file_name=name) for n, name in enumerate(names)]
    planted(arena.store, "m", items, ["cat", "wildcat", "windows", "decomposed"])
    expected = {
        "cat.jpg": {"cat", "windows"},
        '"Cat.jpg"': {"cat", "windows"},
        "photos/cat.jpg": {"cat"},
        "photos\\cat.jpg": {"cat"},
        "パン.png": {"decomposed"},
        "q1": {"wildcat"},
        **{nothing: set() for nothing in ("at.jpg", "c_t.jpg", "%.jpg", "other/cat.jpg", '""')},
    }
    assert {search: found(arena.store, search) for search in expected} == expected


def test_in_an_audited_set(lab, arena, tmp_path):
    (folder := tmp_path / "set" / "photos").mkdir(parents=True)
    (folder / "cat.png").write_bytes(png())
    (folder / "cat.txt").write_text("A tabby.")
    lab.audit(folder.parent, verifier="qwen-x")
    assert "A tabby." in found(arena.store, "cat.png")
