"""The instruments that measure self-verification: pictures, checker, scoring and intervals."""

import pytest

from evaluators.verification import Finding
from scripts.verification import report, shapes, trials, truth
from scripts.verification.checker import check
from scripts.verification.intervals import Estimate, ratio
from scripts.verification.scoring import Tally, score
from scripts.verification.shapes import Group
from scripts.verification.trials import Attempt, Trial

THINGS = truth.of_shapes([Group("star", "yellow", 3), Group("square", "purple", 1)])


def marks(caption, things=THINGS):
    return {f"{claim.value} {claim.subject}".strip(): claim.true for claim in check(caption, things)}


def test_a_seed_fixes_the_picture():
    assert shapes.contents(1) == (
        Group("heart", "red", 2),
        Group("circle", "yellow", 3),
        Group("square", "purple", 2),
    )
    assert shapes.draw(1).tobytes() == shapes.draw(1).tobytes() != shapes.draw(2).tobytes()


def test_the_pixels_hold_the_stated_contents():
    image = shapes.draw(1)
    cells = [image.getpixel((x, y)) for x in range(64, 512, 128) for y in range(64, 512, 128)]
    red, yellow, purple, white = (224, 24, 24), (248, 220, 0), (128, 32, 184), (255, 255, 255)
    assert [cells.count(colour) for colour in (red, yellow, purple, white)] == [2, 3, 2, 9]


def test_no_reported_picture_is_tuned_on():
    assert len(shapes.REPORTING_SEEDS) >= 30
    assert not set(shapes.REPORTING_SEEDS) & set(shapes.TUNING_SEEDS)


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("Three yellow stars.", {"star": True, "yellow star": True, "3 star": True}),
        ("2 small red star shapes", {"star": True, "red star": False, "2 star": False}),
        ("A blue circle.", {"circle": False, "blue circle": False}),
        ("The square is violet and red.", {"square": True, "purple square": True, "red square": False}),
        ("On a black background.", {"black background": False}),
        ("There are no circles or hearts, but a star.", {"star": True}),
        ("A circle is not visible.", {}),
        ("A cheerful rectangle, a starfish and a dog.", {}),
        ("Two stars are on the left.", {"star": True}),
        ("Four stars are on the left.", {"star": True, "4 star": False}),
        ("The tip of the star is red.", {"star": True}),
        ("", {}),
    ],
)
def test_claims_are_marked(caption, expected):
    assert marks(caption) == expected


def test_a_repeated_claim_counts_once_and_keeps_its_offsets():
    found = check("A red star. The Star is red.", THINGS)
    assert [claim.spans for claim in found] == [((6, 10), (16, 20)), ((2, 5), (24, 27))]


CAPTION = "Two large yellow stars and a red circle."
ATTEMPT = Attempt(
    (
        Finding("count", 0, 22, 0.5, "Are there two large yellow stars?", "unsure"),
        Finding("attribute", 4, 22, 0.5, "Are the stars large?", "refuted"),
        Finding("object", 33, 39, 0.5, "Is there a circle in the picture?", "refuted"),
    ),
    "Two stars and a square.",
    "rewritten",
    2.0,
)


def test_a_flag_reaches_only_the_claims_that_it_is_about():
    result = score(CAPTION, ATTEMPT, THINGS)
    assert result.true == Tally(original=2, refuted=0, doubted=0, kept=1, final=2)
    assert result.false == Tally(original=3, refuted=2, doubted=3, kept=1, final=1)


def test_stored_trials_give_the_table(tmp_path):
    path = tmp_path / "results.jsonl"
    assert trials.load(path) == {}
    trials.append(path, Trial("a", CAPTION, 5.0, {"Thorough": ATTEMPT}))
    table = report.table(list(trials.load(path).values()), {"a": THINGS})
    assert "| False claims in final captions | 3 | 1 |" in table
    assert "| **Change in false claims** | +0% (+0 to +0) | -67% (-67 to -67) |" in table


def test_intervals():
    assert ratio([1, 2, 3], [2, 4, 6]) == Estimate(0.5, 0.5, 0.5)
    # Ten fair coins: the binomial's 2.5% and 97.5% points are 2 and 8.
    assert ratio([0, 1] * 5, [1] * 10) == Estimate(0.5, 0.2, 0.8)
    assert ratio([1, 0], [2, 0]) == Estimate(0.5, 0.5, 0.5)
    assert ratio([0, 0], [0, 0]) is None
