"""Two runs compared by the share of answers with a hallucination, and by how much true content they have."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from arena.errors import ArenaError, Message, message
from arena.store import Store
from arena.workflows.benchmark.diff_result import ScoreChange, TrueContent
from arena.workflows.benchmark.markers import Marker, Reading, markers_of
from arena.workflows.benchmark.measures import EntryPair
from evaluators.benchmarks.protocol import Term
from evaluators.benchmarks.statistics import LEVEL, PicturesByCase, paired_test, sign_flip_test

# Taking out a false claim may take a true one with it, as the sofa goes with "a dog on a sofa".
_TOLERATED_LOSS = 0.1  # of the baseline's true content


@dataclass(frozen=True)
class Hallucinations:
    marker: Marker | None  # None if no one verifier or judge has read both answers to an item
    markers: list[Marker]  # all that have read either run
    choices: list[str]  # those that have read both
    pictures: PicturesByCase

    @property
    def judge(self) -> str | None:
        return self.marker.name if self.marker else None

    def _read(self, pairs: Sequence[EntryPair]) -> list[tuple[str, Reading, Reading]]:
        """With its case, each item that has a reading in both runs."""
        found = ((pair[0].stored.item.case, _readings(self.marker, pair)) for pair in pairs)
        return [(case, *readings) for case, readings in found if readings]

    def change(self, pairs: Sequence[EntryPair]) -> ScoreChange | None:
        read = self._read(pairs)
        before = [Term(case, float(bool(old.wrong))) for case, old, _ in read]
        after = [Term(case, float(bool(new.wrong))) for case, _, new in read]
        test = paired_test(after, before, self.pictures)
        return ScoreChange.of(_mean(before), _mean(after), test) if test else None

    def moves(self, pairs: Sequence[EntryPair]) -> list[int | None]:
        found = (_readings(self.marker, pair) for pair in pairs)
        return [bool(both[0].wrong) - bool(both[1].wrong) if both else None for both in found]

    def true_content(self, pairs: Sequence[EntryPair]) -> TrueContent | None:
        read = self._read(pairs)
        # A judge also reads short answers and other languages, in which no claims are found.
        judged = bool(self.marker and self.marker.is_judge)
        by_sentence = judged and not any(old.true_claims for _, old, _ in read)

        def term(case: str, reading: Reading) -> Term:
            return Term(case, reading.true_sentences if by_sentence else reading.true_claims)

        before, after = [term(case, old) for case, old, _ in read], [term(case, new) for case, _, new in read]
        if (test := paired_test(after, before, self.pictures)) is None:
            return None
        p_value = sign_flip_test(after, before, self.pictures)
        return TrueContent(
            unit="sentences" if by_sentence else "claims",
            baseline=_mean(before),
            candidate=_mean(after),
            difference=test.difference,
            p_value=p_value,
            fell=p_value < LEVEL and _mean(after) < (1 - _TOLERATED_LOSS) * _mean(before),
        )

    def unread(self, pairs: Sequence[EntryPair]) -> int:
        return len(pairs) - len(self._read(pairs))

    def notes(self, pairs: Sequence[EntryPair]) -> Iterator[Message]:
        if not self.markers:
            yield message("To compare hallucinations, audit both runs, or have a judge mark their spans.")
        elif self.marker is None:
            yield message(
                "Hallucinations are compared under one verifier and calibration, or one judge, and none has "
                "read both runs. Baseline: {baseline}. Candidate: {candidate}. Audit both with one verifier, "
                "which asks nothing twice.",
                baseline=self._readers(pairs, 0),
                candidate=self._readers(pairs, 1),
            )
        elif unread := self.unread(pairs):
            yield message(
                "Left out, as a check or a judgment failed or is missing: {count} of {total} items.",
                count=unread,
                total=len(pairs),
            )

    def _readers(self, pairs: Sequence[EntryPair], side: int) -> str:
        return "; ".join(each.name for each in self.markers if _has_read(each, pairs, side)) or "–"


def hallucinations(
    store: Store, pairs: Sequence[EntryPair], pictures: PicturesByCase, judge: str | None
) -> Hallucinations:
    """By the verifier or judge that is named, or else by the one that has read most of the pairs."""
    markers = markers_of(store, {entry.answer_id or "" for pair in pairs for entry in pair})
    covered = {each.name: sum(_readings(each, pair) is not None for pair in pairs) for each in markers}
    shared = [
        each for each in markers if covered[each.name] and all(_has_read(each, pairs, s) for s in (0, 1))
    ]
    meant = [each for each in shared if judge in (None, each.name, *each.short_names)]
    if judge and shared and len(meant) != 1:
        raise ArenaError(
            "'{given}' is not one judge here. Name one of these judges: {known}.",
            given=judge,
            known="; ".join(each.name for each in meant or shared),
        )
    marker = max(meant, key=lambda each: (covered[each.name], each.latest), default=None)
    return Hallucinations(marker, markers, sorted(each.name for each in shared), pictures)


def _has_read(marker: Marker, pairs: Sequence[EntryPair], side: int) -> bool:
    """A few answers that say nothing do not make a run that it never saw one that it has read."""
    readings = [marker.readings.get(pair[side].answer_id or "") for pair in pairs]
    return all(readings) or any(reading.asked for reading in readings if reading)


def _readings(marker: Marker | None, pair: EntryPair) -> tuple[Reading, Reading] | None:
    old, new = (marker.readings.get(entry.answer_id or "") if marker else None for entry in pair)
    return (old, new) if old and new else None


def _mean(terms: Sequence[Term]) -> float:
    return fmean(term.numerator for term in terms)
