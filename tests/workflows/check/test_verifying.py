import json

import pytest
from PIL import Image

from arena.errors import ArenaError
from arena.exchange.exports.exporting import export
from arena.records.annotations import Queue
from arena.workflows.audit.auditing import AuditJob, captions_of_answers, create_audit
from arena.workflows.audit.results import audit_result
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.check.checking import CheckPlan, check_caption, statement
from arena.workflows.check.jobs import battle_id_of, offer_vote
from arena.workflows.compare.voting import vote
from arena.workflows.label.rates import queue_rates
from arena.workflows.rank.profiles import profiles
from tests.support.captions import CAPTION, REWRITE, add_picture, captioner, doubting_fireworks, prompt_of
from tests.support.chat_server import Fails, Says
from tests.support.comparisons import ME, command, compare, read_rows
from tests.support.queues import label_next, mark

REPAIRED = "There is a tower."


@pytest.fixture
def run(arena, chat, tmp_path):
    def run(script, **method):
        chat.play("qwen-x", script)
        asked = compare(arena, ("qwen-x",), prompt="Describe it.", picture_id=add_picture(arena, tmp_path))
        result = check_caption(arena, asked.answers_in(asked.latest)[0], CheckPlan(**method), ME)
        assert arena.store.checks.get(result.id) == result
        return result

    return run


def verdicts(each):
    return {finding.question: finding.verdict for finding in each.findings}


def test_the_papers_mode_asks_one_question_and_rewrites_whatever_the_answer(arena, chat, run):
    result = run(captioner("A tower stands near a boat.", REWRITE), mode="paper")
    _, question, rewrite = map(prompt_of, chat.requests)
    assert question == "Is there tower in the picture?"
    assert question in rewrite and '"Yes"' in rewrite and rewrite.endswith("Describe it.")
    assert list(verdicts(result.passes[0]).values()) == ["supported", None]
    refined = arena.store.answers.get(result.refined_id)
    assert (refined.reply.text, refined.parent_id, refined.relation) == (
        REWRITE,
        result.caption_id,
        "refines",
    )


def test_thorough_mode_asks_about_every_claim_once_and_no_model_rewrites(arena, chat, run):
    result = run(captioner(Says(f"{CAPTION}\nThere are fireworks.", probability=0.99)))
    assert verdicts(result.passes[0]) == {
        "Is there a tower in the picture?": "supported",
        'Does this picture show "There is a tower"?': "supported",
        "Are there any fireworks in the picture?": "refuted",
        'Does this picture show "There are fireworks"?': "unsure",
    }
    assert (arena.store.answers.get(result.refined_id).reply.text, len(chat.requests)) == (REPAIRED, 5)
    assert "taken out" in str(statement(result)) and not result.calibrated


def test_another_model_can_verify_and_japanese_is_asked_in_japanese(arena, chat, run):
    chat.play("third-x", doubting_fireworks)
    script = captioner("夜空に花火が見えます。", "夜空が見えます。", checker=lambda _: Fails(400))
    result = run(script, mode="thorough", verifier=arena.catalog.resolve("third-x"))
    assert verdicts(result.passes[0])["画像に花火は写っていますか？"] == "refuted"
    assert (result.verifier.name, arena.store.answers.get(result.refined_id).reply.model.name) == (
        "third-x",
        "qwen-x",
    )


@pytest.mark.parametrize(
    ("script", "said"),
    [
        (captioner(""), "caption is empty"),
        (captioner("It is so."), "makes no claim"),
        (captioner("There is a tower."), "Every claim that was found is supported"),
        (captioner("There are fireworks."), "could not be mended"),
        (
            captioner(CAPTION, checker=lambda _: Says("No", top={"No": 0.6, "Yes": 0.4})),
            "Nothing could be conf",
        ),
        (captioner("Il y a une tour dans la ville."), "Only English and Japanese"),
        (captioner(CAPTION, checker=lambda _: Says("Hmm", top={"Hmm": 0.9})), "could be read"),
        (captioner(CAPTION, checker=lambda _: Fails(400, {"message": "too long"})), "too long"),
    ],
)
def test_every_other_ending_is_stated_and_leaves_the_caption(run, script, said):
    result = run(script, mode="thorough")
    assert said in str(statement(result)) and result.refined_id == result.caption_id


@pytest.mark.parametrize(
    ("script", "said"),
    [
        (captioner(Says(CAPTION, probability=0.99)), "No claim was under"),
        (captioner(Says(CAPTION, probability=None)), "This model gives no token probabilities"),
    ],
)
def test_the_papers_mode_needs_an_improbable_word(run, script, said):
    assert said in str(statement(run(script, mode="paper")))


def test_the_papers_mode_cannot_be_bent(arena):
    with pytest.raises(ArenaError, match="a model checks itself"):
        CheckPlan("paper", verifier=arena.catalog.resolve("third-x"))


def test_a_vote_on_before_and_after_exports_as_two_contenders(arena, run, tmp_path):
    result = run(captioner(CAPTION, REWRITE), mode="thorough")
    offer_vote(arena, result, "named")
    vote(arena, battle_id_of(result), ME, 1)
    export(arena.store, "battles", tmp_path)
    (row,) = read_rows(tmp_path / "battles.jsonl")
    assert (row["model_a"], row["model_b"], row["collection"]) == (
        "qwen-x@low",
        "qwen-x@low+refined",
        "refinements",
    )
    assert [turn["content"] for turn in row["conversation_b"]] == ["Describe it.", REPAIRED]


def test_no_rate_pools_a_repair_with_its_caption(arena, run):
    store, result = arena.store, run(captioner(CAPTION))
    ids, names = [result.caption_id, result.refined_id], ["qwen-x@low", "qwen-x@low+refined"]
    store.queues.add(queue := Queue("Both", "spans", ME), ids)
    label_next(store, queue, "one", mark(CAPTION, "fireworks"))
    label_next(store, queue, "one")
    labelled = {each.model: each.rate for each in queue_rates(store, queue).rates if each.method == "people"}
    beside = {p.label: p.hallucinations.rate.value for p in profiles(arena, Scoreboard(store)).values()}
    assert labelled == beside == dict(zip(names, [1, 0], strict=True))

    audit = create_audit(
        arena, captions_of_answers(store, "Both", ids), arena.catalog.resolve("qwen-x"), "low", ME
    )
    AuditJob("audit", audit).work(arena)
    doubted = {each.model: each.rate.value for each in audit_result(store, audit).models}
    assert doubted == dict(zip(names, [0.5, 0], strict=True))


def test_a_flagged_caption_is_left_whole_and_has_no_contender(arena, run):
    result = run(captioner("There are fireworks."))
    offer_vote(arena, result, "named")
    assert (result.outcome, result.refined_id) == ("flagged", result.caption_id)
    with pytest.raises(ArenaError):
        arena.store.battles.get(battle_id_of(result))


def test_a_phrase_cut_by_the_limit_is_not_asked_about(arena, chat, tmp_path):
    add_picture(arena, tmp_path)
    chat.play("qwen-x", captioner(Says("There is a tower and a fire", probability=0.5, finish="length")))
    result = json.loads(command("verify", tmp_path / "night.png", "-m", "qwen-x", "--json").stdout)
    assert [each["word"] for each in result["triggers"]] == ["tower"]


def test_the_command_reports_offsets_in_code_points(arena, chat, tmp_path):
    add_picture(arena, tmp_path)
    chat.play("qwen-x", captioner(f"😀 {CAPTION}", REWRITE))
    result = json.loads(
        command("verify", tmp_path / "night.png", "-m", "qwen-x", "--mode", "thorough", "--json").stdout
    )
    assert [(t["word"], t["start"], t["end"], t["verdict"]) for t in result["triggers"]] == [
        ("tower", 13, 18, "supported"),
        ("fireworks", 30, 39, "refuted"),
    ]
    assert (result["refined"], result["triggers"][0]["probability"]) == (f"😀 {REPAIRED}", pytest.approx(0.5))
    chat.play("qwen-x", Says(CAPTION, probability=None))
    refused = command("verify", tmp_path / "night.png", "-m", "qwen-x", "--mode", "paper")
    assert refused.returncode == 1 and "no token probabilities" in refused.stderr


@pytest.mark.parametrize("caption", ["A cat is swimming. There is no cat.", "A cat is left of a tower."])
@pytest.mark.parametrize("mode", ["thorough", "paper"])
def test_a_caption_with_unchecked_parts_never_stands(run, caption, mode):
    assert "stands" not in str(statement(run(captioner(Says(caption, probability=0.99)), mode=mode)))


@pytest.fixture
def served_smolvlm(chat, home):
    """The measured verifier, behind a server and under another name."""
    source = "HuggingFaceTB/SmolVLM-500M-Instruct"
    with (home / "arena.toml").open("a") as settings:
        settings.write(f'[models.small]\nid = "{source}"\nbase_url = "{chat.url}"\nquantization = "int8"\n')
    chat.play(source, doubting_fireworks)


def test_a_verifier_that_cannot_read_japanese_is_asked_in_english(served_smolvlm, lab, chat):
    picture = Image.new("RGB", (30, 20))
    result = lab.verify(picture, caption="象が写っています。", verifier="small", detail="low")
    claims = {each.kind: each for each in result.claims}
    assert (claims["object"].verdict, claims["statement"].reason) == ("supported", "language")
    assert "Is there an elephant in the picture?" in claims["object"].evidence[0]
    assert not result.calibrated

    mixed = lab.verify(picture, caption="There is a tower and a 象.", verifier="small", detail="low")
    assert [each.phrase for each in mixed.claims if each.verdict == "supported"] == ["tower"]
    assert not any("象" in prompt_of(request) for request in chat.requests)
