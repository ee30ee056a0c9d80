"""Importing the spans that a detector marked elsewhere. They are stored as a judge's, never as labels."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, message
from arena.exchange.imports import spans
from arena.exchange.imports.imported import (
    SEVERAL_PICTURES,
    ImportedDetections,
    Losses,
    OnProgress,
    collection_name,
    unwatched,
)
from arena.exchange.imports.layouts import SPANS
from arena.exchange.imports.layouts.protocol import SpanLayout
from arena.exchange.imports.marks import SCORE_KEYS, listed_spans, parsed, spans_in
from arena.exchange.imports.pictures import PictureFinder, pictures_of, store_pictures
from arena.exchange.imports.stored_answers import exported_answers, joined
from arena.records.annotations import LABELS, Mark
from arena.records.answers import UNKNOWN_WRITER, Actor, Answer, ModelIdentity, Reply
from arena.records.ids import derived_id
from arena.records.imports import ARRIVING
from arena.records.judgments import IMPORTED, Judgment, Target
from arena.store import Store
from arena.store.answers.answers import Said
from arena.store.database import pages
from arena.workflows.asking import MAX_NAME_CHARACTERS, clean_text
from arena.workflows.label.twins import may_be_one_question
from evaluators.judging.replies import ScoredSpan, Span, Verdict
from evaluators.reading.files import PictureSource
from evaluators.reading.layouts import Cells, OpenTable

_COLUMNS = ("spans", "soft_labels", "hard_labels", "model_spans", "annotations")
ROLES = tuple(replace(role, otherwise=_COLUMNS) if role.name == "spans" else role for role in spans.ROLES)
_MARKED_ABOVE = 0.5  # as in Mu-SHROOM
_UNMARKED = message("Rows that were left out, since the detector gave nothing for them")
_AMBIGUOUS = message("Rows that were left out, since they name no picture and several have that text")


@dataclass(frozen=True)
class _Row:
    place: str
    answer: Answer
    picture: PictureSource | None
    verdict: Verdict

    def with_picture(self, ids: Mapping[str, str]) -> "_Row":
        if self.picture is None:
            return self
        picture_id = ids[self.picture.key]
        id_ = derived_id("detected answer", self.answer.id, picture_id)
        return replace(self, answer=replace(self.answer, picture_id=picture_id, id=id_))


def import_detector_spans(
    store: Store,
    path: Path,
    judge: str,
    collection: str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    on_progress: OnProgress = unwatched,
) -> ImportedDetections:
    """A later file of the same detector's takes the place of an earlier one, answer by answer."""
    if not (judge := clean_text(judge, MAX_NAME_CHARACTERS)):
        raise ArenaError("Give the detector a name.")
    name, losses = collection_name(path, collection), Losses()
    table = OpenTable(path, ROLES, SPANS, columns, encoding)
    reader = _Reader(store, table, judge, Actor(name, "import"), losses)
    rows = [row for row in map(reader.read, table.rows(on_progress)) if row]
    rows = _scored_alike(rows)
    with store.imports.arriving("spans", name, path.name) as arrival:
        pictures = store_pictures(store, (row.picture for row in rows), ARRIVING, on_progress)
        rows = _on_stored_answers(store, [row.with_picture(pictures) for row in rows], losses)
        judgments, new = _judgments(store, Actor(judge, "model"), rows)
        if answers := {row.answer.id: row.answer for row in rows}:
            on_progress("storing", 0, len(answers))
            arrival.brings(answers=answers, judgments=(each.id for each in judgments))
            store.judgments.add_imported([*answers.values()], new)
    imported = sum(_count(each.verdict) for each in new if each.verdict)
    return ImportedDetections(
        imported=imported,
        skipped=sum(_count(row.verdict) for row in rows) - imported,
        collection=name,
        warnings=(*losses.warnings(), *table.unused()),
        answers=len(answers),
        judge=judge,
    )


def _count(verdict: Verdict) -> int:
    return len(verdict.scores or verdict.spans)


class _Reader:
    def __init__(
        self, store: Store, table: OpenTable[SpanLayout], judge: str, owner: Actor, losses: Losses
    ) -> None:
        self._layout, self._judge, self._owner, self._losses = table.layout, judge, owner, losses
        self._pictures = PictureFinder(table.path, losses, needed=False)
        self._exported = exported_answers(store)

    def read(self, cells: Cells) -> _Row | None:
        with cells.blamed():
            if not isinstance(cells.raw("response"), str):
                raise ArenaError("the answer's text is missing.")
            text, named = cells.exact("response"), pictures_of(cells)
            verdict = self._verdict(cells, text)
            if verdict is None or len(named) > 1:
                self._losses.add(SEVERAL_PICTURES if verdict else _UNMARKED, cells.place)
                return None
            stored = self._exported(cells.row.name("answer_id", "id"), text)
            if stored and len(stored.reply.text) == len(text):
                return _Row(cells.place, stored, None, verdict)
            picture = self._pictures.find(named[0], cells.place) if named else None
            model, prompt = cells.name("model") or UNKNOWN_WRITER.name, cells.text("question")
            id_ = derived_id("detected answer", self._owner.name, cells.name("id"), prompt, model, text)
            reply = Reply(ModelIdentity(model, model), text, "finished")
            return _Row(cells.place, Answer(prompt, None, reply, None, self._owner, id=id_), picture, verdict)

    def _verdict(self, cells: Cells, text: str) -> Verdict | None:
        if self._layout.name == "Label Studio":
            given = {each.annotator: each.marks for each in self._layout.labels(cells, text, self._losses)}
            marks = self._own(given)
            return None if marks is None else _marked(marks)
        listed = self._listed(cells.raw("spans"))
        if listed is None:
            return None
        marks, scores = spans_in(listed, text), [*map(_score, listed)]
        if all(score is None for score in scores):
            return _marked(marks)
        if None in scores:
            raise ArenaError("Give every span a score, or none.")
        scored = [(mark, score or 0) for mark, score in zip(marks, scores, strict=True) if mark.text]
        flagged = [mark for mark, score in scored if score > _MARKED_ABOVE]
        if cells.columns["spans"] == "soft_labels" and cells.row.values.get("hard_labels") not in (None, ""):
            flagged = [*spans_in(cells.row.values["hard_labels"], text)]
        return replace(
            _marked(flagged), scores=tuple(ScoredSpan(m.start, m.end, score) for m, score in scored)
        )

    def _listed(self, cell: Any) -> list[Any] | None:
        """The cell has the spans themselves, or each marker's under its name."""
        if cell in (None, ""):
            return None
        if isinstance(by_name := parsed(cell), dict):
            own = self._own(by_name)
        elif (listed := listed_spans(cell)) and all(
            isinstance(each, dict) and "spans" in each for each in listed
        ):
            own = self._own(
                {str(each.get("marker") or each.get("annotator")): each["spans"] for each in listed}
            )
        else:
            return listed
        return None if own is None else listed_spans(own)

    def _own(self, by_name: Mapping[str, Any]) -> Any:
        if self._judge in by_name or len(by_name) < 2:
            return by_name.get(self._judge, next(iter(by_name.values()), None))
        raise ArenaError(
            "It has the spans of several: {known}. Give one of those names as the detector's.",
            known="; ".join(by_name)[:400],
        )


def _score(span: Any) -> float | None:
    given = (
        next((span[key] for key in SCORE_KEYS if span.get(key) is not None), None)
        if isinstance(span, dict)
        else None
    )
    if given is None:
        return None
    if isinstance(given, bool) or not isinstance(given, int | float) or not 0 <= given <= 1:
        raise ArenaError("A span's score is a number from 0 to 1, and not {given}.", given=repr(given)[:40])
    return float(given)


def _marked(marks: Sequence[Mark]) -> Verdict:
    def span(mark: Mark) -> Span:
        type_: Any = mark.label if mark.label in LABELS else "other"
        return Span(mark.start, mark.end, mark.text, type_, mark.correction)

    return Verdict(spans=tuple(span(mark) for mark in marks if mark.text))


def _scored_alike(rows: Sequence[_Row]) -> list[_Row]:
    """In a file with scores, a row without spans scores 0 throughout."""
    if all(row.verdict.scores is None for row in rows):
        return [*rows]
    for row in rows:
        if row.verdict.scores is None and row.verdict.spans:
            raise ArenaError(
                "{place}: {problem}", place=row.place, problem=message("Give every span a score, or none.")
            )
    return [replace(row, verdict=replace(row.verdict, scores=row.verdict.scores or ())) for row in rows]


def _on_stored_answers(store: Store, rows: Sequence[_Row], losses: Losses) -> list[_Row]:
    """A row without its picture goes by its text, if that was said of only one."""
    twins = joined(store, [row.answer for row in rows], lambda *_: 0)
    stored = store.answers.texts(row.answer.id for row in rows)
    by_text = defaultdict[str, list[Said]](list)
    for each in store.answers.said(
        "text", {row.answer.reply.text for row in rows if not row.answer.picture_id}
    ):
        by_text[each.text].append(each)
    found = []
    for row in rows:
        answer, id_ = row.answer, twins.get(row.answer.id)
        if not (id_ or answer.picture_id or answer.id in stored):
            alike = [
                each for each in by_text[answer.reply.text] if may_be_one_question(each.prompt, answer.prompt)
            ]
            if len({each.picture_id for each in alike}) > 1:
                losses.add(_AMBIGUOUS, row.place)
                continue
            id_ = alike[0].id if alike else None
        found.append(replace(row, answer=store.answers.get(id_)) if id_ else row)
    return found


def _judgments(store: Store, judge: Actor, rows: Sequence[_Row]) -> tuple[list[Judgment], list[Judgment]]:
    """One for each answer, and those of them that are new."""
    verdicts: dict[str, _Row] = {}
    for row in rows:
        if (first := verdicts.setdefault(row.answer.id, row)).verdict != row.verdict:
            raise ArenaError(
                "{place}: the same answer has other spans at {first}.", place=row.place, first=first.place
            )
    latest = {
        each.target.answer_id: each
        for page in pages(verdicts)
        for each in store.judgments.of_answers(page)
        if each.judge == judge and each.prompt_version == IMPORTED
    }
    every, new = [], []
    for answer_id, row in verdicts.items():
        judgment = latest.get(answer_id)
        if judgment is None or judgment.verdict != row.verdict:
            task_id = derived_id("imported spans", judge.id, answer_id)
            id_ = derived_id("judgment", task_id, asdict(row.verdict), judgment and judgment.id)
            judgment = Judgment(
                id_, task_id, "spans", IMPORTED, judge, Target(answer_id), 0, "graded", row.verdict, ()
            )
            new.append(judgment)
        every.append(judgment)
    return every, new
