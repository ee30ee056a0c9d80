from arena.display.blocks import AnswerColumn, Cell, Heading, Notes, SideBySide, Table
from arena.display.notebook import notebook_html
from arena.display.terminal import terminal_notes, terminal_text

HOSTILE = "<script>alert(1)</script>"


def test_a_terminal_table_lines_up_japanese_and_figures():
    table = Table(["Model", "Score"], [[Cell("東京"), Cell("5.0")], [Cell("a\nb"), Cell("12.5", "[1, 2]")]])
    assert terminal_text([Heading("Runs"), table]).splitlines() == [
        "Runs",
        "  Model        Score",
        "  東京           5.0",
        "  a b    12.5 [1, 2]",
    ]


def test_notes_are_kept_out_of_standard_output():
    content = [Heading("Runs"), Notes(["Two failed.", ""])]
    assert (terminal_text(content), terminal_notes(content)) == ("Runs", ["Two failed."])


def test_text_stays_text_in_a_notebook():
    columns = [AnswerColumn(HOSTILE, HOSTILE, [HOSTILE], [(0, 3)], HOSTILE, raw=raw) for raw in (True, False)]
    html = notebook_html([Heading(HOSTILE), Table([HOSTILE], [[Cell(HOSTILE)]]), SideBySide(columns)])
    assert "<script" not in html and "<mark>&lt;sc</mark>" in html
