"""`HallusionBench_result.json`: the file of questions, with `model_prediction` added to each."""

from arena.exchange.imports.layouts.protocol import AnswerLayout
from evaluators.reading.set_layouts.hallusionbench import LAYOUT as QUESTIONS

LAYOUT = AnswerLayout(
    name=QUESTIONS.name,
    marks=QUESTIONS.marks,
    columns={
        **QUESTIONS.columns,
        "response": ("model_prediction", "response", "prediction", "model_output", "model_answer", "text"),
    },
    flatten=QUESTIONS.flatten,
    picture_folders=QUESTIONS.picture_folders,
    pictures_beside=False,
)
