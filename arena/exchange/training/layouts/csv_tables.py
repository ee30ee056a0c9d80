"""A text table with any delimiter. Its title, notes, quoting and line ends stay as they are."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from arena.exchange.training.edits import cells_with, edited_json, write_text
from arena.exchange.training.protocol import Caption, Changes, SetFile, SetLayout
from arena.exchange.training.table_captions import table_captions, table_rows
from evaluators.reading.rows import Keys
from evaluators.reading.tables import cell_span


def _read(file: SetFile) -> Iterator[Caption]:
    return table_captions(file, table_rows(file))


def _write(file: SetFile, changes: Changes, out: Path) -> None:
    delimiter = next(table_rows(file)).delimiter  # none if the file holds JSON after all
    write_text(
        file, out, lambda text: _edited(text, changes, delimiter) if delimiter else edited_json(text, changes)
    )


def _edited(text: str, changes: Changes, delimiter: str) -> Iterator[str]:
    done = 0
    for row in changes.rows():
        yield text[done : row.start]
        if row in changes.texts:
            yield _record_with(text[row.start : row.end], changes.texts[row], delimiter)
        done = row.end
    yield text[done:]


def _record_with(record: str, texts: Mapping[Keys, str], delimiter: str) -> str:
    spans = {int(keys[0]): cell_span(record, delimiter, int(keys[0])) for keys in texts}
    cells = {position: record[start:end] for position, (start, end) in spans.items()}
    for position, text in cells_with(texts, {position: _unquoted(cell) for position, cell in cells.items()}):
        needs_quotes = text.startswith(" ") or any(each in text for each in f'{delimiter}"\r\n')
        cell = '"{}"'.format(text.replace('"', '""')) if needs_quotes or cells[position][:1] == '"' else text
        start, end = spans[position]
        record = record[:start] + cell + record[end:]
    return record


def _unquoted(cell: str) -> str:
    return cell.rstrip(" ")[1:-1].replace('""', '"') if cell.startswith('"') else cell


# Flickr8k's table is captions.txt.
LAYOUT = SetLayout("CSV", (".csv", ".tsv", "captions.txt"), _read, _write)
