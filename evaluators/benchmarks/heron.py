"""Japanese Heron-Bench: a judge marks each answer beside a reference, from a description of the picture."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from evaluators.benchmarks import tally
from evaluators.benchmarks.collecting import collect, one_spelling
from evaluators.benchmarks.jdocqa_answers import containment
from evaluators.benchmarks.protocol import Benchmark, Example, Figure, Item, Loaded, Result, Score, Term
from evaluators.errors import ArenaError, message
from evaluators.reading.files import Folder, PictureSource, existing
from evaluators.reading.hub import from_hub
from evaluators.reading.json_files import json_rows
from evaluators.reading.parquet import from_parquet
from evaluators.reading.rows import Row, Source

REPOSITORY = "Silviase/Japanese-Heron-Bench"
DOCUMENTED = 103
TERMS = (
    "Each picture has its own owner and terms (CC BY 2.0, CC0, public domain, Studio Ghibli's and others), "
    "listed in LICENCE.md of Japanese Heron-Bench (Turing Inc.)."
)
QUESTIONS, REFERENCES = "questions_ja.jsonl", "answers_gpt4.jsonl"
_REFERENCE_MODEL = "gpt-4-0125-preview"


def load(path: Path | None, encoding: str | None = None) -> Loaded:
    source = from_hub(REPOSITORY, "train") if path is None else local_source(path, encoding)
    # Answers made elsewhere can be judged without the pictures, which are a separate download.
    return read_set(source, TERMS, need_pictures=False, documented=DOCUMENTED)


def local_source(path: Path, encoding: str | None) -> Source:
    """Rows of the local layout take the Hub's shape, with the reference under `reference`."""
    path = existing(path)
    folder = Folder(path if path.is_dir() else path.parent)
    questions = folder.find(QUESTIONS) if path.is_dir() else None
    if not questions and (source := from_parquet(path, "train")):
        return source
    if not questions and path.is_dir():
        raise ArenaError(
            "{path} should hold {questions}, {references} and images, or Parquet files.",
            path=path,
            questions=QUESTIONS,
            references=REFERENCES,
        )
    rows = json_rows(questions or path, encoding)
    answers = folder.find(REFERENCES)
    if not answers and not any(row.values.get("answer") is not None for row in rows):
        raise ArenaError(
            "{folder} has no {file}, which holds the reference answers.",
            folder=folder.root,
            file=REFERENCES,
        )
    references = _references(answers, encoding if path.is_dir() else None) if answers else {}
    joined = []
    for row in rows:
        with row.blamed():
            reference = references.get(row.required("question_id").strip(), "")
        joined.append(replace(row, values={**row.values, "reference": reference}))
    return Source(joined, str(path))


def _references(file: Path, encoding: str | None) -> dict[str, str]:
    references: dict[str, str] = {}
    for row in json_rows(file, encoding):
        with row.blamed():
            if (name := row.required("question_id").strip()) in references:
                raise ArenaError("Question {name} already has a reference.", name=name)
            row.check_has("text")
            references[name] = row.optional("text")
    return references


def read_set(source: Source, terms: str, *, need_pictures: bool, documented: int | None = None) -> Loaded:
    examples, excluded, missing = [], [], 0
    for row in source.rows:
        with row.blamed():
            item = _item(row)
            row.check_has("image")
            if not (item.reference or item.gold):
                excluded.append(message("no reference answer"))
                continue
            try:
                picture = _picture(row)
            except ArenaError as error:
                if need_pictures:
                    raise
                picture = row.absent_picture(row.optional("image") or row.place, error.message)
                missing += 1
        examples.append(Example(item, picture))
    lack = message(
        "{count} questions lack their picture, so they can be judged but not run.", count=f"{missing:,}"
    )
    notes = [lack] if missing else []
    return collect(
        one_spelling(examples), source.origin, terms, excluded=excluded, documented=documented, notes=notes
    )


def _item(row: Row) -> Item:
    name, question = row.required("question_id").strip(), row.required("text")
    gold: tuple[str, ...] = ()
    if isinstance(row.raw("answer"), Mapping):  # the Hub's answers
        by_model = Row(row.place, row.raw("answer"))
        by_model.check_has(_REFERENCE_MODEL)
        reference = by_model.optional(_REFERENCE_MODEL)
    else:
        if "reference" not in row.values:
            row.check_has("answer")
        reference, gold = row.optional("reference"), row.alternatives("answer")
    context = row.required("context") if reference else row.optional("context")
    category = row.optional("category")
    category = "conv" if category == "conversation" else category
    return Item(name, question, category, "", name, gold, (), question, context, reference)


def _picture(row: Row) -> PictureSource:
    if (picture := row.picture("image", "images")) is None:
        raise ArenaError("The column {column} is empty.", column="image")
    if isinstance(row.values["image"], PictureSource):  # a table repeats the picture for each question on it
        return replace(picture, name=f"picture {hashlib.sha256(picture.read()).hexdigest()[:16]}")
    return picture


def score(item: Item, response: str) -> Score:
    return containment(item.gold, response) if item.gold else Score()


def ratio_figures(results: Sequence[Result], section: str = "category") -> list[Figure]:
    """Ratios of mean marks, not means of ratios. An answer without marks is left out, and counted."""
    judged = [result for result in results if result.item.reference or result.marks]
    graded = sum(result.marks is not None for result in judged)
    categories = [_ratio(name, within, section) for name, within in tally.by_category(judged).items()]
    pooled = _ratio("pooled_ratio", judged)
    headline = tally.mean([each.value for each in categories or [pooled] if each.value is not None])
    return [
        Figure("ratio", headline, graded, unit="ratio"),
        pooled,
        Figure("without_marks", len(judged) - graded, len(judged), unit="count"),
        *categories,
    ]


def _ratio(name: str, results: Sequence[Result], section: str = "") -> Figure:
    marks = [result.marks for result in results if result.marks]
    reference, answer = sum(pair[0] for pair in marks), sum(pair[1] for pair in marks)
    return Figure(name, answer / reference if reference else None, len(marks), section, "ratio")


def figures(results: Sequence[Result]) -> list[Figure]:
    contains = tally.mean_score("contains_answer", results)
    return [*ratio_figures(results), *([contains, tally.unreadable(results)] if contains.count else [])]


def terms(results: Sequence[Result]) -> list[Term]:
    marked = [
        Term(result.item.case, result.marks[1], result.marks[0], result.item.category or tally.UNCATEGORISED)
        for result in results
        if result.marks
    ]
    has_ratio = {term.group for term in marked if term.denominator}
    return [term for term in marked if term.group in has_ratio]


BENCHMARK = Benchmark("heron", "Japanese Heron-Bench", load, score, figures, terms)
