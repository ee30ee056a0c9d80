"""The `spans` export: one row for each answer that people have labelled, in SHROOM-Visions' form."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from arena.exchange.exports import labels
from arena.exchange.exports.labels import Labelled, ModelLabels, PersonLabels
from arena.exchange.exports.rows import ExportSource, ImageChange, PicturePath
from evaluators.spans import SoftSpan, soft_labels


@dataclass(frozen=True)
class SoftLabel:
    start: int
    end: int
    prob: float


@dataclass(frozen=True)
class SpanRow:
    id: str
    image: PicturePath | None
    image_name: str | None
    prompt: str
    response: str
    model: str
    language: str
    labels: list[SoftSpan]
    soft_labels: list[SoftLabel]
    hard_labels: list[list[int]]
    annotations: list[PersonLabels]
    ruling: PersonLabels | None
    model_spans: list[ModelLabels]
    image_author: str | None
    image_licence: str | None
    image_url: str | None
    image_change: ImageChange | None
    system: str

    @property
    def subject(self) -> str:
        return self.image or self.prompt


def span_rows(source: ExportSource) -> Iterator[SpanRow]:
    # An answer that nobody has read is left out, since having no labels says that it is clean.
    return (_row(source, item) for page in labels.labelled_pages(source, need="labels") for item in page)


def _row(source: ExportSource, item: Labelled) -> SpanRow:
    answer, given = item.answer, item.labels
    image = source.image(answer.picture_id)
    marks = [each.work.marks for each in given.people or filter(None, [given.final])]
    untyped = [[replace(mark, label="") for mark in each] for each in marks]
    agreed = [replace(span, label="") for span in given.agreed]
    return SpanRow(
        id=source.id(answer.id),
        image=image,
        image_name=source.pictures[image].file_name if image else None,
        prompt=item.question,
        response=answer.reply.text,
        model=source.author(answer),
        language=item.language,
        labels=soft_labels(marks),
        soft_labels=[SoftLabel(span.start, span.end, span.prob) for span in soft_labels(untyped)],
        hard_labels=[[span.start, span.end] for span in soft_labels([agreed])],  # joined where they touch
        annotations=labels.of_people(source, item),
        ruling=labels.ruling(source, item),
        model_spans=labels.of_models(source, item),
        **source.credit(answer.picture_id),
        system=answer.reply.model.system,
    )
