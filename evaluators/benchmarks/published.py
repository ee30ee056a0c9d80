"""Scores published by SB Intuitions in their evaluation of Sarashina2-Vision (2025), for reference."""

import csv
from dataclasses import dataclass
from pathlib import Path

COLUMNS = ("heron", "jmmmu", "jdocqa", "complex_diagram")
JUDGE = "gpt-4o-2024-08-06"


@dataclass(frozen=True)
class PublishedRow:
    table: str  # "domestic" or "international"; ranks are within one table
    model: str
    scores: tuple[float, ...]
    mean: float
    mean_rank: float


def published_rows() -> list[PublishedRow]:
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        return [
            PublishedRow(
                row["table"],
                row["model"],
                tuple(float(row[column]) for column in COLUMNS),
                float(row["mean"]),
                float(row["mean_rank"]),
            )
            for row in csv.DictReader(file)
        ]
