"""What stands beside a model's rating: hallucination rates, benchmark scores, speed and memory."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from arena.errors import ArenaError, Message
from arena.models.catalog import QUANTIZATIONS, Catalog
from arena.models.device import GB
from arena.models.sources import on_its_base
from arena.records.answers import REFINED, ModelIdentity, distinct_labels
from arena.store import Store
from arena.store.bulk import in_bulk
from arena.store.votes.tallies import LabelledSpan, Labelling, Speed
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.benchmark.units import score_text
from arena.workflows.context import Arena
from arena.workflows.label.samples import picked_as_suspect
from evaluators.agreement import Estimate
from evaluators.benchmarks.tally import grouped
from evaluators.clusters import clustered_rate
from evaluators.spans import majority


@dataclass(frozen=True)
class Hallucinations:
    labelled: int
    rate: Estimate  # the share of labelled answers with an agreed span
    by_type: dict[str, float]


@dataclass(frozen=True)
class BenchmarkScore:
    run_id: str
    name: str
    limit: int | None
    score: Estimate
    apart: list[Message]  # what tells it from the model's other runs on these items


@dataclass(frozen=True)
class Profile:
    id: str
    label: str
    hallucinations: Hallucinations | None
    benchmarks: list[BenchmarkScore]
    speed: Speed | None
    memory_gb: float | None  # an estimate, for this machine

    def facts(self) -> Iterator[str]:
        if found := self.hallucinations:
            types = "".join(f", {name} {rate:.0%}" for name, rate in found.by_type.items())
            yield f"hallucinates in {found.rate.value:.0%} ({found.labelled} labelled{types})"
        for each in self.benchmarks:
            yield f"{each.name} {score_text(each.score.value)}" + "".join(f" ({part})" for part in each.apart)
        if self.speed:
            yield f"{self.speed.tokens_per_second:.0f} tokens/s"
        if self.memory_gb:
            yield f"about {self.memory_gb} GB"


@in_bulk()
def profiles(arena: Arena, scoreboard: Scoreboard) -> dict[str, Profile]:
    """By model id, perhaps with REFINED, for the contenders of which anything is known."""
    store, rates, speeds = arena.store, _hallucinations(arena.store), arena.store.tallies.speeds()
    scores = defaultdict[str, list[BenchmarkScore]](list)
    for line in scoreboard.table().lines:
        scores[line.model_id] += [
            BenchmarkScore(cell.id, cell.set.name, cell.set.limit, cell.headline, line.apart)
            for cell in line.cells.values()
            if cell.complete and cell.headline.value is not None
        ]
    models = store.answers.models()
    labels = distinct_labels(models)
    contenders = ((m.id + end, labels[m.id] + end, m) for m in models for end in ("", REFINED))
    return {
        id_: Profile(
            id_, label, rates.get(id_), scores.get(id_, []), speeds.get(id_), _memory(arena.catalog, model)
        )
        for id_, label, model in contenders
        if not model.control and (id_ in rates or id_ in speeds or scores.get(id_))
    }


def _hallucinations(store: Store) -> dict[str, Hallucinations]:
    by_answer = grouped(store.tallies.labels(), lambda each: each.answer_id)
    suspect = picked_as_suspect(
        store, {id_: {each.queue_id for each in own} for id_, own in by_answer.items()}
    )
    refined, clusters = store.tallies.refined_answers(), store.tallies.clusters(by_answer)
    by_contender = grouped(
        (id_ for id_ in by_answer if id_ not in suspect),
        lambda id_: by_answer[id_][0].model_id + REFINED * (id_ in refined),
    )
    return {
        contender: _summed([agreed_types(by_answer[id_]) for id_ in own], [clusters[id_] for id_ in own])
        for contender, own in by_contender.items()
    }


def _summed(agreed: Sequence[frozenset[str]], clusters: Sequence[str]) -> Hallucinations:
    """From each answer's types and picture."""
    types = Counter(name for own in agreed for name in sorted(own - {""}))
    rate = clustered_rate([bool(own) for own in agreed], clusters)
    return Hallucinations(len(agreed), rate, {name: k / len(agreed) for name, k in types.most_common()})


def agreed_types(labels: Sequence[Labelling]) -> frozenset[str]:
    """Of the spans that `Labels.agreed` gives: the lead's ruling, or without one the majority's."""
    if rulings := [each for each in labels if each.final]:
        return frozenset(mark.label for mark in rulings[-1].marks)
    people = {each.actor_id: each.marks for each in labels}.values()
    # A majority depends only on the order of the edges. Numbered so, spans are short and their shapes few.
    edges = sorted({edge for marks in people for mark in marks for edge in (mark.start, mark.end)})
    number = {edge: place for place, edge in enumerate(edges)}
    return _majority_types(
        tuple(tuple([(number[start], number[end], label) for start, end, label in marks]) for marks in people)
    )


@lru_cache(maxsize=4096)
def _majority_types(people: tuple[tuple[tuple[int, int, str], ...], ...]) -> frozenset[str]:
    return frozenset(span.label for span in majority([[*map(LabelledSpan._make, marks)] for marks in people]))


def _memory(catalog: Catalog, model: ModelIdentity) -> float | None:
    if model.quantization not in QUANTIZATIONS:
        return None
    try:
        spec = catalog.spec_of(model)
        if model.base:  # an adapter's own entry says nothing of the model under it
            spec = replace(spec, entry=on_its_base(spec.entry, catalog.resolve(model.base).entry))
        needed = catalog.memory_needed(spec)
    except ArenaError:  # no longer set up
        return None
    return round(needed / GB, 1) if needed else None
