"""How often the conflict between a true sentence and its false twin is found, and who is favoured.

python -m scripts.checking.disputes DATA WORK [--half tune] [--recorded-only]
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import combinations, groupby, takewhile
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.workflows.context import Arena
from evaluators.disputes.lining_up import line_up
from evaluators.disputes.points import Point
from evaluators.disputes.weighing import weigh
from evaluators.verification import METHODS, Caption, Finding, Verifier
from scripts.checking.examples import Half, long_captions
from scripts.checking.recorded import NotRecorded, recorded_verifier
from scripts.verification.intervals import ratio

Row = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    """One pair in one order."""

    picture: str
    edit: str
    any_conflict: bool
    found: bool  # a conflict on the changed words of both
    weighed: bool  # it was found, and the replies were at hand
    right: bool | None  # None if no side is favoured


def pairs_in(folder: Path) -> list[tuple[Row, Row]]:
    """The true sentence first, and a picture's pairs together."""
    rows: dict[str, dict[bool, Row]] = defaultdict(dict)
    for row in map(json.loads, (folder / "sentences.jsonl").read_text("utf-8").splitlines()):
        if "pair" in row:
            rows[row["pair"]][row["true"]] = row
    pairs = [(each[True], each[False]) for each in rows.values() if len(each) == 2]
    return sorted(pairs, key=lambda pair: pair[0]["picture"])


def edit_of(row: Row) -> str:
    subset = row.get("subset", "")
    return subset if row["dataset"] == "sugarcrepe" else f"replace ({row['dataset']})"


def changed(row: Row, twin: Row) -> Sequence[Sequence[int]]:
    """As the data has it, or else all between the words with which both start and end."""
    if "changed" in row:
        return list(row["changed"])
    ours, theirs = (re.findall(r"\W+|\w+", each["caption"]) for each in (row, twin))
    return [(_shared(ours, theirs), len(row["caption"]) - _shared(ours[::-1], theirs[::-1]))]


def _shared(ours: Sequence[str], theirs: Sequence[str]) -> int:
    return sum(len(a) for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(ours, theirs, strict=False)))


def is_on_the_change(point: Point, shown: Sequence[Row]) -> bool:
    """Where one sentence only lacks the other's words, it has no range of its own."""
    ranges = [changed(shown[0], shown[1]), changed(shown[1], shown[0])]
    return all(
        not ranges[each.answer]
        or any(each.start < end and start < each.end for start, end in ranges[each.answer])
        for each in point.mentions
    )


def findings_of(pair: Sequence[Row], verifier: Verifier) -> dict[bool, Sequence[Finding]] | None:
    try:
        return {
            row["true"]: METHODS["thorough"].check(Caption(row["caption"]), verifier).findings for row in pair
        }
    except NotRecorded:
        return None


def trials(pair: tuple[Row, Row], verifier: Verifier) -> Iterator[Trial]:
    for shown in (pair, pair[::-1]):
        points = line_up({place: Caption(row["caption"]) for place, row in enumerate(shown)})
        disputes = [point for point in points if point.is_dispute]
        point = next((each for each in disputes if is_on_the_change(each, shown)), None)
        findings, right = findings_of(pair, verifier) if point else None, None
        if point and findings:
            point = weigh(point, {place: findings[row["true"]] for place, row in enumerate(shown)})
            favoured = [each.answer for each in point.mentions if each.version == point.favoured]
            right = shown[favoured[0]]["true"] if favoured else None
        yield Trial(pair[0]["picture"], edit_of(pair[0]), bool(disputes), bool(point), bool(findings), right)


def share(among: Sequence[Trial], holds: Callable[[Trial], bool]) -> str:
    below, above = Counter(t.picture for t in among), Counter(t.picture for t in among if holds(t))
    found = ratio([above[picture] for picture in below], [*below.values()])
    return f"{found.value:.0%} ({found.low:.0%}–{found.high:.0%}) of {len(among)}" if found else "–"


def table(made: Sequence[Trial]) -> Iterator[str]:
    yield "| Edit | Conflict found | Any conflict | Undecided | Right, of those decided |"
    yield "|---|---|---|---|---|"
    for edit in ["replace", "replace_", *sorted({each.edit for each in made}), ""]:
        own = [each for each in made if each.edit.startswith(edit)]
        weighed = [each for each in own if each.weighed]
        cells = (
            {"replace": "All that replace", "replace_": "SugarCrepe's that replace", "": "All"}.get(
                edit, edit
            ),
            share(own, lambda each: each.found),
            share(own, lambda each: each.any_conflict),
            share(weighed, lambda each: each.right is None),
            share([each for each in weighed if each.right is not None], lambda each: bool(each.right)),
        )
        yield f"| {' | '.join(cells)} |"


def long_conflicts(data: Path, half: Half) -> Iterator[str]:
    """Between two models' captions of one picture. Nobody has labelled these, so they are for reading."""
    captions = defaultdict(list)
    for each in long_captions(data, half):
        captions[each.picture].append(each.caption)
    pairs = [pair for own in captions.values() for pair in combinations(own, 2)]
    yield f"Conflicts in {len(pairs)} pairs of long captions:"
    for pair in pairs:
        for point in line_up(dict(enumerate(map(Caption, pair)))):
            if point.is_dispute:
                yield "- " + " against ".join(
                    pair[each.answer][each.start : each.end] for each in point.mentions
                )


def main(
    data: Path,
    work: Path,
    half: Half = "report",
    recorded_only: Annotated[
        bool, typer.Option(help="Weigh only the pairs whose replies are in WORK.")
    ] = False,
) -> None:
    folder = data / "sentences" / half
    made: list[Trial] = []
    with closing(Arena(work)) as arena:
        for picture, pairs in groupby(pairs_in(folder), lambda pair: pair[0]["picture"]):
            verifier = recorded_verifier(arena, folder / picture, recorded_only=recorded_only)
            made += (trial for pair in pairs for trial in trials(pair, verifier))
    print(
        "Each pair counts twice, once in each order. Intervals are 95%, by picture.", *table(made), sep="\n"
    )
    print("", *long_conflicts(data, half), sep="\n")


if __name__ == "__main__":
    typer.run(main)
