"""Several triggers and several rounds, for one caption and for a run."""

import json

import pytest

from arena.errors import ArenaError
from arena.records.ids import derived_id
from tests.support.captions import add_picture, answering, captioner, prompt_of
from tests.support.chat_server import Fails, Says
from tests.support.comparisons import command

NO_DOG = answering({"dog": "No"})
TOLD = 'You were asked: "Is there {} in the picture?" You answered: "{}" '


@pytest.fixture
def picture(arena, tmp_path):
    add_picture(arena, tmp_path)
    return tmp_path / "night.png"


@pytest.fixture
def verify(lab, chat, picture):
    def verify(*captions, checker=NO_DOG, **how):
        chat.play("qwen-x", captioner(*captions, checker=checker))
        return lab.verify(picture, "qwen-x", prompt="Describe it.", **how)

    return verify


def test_the_default_prompt_is_the_papers(verify, chat):
    verify("A dog and a cat.", "A cat.", mode="paper")
    expected = TOLD.format("dog", "No") + "With that in mind, try again. Describe it."
    assert [*map(prompt_of, chat.requests)][1:] == ["Is there dog in the picture?", expected]


def test_several_triggers_are_distinct_words_and_lead_to_one_rewrite(verify, chat):
    result = verify("A dog, a dog, a cat and a cow.", "A cat.", mode="paper", triggers=2)
    told = TOLD.format("dog", "No") + TOLD.format("cat", "Yes")
    assert prompt_of(chat.requests[-1]) == told + "With that in mind, try again. Describe it."
    assert (len(chat.requests), result.refined) == (4, "A cat.")


def test_a_later_round_asks_something_new_and_recalls_the_earlier_answers(verify, chat):
    result = verify("A dog.", "A dog and a cat.", "A dog, a cat and a cow.", mode="paper", rounds=2)
    assert prompt_of(chat.requests[-1]).startswith(TOLD.format("dog", "No") + TOLD.format("cat", "Yes"))
    assert [each.caption for each in result.passes] == ["A dog.", "A dog and a cat."]
    last = result.passes[-1]
    assert (result.refined, last.survivors, last.unchecked) == ("A dog, a cat and a cow.", ("dog",), ("cow",))


@pytest.mark.parametrize(
    "rewrite", [Says("A cat.", probability=0.99), "A dog.", "Il y a un chat dans la rue."]
)
def test_rounds_end_when_nothing_is_left_to_ask(verify, chat, rewrite):
    result = verify("A dog.", rewrite, mode="paper", rounds=5)
    assert (result.outcome, len(chat.requests)) == ("rewritten", 3)


def test_a_later_round_that_fails_is_a_failure(verify):
    result = verify("A dog.", "A cat.", Fails(400), mode="paper", rounds=2)
    assert (result.outcome, result.checked) == ("failed", False)


def test_thorough_mode_checks_its_own_repair(chat, picture):
    chat.play("qwen-x", captioner("There is a tower. There are fireworks."))
    result = json.loads(command("verify", picture, "-m", "qwen-x", "--rounds", 3, "--json").stdout)
    assert [each["caption"] for each in result["passes"]][1:] == ["There is a tower."]
    assert (result["outcome"], result["refined"]) == ("rewritten", "There is a tower.")


def test_a_setting_that_would_do_nothing_is_refused(lab, verify):
    with pytest.raises(ArenaError, match="Only paper mode"):
        verify("A dog.", triggers=3)
    with pytest.raises(ArenaError, match="Add --refine"):
        lab.run("starter-conbench", "qwen-x", rounds=2)


def test_runs_that_are_refined_differently_stay_apart(lab, arena, chat, tmp_path):
    chat.play("qwen-x", captioner("A dog, a cat and a cow."))
    given = (
        "run",
        "starter-conbench",
        "-m",
        "qwen-x",
        "--limit",
        1,
        "--refine",
        "--official",
        tmp_path / "out",
    )
    for more, calls in (((), 6), (("--triggers", 3), 4), (("--rounds", 2), 4)):
        chat.requests.clear()
        command(*given, *more)
        assert len(chat.requests) == calls
    first, *_ = runs = arena.store.runs.all()
    assert [run.refine for run in runs] == ["paper", "paper triggers=3", "paper rounds=2"]
    assert first.id == derived_id("run", first.selection.id, first.model.id, 1024, 0.0, 0, "paper", "")
    assert len([*(tmp_path / "out").iterdir()]) == 3
