"""YOMI-Bench: how Japanese is read aloud, asked in five wordings and with no picture."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from evaluators.benchmarks import tally
from evaluators.benchmarks import yomi_answers as answers
from evaluators.benchmarks.collecting import GOLD_NO_OPTION, GoldNoOption, collect, not_one_of
from evaluators.benchmarks.protocol import Benchmark, Example, Figure, Item, Loaded, Result, Score, Term
from evaluators.benchmarks.yes_no import read_yes_no
from evaluators.errors import ArenaError, Message, message
from evaluators.reading.files import existing, search
from evaluators.reading.json_files import json_rows
from evaluators.reading.rows import Row, Values

READING = ("kanji_reading_prediction/single", "kanji_reading_prediction/multiple")
SELECTION = ("rhyme_selection/kanji", "rhyme_selection/hiragana")
GENERATION = "rhyme_generation"
CHECKING = ("kanji_reading_qa/single", "kanji_reading_qa/multiple")  # released, but not in the paper's table
PUBLISHED = (*READING, *SELECTION, GENERATION)
TASKS = (*PUBLISHED, *CHECKING)
WORDINGS = 5
LICENCE = "CC BY-SA 4.0, from YOMI-Bench (Mibayashi, Takamura and Yanaka, 2026)"
DOCUMENTED_KANJI = 100
_ID = re.compile(r"[a-z_/]+/wording([0-4])/\d+")


def wording_of(item: Item) -> str:
    """From "0" to "4"; empty for a row that was not loaded from the release."""
    parts = _ID.fullmatch(item.id)
    return parts[1] if parts else ""


def item_of(values: Values) -> Item:
    row = Row("", values)
    name, written = row.required("id").strip(), row.required("task")
    if (task := _task_of(written)) is None:
        raise ArenaError.of(not_one_of("task", written, TASKS))
    return _item(row, name, task, row.optional("case") or name)


def _task_of(folder: str) -> str | None:
    path = "/" + folder.strip().replace("\\", "/").rstrip("/").lower()
    return next((task for task in TASKS if path.endswith(f"/{task}")), None)


def _item(row: Row, name: str, task: str, case: str) -> Item:
    prompt = row.required("input")
    # Generation's output is only an example, so it is shown but never compared.
    if task != GENERATION:
        row.check_has("output")
    gold = row.required("output").strip() if task in READING else row.optional("output")
    options: tuple[str, ...] = ()
    if task in SELECTION:
        if gold not in ("0", "1", "2", "3"):
            raise GoldNoOption("The output {output} is not an option's index, from 0 to 3.", output=gold)
        gold, options = answers.LETTERS[int(gold)], answers.listed_options(prompt)
    elif task in CHECKING and gold.lower() not in ("yes", "no"):
        raise GoldNoOption("The output {output} is not Yes or No.", output=gold)
    elif task == GENERATION and not answers.is_kana(answers.asked_word(prompt)):
        raise ArenaError("The input has no kana word in its first 「」.")
    return Item(name, prompt, task.replace("/", "_"), task, case, (gold,) if gold else (), options, prompt)


def load(path: Path | None, encoding: str | None = None) -> Loaded:
    if path is None:
        raise ArenaError(
            "YOMI-Bench is not on the Hub. Clone github.com/benchmark-release/YOMI-Bench, "
            "and give its folder with --source."
        )
    path = existing(path)
    tasks = tally.grouped(search(path, "*_[0-4].jsonl", depth=5), lambda f: _task_of(str(f.parent)) or "")
    examples: list[Example] = []
    excluded: list[Message] = []
    notes = [message("The task {task} was not found.", task=task) for task in PUBLISHED if task not in tasks]
    for task in (task for task in TASKS if task in tasks):
        read = [_read_file(task, file, encoding) for file in _one_a_wording(tasks[task])]
        wordings = [[item for item in items if item] for items in read]
        excluded += (GOLD_NO_OPTION for items in read for item in items if item is None)
        notes += _oddities(task, wordings)
        examples += (Example(item) for items in wordings for item in items)
    if not tasks.keys() & set(TASKS):
        raise ArenaError(
            "{path} has no task folder, such as {task}, with files like x_0.jsonl.",
            path=path,
            task=GENERATION,
        )
    return collect(examples, str(path), terms=LICENCE, excluded=excluded, notes=notes)


def _one_a_wording(files: list[Path]) -> list[Path]:
    wordings = tally.grouped(files, lambda file: file.stem[-1])
    for first, *others in wordings.values():
        if others:
            raise ArenaError(
                "{one} and {other} are the same wording. Keep one of them.", one=first, other=others[0]
            )
    return [wordings[wording][0] for wording in sorted(wordings)]


def _read_file(task: str, file: Path, encoding: str | None) -> list[Item | None]:
    """None for a row whose gold is no option."""
    items: list[Item | None] = []
    for number, row in enumerate(json_rows(file, encoding)):
        with row.blamed():
            name = f"{task}/wording{file.stem[-1]}/{number}"
            try:
                items.append(_item(row, name, task, f"{task}/{number}"))
            except GoldNoOption:
                items.append(None)
    return items


def _oddities(task: str, wordings: list[list[Item]]) -> list[Message]:
    notes = []
    if len(wordings) != WORDINGS:
        notes.append(
            message(
                "{task} has {count} of the {full} wordings.", task=task, count=len(wordings), full=WORDINGS
            )
        )
    if len({tuple(item.gold for item in items) for items in wordings}) > 1:
        notes.append(
            message("The wordings of {task} do not list the same answers in the same order.", task=task)
        )
    if task in READING:
        kanji = len(set(_kanji_by_case([item for items in wordings for item in items]).values()))
        if kanji != DOCUMENTED_KANJI:
            notes.append(
                message(
                    "{task} has {count} kanji, where the full set has {full}.",
                    task=task,
                    count=kanji,
                    full=DOCUMENTED_KANJI,
                )
            )
    return notes


def score(item: Item, response: str) -> Score:
    if item.kind == GENERATION:
        word = answers.asked_word(item.prompt)
        found = answers.read_rhyme(response, word)
        offered = found is not None and found != word and answers.is_kana(found)
        return Score(found, float(offered and answers.vowels(found or "") == answers.vowels(word)))
    if item.kind in SELECTION:
        found = answers.read_selection(response, item.options)
        return Score(found, float(found in item.gold))
    found = answers.read_reading(response) if item.kind in READING else read_yes_no(answers.folded(response))
    return Score(found, float(any(found == answers.folded(gold).lower() for gold in item.gold)))


def _kanji_by_case(items: Sequence[Item]) -> dict[str, str]:
    """Any wording may name the kanji. Where none does, the case stands for a kanji of its own."""
    kanji: dict[str, str] = {}
    for item in items:
        if not kanji.get(item.case):
            kanji[item.case] = answers.asked_kanji(item.prompt)
    return {case: character or case for case, character in kanji.items()}


def _wording_terms(task: str, results: list[Result]) -> list[list[Term]]:
    """Weighted so that each wording's denominators add up to 1, with an equal part for each kanji."""
    kanji = _kanji_by_case([result.item for result in results]) if task in READING else {}
    wordings = []
    for within in tally.grouped(results, lambda result: wording_of(result.item)).values():
        units = [kanji.get(result.item.case, "") for result in within]
        sizes = Counter(units)
        weights = [1 / (len(sizes) * sizes[unit]) for unit in units]
        pairs = zip(within, weights, strict=True)
        wordings.append(
            [Term(r.item.case, (r.score.value or 0) * weight, weight, task) for r, weight in pairs]
        )
    return wordings


def _tasks(results: Sequence[Result]) -> dict[str, list[Result]]:
    tasks = tally.grouped(results, lambda result: result.item.kind)
    return {task: tasks[task] for task in TASKS if task in tasks}


def _in_headline(tasks: dict[str, list[Result]]) -> list[str]:
    return [task for task in tasks if task in PUBLISHED] or list(tasks)


def terms(results: Sequence[Result]) -> list[Term]:
    tasks = _tasks(results)
    return [
        term for task in _in_headline(tasks) for part in _wording_terms(task, tasks[task]) for term in part
    ]


def figures(results: Sequence[Result]) -> list[Figure]:
    tasks = _tasks(results)
    means, found, spreads = {}, [], []
    for task, within in tasks.items():
        name = task.replace("/", "_")
        scores = [_weighted_mean(part) for part in _wording_terms(task, within)]
        means[task] = sum(scores) / len(scores)
        found.append(Figure(name, means[task], len(within), "task"))
        if len(scores) > 1:
            spreads.append(Figure(name, max(scores) - min(scores), len(within), "spread"))
    counted = _in_headline(tasks)
    headline = Figure("mean", tally.mean([means[t] for t in counted]), sum(len(tasks[t]) for t in counted))
    return [headline, *tally.outcomes(results), *found, *spreads]


def _weighted_mean(part: list[Term]) -> float:
    return sum(term.numerator for term in part) / sum(term.denominator for term in part)


def contradictions(results: Sequence[Result]) -> set[str]:
    """Many words rhyme, so generation cannot contradict itself."""
    cases = tally.grouped((r for r in results if r.item.kind != GENERATION), lambda r: r.item.case)
    differing = (within for within in cases.values() if len({r.score.extracted for r in within}) > 1)
    return {result.item.id for within in differing for result in within}


BENCHMARK = Benchmark(
    "yomi", "YOMI-Bench", load, score, figures, terms, item_of, contradictions, licence=LICENCE
)
