"""JDocQA: questions on one page of a Japanese document."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evaluators.benchmarks import tally
from evaluators.benchmarks.collecting import collect, not_one_of
from evaluators.benchmarks.jdocqa_answers import bleu, containment
from evaluators.benchmarks.pdfs import page_count
from evaluators.benchmarks.protocol import Benchmark, Example, Figure, Item, Loaded, Result, Score
from evaluators.errors import ArenaError, Message, message
from evaluators.reading.files import Folder, PictureSource, existing, search
from evaluators.reading.hub import from_hub
from evaluators.reading.json_files import json_rows
from evaluators.reading.parquet import from_parquet
from evaluators.reading.rows import Row, Source, Values

REPOSITORY = "speed/JDocQA"
DOCUMENTED = 1155
TERMS = "The pages belong to their publishers. The annotations are CC BY-SA 4.0 (JDocQA, Onami et al.)."
OPEN_ENDED = "open-ended"
# Each type's name as a category and figure, in the order of the numeric codes
TYPES = {"yes/no": "yes_no", "factoid": "factoid", "numerical": "numerical", OPEN_ENDED: "open_ended"}
SEVERAL_PAGES, NO_PAGE = message("several pages"), message("page cannot be obtained")
_SPELLINGS = {re.sub("[^a-z]", "", kind): kind for kind in TYPES}


def item_of(values: Values) -> Item:
    row = Row("", values)
    name = row.required("id").strip()
    return _item(row, name, _answer_type(row, first_code=None), row.optional("question"))


def _item(row: Row, name: str, kind: str, question: str) -> Item:
    case = row.optional("case") or name
    return Item(name, question, TYPES[kind], kind, case, (row.required("answer"),), question=question)


def _answer_type(row: Row, first_code: int | None) -> str:
    written = row.required("answer_type").strip()
    codes = {} if first_code is None else {str(code): kind for code, kind in enumerate(TYPES, first_code)}
    if kind := codes.get(written) or _SPELLINGS.get(re.sub("[^a-z]", "", written.lower())):
        return kind
    unknown = not_one_of("answer_type", written, [*codes, *TYPES])
    if codes:
        raise ArenaError.of(unknown)
    raise ArenaError(
        "{problem} A number will not do: the official file counts from 1, and the Hub from 0.",
        problem=unknown,
    )


def load(path: Path | None, encoding: str | None = None) -> Loaded:
    source = from_hub(REPOSITORY, "test") if path is None else _local(existing(path), encoding)
    pdfs = _Pdfs(path)
    examples, excluded = [], []
    for number, row in enumerate(source.rows):
        with row.blamed():
            # Only the Hub's tables have these columns, and only they count types from 0.
            first_code = 0 if {"image_0", "pdf_filepath"} & row.values.keys() else 1
            name = row.optional("question_id") or str(number)
            item = _item(row, name, _answer_type(row, first_code), row.required("question"))
            page = _rendered_page(row) if {"image_0", "image"} & row.values.keys() else pdfs.page(row)
        if isinstance(page, Message):
            excluded.append(page)
        else:
            examples.append(Example(item, page))
    return collect(examples, source.origin, TERMS, excluded=excluded, documented=DOCUMENTED)


def _local(path: Path, encoding: str | None) -> Source:
    files = search(path, "jdocqa_test_all.json", depth=2) or search(path, "qa_pairs.jsonl", depth=0)
    if not files and (source := from_parquet(path, "test")):
        return source
    if not files and path.is_dir():
        raise ArenaError(
            "{path} should hold jdocqa_test_all.json and pdf_files, or Parquet files.", path=path
        )
    return Source(json_rows(files[0] if files else path, encoding), str(path))


def _rendered_page(row: Row) -> PictureSource | Message:
    """The page, or the reason to leave the row out."""
    if any(row.values.get(f"image_{later}") for later in (1, 2, 3)):
        return SEVERAL_PAGES
    try:
        return row.picture("image_0" if "image_0" in row.values else "image") or NO_PAGE
    except ArenaError:
        return NO_PAGE


class _Pdfs:
    """The separately downloaded folder, which sits beside the annotations or up to two levels above."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._folder: Folder | None = None
        self._pages: dict[Path, int] = {}

    def page(self, row: Row) -> PictureSource | Message:
        """The page, or the reason to leave the row out."""
        name = row.required("pdf_name")
        row.check_has("question_page_number")
        written = unicodedata.normalize("NFKC", row.optional("question_page_number"))
        listed = [page.strip() for page in written.split(",") if page.strip()]
        if len(listed) > 1:
            return SEVERAL_PAGES
        folder = self._folder = self._folder or self._find_folder(row)
        file = folder.find(name)
        if not (file and listed and re.fullmatch("[0-9]{1,6}", listed[0])):
            return NO_PAGE
        if file not in self._pages:
            self._pages[file] = page_count(file)
        if not 1 <= (page := int(listed[0])) <= self._pages[file]:
            return NO_PAGE
        return replace(folder.picture(file), name=f"{file.name}, page {page}", page=page)

    def _find_folder(self, row: Row) -> Folder:
        near = [row.folder.root, *row.folder.root.parents[:2]] if row.folder else []
        for place in [*near, *([self._path] if self._path else [])]:
            if (place / "pdf_files").is_dir():
                return Folder(place / "pdf_files")
        raise ArenaError("The folder pdf_files is missing. Download it and put it beside the annotations.")


def score(item: Item, response: str) -> Score:
    return bleu(item.gold[0], response) if item.kind == OPEN_ENDED else containment(item.gold, response)


def figures(results: Sequence[Result]) -> list[Figure]:
    kinds = tally.grouped(results, lambda result: result.item.kind)
    parts = [
        tally.mean_score("containment", (result for result in results if result.item.kind != OPEN_ENDED)),
        tally.mean_score("bleu", kinds.get(OPEN_ENDED, ())),
        *(tally.mean_score(name, kinds.get(kind, ()), "type") for kind, name in TYPES.items()),
    ]
    return [tally.mean_score("overall", results), *(p for p in parts if p.count), tally.unreadable(results)]


BENCHMARK = Benchmark("jdocqa", "JDocQA", load, score, figures, tally.score_terms, item_of)
