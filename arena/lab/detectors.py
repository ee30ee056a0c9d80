"""The call of `Lab` that compares detectors."""

from collections.abc import Sequence
from pathlib import Path

from arena.errors import ArenaError
from arena.lab.arguments import Names, checked, listed
from arena.lab.host import Host
from arena.models.witnesses.own import WitnessFile
from arena.records.answers import Detail
from arena.records.judgments import IMPORTED
from arena.workflows.context import Arena
from arena.workflows.detectors.results import DetectorsResult
from arena.workflows.detectors.running import DetectorsJob, DetectorsPlan
from arena.workflows.judge.plan import Judge, choose_judge
from arena.workflows.label.settled import queue_of_labels


class DetectorCalls:
    _host: Host

    @checked
    def detectors(
        self,
        labels: str | None = None,
        *,
        verifier: Names | None = None,
        paper: bool = False,
        judge: Names | None = None,
        witness: str | Path | Sequence[str | Path] | None = None,
        detail: Detail | None = None,
    ) -> DetectorsResult:
        """Compare every detector that has marked the answers of a queue or an import, or all labelled ones.

        The verifiers, judges and witnesses named here are run first, on what they have not marked.
        A witness is a name from arena.toml, or a Python file, which is run.
        """
        arena = self._host.arena
        witnesses = [witness] if isinstance(witness, str | Path) else witness or []
        plan = DetectorsPlan(
            queue=queue_of_labels(arena.store, labels) if labels else None,
            verifiers=[*map(self._host.model, listed(verifier))],
            detail=detail,
            paper=paper,
            judges=_judges(arena, listed(judge)),
            witnesses=[_witness_file(arena, str(each)) for each in witnesses],
        )
        job = DetectorsJob("detectors", plan, self._host.actor)
        self._host.finish(job, lambda: str(job.progress))
        if job.result is None:
            raise ArenaError.of(job.error) if job.error else ArenaError("Stopped")
        return job.result


def _judges(arena: Arena, names: Sequence[str]) -> list[Judge]:
    """One whose spans were imported is a row already, and cannot be called."""
    imported = arena.store.judgments.judges_by_prompt(IMPORTED) if names else []
    judges = [choose_judge(arena, name) for name in names if name not in imported]
    for problem in filter(None, (judge.problem() for judge in judges)):
        raise ArenaError.of(problem)
    return judges


def _witness_file(arena: Arena, given: str) -> WitnessFile:
    if given.endswith(".py"):
        return WitnessFile.read(Path(given).stem, Path(given).expanduser().absolute())
    return arena.catalog.witness_file(given)
