import csv
import json
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.errors import ArenaError
from arena.exchange.imports.votes import import_votes
from arena.lab.boards import board_of
from arena.records.annotations import Annotation, Mark, Queue, Work
from arena.records.answers import Actor, Answer, ModelIdentity, Reply
from arena.store.votes.tallies import LabelledSpan, Labelling, VoteFilter
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.compare.voting import vote
from arena.workflows.context import Arena
from arena.workflows.label.review import Labels
from arena.workflows.rank.leaderboard import boards
from arena.workflows.rank.matchmaking import pair_weights
from arena.workflows.rank.meetings import latest_meetings
from arena.workflows.rank.profiles import agreed_types, profiles
from tests.support.chat_server import Says
from tests.support.comparisons import ME, command, compare
from tests.support.queues import MODEL, label_next, mark, queue_of
from tests.support.sets import colour_set, run_set


def win(arena, winner, models=("qwen-x", "sarashina-x"), voter=ME, mode="blind", **asked):
    battle = compare(arena, models, mode, **asked).latest
    vote(arena, battle.id, voter, next(side.position for side in battle.sides if side.model.name == winner))


def test_llmfao_ratings_match_arena_rank(shared_data):
    folder = shared_data / "llmfao-votes"
    command("import", "votes", folder / "crowd-comparisons.csv")
    command("import", "votes", folder / "gpt4-crowd-comparisons.csv", "--judge", "gpt-4")
    found = json.loads(command("leaderboard", "--json").stdout)
    with (folder / "arena-rank-ratings.csv").open() as file:
        expected = {row["competitors"]: float(row["ratings"]) for row in csv.DictReader(file)}
    assert {each["model"]: each["rating"] for each in found["ratings"]} == pytest.approx(expected, abs=0.5)
    assert [(each["judge"], each["votes"]) for each in found["judges"]] == [("gpt-4", 2139)]


def test_only_fair_votes_count_by_default_and_filters_apply(arena, chat):
    win(arena, "qwen-x")
    win(arena, "qwen-x", prompt="これは何ですか")
    win(arena, "sarashina-x", mode="named")
    chat.play("qwen-x", Says("I am Qwen."))
    win(arena, "sarashina-x")

    def people(**only):
        return boards(arena.store, VoteFilter(**only))[0]

    assert (people().votes, people().left_out, people().records) == (2, 2, [(0, 1, 2, 0, 0)])
    assert people().ratings[0].model == "qwen-x@low" and "never lost" in str(people().ratings[0].note)
    assert [people(blind_only=False).votes, people(language="ja").votes, people(collection="x").votes] == [
        4,
        1,
        0,
    ]
    assert [people(since=time.time()).votes, people(until=time.time()).votes] == [0, 2]


def test_a_benchmark_run_does_not_pass_for_another_revision_of_its_model(arena, tmp_path):
    win(arena, "qwen-x")
    run_set(arena, colour_set(tmp_path / "set"), detail="low")
    assert boards(arena.store, VoteFilter())[0].ratings[0].model == "qwen-x@low"


def test_a_judge_has_a_board_of_its_own(arena, tmp_path):
    (tmp_path / "votes.csv").write_text("model_a,model_b,winner\nx,y,model_a\ny,x,tie\ny,x,model_b\n")
    import_votes(arena.store, tmp_path / "votes.csv", judge="a-judge")
    people, judge = boards(arena.store, VoteFilter())
    assert (people.votes, judge.judge, judge.records) == (0, "a-judge", [(0, 1, 2, 1, 0)])


def test_hallucination_rates_count_answers_by_type(arena):
    queue, _ = queue_of(arena.store, "red dog", "red cat", "fine", "not labelled")
    label_next(arena.store, queue, "one", mark("red dog", "red"), mark("red dog", "dog"))
    label_next(arena.store, queue, "one", mark("red cat", "red", "OCR"))
    label_next(arena.store, queue, "one")
    found = profiles(arena, Scoreboard(arena.store))[MODEL.id].hallucinations
    assert (found.labelled, found.rate.value, found.by_type) == (3, 2 / 3, {"invention": 1 / 3, "OCR": 1 / 3})


def test_an_adapter_takes_the_memory_of_its_base(arena):
    base = ModelIdentity("smolvlm-500m", arena.catalog.entries["smolvlm-500m"].id, "r1", "none", "native")
    tuned = ModelIdentity("tuned", "lab/tuned", "r2+r1", "none", "native", base=base.source)
    answers = [Answer("What?", None, Reply(model, "A cat", "finished"), None, ME) for model in (base, tuned)]
    arena.store.answers.add(*answers)
    arena.store.queues.add(queue := Queue("Q", "spans", ME), [answer.id for answer in answers])
    for _ in answers:
        label_next(arena.store, queue, "one")
    found = profiles(arena, Scoreboard(arena.store))
    assert found[tuned.id].memory_gb == found[base.id].memory_gb > 0.5  # a byte for each weight, at least


def test_blind_battles_favour_unsettled_pairs_of_ready_models(chat, home):
    settings = (home / "arena.toml").read_text()
    (home / "arena.toml").write_text(
        settings.replace('"sarashina-x"]', '"sarashina-x", "third-x", "smolvlm-256m"]', 1)
    )
    with Arena() as arena:
        for number in range(12):
            win(arena, "qwen-x" if number else "sarashina-x", voter=Actor(str(number)))
        weights = {(a.name, b.name): weight for (a, b), weight in pair_weights(arena, "low").items()}
    assert weights["qwen-x", "third-x"] > 10 * weights["qwen-x", "sarashina-x"] > 0
    assert weights["qwen-x", "third-x"] > 4 * weights["qwen-x", "smolvlm-256m"] > 0


SPANS = st.lists(
    st.builds(
        lambda start, size, label: Mark(start, start + size, "", label),
        st.integers(0, 12),
        st.integers(1, 6),
        st.sampled_from(["", "a", "b"]),
    ),
    max_size=3,
)


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(st.sampled_from("pqr"), st.sampled_from([False] * 5 + [True]), SPANS),
        min_size=1,
        max_size=5,
    )
)
def test_the_types_on_the_leaderboard_are_those_that_the_labels_agree_on(given_labels):
    whole = [
        Annotation("", "", "", Actor(name), Work(tuple(marks)), final) for name, final, marks in given_labels
    ]
    brief = [
        Labelling("", "", name, final, [LabelledSpan(m.start, m.end, m.label) for m in marks], "")
        for name, final, marks in given_labels
    ]
    assert agreed_types(brief) == {span.label for span in Labels.of(whole).agreed}


def test_a_filter_that_matches_nothing_says_so(arena):
    win(arena, "qwen-x")
    win(arena, "qwen-x", mode="named", prompt="これは何ですか")

    def notes(**only):
        return [str(note) for note in boards(arena.store, VoteFilter(**only))[0].notes]

    assert notes(until=0) == ["No votes match these filters."]
    assert notes(language="ja") == ["No blind votes match these filters."]
    with pytest.raises(ArenaError, match="No votes by a judge called 'gpt-4o' match these filters"):
        board_of("gpt-4o", boards(arena.store, VoteFilter(language="ja")))


def test_a_cell_marks_the_battles_that_are_still_blind_to_its_viewer(arena):
    win(arena, "qwen-x", prompt="Mine?")
    win(arena, "sarashina-x", voter=Actor("other"), prompt="Theirs?")
    win(arena, "third-x", models=("qwen-x", "third-x"))
    ids = {each.model: each.id for each in boards(arena.store, VoteFilter())[0].ratings}
    found = latest_meetings(arena, VoteFilter(), None, (ids["qwen-x@low"], ids["sarashina-x@low"]), ME, None)
    assert [(each.title, each.outcome, each.blind) for each in found] == [
        ("Theirs?", -1, True),
        ("Mine?", 1, False),
    ]


def test_far_and_swapped_dates(arena):
    win(arena, "qwen-x")
    assert "1 votes" in command("leaderboard", "--since", "0001-01-01", "--until", "9999-12-31").stdout
    assert "Swap them" in command("leaderboard", "--since", "2026-02-01", "--until", "2026-01-01").stderr
