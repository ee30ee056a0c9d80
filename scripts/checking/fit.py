"""Fits evaluators/verification/calibrations.toml on the `tune/` halves."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import tomli_w

from arena.workflows.context import Arena
from evaluators.verification import Caption
from evaluators.verification.built_in import TOPICS, LabelledClaim, calibrations, without_defaults
from evaluators.verification.calibration import FILE, UNMEASURED, WITNESSES, Calibration
from evaluators.verification.thorough import Case, gather
from scripts.checking.examples import BY_WITNESSES, SETS, Example
from scripts.checking.marker import Marker, overlaps
from scripts.checking.recorded import VERIFIER, with_verifiers

MEASURED_AT = "int8@low"
_ROW_KINDS = {"relation": ("action", "position"), "position": ("position", "side"), "caption": tuple(TOPICS)}


def labelled(example: Example, cases: Sequence[Case], marker: Marker) -> Iterator[LabelledClaim]:
    """In a false caption, a claim is false if it is the only one of the wrong kind where the fault is."""
    suspects = [
        case
        for case in cases
        if case.topic in _ROW_KINDS.get(example.kind, (example.kind,))
        and case.topic != "statement"
        and (not example.wrong or any(overlaps(span, example.wrong) for span in case.claim.focus))
    ]
    mentions = marker.mentions(example.caption, example.picture.name) if example.true is None else []
    for case in cases:
        if example.true is None:
            about = [
                each for each in mentions if case.topic == "object" and overlaps(case.claim.span, each.spans)
            ]
            false = not about[-1].true if about else None
        elif example.true or case.topic == "statement":
            false = not example.true
        else:
            false = True if len(suspects) == 1 and suspects[0] is case else None
        yield LabelledClaim(example.picture.name, example.language, example.kind, case, false)


def as_toml(entries: dict[str, Calibration]) -> str:
    heading = "# Written by `python -m scripts.checking.fit`; scripts/checking/README.md has the method.\n\n"
    return heading + tomli_w.dumps({name: without_defaults(each) for name, each in entries.items()})


def gathered(arena: Arena, data: Path, sets: Sequence[str]) -> list[LabelledClaim]:
    everything, nothing = replace(UNMEASURED, measured_at=MEASURED_AT), Calibration({"en": {}})
    marker, rows = Marker(data / "coco-long" / "tune", data / "coco"), list[LabelledClaim]()
    for name in sets:
        # A true caption recurs beside each of its false twins, and counts once.
        examples = {(each.picture, each.caption): each for each in SETS[name](data, "tune")}
        for example, verifier in with_verifiers(arena, [*examples.values()]):
            cases = gather(
                Caption(example.caption), verifier, nothing if name in BY_WITNESSES else everything
            )
            rows += labelled(example, [*cases.values()], marker)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.checking.fit")
    parser.add_argument("data", type=Path, help="with sentences/, coco/, coco-long/, places/ and writing/")
    parser.add_argument("work", type=Path, help="a data folder to work in, or to resume from")
    given = parser.parse_args()
    with Arena(given.work) as arena:
        rows = gathered(arena, given.data, ("sentences", "long_captions", *BY_WITNESSES))
        verifier, witnesses = calibrations(rows, MEASURED_AT)
        model = arena.catalog.resolve(VERIFIER).entry.id
    FILE.write_text(as_toml({model: verifier, WITNESSES: witnesses}), encoding="utf-8")


if __name__ == "__main__":
    main()
