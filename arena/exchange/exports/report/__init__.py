"""The `report` export: runs and comparisons, written for someone who was not there.

`contents.py` lists the sections, each of which is made of `blocks`; `html.py` and `markdown.py` write them.
"""

from arena.display.blocks import Section
from arena.exchange.exports.report.contents import sections
from arena.exchange.exports.report.html import HtmlReport
from arena.exchange.exports.report.markdown import MarkdownReport

__all__ = ["HtmlReport", "MarkdownReport", "Section", "sections"]
