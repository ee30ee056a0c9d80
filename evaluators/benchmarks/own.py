"""Scoring for a user's own table: choices, short answers, and references for a judge."""

from collections.abc import Sequence
from pathlib import Path

from evaluators.benchmarks import heron, tally
from evaluators.benchmarks.protocol import Benchmark, Figure, Item, Loaded, Result, Score, Term
from evaluators.errors import ArenaError
from evaluators.marking.choices import read_choice
from evaluators.marking.numbers import as_quantity, read_quantity
from evaluators.marking.phrases import normalised, states_phrase
from evaluators.marking.replies import shortened
from evaluators.marking.separators import as_in_gold
from evaluators.marking.yes_no import as_gold, read_yes_or_no

CHOICE, SHORT = "choice", "short"


def load(path: Path | None, encoding: str | None = None) -> Loaded:
    raise ArenaError("Your own set is read from a folder of pictures or a table. Give its path.")


def score(item: Item, response: str) -> Score:
    question = item.question or item.prompt
    if item.kind == CHOICE:
        letter = read_choice(shortened(response), item.options, question)
        return Score(letter, float(letter in item.gold) if item.gold else None)
    scores = (_against(gold, response, question) for gold in item.gold)
    return max(scores, key=lambda each: (each.value, each.extracted is not None), default=Score())


def _against(gold: str, response: str, question: str) -> Score:
    """The gold says what kind of answer to look for."""
    if verdict := as_gold(gold):
        said = read_yes_or_no(shortened(response), question)
        return Score(said, float(said == verdict))
    if wanted := as_quantity(gold):
        given = read_quantity(as_in_gold(shortened(response), gold), question, wanted)
        return Score(str(given), float(given.answers(wanted))) if given else Score(None, 0.0)
    stated = states_phrase(response, gold)
    return Score(None if stated is None else normalised(response), float(bool(stated)))


def figures(results: Sequence[Result]) -> list[Figure]:
    with_gold = tally.scored(results)
    judged = any(result.item.reference for result in results)
    if judged and not with_gold:
        return heron.ratio_figures(results)
    return [
        tally.mean_score("accuracy", with_gold),
        *(tally.outcomes(with_gold) if with_gold else ()),
        *(heron.ratio_figures(results, "category_ratio") if judged else ()),
        *(
            tally.mean_score(name, within, "category")
            for name, within in tally.by_category(with_gold).items()
        ),
    ]


def terms(results: Sequence[Result]) -> list[Term]:
    return tally.score_terms(results) or heron.terms(results)


BENCHMARK = Benchmark("own", "Your own set", load, score, figures, terms)
