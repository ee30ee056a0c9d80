"""Without `names`, nothing that leaves can be traced to a person, and it still finds its way back."""

import json

import pandas
import pytest

import arena as api
from arena.exchange.exports.exporting import KINDS, export
from arena.exchange.exports.filters import Filters
from arena.exchange.exports.pseudonyms import naming
from arena.exchange.imports.spans import import_spans
from arena.exchange.imports.votes import import_votes
from arena.records.annotations import Queue
from arena.records.answers import Actor
from arena.records.battles import Ballot
from arena.records.checks import Check, Pass
from arena.records.ids import derived_id
from evaluators.votes import implied_pairs
from tests.support.comparisons import read_rows
from tests.support.exports import FIRST, JUDGE, add_answer, add_battle, add_labels, add_vote
from tests.support.queues import mark, standing

NOTE, REASON = "ask Hanako", "Taro agrees"


def import_a_vote(store, folder, **more):
    def turns(last):
        said = ("What is it?", "A tower.", "Which colour?", last)
        return [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(said)]

    row = {"model_a": "a", "model_b": "b", "winner": "model_a", "worker": "bob", "reason": REASON, **more}
    row |= {"conversation_a": turns("It is red."), "conversation_b": turns("It is blue.")}
    (path := folder / "crowd.jsonl").write_text(json.dumps(row))
    import_votes(store, path)
    (battle,) = store.battles.all("crowd")
    return battle


@pytest.fixture
def guessable(store, tmp_path):
    """Every id that someone who guesses "bob" can work out, with all kinds of record pointing at them."""
    battle = import_a_vote(store, tmp_path)
    ids = {battle.id, *(answer.id for answer in store.answers.all())}
    red, blue = (store.answers.get(side.answer_id) for side in battle.sides)
    add_vote(store, battle, JUDGE, 0)
    store.queues.add(queue := Queue("colours", "spans", FIRST), [blue.id])
    wrong = mark(blue.reply.text, "blue", correction="red", note=NOTE)
    add_labels(store, queue, blue, FIRST, wrong)
    add_labels(store, queue, blue, FIRST, wrong, final=True)
    repair = add_answer(store, "It is.", parent_id=red.id, relation="refines")
    passes = (Pass(red.id, (), repair.id),)
    store.checks.add(Check(red.id, repair.id, "thorough", 0.5, 1, None, "rewritten", passes, 1, FIRST), [])
    own = add_battle(store, add_answer(store, "Yes."), add_answer(store, "No.", "beta"))
    id_ = derived_id("ballot", own.id, Actor("bob").id, None)
    store.ballots.add(Ballot(id_, own.id, Actor("bob"), 0, implied_pairs(0, (0, 1)), True, reason=REASON))
    return ids | {ballot.id for ballot in store.ballots.of_battles([battle.id, own.id])}


def everything_written(store, folder, names):
    texts = []
    for name in KINDS.keys() - {"report"}:
        for format in KINDS[name].formats:
            export(store, name, folder, format, name_of=naming(store, names=names), overwrite=True)
    export(
        store, "battles", folder / "judge", filters=Filters(judge="judge"), name_of=naming(store, names=names)
    )
    for path in folder.rglob("*.*"):
        parquet = path.suffix == ".parquet"
        texts.append(pandas.read_parquet(path).to_json() if parquet else path.read_text(encoding="utf-8"))
    return "".join(texts)


def test_no_kind_or_format_gives_a_guessable_id_or_what_a_person_typed(store, guessable, tmp_path):
    secrets = {*guessable, NOTE, REASON, "bob"}
    hidden, named = (everything_written(store, tmp_path / str(names), names) for names in (False, True))
    assert {each for each in secrets if each in hidden} == set()
    assert {each for each in secrets if each in named} == secrets


@pytest.mark.filterwarnings("ignore:Votes by judge left out")
def test_frames_hide_the_same_and_still_join(guessable, home):
    with api.open(home) as lab:
        answers, votes, spans = lab.answers(), lab.votes(), lab.spans()
        assert set(lab.votes(names=True).reason) == {REASON}
    said = "".join(frame.to_json() for frame in (answers, votes, spans))
    assert not any(each in said for each in (*guessable, NOTE, REASON))
    assert {*votes.answer_id_a, *votes.answer_id_b, *spans.id, *answers.parent_id.dropna()} <= set(answers.id)


def test_other_ids_and_a_judge_s_reason_stay(store, tmp_path):
    battle = import_a_vote(store, tmp_path, question_id="7")
    add_vote(store, battle, JUDGE, 0, reason="Redder")
    export(store, "battles", tmp_path, filters=Filters(judge="judge"))
    (row,) = read_rows(tmp_path / "battles.jsonl")
    assert (row["battle_id"], row["answer_id_a"]) == (battle.id, battle.sides[0].answer_id)
    assert (row["ballot_id"], row["reason"]) == (
        store.ballots.standing([battle.id], JUDGE)[battle.id].id,
        "Redder",
    )


@pytest.mark.parametrize("names", [False, True])
def test_votes_come_back_once(store, guessable, tmp_path, names):
    for judge in (None, "judge"):
        out = tmp_path / str(judge)
        export(store, "battles", out, filters=Filters(judge=judge), name_of=naming(store, names=names))
        again = import_votes(store, out / "battles.jsonl")
        assert (again.imported, again.skipped) == (0, 1 if judge else 2)


def test_label_studio_s_labels_come_back_to_their_answer_and_keep_their_notes(store, guessable, tmp_path):
    export(store, "label-studio", tmp_path, name_of=naming(store, names=False))
    tasks, before = tmp_path / "label-studio.json", (standing(store), list(store.answers.all()))
    assert import_spans(store, tasks).imported == 0
    assert (standing(store), list(store.answers.all())) == before
    tasks.write_text(tasks.read_text().replace('["red"]', '["green"]'))
    import_spans(store, tasks)
    changed = [m for each in standing(store) for m in each.work.marks if m.correction == "green"]
    assert changed and {m.note for m in changed} == {NOTE}
