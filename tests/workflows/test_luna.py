"""The gpt-6-luna preset, against a server that keeps that model's rules."""

import pytest

from arena.records.answers import Decoding
from arena.workflows.asking import Question
from arena.workflows.check.checking import CheckPlan, check_caption
from arena.workflows.check.consistency import probe_fact, read_fact
from arena.workflows.context import Arena
from arena.workflows.judge.judging import JudgeJob
from arena.workflows.judge.plan import choose_judge
from arena.workflows.judge.tasks import all_tasks
from arena.workflows.probing import Watch
from arena.workflows.scenes import Scenes
from tests.support.captions import CAPTION, add_picture, captioner
from tests.support.comparisons import ME, compare
from tests.support.judges import crane_lover
from tests.support.luna import luna

LUNA = "gpt-6-luna"
KINDS = ("pairwise", "score", "spans", "heron", "consistency")


@pytest.fixture(params=["openai", "azure"])
def arena(request, chat, home, monkeypatch):
    if request.param == "azure":
        monkeypatch.setenv("AZURE_OPENAI_API_KEY", "key")
        table = f'id = "{LUNA}"\napi = "azure"\nbase_url = "{chat.url}"\napi_version = "2026-10-01"\n'
        with (home / "arena.toml").open("a") as file:
            file.write(f"[models.{LUNA}]\n{table}")
    else:
        monkeypatch.setenv("OPENAI_API_KEY", "key")
        monkeypatch.setenv("OPENAI_BASE_URL", chat.url)
    with Arena() as opened:
        yield opened


def test_it_meets_its_reasoning_self_and_checks_its_caption(arena, chat, tmp_path):
    chat.play(LUNA, luna(captioner(CAPTION)))
    asked = compare(arena, (LUNA, f"{LUNA}+reasoning"), picture_id=add_picture(arena, tmp_path))
    plain, reasoned = asked.answers_in(asked.latest).values()
    assert (plain.reply.text, reasoned.reply.text) == (CAPTION, CAPTION)
    result = check_caption(arena, plain, CheckPlan(verifier=arena.catalog.resolve(f"{LUNA}+reasoning")), ME)
    assert [each.verdict for each in result.findings if each.kind == "object"] == ["supported", "refuted"]
    assert arena.store.answers.get(result.refined_id).reply.text == "There is a tower."


def test_it_gives_all_five_kinds_of_judgment(arena, chat):
    chat.play(LUNA, luna(crane_lover))
    scene = Scenes(arena).load()[0][0]
    compare(arena, prompt=scene.about.questions[0].text.ja, picture_id=scene.picture.id)
    settings = Question("", scene.picture.id, ME, "low", Decoding())
    probe_fact(arena, arena.catalog.resolve("qwen-x"), read_fact("There is a crane."), settings, Watch(), "p")
    judge = choose_judge(arena, LUNA)
    JudgeJob("judge", arena, judge, all_tasks(arena, KINDS)).run(arena)
    assert {(j.kind, j.status) for j in arena.store.judgments.all()} == {(kind, "graded") for kind in KINDS}
    sent = [request for request in chat.requests if request["model"] == LUNA]
    assert {(request["reasoning_effort"], request["temperature"]) for request in sent} == {("none", 0)}
