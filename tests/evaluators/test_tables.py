import csv
import io
import zipfile
from datetime import datetime, time, timedelta

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from arena.errors import ArenaError
from evaluators.reading.tables import read_table
from evaluators.reading.workbooks import sheets

WEDNESDAY = datetime(2025, 4, 9, 14, 5, 40)
SHOWN = [
    (0.25, "0%", "25%"),
    (1 / 3, "0.0%", "33.3%"),
    (5, '0"%"', "5%"),
    (4.5, "0.00", "4.50"),
    (2.5, "0", "3"),
    (42, "0000", "0042"),
    (1234567, "000-0000", "123-4567"),
    (1200, '"¥"#,##0;[Red]"¥"\\-#,##0', "¥1,200"),
    (-5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "$(5.00)"),
    (3, 'General"個"', "3個"),
    (0.75, "# ?/?", "3/4"),
    (1712345678901, "General", "1712345678901"),
    (0.00001, "General", "0.00001"),
    (True, "General", "TRUE"),
    (WEDNESDAY, 'yyyy"年"m"月"d"日"', "2025年4月9日"),
    (WEDNESDAY, '[$-411]ggge"年"m"月"d"日"\\(aaa\\);@', "令和7年4月9日(水)"),
    (datetime(2019, 4, 30), "[$-411]gee.mm.dd", "H31.04.30"),
    (WEDNESDAY, "dd.mm.yyyy", "09.04.2025"),
    (WEDNESDAY, "mmmm d, yyyy", "April 9, 2025"),
    (WEDNESDAY, "h:mm AM/PM", "2:05 PM"),
    (WEDNESDAY, "yyyy/m/d h:mm:ss", "2025/4/9 14:05:40"),
    (WEDNESDAY, "mm-dd-yy", "2025-04-09"),  # the built-in short date, which follows the reader's computer
    (time(9, 5, 59), "h:mm", "9:05"),
    (timedelta(hours=26, seconds=59), "[h]:mm", "26:00"),
]


def values(path):
    return [dict(row.values) for row in read_table(path, lambda columns: "a" in columns, "a")]


def test_a_cell_means_what_it_shows(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["a"])
    for row, (value, code, _) in enumerate(SHOWN, 2):
        book.active.cell(row, 1, value).number_format = code
    book.save(tmp_path / "t.xlsx")
    assert [row["a"] for row in values(tmp_path / "t.xlsx")] == [text for _, _, text in SHOWN]


def test_a_date_in_a_format_of_japanese_excel_keeps_its_moment(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["a"])
    book.active.cell(2, 1, 45756.5).number_format = "0.00"
    book.save(plain := io.BytesIO())
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(tmp_path / "t.xlsx", "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b'numFmtId="2"', b'numFmtId="56"'))
    [row] = values(tmp_path / "t.xlsx")
    assert (row["a"], row["a"].moment) == ("4月9日", datetime(2025, 4, 9, 12))


def test_a_far_off_cell_adds_one_column_and_no_row(tmp_path):
    book = openpyxl.Workbook()
    for row in (["a", "b"], [1, 2], [3, 4]):
        book.active.append(row)
    book.active["XFD1"], book.active["XFC1048576"] = "note", "another"
    book.save(tmp_path / "t.xlsx")
    [(_, records)] = sheets(tmp_path / "t.xlsx")
    assert [len(cells) for _, cells in records] == [4] * 4
    assert [(row["a"], row["b"]) for row in values(tmp_path / "t.xlsx")] == [("1", "2"), ("3", "4")]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "cell", ['"Stop" sign', '"Stop', 'a 5" nail', '"A" or "B"', '"', '"He said "hi" to me"']
)
def test_a_stray_quote_is_kept(tmp_path, delimiter, cell):
    rows = (("a", "b"), (cell, "1"), ("2", '"x ""y""\nz"'), ("3", cell))
    (tmp_path / "t.csv").write_text("".join(delimiter.join(row) + "\n" for row in rows))
    assert values(tmp_path / "t.csv") == [
        {"a": cell, "b": "1"},
        {"a": "2", "b": 'x "y"\nz'},
        {"a": "3", "b": cell},
    ]


def test_a_file_cut_short_inside_a_quoted_cell_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text('a,b\n1,"The cat\nsat on')
    with pytest.raises(ArenaError, match=r"row 2: .*never closed"):
        values(tmp_path / "t.csv")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(
    st.lists(st.text('x",;\r\n猫', max_size=6), max_size=4),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_what_the_csv_module_writes_is_read_back(tmp_path, cells, quoting):
    with (tmp_path / "t.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, quoting=quoting).writerows([("a", "b"), *((cell, "1") for cell in cells)])
    assert [row["a"] for row in values(tmp_path / "t.csv")] == cells
