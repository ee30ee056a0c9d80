"""Previewing and importing the files that were sent from the page."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from arena.errors import ArenaError, Message, message
from arena.exchange.imports import own_set
from arena.exchange.imports.answers import import_answers
from arena.exchange.imports.detector_spans import import_detector_spans
from arena.exchange.imports.imported import Imported, ImportStage
from arena.exchange.imports.preview import Preview, preview
from arena.exchange.imports.spans import import_spans
from arena.exchange.imports.votes import import_votes
from arena.io.text import Strict
from arena.records.answers import CAPTION_PROMPT, Actor
from arena.records.runs import Selection
from arena.workflows.benchmark.sets import SetChoice
from arena.workflows.context import Arena
from arena.workflows.jobs import Job
from arena.workflows.uploads import Upload
from evaluators.reading.files import only_within, search

Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]


class ImportPlan(Strict):
    kind: Literal["set", "answers", "votes", "spans"]
    table: str = ""  # within the upload; empty for the whole folder, as a set
    columns: dict[str, str] = Field(default_factory=dict)  # the roles that the user has changed
    encoding: Name = ""
    name: Name = ""  # of the set, collection or queue
    model: Name = ""  # that wrote the answers, cast the votes, or marked the spans
    prompt: str = ""  # for a folder of pictures
    answers_to: str = ""  # a set's name; empty if the rows bring their own questions
    blind: bool = True


@dataclass(frozen=True)
class ImportProgress:
    stage: ImportStage | Literal["unpacking"]
    done: int = 0
    total: int = 0


def preview_upload(arena: Arena, upload: Upload, plan: ImportPlan) -> Preview:
    path = upload.path(plan.table)
    with by_their_own_names(upload), _confined(upload, plan):
        if plan.kind != "set":
            found = preview(plan.kind, path, plan.columns, encoding=plan.encoding)
        elif plan.table:
            found = own_set.preview_table(path, plan.columns, upload.root, encoding=plan.encoding)
        else:
            found = own_set.preview_folder(arena, _choice(upload, plan))
            found = replace(found, name="" if path == upload.folder else path.name)
    rows = [replace(row, problem=row.problem and shortened(row.problem, upload)) for row in found.rows]
    return replace(found, rows=rows, problem=found.problem and shortened(found.problem, upload))


def _choice(upload: Upload, plan: ImportPlan) -> SetChoice:
    path = upload.path(plan.table)
    # Without a question, a folder would be searched for a table, which the user has just declined.
    usual = None if plan.table or search(path, "*.parquet", depth=3) else CAPTION_PROMPT
    prompt = None if plan.table else plan.prompt.strip() or usual
    return SetChoice(
        "own",
        path,
        prompt=prompt,
        columns=plan.columns,
        title=plan.name,
        encoding=plan.encoding,
        pictures=upload.root,
    )


class UploadJob(Job):
    """Unpacks an upload or, given a plan, imports it."""

    background = True

    def __init__(self, key: str, owner: Actor, upload: Upload, plan: ImportPlan | None = None) -> None:
        super().__init__(key, owner)
        self._upload, self._plan = upload, plan
        self.progress = ImportProgress("rows" if plan else "unpacking")
        self.outcome: Selection | Imported | None = None

    def work(self, arena: Arena) -> None:
        with by_their_own_names(self._upload):
            if self._plan is None:
                return self._upload.unpack(lambda done, total: self._report("unpacking", done, total))
            with _confined(self._upload, self._plan):
                self.outcome = self._import(arena, self._plan)

    def _report(self, stage: ImportStage | Literal["unpacking"], done: int, total: int) -> None:
        if self.stop.is_set():
            raise ArenaError("Stopped")
        self.progress = ImportProgress(stage, done, total)

    def _import(self, arena: Arena, plan: ImportPlan) -> Selection | Imported:
        path, name, model = self._upload.path(plan.table), plan.name or None, plan.model or None
        columns, report = plan.columns, self._report
        if plan.kind == "set":
            if not name:
                raise ArenaError("Give the set a name.")
            origin = f"{plan.table or name} (upload {self._upload.folder.name[:8]})"
            return own_set.keep_set(arena, _choice(self._upload, plan), origin, report)
        if plan.kind == "spans" and model:
            return import_detector_spans(
                arena.store, path, model, name, columns=columns, encoding=plan.encoding, on_progress=report
            )
        if plan.kind == "spans":
            return import_spans(
                arena.store, path, name, columns=columns, encoding=plan.encoding, on_progress=report
            )
        if plan.kind == "votes":
            return import_votes(
                arena.store,
                path,
                collection=name,
                judge=model,
                blind=plan.blind,
                columns=columns,
                encoding=plan.encoding,
                on_progress=report,
            )
        choice = SetChoice(plan.answers_to) if plan.answers_to else None
        name = None if choice else name
        return import_answers(
            arena,
            path,
            choice=choice,
            model=model,
            name=name,
            columns=columns,
            encoding=plan.encoding,
            on_progress=report,
        )


def _confined(upload: Upload, plan: ImportPlan) -> AbstractContextManager[None]:
    # Answers to a set take its pictures, which are elsewhere.
    return nullcontext() if plan.kind == "answers" and plan.answers_to else only_within(upload.folder)


@contextmanager
def by_their_own_names(upload: Upload) -> Iterator[None]:
    try:
        yield
    except ArenaError as error:
        raise ArenaError.of(shortened(error.message, upload)) from error


def shortened(told: Message, upload: Upload) -> Message:
    """The user knows the files by their paths within what they sent."""

    def short(value: str) -> str:
        if isinstance(value, Message):
            return shortened(value, upload)
        if value == str(upload.folder):
            return message("the upload")
        return value.replace(f"{upload.folder}{os.sep}", "")

    return Message(told.template, {name: short(value) for name, value in told.values.items()})
