"""AMBER's `data/query/query_*.json`. Its gold is in `data/annotations.json`, and its pictures in `image/`."""

from collections.abc import Callable
from pathlib import Path

from evaluators.reading.files import Folder
from evaluators.reading.json_files import json_rows
from evaluators.reading.layouts import with_values
from evaluators.reading.rows import Row, Values
from evaluators.reading.set_layouts.protocol import SetLayout


def _annotations(path: Path) -> dict[str, Values]:
    """By id. Another tool's file of the same name gives none."""
    folder = Folder(path.parent, confined=False)
    found = folder.find("annotations.json") or folder.find("annotations.json", "..", "data")
    rows = json_rows(found) if found else []
    return {row.name("id"): row.values for row in rows if {"id", "type", "truth"} <= row.values.keys()}


def _with_gold(path: Path) -> Callable[[Row], Row]:
    annotations = _annotations(path)

    def flatten(row: Row) -> Row:
        values = {**annotations.get(row.name("id"), {}), **row.values}
        # A description's truth is a list of the objects in its picture, which is no answer.
        truth = str(values.get("truth")).strip().lower()
        gold = {"amber_answer": truth} if truth in ("yes", "no") else {}
        # `id` stays among the other columns, since 1, 2, 3 would pass for row numbers in a stored set.
        return with_values(row, {**values, **gold, "amber_id": row.name("id")})

    return flatten


LAYOUT = SetLayout(
    name="AMBER",
    marks=("id", "image", "query"),
    columns={"id": ("amber_id",), "question": ("query",), "answer": ("amber_answer",), "category": ("type",)},
    flatten=_with_gold,
    picture_folders=("image", "../image", "../../image", "../images", "../../images"),
)
