"""Blocks as plain text for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent

from rich.cells import cell_len

from arena.display import blocks
from arena.io.translation import Text, translated

_INDENT = "  "


def terminal_text(content: Iterable[blocks.Block]) -> str:
    """Without the notes, which go to standard error."""
    return "\n".join(line for block in content for line in _lines(block)).strip("\n")


def terminal_notes(content: Iterable[blocks.Block]) -> list[str]:
    notes = (block for block in content if isinstance(block, blocks.Notes))
    return [translated(line) for block in notes for line in block.lines if line]


def _lines(block: blocks.Block) -> Iterator[str]:
    match block:
        case blocks.Heading(text):
            yield from ("", translated(text))
        case blocks.Paragraph(text):
            yield translated(text)
        case blocks.Bullets(lines):
            yield from (_INDENT + translated(line) for line in lines)
        case blocks.Table(headings, rows, figures) if rows:
            cells = [[_one_line((cell.text, " ", cell.detail)) for cell in row] for row in rows]
            yield from _aligned([[*map(_one_line, headings)], *cells], figures=figures)
        case blocks.SideBySide(columns):
            for column in columns:
                yield from _answer(column)
        case blocks.Table() | blocks.Notes() | blocks.Chart() | blocks.PictureBlock():
            pass


def _one_line(text: Text) -> str:
    return " ".join(translated(text).split())


def _aligned(rows: Sequence[Sequence[str]], *, figures: bool) -> Iterator[str]:
    """By the width on the screen, where a Japanese character takes two cells. No cell is cut or wrapped."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)]
        cells = (
            gap + text if figures and place else text + gap
            for place, (text, gap) in enumerate(zip(row, gaps, strict=True))
        )
        yield (_INDENT + "  ".join(cells)).rstrip()


def _answer(column: blocks.AnswerColumn) -> Iterator[str]:
    yield from ("", " · ".join(filter(None, map(translated, (column.heading, column.outcome)))))
    yield indent(column.text, _INDENT)
    yield from (f"{_INDENT}({translated(note)})" for note in column.notes if note)
