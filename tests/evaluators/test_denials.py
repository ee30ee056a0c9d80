import pytest

from evaluators.claims.denials import is_said_absent, mentions

ABSENT = [
    "There is no tower.",
    "There is **no** tall red *tower* in the picture.",
    "I don't see a tower.",
    "The picture does not show any towers.",
    "There is no longer a tower.",
    "There is no sign of the Eiffel Tower.",
    "There are no cranes, boats or towers.",
    "There are no cranes, towers, or boats.",
    "Neither a crane nor a tower is there.",
    "A skyline without a tower.",
    "It is not a tower.",
    "The tower is not visible.",
    "タワーはありません。",
    "タワーやクレーンは写っていません。",
    "タワーの姿はどこにも見えない。",
    "これはタワーではなく、クレーンです。",
]
PRESENT = [
    "There is a tower.",
    "No, there is a tower.",
    "There are no boats near the tower.",
    "There is no crane, but a tower.",
    "There is no crane, the tower is red.",
    "A man with no hat climbs a tower.",
    "The tower is not red.",
    "There is not only a tower.",
    "I cannot tell which tower it is.",
    "タワーがありますが、クレーンはありません。",
    "タワーは赤くありません。",
    "タワーがいくつかあります。",
]


@pytest.mark.parametrize("text", ABSENT + PRESENT)
def test_a_thing_that_is_denied_is_told_from_one_beside_a_denial(text):
    (span,) = mentions(text, "tower") + mentions(text, "タワー")
    assert is_said_absent(text, span) is (text in ABSENT)
