"""ConScore[D], from the gold answers, and ConScore[C], from a judge's verdicts. All in percent."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from evaluators.benchmarks import tally
from evaluators.benchmarks.protocol import Figure, Result, Term

YES_NO, CHOICES, SHORT, CAPTION = "N/Y", "Choices", "Q/A", "Caption"
TYPES = {YES_NO: "yes_no", CHOICES: "choice", SHORT: "short_answer"}  # the discriminative ones
CAPABILITIES = {
    "sensation": ("count", "color", "scene", "poster", "attribute_recognition", "ocr", "position"),
    "cognition": ("calculation", "code", "translation", "math", "cross_instance_reason", "attribute_reason"),
    "knowledge": ("celebrity", "chemistry", "physics", "biology", "landmark", "artwork"),
}

Outcome = Callable[[Result], float | None]
Overall = Callable[[Sequence[Result], list[Figure]], tuple[float | None, int]]  # also given each type's share


def figures(results: Sequence[Result]) -> list[Figure]:
    asked = [result for result in results if result.item.kind in TYPES]
    categories = tally.by_category(asked)
    d = _measure("d", asked, categories, attrgetter("score.value"), _all_right)
    c = _measure("c", asked, categories, attrgetter("consistent"), _mean_of_types)
    can_be_judged = len(asked) < len(results) or any(figure.count for figure in c)
    found = [d[0], c[0], tally.unreadable(asked), *(figure for figure in d[1:] if figure.count)]
    found += c[1:] if can_be_judged else []
    if any(result.consistent_refined is not None for result in asked):
        found += _measure("c_refined", asked, categories, attrgetter("consistent_refined"), _mean_of_types)
    return sorted(found, key=lambda figure: bool(figure.section))


def _measure(
    letter: str, asked: list[Result], categories: dict[str, list[Result]], outcome: Outcome, overall: Overall
) -> list[Figure]:
    """The overall figure pools cases, but a capability's is the plain mean of its categories'."""
    types = _shares(asked, outcome, f"{letter}_question_type")
    shares = {name: _shares(within, outcome, "") for name, within in categories.items()}
    wholes = {
        name: Figure(name, *overall(within, shares[name]), f"{letter}_category", "percent")
        for name, within in categories.items()
    }
    found = [Figure(f"conscore_{letter}", *overall(asked, types), unit="percent"), *types, *wholes.values()]
    for capability, members in CAPABILITIES.items():
        if present := [name for name in members if name in categories]:
            found.append(_mean(capability, [wholes[name] for name in present], f"{letter}_capability"))
            parts = tally.grouped((share for name in present for share in shares[name]), attrgetter("name"))
            found += [_mean(f"{capability}_{n}", p, f"{letter}_capability_type") for n, p in parts.items()]
    return found


def _shares(results: Sequence[Result], outcome: Outcome, section: str) -> list[Figure]:
    kinds = tally.grouped(results, attrgetter("item.kind"))
    shares = []
    for kind in (kind for kind in TYPES if kind in kinds):
        known = [100.0 * value for value in map(outcome, kinds[kind]) if value is not None]
        shares.append(Figure(TYPES[kind], tally.mean(known), len(known), section, "percent"))
    return shares


def _mean(name: str, parts: list[Figure], section: str) -> Figure:
    value = tally.mean([part.value for part in parts if part.value is not None])
    return Figure(name, value, sum(part.count for part in parts), section, "percent")


def _all_right(results: Sequence[Result], _: list[Figure]) -> tuple[float | None, int]:
    cases = [100.0 * all(marks.values()) for marks in _complete_cases(results).values()]
    return tally.mean(cases), len(cases)


def _mean_of_types(_: Sequence[Result], types: list[Figure]) -> tuple[float | None, int]:
    values = [share.value for share in types if share.value is not None]
    return (tally.mean(values), max(share.count for share in types)) if len(values) == 3 else (None, 0)


def _complete_cases(results: Sequence[Result]) -> dict[str, dict[str, bool]]:
    """Whether each type was answered rightly, for the cases that have all three."""
    cases: dict[str, dict[str, bool]] = {}
    for result in results:
        if result.item.kind in TYPES:
            cases.setdefault(result.item.case, {})[result.item.kind] = result.score.value == 1
    return {case: marks for case, marks in cases.items() if len(marks) == len(TYPES)}


def terms(results: Sequence[Result]) -> list[Term]:
    return [Term(case, float(all(marks.values()))) for case, marks in _complete_cases(results).items()]


def contradictions(results: Sequence[Result]) -> set[str]:
    mixed = {case for case, marks in _complete_cases(results).items() if len(set(marks.values())) > 1}
    return {result.item.id for result in results if result.item.case in mixed}
