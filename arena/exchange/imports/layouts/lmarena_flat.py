"""LMArena's competition files: a column for each outcome, and each turn's text in lists."""

import re

from arena.errors import message
from evaluators.reading.layouts import Layout, with_values
from evaluators.reading.rows import Row, written_list

_OUTCOMES = {"winner_model_a": "model_a", "winner_model_b": "model_b", "winner_tie": "tie"}
_ONE = re.compile(r"1([.,]0*)?(e\+0+)?|true", re.IGNORECASE)
_TEXTS = ("prompt", "response_a", "response_b")


def _flat(row: Row) -> Row:
    winners = [winner for column, winner in _OUTCOMES.items() if _ONE.fullmatch(row.name(column))]
    if len(winners) != 1:
        raise row.error(message("Exactly one of {columns} must be 1.", columns=", ".join(_OUTCOMES)))
    prompts, *responses = (_turns(row.values.get(column)) for column in _TEXTS)
    conversations = {
        f"conversation_{side}": [
            {"content": text} for pair in zip(prompts, own, strict=False) for text in pair
        ]
        for side, own in zip("ab", responses, strict=True)
    }
    return with_values(row, {"winner": winners[0], **conversations}, without=(*_OUTCOMES, *_TEXTS))


def _turns(cell: object) -> list[object]:
    listed = written_list(cell) if isinstance(cell, str) else cell
    return listed if isinstance(listed, list) else [cell] if cell else []


LAYOUT = Layout(name="LMArena", marks=("model_a", "model_b", *_OUTCOMES), flatten=lambda path: _flat)
