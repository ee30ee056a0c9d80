"""Each model's hallucination rate: by people alone, by one judge or verifier alone, and by PPI++ from both.

The rate is the share of a model's answers that hold at least one hallucination. Answers about one
picture are not independent, so `clusters` holds each answer's picture, by answer id.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from statistics import fmean

from arena.errors import ArenaError, Message, message
from arena.records.annotations import Annotation, Queue
from arena.records.answers import REFINED, distinct_labels
from arena.store import Store
from arena.store.database import pages
from arena.workflows.label.review import Labels
from arena.workflows.label.samples import MOST_MISSING, Sample, Sampler, draws_of
from arena.workflows.label.suggestions import model_marks
from evaluators.agreement import FEWEST_ITEMS, Estimate
from evaluators.clusters import clustered_rate
from evaluators.prediction_powered import more_labels_needed, powered_rate

MARGIN = 0.05
_ALL_LABELLED = message("People have labelled every answer, so there is nothing left to estimate.")
_ONLY_ITS_OWN = message(
    "These rates are of this queue's answers alone, which may not be typical of their models."
)


@dataclass(frozen=True)
class Share:
    answers: int
    hallucinated: float  # an answer on which people are evenly split counts as a half
    rate: Estimate


@dataclass(frozen=True)
class Forecast:
    """What it takes to reach the wanted margin."""

    labels: int  # more than there are; 0 if it has been reached
    enough: bool  # False if labelling all the rest, which is what `labels` counts, would not reach it


@dataclass(frozen=True)
class Powered:
    rate: Estimate
    effective_labels: int  # how many labels alone would be as precise
    forecast: Forecast


@dataclass(frozen=True)
class MarkerRates:
    marker: str  # one judge, or one way of verifying
    alone: Share
    powered: Powered | None
    refusal: Message | None  # why there is no `powered`


@dataclass(frozen=True)
class ModelRates:
    model: str
    answers: int  # other than failed and empty ones
    people: Share  # on the random sample; without one, on whatever is labelled, and with no interval
    not_random: Message | None
    forecast: Forecast | None  # for people alone
    markers: list[MarkerRates]
    notes: list[Message]


@dataclass(frozen=True)
class QueueRates:
    models: list[ModelRates]
    note: Message | None


def queue_rates(store: Store, queue: Queue, margin: float = MARGIN) -> QueueRates:
    """Of all the answers that the queue was drawn from, by the labels that count in it."""
    if queue.kind != "spans":
        raise ArenaError("This queue holds votes, which give no hallucination rate.")
    draws = draws_of(store, queue)
    models = hallucination_rates(store, (id_ for draw in draws for id_ in draw.pool), margin, queue)
    return QueueRates(models, None if all(draw.pool_is_known for draw in draws) else _ONLY_ITS_OWN)


def hallucination_rates(
    store: Store, answer_ids: Iterable[str], margin: float = MARGIN, queue: Queue | None = None
) -> list[ModelRates]:
    """For each model that wrote any of these. `margin` is the wanted half-width of a 95% interval.

    Everyone's labels count, or with a `queue` those that count there.
    """
    if not 0 < margin <= 0.5:
        raise ArenaError("A margin is above 0 and at most 0.5: 0.05 stands for 5 points either way.")
    writers = store.answers.models_of(store.answers.with_text(set(answer_ids)))
    labels, marked = store.annotations.of_answers(writers), _marked(store, writers)
    if queue:
        labels = {id_: queue.counted(own) for id_, own in labels.items()}
    clusters = store.tallies.clusters(writers)
    sampler, by_model = Sampler(store, labels), defaultdict[str, set[str]](set)
    names, refined = distinct_labels(set(writers.values())), store.tallies.refined_answers()
    for id_, model in writers.items():
        by_model[names[model.id] + REFINED * (id_ in refined)].add(id_)
    return [
        _model_rates(name, own, sampler.sample_of(own), labels, marked, clusters, margin)
        for name, own in sorted(by_model.items())
    ]


def _marked(store: Store, answer_ids: Iterable[str]) -> dict[str, dict[str, bool]]:
    """Whether a marker found anything, by its name and then by answer id."""
    found = defaultdict[str, dict[str, bool]](dict)
    for page in pages(answer_ids):
        for id_, markers in model_marks(store, store.answers.texts(page)).items():
            for each in markers:
                found[each.marker][id_] = bool(each.marks)
    return found


def _verdict(annotations: Sequence[Annotation]) -> float:
    """1 for a hallucination: by the lead's ruling, or else by most of the people. 0.5 if they are split."""
    labels = Labels.of(annotations)
    if labels.final:
        return float(bool(labels.final.work.marks))
    lead = sum(1 if marks else -1 for marks in labels.marks)
    return 0.5 if lead == 0 else float(lead > 0)


def _share(verdicts: Mapping[str, float], clusters: Mapping[str, str]) -> Share:
    rate = clustered_rate([*verdicts.values()], [clusters[id_] for id_ in verdicts])
    return Share(len(verdicts), sum(verdicts.values()), rate)


def _model_rates(
    name: str,
    answer_ids: Set[str],
    sample: Sample,
    labels: Mapping[str, Sequence[Annotation]],
    marked: Mapping[str, Mapping[str, bool]],
    clusters: Mapping[str, str],
    margin: float,
) -> ModelRates:
    verdicts = {id_: _verdict(labels[id_]) for id_ in sorted(sample.answer_ids)}
    people, rest = _share(verdicts, clusters), sorted(answer_ids - sample.answer_ids)
    markers = [
        _marker_rates(marker, own, verdicts, rest, sample.problem, clusters, margin)
        for marker in sorted(marked)
        if (own := {id_: marked[marker][id_] for id_ in answer_ids if id_ in marked[marker]})
    ]
    if sample.problem:
        people = replace(people, rate=Estimate(people.rate.value))
        return ModelRates(name, len(answer_ids), people, sample.problem, None, markers, [])
    pictures = [clusters[id_] for id_ in (*verdicts, *rest)]
    forecast = _forecast([*verdicts.values()], [0] * len(verdicts), [0] * len(rest), pictures, margin)
    notes = _notes(sample, verdicts, {id_: labels[id_] for id_ in answer_ids if labels.get(id_)})
    return ModelRates(name, len(answer_ids), people, None, forecast, markers, notes)


def _marker_rates(
    marker: str,
    marked: Mapping[str, bool],
    verdicts: Mapping[str, float],
    rest: Sequence[str],
    not_random: Message | None,
    clusters: Mapping[str, str],
    margin: float,
) -> MarkerRates:
    alone = _share(marked, clusters)
    if refusal := not_random or _refusal(marked, [*verdicts], rest):
        return MarkerRates(marker, alone, None, refusal)
    usual = fmean(marked.values())  # stands in for the few that it left, so that none is dropped
    labels, predictions = [*verdicts.values()], [marked.get(id_, usual) for id_ in verdicts]
    others = [marked.get(id_, usual) for id_ in rest]
    pictures = [clusters[id_] for id_ in (*verdicts, *rest)]
    found = powered_rate(labels, predictions, others, pictures)
    forecast = _forecast(labels, predictions, others, pictures, margin)
    powered = Powered(found.rate, round(found.effective_labels), forecast)
    return MarkerRates(marker, alone, powered, None)


def _refusal(marked: Mapping[str, bool], labelled: Sequence[str], rest: Sequence[str]) -> Message | None:
    if not rest:
        return _ALL_LABELLED
    if len(labelled) < FEWEST_ITEMS:
        return message(
            "PPI++ needs at least {least} labelled answers of a model, and this one has {count}.",
            least=FEWEST_ITEMS,
            count=len(labelled),
        )
    if any(sum(id_ not in marked for id_ in ids) > MOST_MISSING * len(ids) for ids in (labelled, rest)):
        return message(
            "PPI++ needs the model's marks on nearly all of the answers, labelled or not. It has checked "
            "{marked} of {answers}.",
            marked=len(marked),
            answers=len(labelled) + len(rest),
        )
    return None


def _forecast(
    labels: Sequence[float],
    predictions: Sequence[float],
    others: Sequence[float],
    pictures: Sequence[str],
    margin: float,
) -> Forecast:
    more = more_labels_needed(labels, predictions, others, margin, pictures)
    return Forecast(len(others), enough=False) if more is None else Forecast(more, enough=True)


def _notes(
    sample: Sample, verdicts: Mapping[str, float], labels: Mapping[str, Sequence[Annotation]]
) -> list[Message]:
    def accepted(id_: str) -> bool:
        return any(mark.origin in ("judge", "verifier") for each in labels[id_] for mark in each.work.marks)

    counted = (
        (message("Skipped or still open, and so left out"), sample.missing),
        (message("Labelled outside the random sample, and so left out"), len(labels) - len(verdicts)),
        (message("Evenly disputed, and counted as a half until you rule"), [*verdicts.values()].count(0.5)),
        (message("Labelled with a model's suggestion, which may sway people"), sum(map(accepted, verdicts))),
    )
    return [message("{what}: {count}", what=what, count=count) for what, count in counted if count]
