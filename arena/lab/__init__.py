"""The Python API. A result has the fields of its command's `--json`, and a frame its export's columns."""

from arena.lab.boards import BoardResult
from arena.lab.comparisons import AnswerResult, ComparisonResult
from arena.lab.diffs import DiffResult
from arena.lab.exports import ExportResult
from arena.lab.judgments import JudgeResult
from arena.lab.lab import Lab
from arena.lab.locations import LocateResult
from arena.lab.retests import RetestResult
from arena.lab.runs import RunReport, RunResult
from arena.workflows.audit.results import AuditResult
from arena.workflows.check.results import VerifyResult

__all__ = [
    "AnswerResult",
    "AuditResult",
    "BoardResult",
    "ComparisonResult",
    "DiffResult",
    "ExportResult",
    "JudgeResult",
    "Lab",
    "LocateResult",
    "RetestResult",
    "RunReport",
    "RunResult",
    "VerifyResult",
]
