"""The three findings of ConBench's paper, as charts over a report's runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena.config.settings import load_settings
from arena.display.blocks import Bar, Block, Bullets, Chart, Heading, Paragraph
from arena.errors import Message, message
from arena.exchange.exports.report.chosen import ChosenRun
from arena.io.translation import Text
from arena.models.catalog import Catalog
from arena.records.answers import ModelIdentity, distinct_labels
from arena.store import Store
from arena.workflows.benchmark.titles import FIGURE_TITLES
from arena.workflows.benchmark.units import estimate_text, fraction, score_text
from evaluators.benchmarks.conbench_study import (
    FEWEST_MODELS,
    FEWEST_OF_A_KIND,
    correlation,
    difference_of_means,
)
from evaluators.benchmarks.tally import grouped

# From the smallest answer space to the largest
_TYPES = {
    "yes_no": message("Yes or no (2 answers)"),
    "choice": message("Choice (4 answers)"),
    "short_answer": message("Short answer (any answer)"),
}
_KINDS = {
    True: message("Open weights"),
    False: message("Hosted, with closed weights"),
    None: message("Not known"),
}
_CONSCORES = ("conscore_d", "conscore_c")


@dataclass(frozen=True)
class _Model:
    label: Text
    chosen: ChosenRun
    open_weights: bool | None

    def figure(self, name: str, section: str = "") -> float | None:
        figures = self.chosen.result.figures
        return next((fraction(f) for f in figures if (f.name, f.section) == (name, section)), None)

    def bar(self, name: str, section: str = "") -> Bar | None:
        value = self.figure(name, section)
        return None if value is None else Bar(value, score_text(value))


def findings(store: Store, runs: Sequence[ChosenRun]) -> list[Block]:
    models = _models(Catalog(load_settings(store.home), store.home), runs)
    if not models:
        return []
    # One model at two precisions or details is drawn twice, but is one piece of evidence.
    complete = [each for each in models if not each.chosen.result.shortfall]
    counted = [own[0] for own in grouped(complete, lambda each: each.chosen.result.identity.source).values()]
    blocks = [*_answer_space(models, counted), *_consistency(models, counted), *_openness(models, counted)]
    if len(counted) < len(runs):
        note = message("In these findings a model counts once. Controls and unfinished runs do not count.")
        blocks.append(Paragraph(note, small=True))
    return blocks


def _models(catalog: Catalog, runs: Sequence[ChosenRun]) -> list[_Model]:
    """The fullest run of each. Runs that differ only in refining have the same answers."""
    seeing = [each for each in runs if each.loaded.results and not each.run.model.control]
    labels, models = distinct_labels(each.result.identity for each in seeing), []
    for id_, own in grouped(seeing, lambda each: each.result.identity.id).items():
        fullest = max(own, key=lambda each: (len(each.loaded.results), -each.result.unjudged))
        label: Text = fullest.label if len(own) == 1 else labels[id_]
        if shortfall := fullest.result.shortfall:
            label = message("{label} ({apart})", label=label, apart=shortfall)
        models.append(_Model(label, fullest, _has_open_weights(catalog, fullest.result.identity)))
    return models


def _has_open_weights(catalog: Catalog, model: ModelIdentity) -> bool | None:
    """A server, or a file of answers, may hold either kind under any name, so nothing is guessed from one."""
    if model.method not in ("", "endpoint"):  # its weights were loaded here
        return True
    if (entry := catalog.entry_of(model)) and entry.open_weights is not None:
        return entry.open_weights
    is_a_preset = any(each.id == model.source and not each.hosted for each in catalog.presets.values())
    return True if is_a_preset else None


def _too_few(count: int) -> Message:
    return message(
        "There are too few models to conclude: {count}, where at least {fewest} are needed.",
        count=count,
        fewest=FEWEST_MODELS,
    )


def _answer_space(models: Sequence[_Model], counted: Sequence[_Model]) -> Iterator[Block]:
    def falls(model: _Model) -> bool:
        first, second, third = (model.figure(name, "d_question_type") or 0 for name in _TYPES)
        return first > second > third

    title = message("Accuracy by the size of the answer space")
    yield Heading(title, 4)
    yield Paragraph(
        message("The paper found that the more answers a question allows, the lower the accuracy.")
    )
    bars = [(each.label, [each.bar(name, "d_question_type") for name in _TYPES]) for each in models]
    yield Chart(title, [*_TYPES.values()], bars)
    here = message(
        "Here, accuracy falls at both steps for {done} of {total} models.",
        done=sum(map(falls, counted)),
        total=len(counted),
    )
    yield Bullets([here, *[_too_few(len(counted))] * (len(counted) < FEWEST_MODELS)])


def _consistency(models: Sequence[_Model], counted: Sequence[_Model]) -> Iterator[Block]:
    def point(model: _Model, name: str) -> list[Bar | None]:
        return [model.bar(name, "d_question_type"), model.bar(name, "c_question_type")]

    yield Heading(message("Accuracy against consistency with the caption"), 4)
    yield Paragraph(
        message(
            "The paper found that the more accurate a model is on a question type, the more often those "
            "answers agree with its caption."
        )
    )
    if all(each.figure("conscore_c") is None for each in models):
        yield Paragraph(message("This needs ConScore[C], which none of these runs has."))
        return
    axes, lines = [message("Accuracy"), message("Consistency with the caption")], list[Text]()
    judged = [each for each in counted if not each.chosen.result.unjudged]
    for name, title in _TYPES.items():
        yield Chart(title, axes, [(each.label, point(each, name)) for each in models], scatter=True)
        points = (point(each, name) for each in judged)
        lines.append((title, ": ", _correlation([(x.length, y.length) for x, y in points if x and y])))
    yield Bullets(lines if len(judged) >= FEWEST_MODELS else [_too_few(len(judged))])


def _correlation(points: Sequence[tuple[float, float]]) -> Message:
    found = correlation(points)
    if found.value is None or found.lower is None or found.upper is None:
        return message("These models do not differ enough to give a correlation.")
    chance = found.lower <= 0 <= found.upper
    return message(
        "Pearson's correlation is {value} over {count} models. {chance}",
        value=f"{found.value:.2f} [{found.lower:.2f}, {found.upper:.2f}]",
        count=len(points),
        chance=message("That may be chance.") if chance else message("That is unlikely to be chance."),
    )


def _openness(models: Sequence[_Model], counted: Sequence[_Model]) -> Iterator[Block]:
    title = message("Open against hosted models")
    yield Heading(title, 4)
    yield Paragraph(
        message("The paper found hosted models, whose weights are closed, more consistent than open ones.")
    )
    bars: list[tuple[Text, list[Bar | None]]] = [
        ((kind, ": ", each.label), [each.bar(name) for name in _CONSCORES])
        for open_weights, kind in _KINDS.items()
        for each in models
        if each.open_weights is open_weights
    ]
    yield Chart(title, [FIGURE_TITLES[name] for name in _CONSCORES], bars)
    judged = [each for each in counted if not each.chosen.result.unjudged]
    lines: list[Text] = [
        (FIGURE_TITLES[name], ": ", _gap(name, among))
        for name, among in zip(_CONSCORES, (counted, judged), strict=True)
        if any(each.figure(name) is not None for each in models)
    ]
    if any(each.open_weights is None for each in models):
        lines.append(
            message(
                "A model on a server, or in imported answers, may be of either kind, and is on neither side "
                "until its entry in arena.toml sets open_weights."
            )
        )
    yield Bullets(lines)


def _gap(name: str, models: Sequence[_Model]) -> Message:
    def values(*, open_weights: bool) -> list[float]:
        own = (each.figure(name) for each in models if each.open_weights is open_weights)
        return [value for value in own if value is not None]

    opened, hosted = values(open_weights=True), values(open_weights=False)
    if min(len(opened), len(hosted)) < FEWEST_OF_A_KIND:
        return message(
            "There are too few models to conclude: {open} open and {hosted} hosted, where at least {fewest} "
            "of each are needed.",
            open=len(opened),
            hosted=len(hosted),
            fewest=FEWEST_OF_A_KIND,
        )
    gap = difference_of_means(hosted, opened)
    if gap.lower is None or gap.upper is None:
        chance = message("The models of one kind are too alike to test that.")
    elif gap.lower <= 0 <= gap.upper:
        chance = message("That may be chance.")
    else:
        chance = message("That is unlikely to be chance.")
    return message(
        "The mean of {hosted} hosted models differs from that of {open} open ones by {gap}. {chance}",
        hosted=len(hosted),
        open=len(opened),
        gap=estimate_text(gap, difference=True),
        chance=chance,
    )
