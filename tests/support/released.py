"""Stores, mirrors and backups as releases wrote them. `python -m tests.support.released` adds today's."""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import fields, is_dataclass, replace
from functools import partial
from pathlib import Path

from pydantic_core import to_jsonable_python

from arena.errors import Message
from arena.exchange.backup import backup
from arena.exchange.exports.exporting import KINDS, export
from arena.exchange.exports.pseudonyms import naming
from arena.exchange.imports.imported import unwatched
from arena.exchange.imports.own_set import keep_set
from arena.store import Store
from arena.workflows.benchmark.run_result import RunSet
from arena.workflows.benchmark.running import RunJob, RunPlan
from arena.workflows.benchmark.sets import SetChoice
from arena.workflows.context import Arena
from tests.conftest import HOSTED
from tests.support import rare_records, stores
from tests.support.chat_server import ChatServer, Says
from tests.support.comparisons import ME, read_rows

RELEASED = Path(__file__).parents[1] / "store" / "released"


def _plain(value):
    """As JSON, with each message in its parts."""
    if isinstance(value, Message):
        return value.parts()
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, dict):
        return {str(key): _plain(each) for key, each in value.items()}
    return [*map(_plain, value)] if isinstance(value, list | tuple) else to_jsonable_python(value)


def _in_english(selection):
    """As the releases' records have a run's set."""
    return {**vars(RunSet.of(selection)), "warnings": [*map(str, selection.warnings)]}


def everything(store):
    """Every table, as the store's own readers give it."""
    answers, battles, queues = list(store.answers.all()), list(store.battles.all()), store.queues.all()
    ids, judgments = [answer.id for answer in answers], list(store.judgments.all())
    labels = [each for page in store.annotations.by_answer() for own in page.values() for each in own]
    labels.sort(key=lambda each: each.id)
    places = [(queue, at) for queue in queues for at in sorted(store.queues.positions(queue.id).values())]
    return _plain(
        {
            "pictures": list(store.pictures.all()),
            "uploads": [
                (picture.id, owner)
                for picture in store.pictures.all()
                for owner in sorted({answer.owner for answer in answers}, key=lambda actor: actor.id)
                if store.visibility.uploaded(picture.id, owner)
            ],
            "answers": answers,
            "stars": store.stars.of_answers(ids),
            "battles": battles,
            "ballots": store.ballots.of_battles(battle.id for battle in battles),
            "verifications": store.checks.of_captions(ids),
            "audits": [(audit, store.audits.items(audit.id)) for audit in store.audits.all()],
            "calibrations": [(c, store.calibrations.items(c.id)) for c in store.calibrations.in_use()],
            "changed_pictures": store.changes.origins(),
            "retests": store.changes.retests_of(ids),
            "probes": store.checks.all_probes(),
            "judgments": judgments,
            "judge_calls": [store.judgments.call(id_) for each in judgments for id_ in each.call_ids],
            "runs": [
                (vars(run) | {"selection": _in_english(run.selection)}, store.runs.entries(run.id))
                for run in store.runs.all()
            ],
            "sets": [(each, store.sets.items(each.id)) for each in store.sets.all()],
            "queues": [
                (queue, store.queues.positions(queue.id), store.queues.fill(queue.id)) for queue in queues
            ],
            "batches": [store.queues.batches(queue.id) for queue in queues],
            "claims": [
                store.assignments.get(queue, at, each.actor) for queue, at in places for each in labels
            ],
            "annotations": labels,
        }
    )


def exported(store, folder):
    """The rows of each kind of dataset, with people's names."""
    for kind in KINDS.keys() - {"report"}:
        export(store, kind, folder, None, name_of=naming(store, names=True))
    tasks = json.loads((folder / "label-studio.json").read_text(encoding="utf-8"))
    return {"label-studio": tasks} | {file.stem: read_rows(file) for file in sorted(folder.glob("*.jsonl"))}


def _add_without_its_path(add, run, *rest):
    add(replace(run, selection=replace(run.selection, origin="colours.csv")), *rest)


def _control_on_an_upload(arena, folder):
    """With a system prompt, own ids and a kept column."""
    (table := folder / "noted.csv").write_text(
        "id,picture,question,answer,Note\nq-7,red.png,Hue?,red,plain\n"
    )
    kept = keep_set(arena, SetChoice(str(table)), table.name, unwatched)
    spec = replace(arena.catalog.resolve("sarashina-x"), system="Be brief.")
    RunJob("run", RunPlan(SetChoice(f"set:{kept.id}"), [spec], ME, control="none")).work(arena)


def freeze(scratch):
    (home := scratch / "home").mkdir()
    with ChatServer() as chat:
        tables = "".join(f'[models.{name}]\nid = "{name}"\nbase_url = "{chat.url}"\n' for name in HOSTED)
        (home / "arena.toml").write_text(f'mirror = "../mirror"\n{tables}')
        for name in HOSTED:
            chat.play(name, Says("A tower."))
        with Arena(home) as arena:
            arena.store.runs.add = partial(_add_without_its_path, arena.store.runs.add)
            stores.fill(arena, chat, scratch)
            _control_on_an_upload(arena, scratch / "set")
            rare_records.add(arena.store)
            backup(arena, scratch / "backup.zip")
            revision = arena.store._database.revision
    with closing(Store(home)) as store:
        values = {"expected.json": everything(store), "exports.json": exported(store, scratch / "exports")}
    (target := RELEASED / revision).mkdir()  # never over one that exists
    with closing(sqlite3.connect(home / "arena.db")) as database:
        database.execute("VACUUM INTO ?", (str(target / "arena.db"),))
    shutil.copytree(home / "pictures", target / "pictures")
    shutil.copytree(scratch / "mirror", target / "mirror")
    shutil.copyfile(scratch / "backup.zip", target / "backup.zip")
    for name, expected in values.items():
        (target / name).write_text(
            json.dumps(expected, ensure_ascii=False, indent=1) + "\n", encoding="utf-8"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        freeze(Path(scratch))
