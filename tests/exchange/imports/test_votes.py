import json

import pytest

from arena.errors import ArenaError
from arena.exchange.exports.exporting import export
from arena.exchange.exports.pseudonyms import naming
from arena.exchange.imports.votes import import_votes
from arena.store import Store
from arena.workflows.compare.voting import vote
from tests.support.captions import add_picture
from tests.support.commands import command
from tests.support.comparisons import ME, compare, follow_up, read_rows

CLEAN = "id,left,right,winner,worker\n1,猫,犬,left,7\n1,猫,犬,left,7\n1,犬,猫,left,8\n2,猫,鳥,tie,7\n"


def imported(store, path, data, **options):
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    result = import_votes(store, path, **options)
    return result.imported, result.skipped


def stored(store):
    return sorted(
        (store.battles.get(b.battle_id).external_id, b.actor.name, b.pairs[0].winner, b.blind)
        for page in store.ballots.all_standing()
        for b in page
    )


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "\ufeffsep=;\nVotes, May\n\n" + CLEAN.replace(",", " ; ").replace("winner", "Winner") + ";;;;\n",
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("1,", "1.0,").replace("tie", "ＴＩＥ"),
    ],
)
def test_however_it_is_saved_identical_rows_count_and_a_second_import_does_not(arena, tmp_path, data):
    assert imported(arena.store, tmp_path / "v.csv", data) == (4, 0)
    assert imported(arena.store, tmp_path / "v.csv", CLEAN) == (0, 4)
    assert stored(arena.store) == [
        ("1", "v/7", "model_a", True),
        ("1", "v/7", "model_a", True),
        ("1", "v/8", "model_b", True),
        ("2", "v/7", "tie", True),
    ]


def test_a_few_kanji_in_shift_jis_are_refused_until_the_encoding_is_named(arena, tmp_path):
    with pytest.raises(ArenaError, match="--encoding: cp932"):
        imported(arena.store, tmp_path / "v.csv", CLEAN.encode("cp932"))
    assert imported(arena.store, tmp_path / "v.csv", CLEAN.encode("cp932"), encoding="cp932") == (4, 0)
    assert imported(arena.store, tmp_path / "v.csv", CLEAN) == (0, 4)


def test_lmarena_rows_without_ids_are_separate_battles(arena, tmp_path):
    rows = [{"model_a": "x", "model_b": "y", "winner": w} for w in ("tie (bothbad)", "both_bad", "model_b")]
    assert imported(arena.store, tmp_path / "v.jsonl", "\n".join(map(json.dumps, rows)), blind=False) == (
        3,
        0,
    )
    assert imported(arena.store, tmp_path / "v.jsonl", json.dumps(rows, indent=2)) == (0, 3)
    found = stored(arena.store)
    assert sorted(row[2:] for row in found) == [("both_bad", False), ("both_bad", False), ("model_b", False)]
    assert len({row[0] for row in found}) == 3


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (CLEAN + "3,猫,犬,maybe,7\n", "row 6: 'maybe' is not a vote"),
        (CLEAN + "1,猫,鳥,left,7\n", "row 6: id 1 is already a battle"),
        (CLEAN + "3,,犬,left,7\n", "row 6: a model's name is missing"),
        ("a,b\n1,2\n", "no header row"),
        ('{"left": "a", "right": "b", "winner": "tie"}\n{"left": ', "row 2 is not valid JSON"),
    ],
)
def test_a_mistake_is_refused_with_its_row_and_nothing_is_kept(arena, tmp_path, data, said):
    with pytest.raises(ArenaError, match=said):
        imported(arena.store, tmp_path / "v.csv", data)
    assert stored(arena.store) == []


def test_our_export_moves_to_another_store_whole_and_adds_nothing_to_its_own(arena, tmp_path):
    first = compare(arena, ("qwen-x", "sarashina-x", "third-x"), picture_id=add_picture(arena, tmp_path))
    vote(arena, follow_up(arena, first, "More?").latest.id, ME, 1, "closer")
    export(arena.store, "battles", tmp_path / "a", name_of=naming(arena.store, names=True))
    assert import_votes(arena.store, tmp_path / "a" / "battles.jsonl").skipped == 2
    other = Store(tmp_path / "other")
    assert import_votes(other, tmp_path / "a" / "battles.jsonl").imported == 2
    export(other, "battles", tmp_path / "b", name_of=naming(other, names=True))
    other.close()
    kept = (
        "model_a",
        "model_b",
        "winner",
        "conversation_a",
        "conversation_b",
        "images",
        "blind",
        "reason",
        "tstamp",
    )
    before, after = (
        [[row[key] for key in kept] for row in read_rows(tmp_path / f / "battles.jsonl")] for f in "ab"
    )
    assert sorted(before, key=str) == sorted(after, key=str)


def test_the_llmfao_votes_give_the_known_figures(shared_data):
    folder = shared_data / "llmfao-votes"
    command("import", "votes", folder / "crowd-comparisons.csv")
    command(
        "import",
        "votes",
        folder / "gpt4-crowd-comparisons.csv",
        "--judge",
        "gpt-4",
        "--collection",
        "crowd-comparisons",
    )
    report = json.loads(command("agreement", "--json").stdout)
    assert (round(report["votes"]["alpha"], 4), report["judges"][0]["match"]) == (0.2906, 3705 / 8931)
