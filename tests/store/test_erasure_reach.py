from dataclasses import replace

import pytest
from PIL import Image

from arena.config.accounts import load_accounts, set_account
from arena.errors import ArenaError
from arena.exchange.exports.exporting import export
from arena.exchange.imports.answers import import_answers
from arena.exchange.imports.spans import import_spans
from arena.exchange.imports.votes import import_votes
from arena.io.pictures import normalise_file
from arena.records.annotations import Work
from arena.records.answers import Actor, Answer, Reply
from arena.records.audits import Audit, AuditItem
from arena.records.checks import Check
from arena.records.stars import Star
from arena.workflows.benchmark.keeping import edit_run
from arena.workflows.benchmark.sets import SetChoice
from arena.workflows.context import Arena
from arena.workflows.erasing import erase
from arena.workflows.label import labelling
from arena.workflows.scenes import Scenes
from tests.support import stores
from tests.support.comparisons import ME, compare
from tests.support.imports import write
from tests.support.planted import judge_all, label, queue_from
from tests.support.queues import LEAD, MODEL, label_next, mark, queue_of, standing
from tests.support.sets import colour_set, run_set

TEXT = "A red dragon on a tower"


@pytest.fixture
def arena(chat, home, url):
    if url:
        (home / "arena.toml").write_text(f'database_url = "{url}"\n' + (home / "arena.toml").read_text())
    with Arena() as opened:
        yield opened


def answers_file(path, *colours):
    for colour in colours:
        Image.new("RGB", (20, 20), colour).save(path.parent / f"{colour}.png")
    rows = (
        {"image": f"{each}.png", "question": "Secret?", "response": f"A {each} dragon"} for each in colours
    )
    return write(path, *rows)


def tables_with_rows(arena):
    return {name for name, rows in stores.rows(arena.store).items() if rows} - {"pictures"}


def picture_files(arena):
    """Other than the scenes'."""
    scenes = Scenes(arena)
    return {path.stem for path in arena.home.glob("pictures/*/*") if not scenes.shows(path.stem)}


@pytest.mark.parametrize("name", ["patients", "Ward 3"], ids=["by its file", "by its set"])
def test_an_import_of_answers_goes_with_its_pictures_questions_and_labels(arena, tmp_path, name):
    done = import_answers(arena, answers_file(tmp_path / "patients.jsonl", "red", "blue"), name="Ward 3")
    label(arena.store, queue_from(arena.store, done.runs), 2)
    judge_all(arena.store)
    erase(arena, "import", name)
    assert tables_with_rows(arena) <= {"actors", "models", "queues", "queue_batches"}
    assert not arena.store.erasure.knows(Actor("patients", "import")) and not picture_files(arena)


def test_what_an_import_shares_with_others_stays(arena, tmp_path):
    import_answers(arena, answers_file(tmp_path / "first.jsonl", "red", "blue", "green", "pink"), model="m")
    import_answers(arena, answers_file(tmp_path / "second.jsonl", "red"), model="m")
    arena.store.pictures.add(normalise_file(tmp_path / "blue.png"), owner=ME)
    compare(arena, picture_id=normalise_file(tmp_path / "pink.png").picture.id)  # a follow-up, which goes
    erase(arena, "import", "first")
    assert [each.reply.text for each in arena.store.answers.all()] == ["A red dragon"]
    kept = {normalise_file(tmp_path / f"{colour}.png").picture.id for colour in ("red", "blue")}
    assert picture_files(arena) == kept
    erase(arena, "import", "second")
    assert list(arena.store.answers.all()) == []


def test_imports_onto_a_set_are_erased_one_by_one_and_its_own_runs_stay(arena, tmp_path):
    run_set(arena, colours := colour_set(tmp_path / "set"))
    before = stores.rows(arena.store)
    for name in ("a", "b"):
        file = write(tmp_path / f"{name}.jsonl", {"id": 1, "response": "red"})
        import_answers(arena, file, choice=SetChoice(str(colours)), model="m" + name, columns={"id": "id"})
    with pytest.raises(ArenaError, match=r"Erase one by its id: .*b\.jsonl.*a\.jsonl"):
        erase(arena, "import", "colours")
    erase(arena, "import", "a")
    erase(arena, "import", "colours")
    assert {**stores.rows(arena.store), "models": []} == {**before, "models": []}


def test_an_import_of_spans_or_votes_goes_with_its_queue_and_its_people(arena, tmp_path):
    labels = [{"annotator": "7", "spans": [{"start": 2, "end": 5, "label": "other"}]}]
    import_spans(arena.store, write(tmp_path / "marked.jsonl", {"response": TEXT, "annotations": labels}))
    vote = {"model_a": "a", "model_b": "b", "winner": "tie", "judge": "9"}
    import_votes(arena.store, write(tmp_path / "voted.jsonl", vote))
    assert len(stores.rows(arena.store)["actors"]) == 4
    erase(arena, "import", "marked")
    erase(arena, "import", "voted")
    assert tables_with_rows(arena) == {"models"}


def test_a_ruling_keeps_a_persons_span_and_loses_their_words(arena, tmp_path):
    store, (queue, _) = arena.store, queue_of(arena.store, TEXT, per_item=2)
    red = mark(TEXT, "red", correction="private blue", note="private note")
    dragon, tower = mark(TEXT, "dragon", correction="private cat"), mark(TEXT, "tower", correction="crane")
    label_next(store, queue, "one", red, dragon, tower)
    label_next(store, queue, "two", mark(TEXT, "dragon"), tower)
    source = next(each.id for each in standing(store) if each.actor.name == "one")
    taken = (
        replace(red, origin="annotator", origin_id=source),
        replace(dragon, origin="consensus", note="the lead's"),
        replace(tower, origin="annotator", origin_id=source),
    )
    labelling.adjudicate(store, queue, 0, LEAD, Work(taken))
    edited = (replace(taken[0], note="private note, and I agree"), *taken[1:])
    labelling.adjudicate(store, queue, 0, LEAD, Work(edited))
    erase(arena, "person", "one")
    (ruling,) = (each for each in standing(store) if each.final)
    assert [(m.text, m.correction, m.note, m.origin_id) for m in ruling.work.marks] == [
        ("red", None, "", None),
        ("dragon", None, "the lead's", None),
        ("tower", "crane", "", None),  # which the other annotator wrote too
    ]
    export(store, "spans", tmp_path / "out")
    assert "private" not in str(stores.rows(store)) + (tmp_path / "out" / "spans.jsonl").read_text()


def test_a_later_ruling_loses_only_what_an_erased_lead_added(arena):
    store, (queue, _) = arena.store, queue_of(arena.store, TEXT)
    marks = (mark(TEXT, "red", note="by the first"), mark(TEXT, "tower", note="by the second"))
    for lead, work in (("first", Work(marks[:1])), ("second", Work(marks)), ("third", Work(marks, score=3))):
        labelling.adjudicate(store, queue, 0, Actor(lead), work)
    erase(arena, "person", "second")
    assert [m.note for each in standing(store) for m in each.work.marks] == ["by the first", ""]


def test_a_leads_stars_and_notes_go_and_the_names_that_they_gave_stay(arena, home, tmp_path):
    store, (run,) = arena.store, run_set(arena, colour_set(tmp_path / "set")).runs
    edit_run(store, run, LEAD, name="Baseline", note="private note", archived=True)
    store.stars.set(Star(store.runs.entries(run.id)[0].answer_id, LEAD, note="private star"))
    store.answers.add(Answer("private question", None, Reply(MODEL, "private reply", "finished"), None, LEAD))
    erase(arena, "person", "lead")
    after = store.runs.get(run.id)
    assert (after.name, after.note, after.archived) == ("Baseline", "", True)
    assert "private" not in str(stores.rows(store))
    assert not [path for path in home.glob("arena.db*") if b"private" in path.read_bytes()]


def test_an_audit_keeps_a_caption_whose_check_was_an_erased_persons(arena):
    store, (_, (caption,)) = arena.store, queue_of(arena.store, TEXT)
    check = Check(caption.id, caption.id, "paper", 0.5, 1, MODEL, "no_claims", (), 0, ME)
    store.checks.add(check, [])
    store.audits.add(Audit("audit", "Captions", MODEL, LEAD), [AuditItem(0, "first", caption.id, check.id)])
    erase(arena, "person", "me")
    assert store.checks.get(check.id) is None
    assert store.audits.items("audit") == [AuditItem(0, "first", caption.id, None)]


def test_the_only_admin_cannot_be_erased(arena, home):
    set_account(home, "lead", "admin", "a password")
    labelling.adjudicate(arena.store, queue_of(arena.store, TEXT)[0], 0, LEAD, Work())
    with pytest.raises(ArenaError, match="only admin"):
        erase(arena, "person", "ｌｅａｄ")
    assert (len(standing(arena.store)), list(load_accounts(home))) == (1, ["lead"])
    set_account(home, "hf:other", "admin", None)
    erase(arena, "person", "lead")
    assert list(load_accounts(home)) == ["hf:other"]
