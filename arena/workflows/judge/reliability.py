"""How each judge behaves, whatever people think: what it left ungraded, and how steady it is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from arena.records.judgments import Status
from arena.store.judging.judgments import JudgmentOutcome
from evaluators.judging.prompts import JudgmentKind
from evaluators.judging.replies import Verdict


@dataclass(frozen=True)
class Conduct:
    judge: str
    kind: JudgmentKind
    graded: int
    ungraded: dict[Status, int]
    flip_rate: float | None  # pairwise verdicts that changed with the order
    shown_first_rate: float | None  # of the single replies with a winner, those for the answer shown first
    dropped_quotes: int
    repeated: int  # targets judged more than once
    changed_rate: float | None  # of those, the share whose verdict was not always the same
    score_deviation: float | None  # the mean standard deviation of a target's scores

    @property
    def line(self) -> str:
        """As a terminal or a notebook shows it."""
        facts = [f"{self.graded} graded", *(f"{count} {status}" for status, count in self.ungraded.items())]
        if self.flip_rate is not None:
            facts.append(f"{self.flip_rate:.0%} flip with the order")
        if self.dropped_quotes:
            facts.append(f"{self.dropped_quotes} quotes not found")
        if self.changed_rate is not None:
            facts.append(f"{self.changed_rate:.0%} of {self.repeated} change on repeating")
        if self.score_deviation is not None:
            facts.append(f"scores vary by {self.score_deviation:.2f}")
        return f"{self.judge}: {', '.join(facts)}"


def conduct(judgments: Iterable[JudgmentOutcome]) -> list[Conduct]:
    groups: defaultdict[tuple[str, JudgmentKind], list[JudgmentOutcome]] = defaultdict(list)
    for judgment in judgments:
        groups[judgment.judge, judgment.kind].append(judgment)
    return [_summary(*key, group) for key, group in sorted(groups.items())]


def _summary(judge: str, kind: JudgmentKind, judgments: Sequence[JudgmentOutcome]) -> Conduct:
    by_target: defaultdict[object, list[Verdict]] = defaultdict(list)
    for judgment in judgments:
        if judgment.verdict:
            by_target[judgment.target].append(judgment.verdict)
    verdicts = [verdict for each in by_target.values() for verdict in each]
    repeated = [each for each in by_target.values() if len(each) > 1]
    orders = [
        pair for verdict in verdicts for pair in zip(verdict.orders, ("model_a", "model_b"), strict=False)
    ]
    scores = [[verdict.score for verdict in each if verdict.score is not None] for each in repeated]
    return Conduct(
        judge=judge,
        kind=kind,
        graded=len(verdicts),
        ungraded=dict(Counter(judgment.status for judgment in judgments if not judgment.verdict)),
        flip_rate=_mean([verdict.flipped for verdict in verdicts if verdict.orders]),
        shown_first_rate=_mean([winner == first for winner, first in orders if winner.startswith("model")]),
        dropped_quotes=sum(verdict.dropped for verdict in verdicts),
        repeated=len(repeated),
        changed_rate=_mean([len(set(map(_substance, each))) > 1 for each in repeated]),
        score_deviation=_mean([stdev(each) for each in scores if each]),
    )


def _substance(verdict: Verdict) -> object:
    spans = tuple((span.start, span.end, span.type) for span in verdict.spans)
    return verdict.winner, verdict.score, verdict.reference_score, verdict.consistent, spans


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
