import json
import re

import pytest
from PIL import Image

import arena as api
from arena.exchange.cleaning.output import write_cleaned
from arena.records.annotations import Annotation, Work
from arena.records.answers import Actor
from arena.records.ids import new_id
from arena.store import schema
from arena.store.checks.audit_results import NO_SUMMARY
from arena.workflows.audit.results import audit_result
from arena.workflows.label.queues import queue_of_audit
from evaluators.verification import thorough
from tests.support.audits import caption_table
from tests.support.captions import CAPTION, captioner, doubting_fireworks, prompt_of
from tests.support.chat_server import Fails
from tests.support.comparisons import ME, command, read_rows
from tests.support.queues import mark
from tests.support.training_sets import picture, put

CLEAN, MENDED = "There is a boat.", "There is a tower."
HOPELESS, FRENCH = "There are fireworks.", "Il y a une tour dans la ville."


@pytest.fixture
def table(tmp_path, chat, migrated):
    chat.play("third-x", doubting_fireworks)
    return caption_table(tmp_path, CLEAN, CAPTION, HOPELESS, FRENCH)


def clean(lab, table, **options):
    """The captions that come back, and the log by id."""
    output = lab.audit(table, verifier="third-x", out=table.with_name("clean.jsonl"), **options).output
    return [row["caption"] for row in read_rows(output.path)], {
        row["id"]: row for row in read_rows(output.log)
    }


def label(arena, name, item, *marks, final=False, of_repair=False):
    store = arena.store
    (audit,) = store.audits.all()
    queue, item = queue_of_audit(store, audit, ME), store.audits.items(audit.id)[item]
    answer_id = store.checks.get(item.verification_id).refined_id if of_repair else item.answer_id
    store.annotations.add(Annotation(new_id(), queue.id, answer_id, Actor(name), Work(marks), final))


def test_the_command_hands_the_set_back_with_a_log_and_says_what_it_does(tmp_path, table):
    caption_table(tmp_path, CLEAN, CAPTION, HOPELESS, FRENCH, column="words")
    with table.open("a") as file:
        print(json.dumps({"id": "r4", "picture": ["0.png", "1.png"], "words": CAPTION}), file=file)
    given, out = read_rows(table), tmp_path / "new" / "clean.jsonl"
    done = command("audit", table, "--verifier", "third-x", "--column", "words", "--out", out, "--json")
    assert read_rows(table) == given
    assert read_rows(out) == [given[0], {**given[1], "words": MENDED}, *given[2:]]
    result = json.loads(done.stdout)
    assert result["output"] == {
        "path": str(out),
        "log": f"{out}.changes.jsonl",
        **{"changed": 1, "flagged": 1, "dropped": 0, "unchecked": 2, "decided": 0},
    }
    assert (sum(result["unchecked"].values()), result["phrases"]) == (
        2,
        [{"phrase": "fireworks", "captions": 2}],
    )
    repaired, flagged, unchecked = read_rows(out.with_name("clean.jsonl.changes.jsonl"))
    assert (repaired["row"], repaired["before"], repaired["after"]) == ("set.jsonl, row 2", CAPTION, MENDED)
    (claim,) = (each for each in repaired["claims"] if each["claim"] == "fireworks")
    assert "the verifier said “No”" in claim["evidence"][0]
    assert [(each["id"], each["action"]) for each in (flagged, unchecked)] == [
        ("r2", "flagged"),
        ("r3", "unchecked"),
    ]
    for said in ("own captions", "of disk", "will take about", "Checking: 4 of 4"):
        assert said in done.stderr


def test_flagged_captions_can_be_dropped(lab, table):
    captions, log = clean(lab, table, drop_flagged=True)
    assert (captions, log["r2"]["action"], log["r2"]["after"]) == ([CLEAN, MENDED, FRENCH], "dropped", None)


def test_rows_beyond_a_limit_pass_through_with_a_warning(lab, table):
    result = lab.audit(table, verifier="third-x", limit=1, out=table.with_name("clean.jsonl"))
    assert read_rows(result.output.path) == read_rows(table)
    assert result.warnings == ["Any captions after the first 1 were not checked."]
    assert (result.output.unchecked, repr(result.output.flagged)) == (3, "0")


def test_the_same_captions_among_other_rows_go_back_to_their_own_rows(lab, table):
    first = lab.audit(table, verifier="third-x")
    table.write_text(f'{{"id": "x", "picture": ["0.png", "1.png"], "caption": "Two."}}\n{table.read_text()}')
    assert lab.audit(table, verifier="third-x").id == first.id
    assert clean(lab, table)[0] == ["Two.", CLEAN, MENDED, HOPELESS, FRENCH]


def test_people_outrank_the_verifier_and_no_call_is_made(lab, arena, table, chat):
    clean(lab, table)
    calls = len(chat.requests)
    label(arena, "ann", 0, mark(CLEAN, "boat", correction="ship"))
    label(arena, "ann", 1)
    label(arena, "ann", 2)
    captions, log = clean(lab, table, drop_flagged=True)
    assert captions == ["There is a ship.", CAPTION, HOPELESS, FRENCH]
    assert [(log[id_]["action"], log[id_]["by"]) for id_ in ("r0", "r1", "r2")] == [
        ("repaired", "people"),
        ("undone", "people"),
        ("undone", "people"),
    ]
    assert len(chat.requests) == calls


FIREWORKS, TOWER = mark(CAPTION, "fireworks"), mark(CAPTION, "tower")


@pytest.mark.parametrize(
    ("labels", "text", "action"),
    [
        ([("ann", [FIREWORKS], {})], MENDED, "repaired"),  # the verifier's cut stands in
        ([("ann", [TOWER], {})], CAPTION, "flagged"),
        ([("ann", [FIREWORKS], {}), ("bob", [], {})], CAPTION, "flagged"),
        ([("ann", [FIREWORKS], {}), ("bob", [FIREWORKS], {}), ("cy", [], {})], MENDED, "repaired"),
        ([("ann", [FIREWORKS], {}), ("lead", [], {"final": True})], CAPTION, "undone"),
        (
            [("ann", [mark(MENDED, "tower", correction="mast")], {"of_repair": True})],
            "There is a mast.",
            "repaired",
        ),
    ],
)
def test_what_labels_come_to(lab, arena, table, labels, text, action):
    lab.audit(table, verifier="third-x")
    for name, marks, options in labels:
        label(arena, name, 1, *marks, **options)
    captions, log = clean(lab, table)
    assert (captions[1], log["r1"]["action"]) == (text, action)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"out": "set.jsonl"}, "overwrite the source"),
        ({"out": "clean.csv"}, "must end in"),
        ({"out": "0.png/clean.jsonl"}, "Cannot write"),
        ({"drop_flagged": True}, "give --out"),
        ({"source": ".", "models": "qwen-x", "out": "../clean"}, "would not replace"),
        ({"source": ".", "models": ["qwen-x", "third-x"], "out": "../clean"}, "only one model"),
    ],
)
def test_a_bad_output_is_refused_before_any_work(lab, arena, table, chat, monkeypatch, options, said):
    monkeypatch.chdir(table.parent)
    with pytest.raises(api.ArenaError, match=said):
        lab.audit(**{"source": table, **options}, verifier="third-x")
    assert (chat.requests, list(arena.store.pictures.all())) == ([], [])


def test_an_audit_that_fails_hands_nothing_back(lab, arena, tmp_path, chat):
    table, out = caption_table(tmp_path, *[CAPTION] * 8), tmp_path / "clean.jsonl"
    chat.play("third-x", Fails(401))
    result = lab.audit(table, verifier="third-x", out=out)
    assert ("Nothing was written" in result.error, result.output) == (True, None)
    assert sum(not each.check_id for each in result.answers) == 3  # it went no further than five
    with pytest.raises(api.ArenaError, match="left to check: 3"):
        write_cleaned(arena.store, arena.store.audits.get(result.id), out)
    assert list(tmp_path.glob("clean*")) == []


def test_a_verifier_that_goes_away_near_the_end_hands_nothing_back(lab, table, chat):
    chat.play("third-x", lambda r: Fails(401) if "boat" in prompt_of(r) else doubting_fireworks(r))
    result = lab.audit(table, verifier="third-x", out=table.with_name("clean.jsonl"))
    assert ("Nothing was written" in result.error, list(table.parent.glob("clean*"))) == (True, [])


def test_a_set_of_which_nothing_could_be_checked_is_not_handed_back(lab, tmp_path, table):
    with pytest.raises(api.ArenaError, match="no caption could be checked"):
        clean(lab, caption_table(tmp_path, FRENCH))
    assert list(tmp_path.glob("clean*")) == []


def test_a_caption_whose_check_failed_is_listed(lab, table, chat):
    chat.play("third-x", lambda r: Fails(400) if "boat" in prompt_of(r) else doubting_fireworks(r))
    captions, log = clean(lab, table)
    assert (captions[:2], log["r0"]["action"]) == ([CLEAN, MENDED], "unchecked")
    assert "scripted failure" in log["r0"]["reason"]


def test_a_folder_is_captioned_afresh_only_without_captions_or_on_request(lab, chat, tmp_path):
    (folder := tmp_path / "set").mkdir()
    Image.new("RGB", (30, 30)).save(folder / "a.png")
    chat.play("third-x", captioner(CLEAN))

    def audited(**options):
        result = lab.audit(folder, verifier="third-x", **options)
        return result.answers[0].text, "afresh" in result.origin

    assert audited() == (CLEAN, True)
    (folder / "a.txt").write_text(CAPTION)
    assert (audited(), audited(models="third-x")) == ((CAPTION, False), (CLEAN, True))


def test_a_large_set_is_told_what_its_pictures_will_take(lab, tmp_path, capsys):
    lab.audit(caption_table(tmp_path, *[FRENCH] * 52, pictures=2), verifier="third-x")
    assert re.search(r"Copying the pictures .* about \d+ s and 1 MB of disk", capsys.readouterr().err)


def test_a_folder_captioned_afresh_comes_back_with_captions_beside_its_pictures(lab, chat, tmp_path):
    put(folder := tmp_path / "set", {"a.png": picture(0), "a.jpg": picture(1), "夜/塔.png": picture(2)})
    chat.play("third-x", captioner(CAPTION))
    for _ in range(2):  # the second replaces the first
        output = lab.audit(folder, verifier="third-x", out=tmp_path / "clean").output
        assert texts_in(output.path) == dict.fromkeys(("a.png.txt", "a.jpg.txt", "夜/塔.txt"), MENDED)
    assert (output.changed, output.unchecked, texts_in(folder)) == (3, 0, {})
    assert {each.text for each in lab.audit(output.path, verifier="third-x").answers} == {MENDED}


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ({"a.caption": "Old."}, {"a.caption": CLEAN}),
        ({"a.png.txt": "Old."}, {"a.png.txt": CLEAN}),
        ({"a.txt": "0 0.5 0.5"}, {"a.txt": "0 0.5 0.5", "a.caption": CLEAN}),
    ],
)
def test_new_captions_replace_only_captions(lab, chat, tmp_path, given, wanted):
    put(folder := tmp_path / "set", {"a.png": picture(), **given})
    chat.play("third-x", captioner(CLEAN))
    output = lab.audit(folder, verifier="third-x", models="third-x", out=tmp_path / "clean").output
    assert (texts_in(output.path), texts_in(folder)) == (wanted, given)


def test_a_flagged_new_caption_takes_its_picture_and_the_rest_are_counted(lab, chat, tmp_path):
    put(folder := tmp_path / "set", {"a.png": picture(0), "b.png": picture(1)})
    chat.play("third-x", captioner(HOPELESS))
    output = lab.audit(folder, verifier="third-x", limit=1, out=tmp_path / "clean", drop_flagged=True).output
    assert (len([*output.path.iterdir()]), output.dropped, output.unchecked) == (1, 1, 1)


def texts_in(folder):
    found = (path for path in folder.rglob("*") if path.suffix in (".txt", ".caption"))
    return {path.relative_to(folder).as_posix(): path.read_text() for path in found}


def test_another_folder_with_the_same_names_is_not_replaced(lab, table, tmp_path):
    put(tmp_path, {"set/a.png": picture(), "set/a.txt": CAPTION, "other/a.txt": "Mine."})
    with pytest.raises(api.ArenaError, match="not an earlier output"):
        lab.audit(tmp_path / "set", verifier="third-x", out=tmp_path / "other")
    assert texts_in(tmp_path / "other") == {"a.txt": "Mine."}


def test_the_log_lists_every_reply_of_a_dropped_conversation(lab, table):
    turns = [{"from": "gpt", "value": text} for text in (CLEAN, CAPTION, HOPELESS)]
    rows = [{"id": "c", "image": "0.png", "conversations": each} for each in (turns, turns[:1])]
    source = put(table.parent, {"chat.jsonl": rows})
    output = lab.audit(source, verifier="third-x", out=table.with_name("b.jsonl"), drop_flagged=True).output
    log = [(each["before"], each["action"], bool(each["reason"])) for each in read_rows(output.log)]
    assert log == [(CLEAN, "dropped", True), (CAPTION, "dropped", True), (HOPELESS, "dropped", False)]
    assert (read_rows(output.path), output.changed, output.dropped) == (rows[1:], 0, 3)


def test_a_correction_that_leaves_only_markup_mends_nothing(lab, arena, table):
    caption_table(table.parent, text := "<s>There is a boat.</s>")
    clean(lab, table)
    label(arena, "ann", 0, mark(text, CLEAN, correction=""))
    captions, log = clean(lab, table)
    assert (captions, log["r0"]["action"]) == ([text], "flagged")


def test_an_earlier_release_s_empty_repair_is_counted_as_flagged(lab, arena, table):
    id_, store = lab.audit(table, verifier="third-x").id, arena.store
    with store._database.write() as connection:
        connection.execute(schema.answers.update().where(schema.answers.c.text == MENDED).values(text=""))
        connection.execute(schema.audit_items.update().values(NO_SUMMARY))
    result = audit_result(store, store.audits.get(id_))
    assert (result.repaired, result.flagged) == (0, 2)
    assert {each.refined for each in result.answers if each.flagged} == {CAPTION, HOPELESS}


def test_a_cut_of_what_is_no_longer_a_claim_is_checked_again_once(lab, table, chat, monkeypatch):
    caption_table(table.parent, CAPTION)
    assert clean(lab, table)[0] == [MENDED]
    cases = thorough._cases

    def without_fireworks(caption):  # as units of measure stopped being things
        return {key: case for key, case in cases(caption).items() if "firework" not in case.claim.question}

    monkeypatch.setattr(thorough, "_cases", without_fireworks)
    assert clean(lab, table)[0] == [CAPTION]
    calls = len(chat.requests)
    clean(lab, table)
    assert len(chat.requests) == calls


def test_tags_that_were_checked_as_prose_are_checked_again_once(lab, table, chat, monkeypatch):
    caption_table(table.parent, "boat, outdoors, tower, fireworks, cloud")
    cases = thorough._cases
    with monkeypatch.context() as earlier:  # it missed some tags
        earlier.setattr(thorough, "_cases", lambda caption: dict([*cases(caption).items()][:1]))
        assert lab.audit(table, verifier="third-x").repaired == 0
    assert clean(lab, table)[0] == ["boat, outdoors, tower, cloud"]
    calls = len(chat.requests)
    clean(lab, table)
    assert len(chat.requests) == calls
