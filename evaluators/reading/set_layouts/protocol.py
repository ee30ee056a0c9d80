"""What a layout of questions says beyond its columns."""

from dataclasses import dataclass

from evaluators.reading.layouts import Layout


@dataclass(frozen=True, kw_only=True)
class SetLayout(Layout):
    asks_without_picture: bool = False  # a row that names none is a question too, and no mistake
