"""What the report's file formats share."""

from pathlib import Path
from typing import Any

from arena.errors import ArenaError, message
from arena.exchange.exports.rows import ExportSource
from arena.io.text import encodable
from arena.io.translation import Say, translated
from arena.records.answers import Picture


class ReportFile:
    def __init__(self, path: Path, record: type[Any], source: ExportSource) -> None:
        language = source.scope.filters.language or "en"
        if language == "other":
            raise ArenaError("A report is written in English or Japanese. Use the language en or ja.")
        self.source, self.folder, self.language = source, path.parent, language
        self.say: Say = lambda text: translated(source.paths.hidden_in(text), language)
        self.title = self.say(message("VLM Arena report"))
        self.legend = self.say(
            message(
                "Marked text is what people labelled as wrong. Anything that a model judged is called "
                "model-made."
            )
        )
        self._file = path.open("w", encoding="utf-8", newline="\n")

    def add(self, text: str) -> None:
        self._file.write(encodable(text) + "\n")

    def close(self) -> None:
        self._file.close()


def credit_of(picture: Picture) -> str:
    return ", ".join(filter(None, (picture.credit.author, picture.credit.licence, picture.credit.url)))
