"""The Python API. A result has the fields of its command's `--json`, and a frame its export's columns."""

from arena.exchange.exports.results import ExportResult
from arena.lab.lab import Lab
from arena.workflows.audit.results import AuditResult
from arena.workflows.benchmark.diff_result import DiffResult
from arena.workflows.benchmark.run_result import RunReport, RunResult
from arena.workflows.benchmark.score_result import ScoreResult
from arena.workflows.calibrate.results import CalibrationList, CalibrationResult
from arena.workflows.check.results import VerifyResult
from arena.workflows.compare.results import AnswerResult, ComparisonResult
from arena.workflows.detectors.results import DetectorsResult
from arena.workflows.judge.agreement import AgreementResult
from arena.workflows.judge.results import JudgeResult
from arena.workflows.label.rate_results import RatesResult
from arena.workflows.look.results import LocateResult, RetestResult
from arena.workflows.models.trial_result import TrialResult
from arena.workflows.rank.results import BoardResult

__all__ = [
    "AgreementResult",
    "AnswerResult",
    "AuditResult",
    "BoardResult",
    "CalibrationList",
    "CalibrationResult",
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
    "TrialResult",
    "VerifyResult",
]
