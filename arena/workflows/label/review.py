"""How far annotators agree, how models do against them, and what their labels come to."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from math import dist
from statistics import multimode

from arena.records.annotations import Annotation, Mark, named_alike, retyped
from arena.records.ids import derived_id
from arena.records.page_fields import PAGE_ONLY
from arena.store import Store
from arena.workflows.label.suggestions import model_marks
from evaluators import spans
from evaluators.spans import Overlap, SoftSpan, SpanAgreement


@dataclass(frozen=True)
class Labels:
    """All that people have said about one answer."""

    people: list[Annotation]  # one for each
    final: Annotation | None

    @classmethod
    def of(cls, annotations: Sequence[Annotation]) -> "Labels":
        annotations = named_alike(annotations, {})
        people = {each.actor: each for each in annotations if not each.final}
        return cls(list(people.values()), next((each for each in reversed(annotations) if each.final), None))

    @property
    def marks(self) -> list[spans.Marks]:
        return [each.work.marks for each in self.people]

    @property
    def outdated(self) -> bool:
        """Someone has labelled or revised since the ruling."""
        return any(self.final and each.created_at > self.final.created_at for each in self.people)

    @property
    def version(self) -> str:
        """Changes whenever anyone's labels do."""
        return derived_id("labels", sorted(each.id for each in (*self.people, self.final) if each))

    @property
    def agreed(self) -> list[SoftSpan]:
        """The lead's ruling, or without one the majority for each character."""
        if self.final:
            return [SoftSpan(mark.start, mark.end, 1, mark.label) for mark in self.final.work.marks]
        return spans.majority(self.marks)

    @property
    def hallucinated(self) -> bool | None:
        """By the lead's ruling, or else by most of the people. None if they are evenly split."""
        if self.final:
            return bool(self.final.work.marks)
        lead = sum(1 if marks else -1 for marks in self.marks)
        return lead > 0 if lead else None

    def consensus_marks(self, text: str) -> list[Mark]:
        """The majority's spans, each with the correction that most gave for exactly that, and a box."""
        given, marks = [mark for each in self.people for mark in each.work.marks], []
        for span in spans.consensus(self.marks):
            start, end = span.start, span.end
            covering = [mark for mark in given if mark.start <= start and end <= mark.end]
            exact = [mark for mark in covering if (mark.start, mark.end) == (start, end)]
            alike = [mark for mark in exact if mark.label == span.label]
            correction = _usual_correction(alike if _corrected(alike) else exact)
            mark = Mark(start, end, text[start:end], span.label, correction, "", "consensus")
            marks.append(_with_typical_box(mark, covering))
        return marks


def _corrected(marks: Sequence[Mark]) -> list[str]:
    return [mark.correction for mark in marks if mark.correction is not None]


def _usual_correction(marks: Sequence[Mark]) -> str | None:
    """None on a tie, which is the lead's to break."""
    commonest = multimode(_corrected(marks))
    return commonest[0] if len(commonest) == 1 else None


def _with_typical_box(mark: Mark, given: Sequence[Mark]) -> Mark:
    """The box that lies nearest to the others. An average of two objects' boxes would show neither."""
    boxed = [(astuple(each.box), each) for each in given if each.box]
    if not boxed:
        return mark
    _, typical = min(boxed, key=lambda own: sum(dist(own[0], edges) for edges, _ in boxed))
    return replace(mark, box=typical.box, box_origin=typical.box_origin)


@dataclass(frozen=True)
class Dispute:
    answer_id: str
    annotators: int
    iou: float | None  # None for a single annotator
    same_types: bool
    settled: bool
    outdated: bool  # the ruling is older than someone's labels
    reused: bool  # some of the labels were made in another queue


@dataclass(frozen=True, kw_only=True)
class SpanReport(SpanAgreement):
    """The agreement among people, and each model's with them."""

    labelled: int
    models: dict[str, SpanAgreement]
    marks: int
    accepted: int  # of those, from a model's suggestion, which flatters its figures
    disputes: list[Dispute] = field(repr=False, metadata=PAGE_ONLY)  # the worst first


def span_report(store: Store, queue_id: str | None = None) -> SpanReport:
    people, models = dict[str, Overlap](), dict[str, dict[str, Overlap]]()  # by answer id
    disputes, origins = [], list[str]()
    for page in store.annotations.by_answer(queue_id):
        marked = model_marks(store, store.answers.texts(page))
        for answer_id, annotations in page.items():
            if not (labels := Labels.of(annotations)).people:
                continue
            overlap = spans.among(labels.marks) if len(labels.people) > 1 else None
            if overlap:
                people[answer_id] = overlap
            names = labels.people[-1].type_names
            for each in marked.get(answer_id, ()):  # a model knows a type by its key
                against = spans.against(retyped(each.marks, names), labels.marks)
                models.setdefault(each.marker, {})[answer_id] = against
            origins += [mark.origin for each in labels.people for mark in each.work.marks]
            same_types = not overlap or overlap.typed == overlap.same_type
            iou, settled = overlap.iou if overlap else None, labels.final is not None
            reused = any(queue_id not in (None, each.queue_id) for each in labels.people)
            disputes.append(
                Dispute(answer_id, len(labels.people), iou, same_types, settled, labels.outdated, reused)
            )
    return SpanReport(
        **vars(_agreement(store, people)),
        labelled=len(disputes),
        models={name: _agreement(store, models[name]) for name in sorted(models)},
        marks=len(origins),
        accepted=origins.count("judge") + origins.count("verifier"),
        disputes=sorted(disputes, key=lambda d: (d.iou is None, d.iou, d.same_types, -d.annotators)),
    )


def _agreement(store: Store, overlaps: Mapping[str, Overlap]) -> SpanAgreement:
    clusters = store.tallies.clusters(overlaps)
    return spans.span_agreement([*overlaps.values()], [clusters[id_] for id_ in overlaps])
