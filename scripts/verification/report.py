"""A Markdown table of the objects that each setting's captions name, with intervals paired by picture."""

from collections.abc import Sequence

from scripts.checking.marker import Marker
from scripts.verification.intervals import ratio
from scripts.verification.trials import DEFAULT, UNREFINED, Trial

Counts = dict[str, list[int]]  # by setting, for each picture


def table(trials: Sequence[Trial], marker: Marker) -> str:
    settings = [*trials[0].captions]

    def objects(*, true: bool) -> Counts:
        def count(trial: Trial, setting: str) -> int:
            return sum(each.true == true for each in marker.mentions(trial.captions[setting], trial.picture))

        return {setting: [count(trial, setting) for trial in trials] for setting in settings}

    words = {setting: sum(len(each.captions[setting].split()) for each in trials) for setting in settings}
    rows = [
        ["", *settings],
        ["---"] * (len(settings) + 1),
        *_rows("False objects", objects(true=False)),
        *_rows("True objects", objects(true=True)),
        ["Words a caption", *(f"{total / len(trials):.0f}" for total in words.values())],
    ]
    heading = f"{len(trials)} pictures, {trials[0].model}, up to {trials[0].max_tokens} tokens.\n\n"
    return heading + "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _rows(title: str, counts: Counts) -> list[list[str]]:
    def against(baseline: str) -> list[str]:
        left_out = (UNREFINED, baseline)
        return ["" if name in left_out else _change(own, counts[baseline]) for name, own in counts.items()]

    return [
        [title, *(str(sum(own)) for own in counts.values())],
        ["Change a caption, from unrefined", *against(UNREFINED)],
        ["Change a caption, from the default", *against(DEFAULT)],
    ]


def _change(after: Sequence[int], before: Sequence[int]) -> str:
    found = ratio([a - b for a, b in zip(after, before, strict=True)], [1] * len(after))
    assert found
    return f"{found.value:+.2f} ({found.low:+.2f} to {found.high:+.2f})"
