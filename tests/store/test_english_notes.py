from dataclasses import replace

import sqlalchemy as sa

from arena.errors import message
from arena.io.translation import japanese
from arena.records.answers import Actor, ModelIdentity
from arena.records.runs import Exclusion, Run, Selection
from arena.store import schema
from arena.workflows.benchmark.run_result import RunSet

SELECTION = Selection("s", "yomi", "yomi", "", 0)
# As the first release wrote them
ENGLISH = {
    **{"id": "s", "name": "yomi", "benchmark": "yomi", "origin": "", "items": 0},
    **{"starter": False, "limit": None, "seed": 0},
    "excluded": {
        **{"incomplete case": 3, "more than one picture": 1, "no picture": 2},
        **{"no reference answer": 1, "page cannot be obtained": 5, "several pages": 4},
    },
    "warnings": [
        "Loaded 2 items, where the full set has 1,286.",
        "3 pictures could not be read.",
        "1,024 questions lack their picture, so they can be judged but not run.",
        "This source has no caption prompts, so it cannot give ConScore[C].",
        "The task rhyme_selection/kanji was not found.",
        "rhyme_generation has 2 of the 5 wordings.",
        "The wordings of rhyme_generation do not list the same answers in the same order.",
        "kanji_reading_prediction/single has 7 kanji, where the full set has 100.",
        "A wording {that} nobody knows.",
    ],
}


def add(store, selection):
    store.runs.add(Run("run", selection, ModelIdentity("m", "m"), None, Actor("me")), [])


def test_english_notes_come_back_the_same_and_can_be_translated(arena):
    add(arena.store, SELECTION)
    with arena.store._database.write() as connection:
        connection.execute(sa.update(schema.runs).values(selection=ENGLISH))
    selection = arena.store.runs.get("run").selection
    assert vars(RunSet.of(selection)) == ENGLISH
    notes = [*selection.warnings, *(each.reason for each in selection.excluded)]
    assert {each.template for each in notes} <= set(japanese())
    assert selection.warnings[0].values == {"count": "2", "full": "1,286"}


def test_messages_are_stored_whole(arena):
    warning = message("{place}: {problem}", place="a {b}", problem=message("{count} left", count=2))
    selection = replace(SELECTION, warnings=(warning,), excluded=(Exclusion(message("no picture"), 2),))
    add(arena.store, selection)
    assert arena.store.runs.get("run").selection == selection
