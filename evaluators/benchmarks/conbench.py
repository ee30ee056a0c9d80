"""ConBench: one fact about a picture, asked as yes/no, as a choice, as a short answer and as a caption."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from evaluators.benchmarks import tally
from evaluators.benchmarks.collecting import GOLD_NO_OPTION, GoldNoOption, collect, not_one_of
from evaluators.benchmarks.conbench_figures import (
    CAPTION,
    CHOICES,
    SHORT,
    TYPES,
    YES_NO,
    contradictions,
    figures,
    terms,
)
from evaluators.benchmarks.protocol import Benchmark, Example, Figure, Item, Loaded, Score
from evaluators.benchmarks.yes_no import read_yes_no
from evaluators.errors import ArenaError, Message, message
from evaluators.reading.files import existing, search
from evaluators.reading.hub import from_hub
from evaluators.reading.json_files import json_rows
from evaluators.reading.parquet import from_parquet
from evaluators.reading.rows import Row, Values

REPOSITORY = "ConBench/ConBench_D"
DOCUMENTED_CASES = 1000
TERMS = "From MME, SEED-Bench, MMBench and MMMU through ConBench (Zhang et al.); their owners' terms apply."
FIELDS = {**TYPES, CAPTION: "caption"}  # in the order of a case, each with its ending for ids
_APPENDED = {
    CHOICES: " Please output like letters) corresponding text.",
    CAPTION: " Please output only in a paragraph.",
}
_SPELLINGS = {field.lower(): field for field in FIELDS}
_GOLDS = {YES_NO: ("yes", "no"), CHOICES: ("a", "b", "c", "d")}
_FILE_PREFIX = "output_w_caption_"
_CASE = re.compile(r"[^/]*/(\d+)/(.*)", re.DOTALL)  # category, position and the picture's file name


def item_of(values: Values) -> Item:
    row = Row("", values)
    name, category = row.required("id").strip(), row.optional("category")
    # Picture names may repeat across categories.
    picture = f"{category}/{image}" if (image := row.optional("image_id")) else ""
    return _item(row, name, category, row.optional("case") or picture or name)


def _item(row: Row, name: str, category: str, case: str) -> Item:
    kind, question = _field(row), row.optional("question")
    if _gold_is_no_option(row):
        raise GoldNoOption(
            "The answer {answer} to a {kind} question is not {known}.",
            answer=row.optional("answer") or "''",
            kind=kind,
            known=_either(*_GOLDS[kind]),
        )
    gold: tuple[str, ...] = () if kind == CAPTION else (row.required("answer").strip(),)
    return Item(name, question + _APPENDED.get(kind, ""), category, kind, case, gold, question=question)


def _gold_is_no_option(row: Row) -> bool:
    if (kind := _field(row)) not in _GOLDS:
        return False
    row.check_has("answer")
    return row.optional("answer").lower() not in _GOLDS[kind]


def _either(first: str, *rest: str) -> Message | str:
    return message("{one} or {other}", one=first, other=_either(*rest)) if rest else first


def _field(row: Row) -> str:
    written = row.required("question_field").strip()
    if written.lower() not in _SPELLINGS:
        raise ArenaError.of(not_one_of("question_field", written, FIELDS))
    return _SPELLINGS[written.lower()]


def load(path: Path | None, encoding: str | None = None) -> Loaded:
    path = path and existing(path)
    if path and (files := search(path, f"{_FILE_PREFIX}*.json", depth=2)):
        found = [case for file in files for case in _file_cases(file, encoding)]
        return _read_cases(found, str(path), tuple(FIELDS))
    source = from_parquet(path, "test") if path else from_hub(REPOSITORY, "test")
    if source is None:
        raise ArenaError(
            "{path} should hold {file}, or Parquet files.",
            path=path,
            file=f"CATEGORY/{_FILE_PREFIX}CATEGORY.json",
        )
    cases: dict[tuple[str, str], list[Row]] = {}
    captioned = False
    for row in source.rows:
        with row.blamed():
            key = row.optional("category"), row.required("image_id")
            captioned |= _field(row) == CAPTION
        cases.setdefault(key, []).append(row)
    found = [(category, image, rows) for (category, image), rows in cases.items()]
    return _read_cases(found, source.origin, tuple(FIELDS if captioned else TYPES))


Case = tuple[str, str, list[Row]]  # category, the picture's name, and its rows


def _file_cases(file: Path, encoding: str | None) -> list[Case]:
    """A case ends where the picture changes or a field repeats, so one lost row spoils only its own."""
    cases: list[Case] = []
    seen: set[str] = set()
    for row in json_rows(file, encoding):
        with row.blamed():
            image, field = row.required("image"), _field(row)
        if not cases or cases[-1][1] != image or field in seen or CAPTION in seen:
            cases.append((file.stem.removeprefix(_FILE_PREFIX), image, []))
            seen = set()
        seen.add(field)
        cases[-1][2].append(row)
    return cases


def _read_cases(cases: Sequence[Case], origin: str, fields: tuple[str, ...]) -> Loaded:
    examples: list[Example] = []
    excluded: list[Message] = []
    for category, within in tally.grouped(cases, lambda case: case[0]).items():
        folder = re.sub(r"[/\\]", "_", category) or tally.UNCATEGORISED
        for position, (_, image, rows) in enumerate(within, 1):
            by_field = {_field(row): row for row in rows}
            if not len(rows) == len(by_field) == len(fields):
                excluded += [message("incomplete case")] * len(rows)
                continue
            if unfit := _count_unfit(rows):  # a ConScore needs every question of a case
                excluded += [GOLD_NO_OPTION] * unfit + [message("incomplete case")] * (len(rows) - unfit)
                continue
            with rows[0].blamed():
                picture = rows[0].picture("image")
            if picture is None:
                excluded += [message("no picture")] * len(rows)
                continue
            for field in fields:
                with (row := by_field[field]).blamed():
                    row.required("question")
                    name, case = f"{folder}/{position}/{FIELDS[field]}", f"{folder}/{position}/{image}"
                    examples.append(Example(_item(row, name, category, case), picture))
    notes = (
        []
        if CAPTION in fields
        else [message("This source has no caption prompts, so it cannot give ConScore[C].")]
    )
    documented = DOCUMENTED_CASES * len(fields)
    return collect(examples, origin, TERMS, excluded=excluded, documented=documented, notes=notes)


def _count_unfit(rows: Sequence[Row]) -> int:
    count = 0
    for row in rows:
        with row.blamed():
            count += _gold_is_no_option(row)
    return count


def score(item: Item, response: str) -> Score:
    if item.kind == CAPTION:
        return Score()
    if item.kind == SHORT:
        answer = _collapsed(response.replace("\n", ""))
        return Score(answer or None, float(any(_similar(_collapsed(gold), answer) for gold in item.gold)))
    found = read_yes_no(response) if item.kind == YES_NO else _read_choice(response)
    return Score(found, float(found is not None and found.lower() in map(str.lower, item.gold)))


def _read_choice(response: str) -> str | None:
    first = re.search("[a-z0-9]+", response.lower())
    return first[0].upper() if first and first[0] in _GOLDS[CHOICES] else None


def _collapsed(written: str) -> str:
    return " ".join(written.lower().split())


def _similar(gold: str, answer: str) -> bool:
    """Similarity above 0.4, in whole numbers so that exactly 0.4 fails."""
    from rapidfuzz.distance import Levenshtein

    return 5 * Levenshtein.distance(gold, answer) < 3 * max(len(gold), len(answer))


def official_files(answered: Iterable[tuple[Item, str]]) -> dict[str, str]:
    """`CATEGORY.txt` for the authors' scorer, which goes by line position and so needs all four answers."""
    cases = tally.grouped(answered, lambda pair: pair[0].case)
    files: dict[str, str] = {}
    for case in sorted(cases, key=lambda case: _position_and_picture(case)[0]):
        by_field = {item.kind: (item, response) for item, response in cases[case]}
        if by_field.keys() == FIELDS.keys():
            category = re.sub(r"[^\w-]", "_", cases[case][0][0].category) or tally.UNCATEGORISED
            lines = "".join(_official_line(*by_field[field]) for field in FIELDS)
            files[f"{category}.txt"] = files.get(f"{category}.txt", "") + lines
    return files


def _position_and_picture(case: str) -> tuple[int, str]:
    parts = _CASE.fullmatch(case)
    return (int(parts[1]), parts[2]) if parts else (0, case)


def _official_line(item: Item, response: str) -> str:
    question = item.prompt.removesuffix(_APPENDED.get(item.kind, ""))
    cells = (
        _position_and_picture(item.case)[1],
        question,
        "".join(item.gold[:1]),
        re.sub("[\r\n]", "", response),
    )
    return "\t".join(re.sub("[\t\r\n]", " ", cell) for cell in cells) + "\n"


BENCHMARK = Benchmark(
    "conbench",
    "ConBench",
    load,
    score,
    figures,
    terms,
    item_of,
    contradictions,
    closed_kinds=(YES_NO, CHOICES),
    judged_by="consistency",
    caption_kind=CAPTION,
    refined_figure=Figure("conscore_c_refined", None, 0, unit="percent"),
    official_files=official_files,
)
