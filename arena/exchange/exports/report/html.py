"""A report as one HTML file, with no scripts and no outside requests."""

from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from arena.display import blocks
from arena.display.chart import drawn
from arena.errors import message
from arena.exchange.exports.report.tables import TABLE_FORMATS
from arena.exchange.exports.report.writing import ReportFile, credit_of
from arena.exchange.exports.rows import ExportSource, PicturePath
from arena.exchange.exports.staging import picture_file
from arena.io.html import Node, embedded_picture, h, marked, to_html
from arena.io.markdown import Highlight, rendered

_LONGEST_SIDE = 1280  # so that a report can be mailed
_HEAD = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
{style}</style>
"""


class HtmlReport(ReportFile):
    suffix = "html"
    embeds_pictures = True

    def __init__(self, path: Path, record: type[Any], source: ExportSource) -> None:
        super().__init__(path, record, source)
        style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
        raw = h("label", h("input", type="checkbox", id="raw"), " ", self.say(message("Raw text")))
        header = h("header", h("h1", self.title), h("p", self.legend, " ", raw, class_="small"))
        self.add(_HEAD.format(language=self.language, style=style) + to_html(h("title", self.title)))
        self.add(to_html(header))

    def write(self, row: blocks.Section) -> None:
        self.add(to_html(h("article", *map(self._block, row.blocks))))

    def _block(self, block: blocks.Block) -> Node:
        match block:
            case blocks.Heading(text, level):
                return h(f"h{level}", self.say(text))
            case blocks.Paragraph(text, small):
                return h("p", self.say(text), class_="small" if small else "")
            case blocks.Bullets(lines, small):
                items = [h("li", self.say(line)) for line in lines]
                return h("ul", *items, class_="small" if small else "") if items else ""
            case blocks.Notes(lines):
                return self._block(blocks.Bullets([*filter(None, lines)], small=True))
            case blocks.Table():
                return self._table(block)
            case blocks.Chart():
                return h("figure", drawn(block, self.say))
            case blocks.PictureBlock(path):
                return self._figure(PicturePath(path))
            case blocks.SideBySide(columns):
                return h("div", *map(self._answer, columns), class_="answers")

    def _table(self, table: blocks.Table) -> Element:
        head = h("tr", *(h("th", self.say(each), scope="col") for each in table.headings))
        rows = (
            h("tr", h("th", *self._cell(first), scope="row"), *(h("td", *self._cell(each)) for each in rest))
            for first, *rest in table.rows
        )
        # With no script there is no clipboard, so one click selects the whole text instead.
        copies = (
            h(
                "details",
                h("summary", self.say(message("Copy as {format}", format=name))),
                h("pre", as_text(table, self.say)),
            )
            for name, as_text in TABLE_FORMATS.items()
        )
        shown = h("table", h("thead", head), h("tbody", *rows))
        return h(
            "div",
            h("div", shown, class_="figures numbers" if table.figures else "figures"),
            h("div", *copies, class_="copies"),
        )

    def _cell(self, cell: blocks.Cell) -> list[Node]:
        text = self.say(cell.text)
        marked_text = h({"best": "strong", "second": "em"}[cell.place], text) if cell.place else text
        return [marked_text, h("small", " ", self.say(cell.detail)) if cell.detail else ""]

    def _figure(self, path: PicturePath) -> Element:
        if (file := picture_file(self.source, path)) is None:
            return h("p", self.say(message("The picture's file is missing.")), class_="small")
        picture, image = self.source.pictures[path], embedded_picture(file, _LONGEST_SIDE)
        image.set("alt", self.say(message("The picture asked about")))
        return h("figure", image, h("figcaption", credit_of(picture)))

    def _answer(self, column: blocks.AnswerColumn) -> Element:
        reasoning = h("summary", self.say(message("Reasoning"))), h("p", column.reasoning, class_="text")
        return h(
            "section",
            h("h3", self.say(column.heading)),
            h("p", self.say(column.outcome), class_="outcome") if column.outcome else "",
            h("details", *reasoning) if column.reasoning else "",
            rendered(column.text, [Highlight(*span) for span in column.wrong], every_highlight=True),
            h("p", *marked(column.text, column.wrong), class_="text"),
            self._block(blocks.Bullets(column.notes, small=True)),
        )
