import io
import math
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
import sqlalchemy as sa
from PIL import Image

from arena.errors import ArenaError, message
from arena.io.pictures import normalise
from arena.io.translation import translated
from arena.records.answers import Actor, Answer, Credit, Decoding, ModelIdentity, Reply, Usage
from arena.records.battles import Ballot, Battle, Side
from arena.records.checks import Check
from arena.records.judgments import Judgment, Target
from arena.records.runs import Entry, Run, Selection, StoredItem
from arena.store import Store
from arena.store.database import Database
from arena.store.votes.ballots import save_ballots
from evaluators.benchmarks.protocol import Item
from evaluators.tokens import Token
from evaluators.votes import Pair

ME = Actor("me")
A, B = ModelIdentity("a", "org/a"), ModelIdentity("b", "org/b")
TEXTS = [
    "",
    "東京タワー 🗼👩‍👩‍👧",
    "a\0b",
    "\udc80 x \ud83d",
    "\uffff\U000f0000\ufffd",
    "'; -- %s :x \\ {y}\r\n",
    "007",
]


def an_image():
    buffer = io.BytesIO()
    Image.new("RGB", (3, 2)).save(buffer, "PNG")
    return normalise(buffer.getvalue())


def an_answer(**changes):
    return replace(Answer("Why?", None, Reply(A, "Because.", "finished"), None, ME), **changes)


def a_battle(id="battle", **changes):
    sides = (Side(0, A, None), Side(1, B, None))
    return replace(Battle(id, id, 0, "blind", "Why?", None, sides, ME), **changes)


def a_ballot(id="ballot", **changes):
    return replace(Ballot(id, "battle", ME, 0, (Pair(0, 1, "model_a"),), blind=True), **changes)


def standing(store):
    return [ballot for page in store.ballots.all_standing() for ballot in page]


@pytest.mark.parametrize("text", TEXTS, ids=ascii)
def test_every_record_comes_back_whole_after_reopening(store, home, url, text):
    actor, model = Actor(text, "model"), ModelIdentity(text, text, text, "nf4", text, "high")
    credit = Credit(text, text, text)
    picture = store.pictures.add(an_image(), owner=actor, credit=credit)
    tokens = (Token(0, 1, -0.1234567890123), Token(1, 2, -math.inf))
    reply = Reply(model, text, "length", tokens, Usage(7, 2, 0.25, 1.5, text))
    first = Answer(text, picture.id, reply, Decoding(9, 0.7, 2**63), actor)
    told = message("{problem} Try again.", problem=message("Failed: {cause}", cause=text))
    failure = replace(Reply.failure(B, told), warning=told)
    second = an_answer(reply=failure, parent_id=first.id, relation="follows")
    sides = (Side(0, model, first.id), Side(1, B, second.id), Side(2, A, None))
    battle = Battle("battle", "battle", 0, "named", text, picture.id, sides, actor, "ja", text, text)
    pairs = (Pair(0, 2, "model_b"), Pair(1, 2, "model_b"))
    ballot = Ballot("ballot", "battle", actor, 2, pairs, blind=False, leaked=True, reason=text)
    store.battles.add(battle, [first, second])
    assert store.ballots.add(ballot)
    store.close()

    with closing(Store(home, url)) as reopened:
        assert reopened.pictures.get(picture.id) == replace(an_image().picture, credit=credit)
        assert reopened.pictures.path(picture).read_bytes() == an_image().data
        assert reopened.answers.get_many([first.id, second.id]) == {first.id: first, second.id: second}
        assert reopened.battles.get("battle") == battle
        assert reopened.ballots.standing(["battle"], actor) == {"battle": ballot}


def test_an_error_that_quotes_another_reads_the_same_from_every_record(store):
    told = message("{problem} Try again.", problem=message("{count} left.", count=2))
    answer = an_answer(reply=Reply.failure(A, told))
    check = Check(answer.id, answer.id, "paper", 0.5, 1, None, "failed", (), 0, ME, told)
    store.checks.add(check, [answer])
    store.judgments.add(
        Judgment("j", "t", "score", "1", ME, Target(answer.id), 0, "failed", None, (), told), None
    )
    entry = Entry(0, StoredItem.of(Item("1", "Why?"), None), answer.id, failed=True)
    store.runs.add(Run("run", Selection("s", "s", "own", "", 1), A, None, ME), [entry])
    found = (
        store.answers.get(answer.id).reply.error,
        store.checks.get(check.id).error,
        store.judgments.of_answers([answer.id])[0].error,
        store.runs.problems("run")[0].first,
    )
    assert [translated(each) for each in found] == ["2 left. Try again."] * 4


@pytest.mark.parametrize("tokens", [None, ()])
def test_no_tokens_and_unknown_tokens_stay_apart(store, tokens):
    answer = an_answer(reply=Reply(A, "", "finished", tokens))
    store.answers.add(answer)
    assert store.answers.get(answer.id) == answer


def test_what_is_missing_is_said(store):
    for part in (store.pictures, store.answers, store.battles):
        with pytest.raises(ArenaError, match="not in the store"):
            part.get("missing")
    assert store.answers.get_many([]) == store.battles.get_many([]) == store.ballots.standing([], ME) == {}


def test_a_picture_added_again_keeps_its_credit_and_regains_its_file(store):
    picture = store.pictures.add(an_image(), owner=None, credit=Credit("Hokusai"))
    store.pictures.path(picture).unlink()
    assert store.pictures.add(an_image(), owner=ME) == picture
    assert store.pictures.add(an_image(), owner=ME, credit=Credit()) == picture
    assert store.pictures.path(picture).exists()


def test_a_conversation_follows_turns_and_not_refinements(store):
    caption = an_answer()
    refined = an_answer(parent_id=caption.id, relation="refines")
    last = an_answer(parent_id=refined.id, relation="follows")
    store.answers.add(caption, refined, last)
    assert store.answers.conversation(last) == [refined, last]


def test_a_model_that_only_failed_is_not_listed(store):
    store.answers.add(an_answer(), an_answer(reply=Reply.failure(ModelIdentity("c", "c"), message("No."))))
    store.battles.add(a_battle())
    assert set(store.answers.models()) == {A, B}


def test_a_repeated_write_changes_nothing(store):
    answer, battle = an_answer(), a_battle()
    store.battles.add(battle, [answer])
    longer = replace(battle, sides=(*battle.sides, Side(2, A, None)))
    store.battles.add(longer, [replace(answer, prompt="Other")])
    assert store.battles.get("battle") == battle
    assert list(store.answers.all()) == [answer]


def test_a_turn_that_is_taken_is_refused_with_its_answers(store):
    store.battles.add(a_battle())
    with pytest.raises(ArenaError, match="already has"):
        store.battles.add(a_battle("rival", comparison_id="battle"), [an_answer()])
    assert list(store.answers.all()) == []


def test_a_ballot_needs_its_battle(store):
    with pytest.raises(sa.exc.IntegrityError):
        store.ballots.add(a_ballot())
    assert standing(store) == []


@pytest.mark.parametrize("revising", [False, True])
def test_the_same_ballot_sent_at_once_is_stored_once(store, home, url, revising):
    store.battles.add(a_battle())
    if revising:
        store.ballots.add(a_ballot("first"))
    rivals = [
        a_ballot(f"again{n}", revises="first") if revising else a_ballot(reason=str(n)) for n in range(6)
    ]
    barrier = threading.Barrier(6)

    def send(through, ballot):
        barrier.wait(30)
        return through.ballots.add(ballot)

    with closing(Store(home, url)) as other, ThreadPoolExecutor(6) as pool:
        stored = list(pool.map(send, [store, other] * 3, rivals))
    assert sum(stored) == 1
    assert standing(store) == [rivals[stored.index(True)]]


def test_a_revision_stands_and_the_old_ballot_is_kept(store, engine):
    store.battles.add(a_battle())
    yours = a_ballot("yours", actor=Actor("me", "model"), created_at=2)
    revised = a_ballot("second", choice="tie", pairs=(Pair(0, 1, "tie"),), revises="ballot", created_at=3)
    for ballot in (a_ballot(created_at=1), yours, revised):
        assert store.ballots.add(ballot)
    assert store.ballots.standing(["battle"], ME) == {"battle": revised}
    assert standing(store) == [yours, revised]
    with engine.connect() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM votes").scalar() == 3


def test_the_latest_of_two_unrelated_ballots_is_shown(store):
    store.battles.add(a_battle())
    store.ballots.add(a_ballot("a", created_at=2))
    store.ballots.add(a_ballot("b", created_at=1))
    assert store.ballots.standing(["battle"], ME)["battle"].id == "a"


def test_paging_through_equal_timestamps(store, home, url):
    ids, now = [f"{n:04}" for n in range(1003)], 1_700_000_000.1234567
    store.battles.add(a_battle(), [an_answer(id=id, created_at=now) for id in reversed(ids)])
    with closing(Database(home, url)) as database, database.write() as connection:
        for id in reversed(ids[:502]):
            save_ballots(connection, [a_ballot(id, created_at=now)])
    assert [answer.id for answer in store.answers.all()] == ids
    assert standing(store) == [a_ballot(id, created_at=now) for id in ids[:502]]


def test_comparisons_are_newest_first_and_page_evenly(store):
    for id, created_at in [("b", 1), ("c", 1), ("a", 1), ("new", 2)]:
        store.battles.add(a_battle(id, created_at=created_at))
    store.battles.add(a_battle("imported", collection="elsewhere"))
    store.battles.add(a_battle("next", comparison_id="a", turn=1, prompt="And the crane?"))
    recent = store.battles.recent_comparisons
    assert recent(limit=2) + recent(offset=2) == ["new", "c", "b", "a"]
    assert [battle.id for battle in store.battles.of_comparisons(["a"])] == ["a", "next"]


def test_a_confirmed_ballot_survives_a_kill(store, home, url):
    store.battles.add(a_battle())
    store.close()
    ballot = a_ballot()
    script = """
import pickle, sys
from arena.store import Store
home, url, ballot = pickle.load(sys.stdin.buffer)
store = Store(home, url)
print(store.ballots.add(ballot), flush=True)
sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parents[2], **pipes) as child:
        pickle.dump((home, url, ballot), child.stdin)
        child.stdin.flush()
        confirmed = child.stdout.readline()
        child.kill()
    assert confirmed.strip() == b"True"
    with closing(Store(home, url)) as reopened:
        assert standing(reopened) == [ballot]
