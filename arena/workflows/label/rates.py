"""Each model's hallucination rate: by people alone, by one judge or verifier alone, and by PPI++ from both.

The rate is the share of a model's answers that hold at least one hallucination. Answers about one
picture are not independent, so `clusters` holds each answer's picture, by answer id.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from statistics import fmean

from arena.errors import ArenaError, Message, message
from arena.records.annotations import Annotation, Queue
from arena.records.answers import REFINED, distinct_labels
from arena.store import Store
from arena.store.database import pages
from arena.workflows.label.rate_results import HallucinationRate, RatesResult
from arena.workflows.label.review import Labels
from arena.workflows.label.samples import MOST_MISSING, Sample, Sampler, draws_of
from arena.workflows.label.suggestions import model_marks
from arena.workflows.label.twins import labels_on, twin_ids
from evaluators.agreement import FEWEST_ITEMS
from evaluators.clusters import clustered_rate
from evaluators.prediction_powered import more_labels_needed, powered_rate

MARGIN = 0.05
_ALL_LABELLED = message("People have labelled every answer, so there is nothing left to estimate.")
_ONLY_ITS_OWN = message(
    "These rates are of this queue's answers alone, which may not be typical of their models."
)
_OUT_OF_REACH = "The margin needs more answers, even if all of these are labelled."


def queue_rates(store: Store, queue: Queue, margin: float = MARGIN) -> RatesResult:
    """Of all the answers that the queue was drawn from, by the labels that count in it."""
    if queue.kind != "spans":
        raise ArenaError("This queue holds votes, which give no hallucination rate.")
    draws = draws_of(store, queue)
    scope = None if all(draw.pool_is_known for draw in draws) else _ONLY_ITS_OWN
    return hallucination_rates(store, (id_ for draw in draws for id_ in draw.pool), margin, queue, scope)


def hallucination_rates(
    store: Store,
    answer_ids: Iterable[str],
    margin: float = MARGIN,
    queue: Queue | None = None,
    scope: Message | None = None,
) -> RatesResult:
    """For each model that wrote any of these. `margin` is the wanted half-width of a 95% interval.

    Everyone's labels count, or with a `queue` those that count there. `scope` is a caveat on the answers.
    """
    if not 0 < margin <= 0.5:
        raise ArenaError("A margin is above 0 and at most 0.5: 0.05 stands for 5 points either way.")
    writers = store.answers.models_of(store.answers.with_text(set(answer_ids)))
    labels, marked = labels_on(store, writers), _marked(store, writers)
    if queue and queue.owner.kind == "import":
        _add_marks_on_twins(store, writers, marked)
    if queue:
        labels = {id_: queue.counted(own) for id_, own in labels.items()}
    clusters = store.tallies.clusters(writers)
    sampler, by_model = Sampler(store, labels), defaultdict[str, set[str]](set)
    names, refined = distinct_labels(set(writers.values())), store.tallies.refined_answers()
    for id_, model in writers.items():
        by_model[names[model.id] + REFINED * (id_ in refined)].add(id_)
    rates = [
        replace(rate, note=_note(rate, scope))
        for name, own in sorted(by_model.items())
        for rate in _model_rates(name, own, sampler.sample_of(own), labels, marked, clusters, margin)
    ]
    return RatesResult(margin, rates, scope)


def _note(rate: HallucinationRate, scope: Message | None) -> str:
    parts = (
        rate.refusal,
        scope if rate.method == "people" else None,
        *rate.remarks,
        _OUT_OF_REACH if rate.out_of_reach else None,
    )
    return " ".join(part.rstrip(".") + "." for part in parts if part)


def _marked(store: Store, answer_ids: Iterable[str]) -> dict[str, dict[str, bool]]:
    """Whether a marker found anything, by its name and then by answer id."""
    found = defaultdict[str, dict[str, bool]](dict)
    for page in pages(answer_ids):
        for id_, markers in model_marks(store, store.answers.texts(page)).items():
            for each in markers:
                found[each.marker][id_] = bool(each.marks)
    return found


def _add_marks_on_twins(store: Store, answer_ids: Iterable[str], marked: dict[str, dict[str, bool]]) -> None:
    """An audit or a run that came after the labels has answers of its own."""
    twins = twin_ids(store, answer_ids)
    for marker, found in _marked(store, {twin for own in twins.values() for twin in own}).items():
        on_twins = {id_: found[twin] for id_, own in twins.items() for twin in own if twin in found}
        marked[marker] = on_twins | marked.get(marker, {})


def _verdict(annotations: Sequence[Annotation]) -> float:
    """1 for a hallucination, and 0.5 if people are split."""
    hallucinated = Labels.of(annotations).hallucinated
    return 0.5 if hallucinated is None else float(hallucinated)


def _counted_rate(
    model: str, answers: int, judge: str | None, verdicts: Mapping[str, float], clusters: Mapping[str, str]
) -> HallucinationRate:
    """By one judge alone, or without one by people alone."""
    found = clustered_rate([*verdicts.values()], [clusters[id_] for id_ in verdicts])
    return HallucinationRate(
        model=model,
        method="people" if judge is None else "model",
        judge=judge,
        rate=found.value,
        lower=found.lower,
        upper=found.upper,
        counted=len(verdicts),
        answers=answers,
        hallucinated=sum(verdicts.values()),
    )


def _model_rates(
    name: str,
    answer_ids: Set[str],
    sample: Sample,
    labels: Mapping[str, Sequence[Annotation]],
    marked: Mapping[str, Mapping[str, bool]],
    clusters: Mapping[str, str],
    margin: float,
) -> Iterator[HallucinationRate]:
    verdicts = {id_: _verdict(labels[id_]) for id_ in sorted(sample.answer_ids)}
    rest = sorted(answer_ids - sample.answer_ids)
    people = _counted_rate(name, len(answer_ids), None, verdicts, clusters)
    if sample.problem:
        people = replace(people, lower=None, upper=None, refusal=sample.problem)
    else:
        pictures = [clusters[id_] for id_ in (*verdicts, *rest)]
        more = more_labels_needed(
            [*verdicts.values()], [0] * len(verdicts), [0] * len(rest), margin, pictures
        )
        remarks = _remarks(sample, verdicts, {id_: labels[id_] for id_ in answer_ids if labels.get(id_)})
        people = replace(people, more_labels=more, remarks=remarks)
    yield people
    for judge in sorted(marked):
        if own := {id_: marked[judge][id_] for id_ in answer_ids if id_ in marked[judge]}:
            yield _counted_rate(name, len(answer_ids), judge, own, clusters)
            yield _powered_rate(people, judge, own, verdicts, rest, clusters, margin)


def _powered_rate(
    people: HallucinationRate,
    judge: str,
    marked: Mapping[str, bool],
    verdicts: Mapping[str, float],
    rest: Sequence[str],
    clusters: Mapping[str, str],
    margin: float,
) -> HallucinationRate:
    unknown = HallucinationRate(
        model=people.model, method="ppi++", judge=judge, counted=people.counted, answers=people.answers
    )
    if refusal := people.refusal or _refusal(marked, [*verdicts], rest):
        return replace(unknown, refusal=refusal)
    usual = fmean(marked.values())  # stands in for the few that it left, so that none is dropped
    labels, predictions = [*verdicts.values()], [marked.get(id_, usual) for id_ in verdicts]
    others = [marked.get(id_, usual) for id_ in rest]
    pictures = [clusters[id_] for id_ in (*verdicts, *rest)]
    found = powered_rate(labels, predictions, others, pictures)
    return replace(
        unknown,
        rate=found.rate.value,
        lower=found.rate.lower,
        upper=found.rate.upper,
        more_labels=more_labels_needed(labels, predictions, others, margin, pictures),
        effective_labels=round(found.effective_labels),
    )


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


def _remarks(
    sample: Sample, verdicts: Mapping[str, float], labels: Mapping[str, Sequence[Annotation]]
) -> tuple[Message, ...]:
    def accepted(id_: str) -> bool:
        return any(mark.origin in ("judge", "verifier") for each in labels[id_] for mark in each.work.marks)

    counted = (
        (message("Skipped or still open, and so left out"), sample.missing),
        (message("Labelled outside the random sample, and so left out"), len(labels) - len(verdicts)),
        (message("Evenly disputed, and counted as a half until you rule"), [*verdicts.values()].count(0.5)),
        (message("Labelled with a model's suggestion, which may sway people"), sum(map(accepted, verdicts))),
    )
    return tuple(message("{what}: {count}", what=what, count=count) for what, count in counted if count)
