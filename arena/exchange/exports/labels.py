"""Answers together with their labels, which most kinds of export are made from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from more_itertools import chunked

from arena.errors import message
from arena.exchange.exports.rows import ExportSource
from arena.records.annotations import Annotation, Mark
from arena.records.answers import Actor, Answer
from arena.records.regions import Box
from arena.store import Store
from arena.store.search.for_export import Attached
from arena.workflows.label.review import Labels
from arena.workflows.label.suggestions import ModelMarks, model_marks
from arena.workflows.label.twins import labels_on
from evaluators.language import detect_language

_PAGE = 200


@dataclass(frozen=True)
class Labelled:
    answer: Answer
    question: str  # for a rewrite, what its caption was asked
    language: str
    labels: Labels
    by_models: list[ModelMarks]


@dataclass(frozen=True)
class ExportedSpan:
    start: int
    end: int
    text: str
    label: str
    correction: str | None  # "" deletes the text
    note: str
    origin: str  # "judge" or "verifier" where a model marked it first
    box: Box | None
    box_origin: str | None  # "attention" where a model suggested it


@dataclass(frozen=True)
class PersonLabels:
    annotator: str
    score: int | None
    spans: list[ExportedSpan]


@dataclass(frozen=True)
class ModelLabels:
    marker: str
    spans: list[ExportedSpan]


def labelled_pages(
    source: ExportSource, *, need: Attached | None = None, controls: bool = False
) -> Iterator[list[Labelled]]:
    """A control's answers would pass for the model's own. With `controls`, those asked for are given."""
    store, scope = source.store, source.scope
    ids, need_labels = scope.answer_ids(need), need == "labels" or scope.filters.only_labelled
    queue = scope.queue if scope.queue and scope.queue.kind == "spans" else None
    repeating = _repeating_labels(store, ids) if need else set()
    for page in chunked(ids, _PAGE):
        annotations = {
            id_: queue.counted(own) if queue else own
            for id_, own in labels_on(store, page).items()
            if id_ not in repeating
        }
        page = [id_ for id_ in page if annotations.get(id_) or not need_labels]
        answers, found = store.answers.get_many(page), []
        marked = model_marks(store, {id_: answer.reply.text for id_, answer in answers.items()})
        for id_ in page:
            question = store.answers.original(answers[id_]).prompt
            if not scope.takes_answer(answers[id_], language := detect_language(question)):
                continue
            if answers[id_].reply.model.control and not (controls and scope.names_its_answers):
                if controls:
                    source.lost(message("Answers of control runs left out, which come when you name the run"))
            else:
                labels = Labels.of(annotations.get(id_, []))
                found.append(Labelled(answers[id_], question, language, labels, marked.get(id_, [])))
        yield found


def _repeating_labels(store: Store, ids: Sequence[str]) -> set[str]:
    """Those that borrow labels which another of them gives already. A dataset would hold these twice."""
    given, repeating = set(ids), set[str]()
    for id_, lender in store.annotations.lenders(ids).items():
        if lender in given:
            repeating.add(id_)
        given.add(lender)
    return repeating


def of_people(source: ExportSource, item: Labelled) -> list[PersonLabels]:
    return [_of_person(source, each, "annotations") for each in item.labels.people]


def ruling(source: ExportSource, item: Labelled) -> PersonLabels | None:
    return _of_person(source, item.labels.final, "rulings") if item.labels.final else None


def of_models(source: ExportSource, item: Labelled) -> list[ModelLabels]:
    return [
        ModelLabels(source.labeller(Actor(each.marker, "model"), "annotations"), _spans(each.marks))
        for each in item.by_models
    ]


def _of_person(source: ExportSource, annotation: Annotation, what: str) -> PersonLabels:
    actor, work = annotation.actor, annotation.work
    marks = (replace(mark, note=source.name_of.typed(actor, mark.note)) for mark in work.marks)
    return PersonLabels(source.labeller(actor, what), work.score, _spans(marks))


def _spans(marks: Iterable[Mark]) -> list[ExportedSpan]:
    return [
        ExportedSpan(m.start, m.end, m.text, m.label, m.correction, m.note, m.origin, m.box, m.box_origin)
        for m in marks
    ]
