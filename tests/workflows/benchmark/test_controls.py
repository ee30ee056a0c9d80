"""Control runs: what they are shown, what they tell, and where they must not turn up."""

import base64
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import arena as api
from arena.errors import ArenaError
from arena.exchange.imports.captions import read_captions
from arena.exchange.imports.imported import unwatched
from arena.exchange.imports.own_set import keep_set
from arena.records.annotations import Queue
from arena.records.runs import StoredItem
from arena.workflows.audit.captions import CaptionSource
from arena.workflows.benchmark.controls import stand_ins
from arena.workflows.benchmark.run_battles import blind_battles
from arena.workflows.benchmark.running import control_for
from arena.workflows.benchmark.scoreboard import Scoreboard, matching
from arena.workflows.benchmark.sets import SetChoice
from arena.workflows.check.checking import CheckPlan, check_caption
from arena.workflows.label.queues import create_queue
from arena.workflows.look.retesting import writers_of
from arena.workflows.rank.profiles import profiles
from evaluators.benchmarks.protocol import Item
from tests.support.chat_server import Fails, Says
from tests.support.comparisons import ME, command, read_rows
from tests.support.sets import colour_set

PRIMARIES = ("red", "lime", "blue")


def seer(body):
    """Names the colour that it is shown, and guesses red when it is shown none."""
    content = body["messages"][-1]["content"]
    if isinstance(content, str):
        return Says("red")
    data = base64.b64decode(content[0]["image_url"]["url"].partition(",")[2])
    pixel = Image.open(io.BytesIO(data)).convert("RGB").getpixel((0, 0))
    return Says(PRIMARIES[pixel.index(max(pixel))])


@pytest.fixture
def lab(lab, chat):
    chat.play("qwen-x", seer)
    return lab


@pytest.fixture
def shared(tmp_path):
    """Four questions on each of three pictures."""
    rows = ["picture,question,answer,category"]
    for colour in PRIMARIES:
        Image.new("RGB", (40, 40), colour).save(tmp_path / f"{colour}.png")
        category = "warm" if colour == "red" else "cool"
        rows += [f"{colour}.png,Colour {len(rows) + n}?,{colour},{category}" for n in range(4)]
    (tmp_path / "shared.csv").write_text("\n".join(rows))
    return tmp_path / "shared.csv"


@given(st.lists(st.sampled_from(["a", "b", "c", "d", "e", None])), st.integers())
def test_a_swap_never_gives_an_item_its_own_picture(pictures, seed):
    items = [StoredItem.of(Item(str(n), "?"), picture) for n, picture in enumerate(["a", "b", *pictures])]
    swap = stand_ins("swapped", items, seed)
    assert all(own != other for own, other in swap.items())
    assert set(swap) == set(swap.values()) == {"a", "b", *filter(None, pictures)}
    assert swap == stand_ins("swapped", reversed(items), seed)


def test_the_gain_is_the_paired_difference(lab, shared):
    assert "no run with the pictures" in lab.run(shared, "qwen-x", picture="none").notes[0]
    (run,) = lab.run(shared, "qwen-x").runs
    (effect,) = run.picture_effects
    gain = effect.overall
    assert (gain.cases, gain.with_picture, gain.without_picture) == (12, 1, pytest.approx(1 / 3))
    # Two pictures of three gain, and two coins fall alike half of the time.
    assert (gain.difference.value, gain.difference.lower, gain.p_value) == (pytest.approx(2 / 3), None, 0.5)
    assert {name: each.difference.value for name, each in effect.by_category.items()} == {
        "cool": 1,
        "warm": 0,
    }
    answers = lab.answers(run=effect.control_run_id)
    assert set(effect.right_without) == set(answers.query("category == 'warm'").item_id)
    assert answers.image.isna().all() and set(answers.model) == {"qwen-x+no-picture@high"}


def test_a_swap_is_seeded_resumes_and_records_what_was_shown(lab, chat, shared):
    lab.run(shared, "qwen-x")
    run = ("run", shared, "-m", "qwen-x", "--picture", "swapped")
    assert "against swapped pictures, the picture adds +100.0 pt" in command(*run).stdout
    (control,) = json.loads(command(*run, "--json").stdout)["runs"]
    assert (control["control"], control["headline"]["value"], len(chat.requests)) == ("swapped", 0, 24)
    for row in lab.answers(run=control["id"]).itertuples():
        assert Image.open(row.image).getpixel((0, 0)) == Image.new("RGB", (1, 1), row.text).getpixel((0, 0))
    seeded = [lab.run(shared, "qwen-x", picture="swapped", seed=seed).runs[0].id for seed in range(1, 6)]
    assert len({tuple(lab.answers(run=id_).sort_values("item_id").text) for id_ in seeded}) == 2
    assert len(chat.requests) == 36  # three pictures can be swapped in only two ways


def test_only_the_same_settings_and_the_shared_items_are_compared(lab, chat, shared):
    lab.run(shared, "qwen-x", picture="none", max_tokens=5)
    lab.run(shared, "qwen-x", picture="none", system="Guess.")
    assert lab.run(shared, "qwen-x").runs[0].picture_effects == []
    chat.play("qwen-x", lambda body: Fails(400) if "Colour 12?" in json.dumps(body) else seer(body))
    gain = lab.run(shared, "qwen-x", picture="none").runs[0].picture_effects[0].overall
    assert (gain.cases, gain.without_picture) == (11, pytest.approx(4 / 11))


def test_a_control_is_never_taken_for_the_model(lab, arena, shared, tmp_path):
    store = arena.store
    lab.run(shared)
    lab.run(shared, "qwen-x", picture="swapped")
    lab.run(shared, "qwen-x", picture="none")
    seeing, _, swapped, blind = runs = store.runs.all()
    board = Scoreboard(store)
    assert [(line.label, line.mean_rank) for line in board.table().lines] == [
        ("qwen-x@high", 1),
        ("sarashina-x@high", 2),
        ("qwen-x+swapped-picture@high", None),
        ("qwen-x+no-picture@high", None),
    ]
    assert {each.label for each in profiles(arena, board).values()} == {"qwen-x@high", "sarashina-x@high"}
    assert len(blind_battles(store, runs, ME)) == 12
    assert matching(board.item_results(seeing), [board.item_results(blind)], "disagree") == []
    assert matching(board.item_results(seeing), [board.item_results(blind)], "right_without") == [0, 1, 2, 3]

    answer = store.answers.get(store.runs.entries(swapped.id)[0].answer_id)
    for refused in (
        lambda: create_queue(store, Queue("Q", "spans", ME), [swapped.id]),
        lambda: check_caption(arena, answer, CheckPlan(), ME),
        lambda: writers_of(arena, [answer]),
        lambda: lab.audit(run=swapped.id, verifier="qwen-x"),
    ):
        with pytest.raises(api.ArenaError, match="is a control"):
            refused()
    assert lab.judge("spans", judge="third-x", estimate=True).estimate.judgments == 24
    assert lab.answers(model="qwen-x").benchmark_score.tolist() == [1] * 12
    assert len(lab.answers(model="qwen-x+no-picture")) == 12
    lab.export("label-studio", tmp_path / "out")
    assert len(json.loads((tmp_path / "out" / "label-studio.json").read_text())) == 24
    lab.export("answers", tmp_path / "out")
    assert len(read_rows(tmp_path / "out" / "answers.jsonl")) == 24


def test_the_page_s_control_is_the_command_s(lab, arena, shared):
    run = arena.store.runs.get(lab.run(shared, "qwen-x", seed=3).runs[0].id)
    made = control_for(arena.store, run, "swapped", ME)
    assert lab.run(shared, "qwen-x", seed=3, picture="swapped").runs[0].id == made.id


def test_a_control_that_cannot_be_made_is_refused_and_not_stored(lab, tmp_path):
    with pytest.raises(api.ArenaError, match="have no pictures"):
        stand_ins("none", [StoredItem.of(Item("1", "Two and two?"), None)], 0)
    for name, options, told in (
        (colour_set(tmp_path / "set"), {"picture": "swapped", "limit": 1}, "two different pictures"),
        ("starter-conbench", {"picture": "none", "refine": "paper"}, "cannot be self-verified"),
        ("starter-conbench", {"picture": "blank"}, "picture"),
    ):
        with pytest.raises(api.ArenaError, match=told):
            lab.run(name, "qwen-x", **options)
    assert lab.results().runs == []


@pytest.mark.parametrize("control", ["none", "swapped"])
def test_an_uploaded_set_takes_a_prompt_and_a_control_and_keeps_its_own_columns(lab, shared, control):
    rows = "".join(f"q-{colour},{colour}.png,Colour?,{colour},By {colour}\n" for colour in PRIMARIES)
    shared.write_text(f"id,picture,question,answer,Note\n{rows}")
    keep_set(lab._arena, SetChoice(str(shared), title="Mine"), shared.name, unwatched)
    lab.run("Mine", "qwen-x", system="Be brief.")
    (run,) = lab.run("Mine", "qwen-x", system="Be brief.", picture=control).runs
    (effect,) = run.picture_effects
    assert effect.right_without == (["q-red"] if control == "none" else [])
    lab.export("answers", shared.parent / "out", run=run.id)
    exported = [row for row in read_rows(shared.parent / "out" / "answers.jsonl") if row["control"]]
    assert {
        (r["item_id"], r["image_name"], r["other_columns"][0]["value"], r["system"]) for r in exported
    } == {(f"q-{colour}", f"{colour}.png", f"By {colour}", "Be brief.") for colour in PRIMARIES}


@pytest.mark.parametrize(("format", "named"), [("jsonl", None), ("csv", "renamed"), ("parquet", None)])
def test_our_export_comes_back_with_its_prompts_and_without_its_controls(lab, shared, format, named):
    for more in ({}, {"system": "Be brief.\nOne word."}, {"picture": "none"}, {"picture": "swapped"}):
        lab.run(shared, "qwen-x", limit=4, **more)
    lab.export("answers", out := shared.parent / "out", format=format, run=[*lab.runs().run_id])
    with api.open(shared.parent / "other") as other:
        imported = other.import_answers(out / f"answers.{format}", model=named)
        runs = other.results().runs
    assert sorted((run.system, run.answered, run.headline.value) for run in runs) == [
        ("", 4, 1),
        ("Be brief.\nOne word.", 4, 1),
    ]
    assert len({run.model for run in runs}) == 1
    assert (imported.skipped, sum("a control's" in each for each in imported.warnings)) == (8, 1)


def test_a_control_s_exported_answers_are_not_audited(lab, shared):
    (run,) = lab.run(shared, "qwen-x", limit=4, picture="swapped").runs
    lab.export("answers", out := shared.parent / "out", run=run.id)
    with pytest.raises(ArenaError, match="is a control"):
        read_captions(lab._store, CaptionSource(out / "answers.jsonl"), ME)
