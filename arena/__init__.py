"""VLM Arena: find out what vision-language models really see.

    with arena.open() as lab:
        lab.ask("photo.jpg", "Where is this?", models=["smolvlm-500m"])
        lab.answers()

The names in `__all__` are the Python API. Of the modules, only `arena.ui` is public.
"""

import importlib
import os
from typing import TYPE_CHECKING

from arena.errors import ArenaError

if TYPE_CHECKING:
    from arena.lab import (
        AgreementResult,
        AnswerResult,
        AuditResult,
        BoardResult,
        CalibrationList,
        CalibrationResult,
        ComparisonResult,
        DetectorsResult,
        DiffResult,
        ExportResult,
        JudgeResult,
        Lab,
        LocateResult,
        RatesResult,
        RetestResult,
        RunReport,
        RunResult,
        ScoreResult,
        VerifyResult,
    )
    from arena.lab.checker import Checker

__all__ = [
    "AgreementResult",
    "AnswerResult",
    "ArenaError",
    "AuditResult",
    "BoardResult",
    "CalibrationList",
    "CalibrationResult",
    "Checker",
    "ComparisonResult",
    "DetectorsResult",
    "DiffResult",
    "ExportResult",
    "JudgeResult",
    "Lab",
    "LocateResult",
    "RatesResult",
    "RetestResult",
    "RunReport",
    "RunResult",
    "ScoreResult",
    "VerifyResult",
    "open",
]


def open(folder: str | os.PathLike[str] | None = None, *, name: str = "me", progress: bool = True) -> "Lab":
    """Open a data folder, by default the one that the page and the commands use.

    What you ask and vote is stored under `name`. `progress=False` keeps long work quiet.
    """
    from arena.lab.lab import open_lab

    return open_lab(folder, name, progress)


def __getattr__(name: str) -> object:
    # Late, since every command imports this module and `--help` must start at once.
    if name in __all__:
        module = "arena.lab.checker" if name == "Checker" else "arena.lab"  # the first needs pandas
        return getattr(importlib.import_module(module), name)
    raise AttributeError(f"module 'arena' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
