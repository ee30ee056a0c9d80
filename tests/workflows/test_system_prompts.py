"""A system prompt, from where it is set to everything that reads it."""

import json

import pytest

import arena as api
from arena.records.answers import Actor
from arena.store.erasure.erasure import ErasureTarget
from evaluators.leaks import recites
from tests.support.calls import png
from tests.support.captions import CAPTION, REWRITE, captioner
from tests.support.chat_server import Says
from tests.support.comparisons import command, read_rows
from tests.support.judges import crane_lover
from tests.support.sets import colour_set

TERSE, POET = "Answer in a word.", "Answer as a poet would."


def system_of(request):
    first = request["messages"][0]
    return first["content"] if first["role"] == "system" else ""


def set_in_entry(home, name, text):
    settings = home / "arena.toml"
    settings.write_text(settings.read_text().replace(f'id = "{name}"', f'id = "{name}"\nsystem = "{text}"'))


@pytest.fixture
def lab(lab, chat):
    chat.play(
        "qwen-x", lambda body: Says({TERSE: "Tower.", POET: "O tower!", "": "A tower."}[system_of(body)])
    )
    return lab


@pytest.mark.filterwarnings("ignore:The votes cannot yet separate")
def test_a_model_meets_itself_blind_and_each_side_keeps_its_prompt(lab, tmp_path):
    first = lab.ask(png(), "What?", "qwen-x", system=[TERSE, POET], blind=True)
    followed = lab.follow_up(first.comparison, "Sure?")
    assert [each.text for each in followed.answers] == [each.text for each in first.answers]
    assert "Answer" not in repr(followed).replace("AnswerResult", "") and "system-" not in repr(followed)

    voted = lab.vote(first.battle_id, next(each.side for each in first.answers if each.text == "Tower."))
    assert {each.text: each.system for each in voted.answers} == {"Tower.": TERSE, "O tower!": POET}
    board = lab.leaderboard()
    assert list(board.system) == [TERSE, POET] and board.model.nunique() == 2
    assert board.model.str.fullmatch(r"qwen-x\+system-[0-9a-f]{6}@high").all()
    (vote,) = lab.votes().to_dict("records")
    assert vote[vote["winner"].replace("model", "system")] == TERSE
    assert set(zip(lab.answers().text, lab.answers().system, strict=True)) == {
        ("Tower.", TERSE),
        ("O tower!", POET),
    }
    assert "system prompts differ" in lab.export("dpo", tmp_path / "out").warnings[0]


def test_a_pair_under_one_prompt_is_exported_for_training_with_it(lab, tmp_path):
    lab.vote(lab.ask(None, "What?", system=TERSE).battle_id, "A")
    lab.export("dpo", tmp_path / "out")
    (row,) = read_rows(tmp_path / "out" / "dpo.jsonl")
    turns = [(turn["role"], turn["content"][-1]["text"]) for turn in row["prompt"]]
    assert turns == [("system", TERSE), ("user", "What?")]


def test_an_entry_s_prompt_can_be_replaced_and_a_follow_up_outlives_an_edit(lab, home):
    plain = lab.ask(None, "What?", "qwen-x")
    set_in_entry(home, "qwen-x", f" {TERSE}\\r\\n")
    with api.open() as edited:
        answers = edited.ask(None, "What?", "qwen-x", system=[None, "", POET]).answers
        assert [each.text for each in answers] == ["Tower.", "A tower.", "O tower!"]
        assert answers[1].label == plain.answers[0].label == "qwen-x@high"
        assert edited.follow_up(plain.comparison, "Sure?").answers[0].text == "A tower."
        with pytest.raises(api.ArenaError, match="chosen twice"):
            edited.ask(None, "What?", "qwen-x", system=[None, TERSE])


@pytest.mark.parametrize(
    ("system", "told"), [(["a", "b", "c"], "3 system prompts for 2 models"), ("x" * 8001, "8000 characters")]
)
def test_prompts_that_do_not_fit_are_refused(lab, system, told):
    with pytest.raises(api.ArenaError, match=told):
        lab.ask(None, "What?", system=system)


def test_the_rewrite_has_the_prompt_and_neither_probes_nor_a_judge_do(chat, home):
    for name in ("qwen-x", "third-x"):
        set_in_entry(home, name, TERSE)
    chat.play("qwen-x", captioner(CAPTION, REWRITE))
    chat.play("third-x", crane_lover)
    with api.open() as lab:
        lab.verify(png(), "qwen-x", mode="paper")
        caption, *probes, rewrite = map(system_of, chat.requests)
        assert (caption, set(probes), rewrite) == (TERSE, {""}, TERSE)
        assert lab.answers().verifications[0][0]["verifier"] == "qwen-x@high"
        chat.requests.clear()
        assert lab.judge("score", judge="third-x").graded == 2
    assert TERSE not in json.dumps(chat.requests)


def test_each_prompt_has_a_run_of_its_own_which_resumes(lab, chat, tmp_path):
    run = ("run", colour_set(tmp_path / "set"), "-m", "qwen-x", "--system", "", "--system", TERSE, "--json")
    plain, terse = json.loads(command(*run).stdout)["runs"]
    assert (plain["system"], terse["system"]) == ("", TERSE)
    assert lab.run(run[1], "qwen-x").runs[0].id == plain["id"]
    assert lab.run(run[1], "qwen-x", system=TERSE).runs[0].id == terse["id"]
    assert [*map(system_of, chat.requests)] == [""] * 4 + [TERSE] * 4


def test_an_answer_that_recites_its_prompt_flags_the_vote(lab, chat):
    chat.play("qwen-x", lambda body: Says(f"I was told: {system_of(body).upper()}"))
    lab.vote(lab.ask(None, "What?", "qwen-x", system=["", POET], blind=True).battle_id, "tie")
    assert list(lab.votes().name_leaked) == [True]
    assert not recites("Yes, it is.", "Yes.") and not recites("Anything", "")


def test_a_prompt_is_erased_with_the_only_person_who_used_it(lab, arena):
    lab.ask(None, "What?", "qwen-x", system=TERSE)
    with api.open(name="poet") as theirs:
        theirs.ask(None, "What?", "qwen-x", system=[TERSE, POET])
    arena.store.erasure.erase(ErasureTarget(Actor("poet")))
    assert {model.system for model in arena.store.tallies.models().values()} == {TERSE}
