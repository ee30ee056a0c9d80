"""Writing a report, and reading it as a person would."""

from html.parser import HTMLParser

from markdown_it import MarkdownIt

from arena.exchange.exports.exporting import export
from arena.exchange.exports.filters import Filters
from arena.exchange.exports.pseudonyms import naming


class Page(HTMLParser):
    """What a reader sees: the tables' cells, and the text."""

    def __init__(self, html):
        super().__init__()
        self.tables, self.text, self.tags, self._in_cell = [], "", [], False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("td", "th"):
            self.tables[-1][-1].append("")
            self._in_cell = True
        elif tag == "br":
            self.handle_data("\n")

    def handle_endtag(self, tag):
        self._in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self.text += data
        if self._in_cell:
            self.tables[-1][-1][-1] += data

    def table(self, *headings):
        return next(rows[1:] for rows in self.tables if rows[0][: len(headings)] == [*headings])


def from_markdown(text):
    return Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))


def report(store, folder, *runs, format="html", names=False, **filters):
    chosen = Filters(runs=tuple(run.id for run in runs), **filters)
    name_of = naming(store, names=names)
    path = export(store, "report", folder, format, filters=chosen, name_of=name_of, overwrite=True).path
    text = path.read_text(encoding="utf-8")
    return Page(text) if format == "html" else from_markdown(text)
