"""A gold number is the number that it shows, whichever marks its writer uses."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from arena.workflows.benchmark.own_sets import load_own_set
from evaluators.benchmarks import own
from evaluators.benchmarks.protocol import Item


def mark(gold, reply):
    return own.score(Item("1", "What does it read?", kind=own.SHORT, gold=(gold,)), reply).value


@pytest.mark.parametrize(
    ("gold", "right", "wrong"),
    [
        ("2,5", ["2.5", "2,5", "It is 2,50 m."], ["25", "2", "5"]),
        ("0,750", ["It weighs 0.75 kg.", "0,750"], ["750"]),
        ("-3,5 °C", ["-3.5°C"], ["3.5"]),
        ("12,5 %", ["12.5%"], ["125%"]),
        ("2,50 €", ["€2.50", "2.5 euros", "2,5€"], ["$2.50"]),
        ("1.234,56", ["1,234.56", "1234.56", "1.234,56", "1 234,56"], ["1.23456"]),
        ("1\u202f234,567", ["1234.567"], ["1234567"]),
        ("12 500", ["12,500", "12 500", "12500"], ["500"]),
        ("3,14159", ["3.14159"], ["314159"]),
        ("2.5", ["2,5"], ["1,2,5"]),
        ("1,250", ["1250"], ["1.25"]),
        ("2", ["2 500 ml bottles, so 2"], ["2,5"]),
        ("2020", ["May 5,2020"], []),
        ("1,2,3", ["1,2,3"], ["1.2"]),
    ],
)
def test_a_number_in_any_notation(gold, right, wrong):
    assert [reply for reply in right + wrong if mark(gold, reply)] == right


@given(st.integers(-(10**9), 10**9), st.sampled_from(["", ".", " ", "\u00a0"]))
def test_a_decimal_comma_gives_the_same_number_and_no_other(cents, thousands):
    gold = f"{cents / 100:_.2f}".replace(".", ",").replace("_", thousands)
    assert [mark(gold, f"{each / 100:.2f}") for each in (cents, cents + 1)] == [1, 0]


@pytest.mark.parametrize(
    ("delimiter", "gold", "beside", "right", "wrong"),
    [
        (";", "1,250", "3", "1.25", "1250"),
        ("\t", "1,250 kg", "2,5", "1.25", "1250"),
        (";", "1.250", "2,5", "1250", "1.25"),
        (";", "7,000", "3", "7000", "7"),
        (";", "7,000", "2,5", "7", "7000"),
        (";", "1.250", "3", "1.25", "1250"),
        (";", "1,250", "2.5", "1250", "1.25"),
        (";", "1,250", "1,000,000", "1250", "1.25"),
        (";", "1,250円", "1,3", "1250", "1.25"),
        (",", "1,250", "3", "1250", "1.25"),
    ],
)
def test_the_table_settles_what_one_gold_leaves_open(tmp_path, delimiter, gold, beside, right, wrong):
    Image.new("RGB", (8, 8)).save(tmp_path / "p.png")
    rows = [("picture", "question", "answer"), *(("p.png", "Q?", f'"{each}"') for each in (gold, beside))]
    (tmp_path / "set.csv").write_text("\n".join(map(delimiter.join, rows)), encoding="utf-8")
    item = load_own_set(tmp_path / "set.csv", None).examples[0].item
    assert [own.score(item, reply).value for reply in (right, gold, wrong)] == [1, 1, 0]
