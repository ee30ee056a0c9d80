"""JMMMU: Japanese exam questions on 28 subjects, nearly all multiple choice."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from string import ascii_uppercase

from evaluators.benchmarks import tally
from evaluators.benchmarks.collecting import GOLD_NO_OPTION, GoldNoOption, collect
from evaluators.benchmarks.jmmmu_answers import read_keys, read_letter, states
from evaluators.benchmarks.protocol import Benchmark, Example, Figure, Item, Loaded, Result, Score
from evaluators.errors import ArenaError, message
from evaluators.reading.files import existing, search
from evaluators.reading.hub import from_hub
from evaluators.reading.json_files import json_rows
from evaluators.reading.parquet import from_parquet
from evaluators.reading.rows import Row, Source, Values, as_text, written_list

REPOSITORY = "JMMMU/JMMMU"
DOCUMENTED = 1286
TERMS = "From JMMMU (Onohara et al.), in part through MMMU. Check the dataset's terms before sharing them."
CHOICE, OPEN = "multiple-choice", "open"
JAPANESE_CULTURE = ("Japanese_Art", "Japanese_Heritage", "Japanese_History")
DOMAINS = {
    "culture_specific": (*JAPANESE_CULTURE, "World_History"),
    "art_and_psychology": ("Design", "Music", "Psychology"),
    "business": ("Accounting", "Economics", "Finance", "Manage", "Marketing"),
    "science": ("Biology", "Chemistry", "Math", "Physics"),
    "health_and_medicine": (
        "Basic_Medical_Science",
        "Clinical_Medicine",
        "Diagnostics_and_Laboratory_Medicine",
        "Pharmacy",
        "Public_Health",
    ),
    "tech_and_engineering": (
        "Agriculture",
        "Architecture_and_Engineering",
        "Computer_Science",
        "Electronics",
        "Energy_and_Power",
        "Materials",
        "Mechanical_Engineering",
    ),
}
SUBJECTS = tuple(subject for subjects in DOMAINS.values() for subject in subjects)

_CHOICE_INSTRUCTION = "与えられた選択肢の中から最も適切な回答のアルファベットを直接記入してください。"
_OPEN_INSTRUCTION = "質問に対する回答を単語や短いフレーズで記入してください。"
_PLACEHOLDER = re.compile(r"<image ?([1-7])>")
_TOO_SMALL, _ENLARGED = 28, 30  # the short side, in pixels
_MAX_ENLARGED_SIDE = 100_000


def choice_prompt(question: str, options: Sequence[str]) -> str:
    return f"{_with_options(question, options)}\n\n{_CHOICE_INSTRUCTION}"


def _with_options(question: str, options: Sequence[str]) -> str:
    if len(options) > len(ascii_uppercase):
        raise ArenaError("There are {count} options, and letters for only 26.", count=len(options))
    return "\n".join([question, *map("{}. {}".format, ascii_uppercase, options)])


def item_of(values: Values) -> Item:
    row = Row("", values)
    name = row.required("id").strip()
    question = _repaired(row.optional("question"))
    case, category = row.optional("case") or name, (row.optional("category") or _subject(name)).lower()
    if row.required("question_type").strip().lower().replace("_", "-").replace(" ", "-") != CHOICE:
        row.check_has("answer")
        if not (gold := row.alternatives("answer")):
            raise ArenaError("The column {column} is empty.", column="answer")
        return Item(name, f"{question}\n\n{_OPEN_INSTRUCTION}", category, OPEN, case, gold, question=question)
    prompt = choice_prompt(question, options := _options(row))
    row.check_has("answer")
    gold = tuple(letter.upper() for letter in row.alternatives("answer"))
    if not gold or not set(gold) <= set(ascii_uppercase[: len(options)]):
        raise GoldNoOption(
            "The answer {answer} is not a letter of the {count} options.",
            answer=", ".join(gold) or "''",
            count=len(options),
        )
    return Item(name, prompt, category, CHOICE, case, gold, options, _with_options(question, options))


def _options(row: Row) -> tuple[str, ...]:
    row.check_has("options")
    given = row.raw("options")
    listed = written_list(given) if isinstance(given, str) else given
    if not isinstance(listed, list | tuple):
        raise ArenaError("The column options must be a list, such as ['one', 'two'].")
    return tuple(_repaired(as_text(option, "options")) for option in listed)


def _repaired(written: str) -> str:
    return _PLACEHOLDER.sub(r"<image \1>", written)


def _subject(name: str) -> str:
    subject = name.partition("_")[2].rpartition("_")[0]
    return subject if subject in SUBJECTS else ""


def load(path: Path | None, encoding: str | None = None) -> Loaded:
    source = from_hub(REPOSITORY, "test", SUBJECTS) if path is None else _local(existing(path), encoding)
    examples, excluded = [], []
    for row in source.rows:
        with row.blamed():
            row.required("question")
            try:
                item = item_of(row.values)
            except GoldNoOption:
                excluded.append(GOLD_NO_OPTION)
                continue
            numbers = set(_PLACEHOLDER.findall(item.question))
            if len(numbers) > 1:
                excluded.append(message("more than one picture"))
            elif picture := row.picture(f"image_{min(numbers, default=1)}"):
                examples.append(Example(item, replace(picture, read=partial(_large_enough, picture.read))))
            elif numbers:
                excluded.append(message("no picture"))
            else:
                examples.append(Example(item))
    return collect(examples, source.origin, TERMS, excluded=excluded, documented=DOCUMENTED)


def _local(path: Path, encoding: str | None) -> Source:
    if source := from_parquet(path, "test"):
        return source
    files = [path] if path.is_file() else search(path, "examples.jsonl", 0) or search(path, "*.jsonl", 0)
    if len(files) != 1:
        raise ArenaError("{path} should hold JMMMU's Parquet files, or one JSON Lines file.", path=path)
    return Source(json_rows(files[0], encoding), str(path))


def _large_enough(read: Callable[[], bytes]) -> bytes:
    from PIL import Image, ImageOps

    data = read()
    try:
        with Image.open(io.BytesIO(data)) as opened:
            if min(opened.size) >= _TOO_SMALL or max(opened.size) > _MAX_ENLARGED_SIDE / _ENLARGED:
                return data
            # Pillow would scale a palette or one-bit picture without interpolating.
            image = ImageOps.exif_transpose(opened).convert("RGBA" if opened.has_transparency_data else "RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return data  # whoever decodes it reports the damage
    scale = _ENLARGED / min(image.size)
    size = round(image.width * scale), round(image.height * scale)
    buffer = io.BytesIO()
    image.resize(size, Image.Resampling.BILINEAR).save(buffer, "PNG")
    return buffer.getvalue()


def score(item: Item, response: str) -> Score:
    if item.kind == CHOICE:
        letter = read_letter(response, item.options)
        return Score(letter, float(letter in item.gold))
    keys = read_keys(response)
    return Score(" | ".join(keys) or None, float(states(keys, item.gold)))


def figures(results: Sequence[Result]) -> list[Figure]:
    subjects = tally.by_category(results)

    def pooled(name: str, members: Sequence[str], section: str = "") -> list[Figure]:
        within = [result for subject in members for result in subjects.get(subject.lower(), ())]
        return [tally.mean_score(name, within, section)] if within else []

    return [
        tally.mean_score("accuracy", results),
        *pooled("japanese_culture", JAPANESE_CULTURE),
        *tally.outcomes(results),
        *(figure for domain, members in DOMAINS.items() for figure in pooled(domain, members, "domain")),
        *(tally.mean_score(subject, within, "subject") for subject, within in subjects.items()),
    ]


BENCHMARK = Benchmark("jmmmu", "JMMMU", load, score, figures, tally.score_terms, item_of)
