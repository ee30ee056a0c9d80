import pytest

from arena.errors import ArenaError
from arena.records.answers import Actor
from arena.store.votes.tallies import VoteFilter
from arena.workflows.benchmark.run_battles import blind_battles, item_battle
from arena.workflows.compare.voting import vote
from arena.workflows.judge.judging import JudgeJob
from arena.workflows.judge.plan import choose_judge
from arena.workflows.judge.tasks import all_tasks, battle_tasks
from arena.workflows.judge.trust import trust_report
from arena.workflows.rank.leaderboard import boards
from tests.support.chat_server import Says
from tests.support.comparisons import ME
from tests.support.judges import crane_lover
from tests.support.sets import colour_set, run_set


@pytest.fixture
def runs(arena, chat, tmp_path):
    """Of four items. The first two models always agree."""
    for model, text in (("qwen-x", "C"), ("sarashina-x", " C\n"), ("third-x", "B")):
        chat.play(model, Says(text))
    return run_set(arena, colour_set(tmp_path / "set"), ("qwen-x", "sarashina-x", "third-x")).runs


def test_identical_answers_make_no_battle(arena, runs):
    battles = blind_battles(arena.store, runs, ME)
    assert len(battles) == 8 and all("third-x" in {s.model.name for s in each.sides} for each in battles)
    with pytest.raises(ArenaError, match="same answer to every item"):
        blind_battles(arena.store, runs[:2], ME)


def test_an_item_opened_in_compare_is_not_counted_beside_its_battle(arena, chat, runs):
    store, pair, early = arena.store, runs[1:], Actor("early")
    opened = item_battle(store, pair, 0, ME)
    ids = {side.answer_id for side in opened.sides}
    blind = next(b for b in blind_battles(store, pair, ME) if {side.answer_id for side in b.sides} == ids)
    assert [vote(arena, each.id, ME, "tie").blind for each in (blind, opened)] == [True, False]
    assert [vote(arena, each.id, early, "tie").blind for each in (opened, blind)] == [False, False]

    chat.play("fourth-x", crane_lover)
    judge, waiting = choose_judge(arena, "fourth-x"), list(all_tasks(arena, ["pairwise"]))
    assert len(waiting) == 4
    JudgeJob("judge", arena, judge, [*waiting, *battle_tasks(arena, opened)]).work(arena)

    assert [board.votes for board in boards(store, VoteFilter(blind_only=False))] == [2, 4]
    assert [(board.votes, board.left_out) for board in boards(store, VoteFilter())] == [(1, 1), (4, 0)]
    assert trust_report(store, blind_only=False).votes.votes == 2
