"""A report as Markdown, with its pictures and charts in folders beside it."""

from pathlib import Path
from typing import Any
from xml.etree.ElementTree import tostring

from arena.display import blocks
from arena.display.chart import drawn
from arena.errors import message
from arena.exchange.exports.report.tables import as_markdown, markdown_rows, markdown_text
from arena.exchange.exports.report.writing import ReportFile, credit_of
from arena.exchange.exports.rows import ExportSource, PicturePath
from arena.io.html import marked
from arena.io.translation import Text


class MarkdownReport(ReportFile):
    suffix = "md"
    embeds_pictures = False

    def __init__(self, path: Path, record: type[Any], source: ExportSource) -> None:
        super().__init__(path, record, source)
        self._charts = 0
        self.add(f"# {self.title}\n\n{self.legend}")

    def write(self, row: blocks.Section) -> None:
        for text in filter(None, map(self._block, row.blocks)):
            self.add(f"\n{text}")

    def _text(self, text: Text) -> str:
        return markdown_text(self.say(text).strip())

    def _block(self, block: blocks.Block) -> str:
        match block:
            case blocks.Heading(text, level):
                return f"{'#' * level} {self._text(text)}"
            case blocks.Paragraph(text):
                return self._text(text)
            case blocks.Bullets(lines) | blocks.Notes(lines):
                return "\n".join(f"- {self._text(line)}" for line in lines if line)
            case blocks.Table():
                return as_markdown(block, self.say)
            case blocks.Chart():
                return self._chart(block)
            case blocks.PictureBlock(path):
                credit = markdown_text(credit_of(self.source.pictures[PicturePath(path)]))
                return f"![{self._text(message('The picture asked about'))}]({path})\n\n{credit}".strip()
            case blocks.SideBySide(columns):
                rows = (
                    [self._text(each.outcome) for each in columns],
                    [*map(_answer, columns)],
                    ["<br>".join(map(self._text, each.notes)) for each in columns],
                )
                return markdown_rows([self._text(each.heading) for each in columns], [*filter(any, rows)])

    def _chart(self, chart: blocks.Chart) -> str:
        self._charts += 1
        path = self.folder / (name := f"charts/{self._charts}.svg")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(tostring(drawn(chart, self.say), "utf-8"))
        return f"![{self._text(chart.title)}]({name})"


def _answer(column: blocks.AnswerColumn) -> str:
    """As plain text, since a model's own Markdown could fetch a picture or break out of the cell."""
    return "".join(
        markdown_text(each) if isinstance(each, str) else f"<del>{markdown_text(each.text or '')}</del>"
        for each in marked(column.text, column.wrong)
    )
