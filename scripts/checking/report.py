"""Checks the captions of one half with today's calibration, and prints the figures."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.workflows.context import Arena
from evaluators.benchmarks.tally import grouped
from evaluators.verification import METHODS, Caption, CheckedCaption
from evaluators.verification.calibration import Calibration
from evaluators.verification.thorough import gather
from scripts.checking.examples import BY_WITNESSES, SETS, Example
from scripts.checking.figures import Outcome, doubt_auroc, share
from scripts.checking.marker import Marker
from scripts.checking.recorded import with_verifiers
from scripts.verification.intervals import Estimate, ratio

_NO_OPINION = 0.5  # stands for the doubt of a claim that was not found, or not checked


@dataclass(frozen=True)
class Checked:
    example: Example
    result: CheckedCaption

    @property
    def outcome(self) -> Outcome:
        """A caption's doubt is that of its most doubtful claim. One that is flagged counts as changed."""
        doubts = (each.doubt for each in self.result.findings if each.doubt is not None)
        kept = self.result.repaired == self.example.caption and not self.result.flagged
        return Outcome(
            self.example.picture.name, bool(self.example.true), kept, max(doubts, default=_NO_OPINION)
        )


def _shown(found: Estimate | None, style: str = ".1%") -> str:
    return f"{found.value:{style}} ({found.low:{style}} to {found.high:{style}})" if found else ""


def _line(title: str, outcomes: Sequence[Outcome]) -> str:
    false = sum(not each.true for each in outcomes)
    changed = (_shown(share(outcomes, true=true, kept=False)) for true in (True, False))
    cells = (title, f"{len(outcomes) - false} / {false}", _shown(doubt_auroc(outcomes), ".2f"), *changed)
    return f"| {' | '.join(cells)} |"


def _of_captions(checked: Sequence[Checked]) -> Iterator[str]:
    def lines(title: str, own: Sequence[Checked]) -> str:
        once = {(each.example.picture, each.example.caption): each for each in own}  # a true caption recurs
        return _line(title, [each.outcome for each in once.values()])

    for dataset, own in grouped(checked, lambda each: each.example.dataset).items():
        yield lines(dataset, own)
        if len(kinds := grouped(own, lambda each: each.example.kind)) > 1:
            yield from (lines(f"{dataset}: {kind}", some) for kind, some in sorted(kinds.items()))
    if people := [
        each for each in checked if each.example.language == "ja" and each.example.kind == "caption"
    ]:
        yield lines("all true Japanese captions", people)


def _of_long_captions(checked: Sequence[Checked], marker: Marker) -> Iterator[str]:
    outcomes = []
    for each in checked:
        name = each.example.picture.name
        left = {mention.name for mention in marker.mentions(each.result.repaired, name)}
        outcomes += [
            Outcome(name, m.true, m.name in left) for m in marker.mentions(each.example.caption, name)
        ]
    pictures = grouped(checked, lambda each: each.example.picture.name).values()
    after = [sum(len(each.result.repaired) for each in own) for own in pictures]
    before = [sum(len(each.example.caption) for each in own) for own in pictures]
    false = sum(not each.true for each in outcomes)
    yield f"{len(checked)} long captions, with {len(outcomes) - false} true and {false} false objects"
    yield f"False objects gone: {_shown(share(outcomes, true=False, kept=False))}"
    yield f"True objects kept: {_shown(share(outcomes, true=True, kept=True))}"
    yield f"Text kept: {_shown(ratio(after, before))}"


def _of_a_witness(arena: Arena, examples: Sequence[Example]) -> Iterator[str]:
    """By the claims of its own kind alone."""
    outcomes, supported = dict[str, list[Outcome]](), dict[str, list[Outcome]]()
    for example, verifier in with_verifiers(arena, examples):
        cases = gather(Caption(example.caption), verifier, Calibration({"en": {}})).values()
        own = [case for case in cases if case.topic == example.kind]
        doubt = max((case.doubt for case in own if case.doubt is not None), default=_NO_OPINION)
        verdicts, title = {case.verdict for case in own}, f"{example.dataset}, {example.language}"
        name, true = example.picture.name, bool(example.true)
        outcomes.setdefault(title, []).append(Outcome(name, true, "refuted" not in verdicts, doubt))
        supported.setdefault(title, []).append(Outcome(name, true, verdicts == {"supported"}))
    for title, found in outcomes.items():
        true_ones, false_ones = (_shown(share(supported[title], true=t, kept=True)) for t in (True, False))
        yield f"{_line(title, found)} supported: {true_ones} of the true, {false_ones} of the false"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.checking.report")
    parser.add_argument("data", type=Path, help="with sentences/, coco/, coco-long/, places/ and writing/")
    parser.add_argument("work", type=Path, help="a data folder to work in, or to resume from")
    parser.add_argument("--half", choices=("tune", "report"), default="report")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    given = parser.parse_args()
    print("| | True / false | AUROC | True changed | False changed |\n|---|---|---|---|---|")
    with Arena(given.work) as arena:
        for name in given.sets:
            examples = [*SETS[name](given.data, given.half)]
            if name in BY_WITNESSES:
                print(*_of_a_witness(arena, examples), sep="\n", flush=True)
                continue
            checked = [
                Checked(example, METHODS["thorough"].check(Caption(example.caption), verifier))
                for example, verifier in with_verifiers(arena, examples)
            ]
            marker = Marker(given.data / "coco-long" / given.half, given.data / "coco")
            lines = _of_long_captions(checked, marker) if name == "long_captions" else _of_captions(checked)
            print(*lines, sep="\n", flush=True)


if __name__ == "__main__":
    main()
