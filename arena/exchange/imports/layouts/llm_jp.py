"""llm-jp-eval-mm's `result/TASK/ORG/MODEL/prediction.jsonl`."""

from collections.abc import Callable
from pathlib import Path

from arena.exchange.imports.layouts.protocol import AnswerLayout, FileNames, summary_value
from evaluators.benchmarks import BENCHMARKS
from evaluators.reading.json_files import json_rows
from evaluators.reading.layouts import with_values
from evaluators.reading.rows import Row


def _names(path: Path) -> FileNames:
    manifest = path.with_name("manifest.json")
    if model := summary_value(manifest, "model_id"):
        return FileNames(model, summary_value(manifest, "task_id"))
    folders = path.resolve().parent.parts
    for depth in (1, 2):  # a hosted model has no organisation
        above, task = ("", "", *folders[:-depth])[-2:]
        if above.lower().startswith("result") or task.lower() in BENCHMARKS:
            return FileNames("/".join(folders[-depth:]), task)
    return FileNames()


def _with_errors(path: Path) -> Callable[[Row], Row]:
    """A call that failed has an empty text, and its cause in a file of its own."""
    file = path.with_name("error_message.jsonl")
    errors = {row.name("question_id"): row.name("error") for row in json_rows(file)} if file.is_file() else {}

    def flat(row: Row) -> Row:
        error = not row.name("text") and errors.get(row.name("question_id"))
        return with_values(row, {"error": error}) if error else row

    return flat


LAYOUT = AnswerLayout(
    name="llm-jp-eval-mm",
    marks=("question_id", "text", "input_text"),
    file_name="prediction.jsonl",  # until it is scored, it has only the first two columns
    columns={"response": ("text",), "question": ("input_text",)},
    flatten=_with_errors,
    names=_names,
)
