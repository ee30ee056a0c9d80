"""Blocks as HTML for a notebook. Colours are the notebook's own, so that its dark theme works."""

from collections.abc import Iterable
from pathlib import Path

from arena.display import blocks
from arena.display.chart import drawn
from arena.io.html import Node, embedded_picture, h, marked, to_html
from arena.io.markdown import Highlight, rendered
from arena.io.translation import translated

_PICTURE_SIDE = 360
_ROW = "display: flex; flex-wrap: wrap; gap: 10px; margin: 8px 0"
_CARD = "flex: 1 1 240px; min-width: 0; padding: 10px 14px; border: 1px solid #8886; border-radius: 8px"
_TEXT = "white-space: pre-wrap; overflow-wrap: anywhere; margin: 6px 0"


def notebook_html(content: Iterable[blocks.Block]) -> str:
    # Without these classes Jupyter would typeset "$5 and $6" as mathematics.
    return to_html(h("div", *map(_node, content), class_="tex2jax_ignore mathjax_ignore"))


def _node(block: blocks.Block) -> Node:
    match block:
        case blocks.Heading(text):
            return h("p", h("strong", translated(text)))
        case blocks.Paragraph(text, small):
            return h("p", h("small", translated(text)) if small else translated(text))
        case blocks.Bullets(lines):
            return h("ul", *(h("li", translated(line)) for line in lines)) if lines else ""
        case blocks.Notes(lines):
            return h("div", *(h("p", translated(line)) for line in lines if line))
        case blocks.Table():
            return _table(block) if block.rows else ""
        case blocks.Chart():
            return drawn(block, translated)
        case blocks.PictureBlock(path):
            return embedded_picture(Path(path), _PICTURE_SIDE) if Path(path).is_file() else ""
        case blocks.SideBySide(columns):
            return h("div", *map(_card, columns), style=_ROW)


def _table(table: blocks.Table) -> Node:
    def line(tag: str, texts: Iterable[str]) -> Node:
        return h("tr", *(h(tag, text, style="text-align: left") for text in texts))

    rows = (line("td", (translated((c.text, " ", c.detail)).strip() for c in row)) for row in table.rows)
    return h("table", h("thead", line("th", map(translated, table.headings))), h("tbody", *rows))


def _card(column: blocks.AnswerColumn) -> Node:
    reasoning = h("summary", "Reasoning"), h("div", column.reasoning, style=_TEXT)
    if column.raw:
        text = h("div", *marked(column.text, column.wrong), style=_TEXT)
    else:
        text = rendered(column.text, [Highlight(*span) for span in column.wrong], every_highlight=True)
    return h(
        "div",
        h("strong", translated(column.heading)),
        h("div", translated(column.outcome)) if column.outcome else "",
        h("details", *reasoning) if column.reasoning else "",
        text,
        *(h("div", h("small", translated(note))) for note in column.notes if note),
        style=_CARD,
    )
