"""AMBER's responses: `id` and `response`, to which most scripts add the question's own keys."""

from pathlib import Path

from arena.exchange.imports.layouts.protocol import AnswerLayout
from evaluators.reading.own_tables import QUESTION
from evaluators.reading.set_layouts.amber import LAYOUT as QUESTIONS

LAYOUT = AnswerLayout(
    name=QUESTIONS.name,
    marks=(*QUESTIONS.marks, "response"),
    columns={
        "question": ("prompt", *QUESTION, "query"),
        "answer": ("answer", "gold", "ground_truth", "gt_answer", "gt", "amber_answer"),
        "category": ("category", "type"),
    },
    flatten=QUESTIONS.flatten,
    picture_folders=QUESTIONS.picture_folders,
    pictures_beside=False,
)


def questions_beside(path: Path) -> Path | None:
    """Ids are the same in all of AMBER's files of questions, so the one with every question will do."""
    for folder in (path.parent, path.parent / "query", path.parent / "data" / "query"):
        parts = [*folder.glob("query_generative.json"), *folder.glob("query_discriminative*.json")]
        if len(found := [*folder.glob("query_all.json")] or parts) == 1:
            return found[0]
    return None
