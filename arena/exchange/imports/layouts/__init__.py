"""The layouts that the imports know. The first that fits a file is taken, and the last fits any."""

from arena.exchange.imports.layouts import (
    amber,
    hallusionbench,
    label_studio,
    label_studio_flat,
    llava,
    llm_jp,
    lmarena,
    lmarena_flat,
    lmms_eval,
    mushroom,
    vlmevalkit,
)
from arena.exchange.imports.layouts.protocol import AnswerLayout
from evaluators.reading.layouts import Layout

ANSWERS = (
    lmms_eval.LAYOUT,
    vlmevalkit.LAYOUT,
    amber.LAYOUT,
    hallusionbench.LAYOUT,
    llava.LAYOUT,
    llm_jp.LAYOUT,
    vlmevalkit.RENAMED,
    AnswerLayout(name=""),
)
VOTES = (
    lmarena.LAYOUT,
    lmarena_flat.LAYOUT,
    Layout(name="", bookkeeping=("judge_kind", "name_leaked", "ballot_id")),
)
SPANS = (
    label_studio.LAYOUT,
    label_studio_flat.LAYOUT,
    mushroom.LAYOUT,
)
