"""lmms-eval's `MODEL/DATE_samples_TASK.jsonl`, which `--log_samples` writes."""

from dataclasses import replace
from pathlib import Path

from arena.errors import message
from arena.exchange.imports.layouts.protocol import AnswerLayout, FileNames, summary_value
from arena.exchange.imports.model_names import says_nothing
from evaluators.reading.layouts import with_values
from evaluators.reading.rows import Keys, Row

_IDS = ("question_id", "id", "index")
_ABOUT_THE_ITEM = ("question_type", "category", "question")


def _names(path: Path) -> FileNames:
    date, _, task = path.stem.partition("_samples_")
    folder = path.resolve().parent.name
    model = summary_value(path.with_name(f"{date}_results.json"), "model_name")
    return FileNames(model or ("" if says_nothing(folder) else folder.replace("__", "/")), task)


def _flat(row: Row) -> Row:
    """`doc_id` is only a position. The item's own id is in `doc`, if that was kept, or in a metric."""
    nested = [value for value in (row.values.get("doc"), *row.values.values()) if isinstance(value, dict)]
    found = {key: each[key] for each in reversed(nested) for key in (*_IDS, *_ABOUT_THE_ITEM) if key in each}
    ids = [found[key] for key in _IDS if key in found]
    if isinstance(submission := row.values.get("submission"), dict) and len(submission) == 1:
        ids += submission  # MMMU's, of the id and its answer
    # `resps` is there only where a filter changed the text, and is then what the model wrote.
    column = "resps" if row.values.get("resps") else "filtered_resps"
    text = row.values.get(column)
    keys: Keys = (column,)
    while isinstance(text, list) and len(text) == 1:
        text, keys = text[0], (*keys, 0)
    if isinstance(text, list):
        raise row.error(message("It does not have exactly one response."))
    about = {key: found[key] for key in _ABOUT_THE_ITEM if key in found}
    values = {**about, "response": text, **({"item_id": ids[0]} if ids else {})}
    flat = with_values(row, values, without=[column])
    return replace(flat, origin=replace(row.origin, keys={"response": keys}))


LAYOUT = AnswerLayout(
    name="lmms-eval",
    marks=("doc_id", "filtered_resps"),
    columns={
        "id": ("item_id",),
        "question": ("input", "question"),
        "answer": ("target",),
        "picture": ("input_media",),
    },
    flatten=lambda path: _flat,
    pictures_beside=False,
    names=_names,
)
