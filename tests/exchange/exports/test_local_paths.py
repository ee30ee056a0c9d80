"""No export tells where a model lies on this machine."""

import json
from dataclasses import replace

import pyarrow.parquet as pq
import pytest

from arena.errors import message
from arena.exchange.exports.exporting import export
from arena.exchange.exports.filters import Filters
from arena.records.answers import Answer, Decoding, ModelIdentity, Reply
from arena.records.runs import Entry, Run, Selection, StoredItem
from arena.workflows.benchmark.answering import scored
from tests.support.comparisons import ME
from tests.support.exports import add_battle, add_picture, add_vote
from tests.support.reports import report
from tests.support.runs import questions

SYSTEM = "/no_think"  # someone's own text, which only looks like a path
MODELS = {
    "folder": lambda at: ModelIdentity("final", f"/home/sato/{at}/final", "local-1"),
    "adapter": lambda at: ModelIdentity("final", f"C:\\Users\\sato y\\{at}\\final", base="~/sato/base"),
    "served": lambda at: ModelIdentity("final", "final", f"/srv/sato/{at}/final.gguf", method="endpoint"),
    "imported": lambda at: ModelIdentity(f"../sato/{at}/final", f"../sato/{at}/final"),
}


def run_of(store, model):
    picture_id, model = add_picture(store), replace(model, system=SYSTEM)
    first, second = (StoredItem.of(item, picture_id) for item in questions(2))
    run = Run(model.id, Selection("set", "quiz", "own", "/home/sato/quiz.csv", 2), model, Decoding(), ME)
    cause = f"no file in {model.source}, nor '/home/sato/my cache/a.bin' or /home/sato/b.bin"
    failure = Reply.failure(
        model, message("Cannot read {path}: {cause}.", path="/home/sato/x.json", cause=cause)
    )
    good, bad = (
        Answer("?", picture_id, each, Decoding(), ME) for each in (Reply(model, "yes", "finished"), failure)
    )
    entries = [scored(run, Entry(0, first), good.id, "yes"), Entry(1, second, bad.id, failed=True)]
    store.runs.add(run, entries, [good, bad])
    return run, good


@pytest.mark.parametrize("kind", MODELS)
def test_a_models_path_stays_here_and_two_models_stay_apart(arena, tmp_path, kind):
    store = arena.store
    runs, answers = zip(*(run_of(store, MODELS[kind](at)) for at in ("one", "two")), strict=True)
    add_vote(store, battle := add_battle(store, *answers), ME, "A")
    path = export(store, "answers", tmp_path / "out", "jsonl").path
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    assert len({(row["model_source"], row["revision"]) for row in rows}) == 2
    assert all(row["model_source"].startswith("final") and row["system"] == SYSTEM for row in rows)
    assert all("x.json" in row["error"] and "a.bin" in row["error"] for row in rows if row["error"])
    texts, named = [path.read_text()], Filters(models=(runs[0].model.name,))
    for each in ("answers", "battles", "dpo"):
        texts.append(
            str(
                pq.read_table(
                    export(store, each, tmp_path / "out", "parquet", filters=named).path
                ).to_pylist()
            )
        )
    texts += [
        (tmp_path / "out/README.md").read_text(),
        export(store, "label-studio", tmp_path).path.read_text(),
    ]
    for format in ("html", "md"):
        page = report(store, tmp_path, *runs, format=format, comparisons=(battle.comparison_id,))
        assert rows[0]["model_source"] in page.text and SYSTEM in page.text
        texts.append((tmp_path / f"report.{format}").read_text())
    assert [text for text in texts if "sato" in text] == []
