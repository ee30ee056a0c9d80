"""The `label-studio` export: tasks with people's annotations and models' predictions, and their config.

Label Studio counts code points as we do, and both halves of a CRLF, so texts and offsets go as they are.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from arena.exchange.exports import labels
from arena.exchange.exports.jsonl import JsonLines, to_json
from arena.exchange.exports.labels import ExportedSpan, Labelled, PersonLabels
from arena.exchange.exports.rows import ExportSource, ImageChange
from arena.records.annotations import LABELS
from arena.records.answers import Picture

CONFIG_FILE = "label-studio.xml"
LOCAL_FILES = "/data/local-files/?d="  # the only way in which it serves a file from disk
_CONFIG = """<View>
  <Style>.htx-text {{ white-space: pre-wrap; }}</Style>
  <Image name="image" value="$image" zoomControl="true"/>
  <Rectangle name="box" toName="image" canRotate="false"/>
  <Text name="prompt" value="$prompt"/>
  <Labels name="label" toName="response">
{labels}
  </Labels>
  <Text name="response" value="$response"/>
  <TextArea name="correction" toName="response" perRegion="true" editable="true" placeholder="Correction"/>
  <Choices name="delete" toName="response" perRegion="true"><Choice value="Delete this text"/></Choices>
  <TextArea name="note" toName="response" perRegion="true" editable="true" placeholder="Note"/>
  <Header value="Score"/>
  <Number name="score" toName="response"/>
  <TextArea name="annotator" toName="response" maxSubmissions="1" placeholder="Annotator"/>
</View>
"""


@dataclass(frozen=True)
class StudioResult:
    id: str  # shared by a span and what is said about it
    from_name: str
    type: str
    value: dict[str, Any]
    to_name: str = "response"


@dataclass(frozen=True)
class StudioBox:
    id: str
    value: dict[str, float]  # in per cent of the picture
    original_width: int
    original_height: int
    meta: dict[str, list[str]]
    from_name: str = "box"
    type: str = "rectangle"
    to_name: str = "image"


@dataclass(frozen=True)
class StudioRelation:
    """What ties a span to its box."""

    from_id: str
    to_id: str
    type: str = "relation"
    direction: str = "right"


@dataclass(frozen=True)
class TaskAnnotation:
    """It has no `completed_by`, since Label Studio refuses a file that names someone without an account."""

    result: list[StudioResult | StudioBox | StudioRelation]
    ground_truth: bool
    was_cancelled: bool = False


@dataclass(frozen=True)
class Prediction:
    model_version: str
    result: list[StudioResult]


@dataclass(frozen=True)
class TaskData:
    answer_id: str
    image: str
    prompt: str
    response: str
    model: str
    image_author: str | None
    image_licence: str | None
    image_url: str | None
    image_change: ImageChange | None
    system: str


@dataclass(frozen=True)
class StudioTask:
    id: int
    data: TaskData
    annotations: list[TaskAnnotation]
    predictions: list[Prediction]

    @property
    def subject(self) -> str:
        return self.data.image.removeprefix(LOCAL_FILES) or self.data.prompt


def tasks(source: ExportSource) -> Iterator[StudioTask]:
    items = (
        item
        for page in labels.labelled_pages(source)
        for item in page
        if item.answer.reply.text and not item.answer.reply.error
    )
    return (_task(source, number, item) for number, item in enumerate(items, 1))


def _task(source: ExportSource, number: int, item: Labelled) -> StudioTask:
    answer, image = item.answer, source.image(item.answer.picture_id)
    picture = source.pictures[image] if image else None
    annotations = [_annotation(each, picture, final=False) for each in labels.of_people(source, item)]
    if ruling := labels.ruling(source, item):
        annotations.append(_annotation(ruling, picture, final=True))
    data = TaskData(
        answer_id=source.id(answer.id),
        image=LOCAL_FILES + image if image else "",
        prompt=item.question,
        response=answer.reply.text,
        model=source.author(answer),
        **source.credit(answer.picture_id),
        system=answer.reply.model.system,
    )
    predictions = [Prediction(m.marker, [*_results(m.spans)]) for m in labels.of_models(source, item)]
    return StudioTask(number, data, annotations, predictions)


def _annotation(given: PersonLabels, picture: Picture | None, *, final: bool) -> TaskAnnotation:
    results: list[StudioResult | StudioBox | StudioRelation] = [
        *_results(given.spans),
        *(_boxes(given.spans, picture) if picture else ()),
        StudioResult("by", "annotator", "textarea", {"text": [given.annotator]}),
    ]
    if given.score is not None:
        results.append(StudioResult("score", "score", "number", {"number": given.score}))
    return TaskAnnotation(results, final)


def _results(spans: Sequence[ExportedSpan]) -> Iterator[StudioResult]:
    for number, span in enumerate(spans):
        id_, place = f"span{number}", {"start": span.start, "end": span.end}
        # The config is XML, in which Label Studio reads $ as the start of a variable.
        label = re.sub(r"[$\x00-\x1f\ud800-\udfff\ufffe\uffff]", "_", span.label) or "untyped"
        yield StudioResult(id_, "label", "labels", {**place, "text": span.text, "labels": [label]})
        if span.correction == "":
            yield StudioResult(id_, "delete", "choices", {**place, "choices": ["Delete this text"]})
        for name, text in (("correction", span.correction), ("note", span.note)):
            if text:
                yield StudioResult(id_, name, "textarea", {**place, "text": [text]})


def _boxes(spans: Sequence[ExportedSpan], picture: Picture) -> Iterator[StudioBox | StudioRelation]:
    for number, span in enumerate(spans):
        if box := span.box:
            place = {
                "x": box.left,
                "y": box.top,
                "width": box.right - box.left,
                "height": box.bottom - box.top,
            }
            value = {name: round(100 * fraction, 8) for name, fraction in place.items()} | {"rotation": 0}
            origin = {"text": [span.box_origin or "drawn"]}
            yield StudioBox(f"box{number}", value, picture.width, picture.height, origin)
            yield StudioRelation(f"span{number}", f"box{number}")


class TaskFile(JsonLines):
    """One JSON array, since Label Studio does not import JSON Lines, and the config beside it."""

    suffix = "json"

    def __init__(self, path: Path, record: type[Any], source: ExportSource) -> None:
        super().__init__(path, record, source)
        self._config, self._before = path.with_name(CONFIG_FILE), "\n"
        self._file.write("[")

    def write(self, row: StudioTask) -> None:
        self._file.write(self._before + to_json(row))
        self._before = ",\n"
        by_people = (each for a in row.annotations for each in a.result if isinstance(each, StudioResult))
        for each in (*by_people, *(each for p in row.predictions for each in p.result)):
            self._source.span_types.update(each.value.get("labels", ()))

    def close(self) -> None:
        with self._file:
            self._file.write("\n]\n")
        names = [*LABELS, *sorted(self._source.span_types - set(LABELS))]
        tags = "\n".join(f"    <Label value={quoteattr(name)}/>" for name in names)
        self._config.write_text(_CONFIG.format(labels=tags), encoding="utf-8")
