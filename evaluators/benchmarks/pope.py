"""POPE (Li et al., 2023, arXiv 2305.10355): is this object in the picture? Half of those asked are not."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from evaluators.benchmarks import tally
from evaluators.benchmarks.collecting import GOLD_NO_OPTION, GoldNoOption, collect
from evaluators.benchmarks.protocol import Benchmark, Example, Figure, Item, Loaded, Result, Score
from evaluators.benchmarks.unanswered import NO_ANSWER
from evaluators.errors import ArenaError, message
from evaluators.marking.replies import shortened
from evaluators.marking.yes_no import read_yes_or_no
from evaluators.reading.files import Folder, PictureSource, existing, search
from evaluators.reading.hub import from_hub
from evaluators.reading.json_files import json_rows
from evaluators.reading.parquet import from_parquet
from evaluators.reading.rows import Row, Source, Values

REPOSITORY = "lmms-lab-encoder/POPE"
TERMS = "The pictures are COCO's or GQA's, each under its own owner's licence."
ASSUMED_YES = "assumed yes"
_KIND = "yes_no"
_SPLIT = re.compile("random|popular|adversarial")
_PICTURE_FOLDERS = ("val2014", "images")


def item_of(values: Values) -> Item:
    """From the authors' `text` and `label`, or the Hub's `question` and `answer`."""
    row = Row("", values)
    row.check_has(column := "label" if "label" in row.values else "answer")
    if (gold := row.optional(column).lower()) not in ("yes", "no"):
        raise GoldNoOption("The label must be yes or no, not '{label}'.", label=gold[:60])
    name = row.optional("id") or row.required("question_id").strip()
    # In a file of answers, `text` is the reply and `prompt` the question.
    question = row.optional("question") or row.optional("prompt") or row.optional("text")
    return Item(name, question, row.optional("category"), _KIND, name, (gold,), question=question)


def load(path: Path | None, encoding: str | None = None) -> Loaded:
    source = from_hub(REPOSITORY, "test") if path is None else _local_source(existing(path), encoding)
    examples, excluded, missing = [], [], 0
    for row in source.rows:
        with row.blamed():
            try:
                item = item_of(row.values)
            except GoldNoOption:
                excluded.append(GOLD_NO_OPTION)
                continue
            if not item.prompt:
                raise ArenaError("The question is empty.")
            picture = _picture(row)
            name = picture.name if picture else row.required("image")
        missing += picture is None
        # Questions on one picture are not independent, so they are sampled and resampled together.
        examples.append(Example(replace(item, case=name), picture or _absent(row, name)))
    if len({each.item.id for each in examples}) < len(examples):  # every split counts from 1
        examples = [replace(e, item=replace(e.item, id=f"{e.item.category}/{e.item.id}")) for e in examples]
    lack = message("{count} questions lack their picture, so they can be scored but not run.", count=missing)
    return collect(examples, source.origin, TERMS, excluded=excluded, notes=[lack] if missing else [])


def _local_source(path: Path, encoding: str | None) -> Source:
    files = [path] if path.is_file() and path.suffix != ".parquet" else search(path, "*pope*.json*", depth=2)
    if not files:
        if source := from_parquet(path, "test"):
            return source
        raise ArenaError("{path} has no file such as coco_pope_random.json.", path=path)
    splits = ["".join(_SPLIT.findall(file.stem.lower())) for file in files]
    names = splits if len(set(splits)) == len(splits) else [file.stem for file in files]
    root = Folder(path) if path.is_dir() else None
    rows = [
        _with_picture_folder(replace(row, values={"category": name, **row.values}), root)
        for file, name in zip(files, names, strict=True)
        for row in json_rows(file, encoding)
    ]
    return Source(rows, str(path))


def _with_picture_folder(row: Row, root: Folder | None) -> Row:
    """The set's own folder if the picture is there, and else the folder of the row's file."""
    there = root and root.find(row.name("image"), *_PICTURE_FOLDERS)
    return replace(row, folder=root) if there else row


def _picture(row: Row) -> PictureSource | None:
    if isinstance(held := row.values.get("image"), PictureSource):
        return replace(held, name=row.optional("image_source") or held.name)
    found = row.folder and row.folder.find(row.required("image"), *_PICTURE_FOLDERS)
    return replace(row.folder.picture(found), name=row.name("image")) if row.folder and found else None


def _absent(row: Row, name: str) -> PictureSource:
    problem = message("The picture {name} is not beside the file, nor in val2014 or images.", name=name)
    return row.absent_picture(name, problem)


def score(item: Item, response: str) -> Score:
    """The authors' rule: no if the first sentence has the word "No", "no" or "not", and otherwise yes."""
    words = response.partition(".")[0].replace(",", "").split(" ")
    if {"No", "no", "not"} & set(words):
        return Score("no", float("no" in item.gold))
    meant = read_yes_or_no(shortened(response), item.question) == "yes"
    return Score("yes" if meant else ASSUMED_YES, float("yes" in item.gold))


def _rates(results: Sequence[Result]) -> Iterator[tuple[str, float, int]]:
    """Yes is the positive class. A rate with nothing to divide by is 0, as scikit-learn has it."""
    # By the score, so that an item with no answer is a mistake whichever its gold.
    counts = Counter(("yes" in each.item.gold, each.score.value == 1) for each in results)
    hits, invented, missed = counts[True, True], counts[False, False], counts[True, False]
    said_yes = sum(each.score.extracted not in ("no", NO_ANSWER) for each in results)
    for name, part, whole, covered in (
        ("precision", hits, hits + invented, hits + invented),
        ("recall", hits, hits + missed, hits + missed),
        ("f1", 2 * hits, 2 * hits + invented + missed, len(results)),
        ("yes_ratio", said_yes, len(results), len(results)),
    ):
        yield name, part / whole if whole else 0.0, covered


def figures(results: Sequence[Result]) -> list[Figure]:
    assumed = sum(each.score.extracted == ASSUMED_YES for each in results)
    splits = tally.by_category(results)
    return [
        tally.mean_score("accuracy", results),
        *(Figure(*rate) for rate in _rates(results) if results),
        Figure("assumed_yes", assumed, len(results), unit="count"),
        *(tally.mean_score(split, within, "category") for split, within in splits.items()),
        *(
            Figure(split, value, covered, f"category_{name}")
            for split, within in splits.items()
            for name, value, covered in _rates(within)
        ),
    ]


BENCHMARK = Benchmark(
    "pope", "POPE", load, score, figures, tally.score_terms, item_of, closed_kinds=(_KIND,), guess=ASSUMED_YES
)
