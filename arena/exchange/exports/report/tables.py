"""A table as Markdown, LaTeX or CSV, in which every cell stays text."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from typing import Literal

from arena.display.blocks import Cell, Table
from arena.errors import message
from arena.exchange.exports.spreadsheet import guarded
from arena.io.translation import Say

TableFormat = Literal["Markdown", "LaTeX", "CSV"]

_MARKDOWN = re.compile(
    r"[\\`*_<>|&#~$]"  # marks within a line, with GitHub's tables, struck text and formulas
    r"|\](?=[(\[:])"  # the middle of a link, so that an interval's brackets stay readable
    r"|^[-+](?!\d)"  # the start of a list or a rule
)
_NUMBERED = re.compile(r"^(\d+)([.)])(?!\d)")
_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # after a row's end, these would be read as its options
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "–": "--",
        "→": r"$\rightarrow$",
        "·": r"$\cdot$",
        "\n": " ",
        "\r": "",
    }
)
_NUMBER = re.compile(r"[-+−]?[0-9]+(\.[0-9]+)?%?")


def markdown_text(text: str) -> str:
    """On one line, so that it fits a cell or a heading."""
    escaped = _NUMBERED.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", text))
    return re.sub(r"\r\n?|\n", "<br>", escaped)


def markdown_rows(headings: Sequence[str], rows: Sequence[Sequence[str]], *, figures: bool = False) -> str:
    rule = ["---", *["---:" if figures else "---"] * (len(headings) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows))


def _marked(cell: Cell, say: Say, escape: Callable[[str], str], best: str, second: str) -> str:
    text = {"best": best, "second": second, None: "%s"}[cell.place] % escape(say(cell.text))
    return f"{text} {escape(say(cell.detail))}".strip()


def as_markdown(table: Table, say: Say) -> str:
    rows = [[_marked(cell, say, markdown_text, "**%s**", "_%s_") for cell in row] for row in table.rows]
    return markdown_rows([markdown_text(say(each)) for each in table.headings], rows, figures=table.figures)


def as_latex(table: Table, say: Say) -> str:
    def escape(text: str) -> str:
        return text.translate(_LATEX)

    rows = [[_marked(c, say, escape, r"\textbf{%s}", r"\underline{%s}") for c in row] for row in table.rows]
    head, *body = (" & ".join(row) + r" \\" for row in ([escape(say(h)) for h in table.headings], *rows))
    alignment = "l" + ("r" if table.figures else "l") * (len(table.headings) - 1)
    return "\n".join(
        (rf"\begin{{tabular}}{{{alignment}}}", r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}")
    )


def as_csv(table: Table, say: Say) -> str:
    columns: list[list[str]] = []
    for heading, *cells in zip(table.headings, *table.rows, strict=True):
        columns.append([say(heading), *(say(cell.text) for cell in cells)])
        if any(cell.detail for cell in cells):
            name = message("{name} (detail)", name=say(heading))
            columns.append([say(name), *(say(cell.detail) for cell in cells)])
    rows = ([*map(_for_a_spreadsheet, row)] for row in zip(*columns, strict=True))
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue().removesuffix("\n")


def _for_a_spreadsheet(text: str) -> str:
    return text.replace("−", "-") if _NUMBER.fullmatch(text) else guarded(text)


TABLE_FORMATS: dict[TableFormat, Callable[[Table, Say], str]] = {
    "Markdown": as_markdown,
    "LaTeX": as_latex,
    "CSV": as_csv,
}
