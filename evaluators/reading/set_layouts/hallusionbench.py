"""`HallusionBench.json`: questions of yes or no, some of which have no picture."""

import re

from evaluators.reading.layouts import with_values
from evaluators.reading.rows import Row
from evaluators.reading.set_layouts.protocol import SetLayout

_GOLD = {"1": "yes", "0": "no"}
_PLACE = ("category", "subcategory", "set_id", "figure_id", "question_id")  # each restarts within the last
_UNZIPPED = "hallusion_bench"  # the pictures' folder, which only some releases put in `filename`


def _flatten(row: Row) -> Row:
    gold, picture = row.name("gt_answer"), row.raw("filename")
    if row.name("visual_input") == "0":
        picture = None
    elif isinstance(picture, str):
        picture = re.sub(rf"^(\./)?{_UNZIPPED}/", "./", picture)
    id_ = "_".join(filter(None, map(row.name, _PLACE)))
    return with_values(row, {"item_id": id_, "gt_answer": _GOLD.get(gold, gold), "filename": picture})


LAYOUT = SetLayout(
    name="HallusionBench",
    marks=("set_id", "figure_id", "question_id", "gt_answer"),
    columns={"id": ("item_id",), "answer": ("gt_answer",)},
    flatten=lambda path: _flatten,
    picture_folders=(_UNZIPPED, "data", f"data/{_UNZIPPED}"),
    asks_without_picture=True,
)
