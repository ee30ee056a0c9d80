"""VLMEvalKit's `MODEL/MODEL_DATASET.xlsx`: the set's own columns without the pictures, then `prediction`."""

from pathlib import Path

from arena.exchange.imports.layouts.protocol import AnswerLayout, FileNames


def _names(path: Path) -> FileNames:
    """Both names may hold underscores, so with more than one it takes a folder to say where they part."""
    folders = [each.name for each in path.resolve().parents[:2]]  # newer releases add one for the date
    model = next((name for name in folders if path.stem.startswith(f"{name}_")), "")
    if not model and path.stem.count("_") < 2:
        model = path.stem.partition("_")[0]
    return FileNames(model, path.stem[len(model) + 1 :]) if model else FileNames()


LAYOUT = AnswerLayout(
    name="VLMEvalKit",
    marks=("index", "question", "prediction"),
    columns={
        "id": ("index",),
        "response": ("prediction",),
        "picture": ("image_path",),
        "hint": ("hint",),
        "time": (),
    },
    pictures_beside=False,
    names=_names,
)

# The same table once someone has renamed `prediction`. Beside a question, `index` can be checked.
RENAMED = AnswerLayout(
    name="",
    marks=("index", "question"),
    columns={"id": ("question_id", "item_id", "id", "index"), "hint": ("hint",)},
)
