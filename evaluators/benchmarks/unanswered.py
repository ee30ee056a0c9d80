"""Items that a model left with no answer by its own doing, as by reasoning until its tokens ran out.

They are wrong. Leaving them out would reward failing on the hard ones, and a rule that guesses at an empty
reply would get some of them right.
"""

from collections.abc import Mapping
from dataclasses import replace

from evaluators.benchmarks import tally
from evaluators.benchmarks.protocol import Benchmark, Item, Result, Score

NO_ANSWER = ""  # as `extracted`, where None is an answer that could not be read
_TOP_MARK = 10.0


def no_answer(benchmark: Benchmark, item: Item) -> Score:
    has_rule = benchmark.score(item, "").value is not None
    return Score(NO_ANSWER, 0.0 if has_rule else None)


def with_lowest_verdicts(benchmark: Benchmark, results: Mapping[int, Result]) -> dict[int, Result]:
    """No judge is asked about such an item. This gives each the worst that a judge could say."""
    if benchmark.judged_by == "heron":
        return _marked_zero(results)
    return _inconsistent(results, benchmark.caption_kind)


def _marked_zero(results: Mapping[int, Result]) -> dict[int, Result]:
    """Against the mean mark of the other references, so that it weighs as much as any item."""
    usual = tally.mean([each.marks[0] for each in results.values() if each.marks]) or _TOP_MARK
    return {
        at: replace(each, marks=(usual, 0.0)) if _is_unanswered(each) and each.item.reference else each
        for at, each in results.items()
    }


def _inconsistent(results: Mapping[int, Result], caption_kind: str | None) -> dict[int, Result]:
    """A missing answer agrees with no caption, and no answer agrees with a missing caption."""
    captions = {each.item.case: each for each in results.values() if each.item.kind == caption_kind}
    refined = False if any(each.consistent_refined is not None for each in results.values()) else None
    found = dict(results)
    for at, each in results.items():
        caption = captions.get(each.item.case)
        if caption and caption is not each and (_is_unanswered(each) or _is_unanswered(caption)):
            found[at] = replace(each, consistent=False, consistent_refined=refined)
    return found


def _is_unanswered(result: Result) -> bool:
    return result.score.extracted == NO_ANSWER
