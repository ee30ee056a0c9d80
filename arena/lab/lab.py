"""`Lab`: every call of the Python API. The commands and the HTTP API go through it too."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field

from arena.errors import ArenaError
from arena.lab import comparisons, retests, runs
from arena.lab.arguments import (
    MaxTokens,
    Names,
    PictureArgument,
    Positive,
    Rounds,
    Seed,
    Systems,
    Temperature,
    checked,
    listed,
    read_picture,
)
from arena.lab.audits import AuditCalls
from arena.lab.calibrations import CalibrationCalls
from arena.lab.detectors import DetectorCalls
from arena.lab.exports import ExportCalls
from arena.lab.host import Host
from arena.lab.imports import ImportCalls
from arena.lab.judgments import JudgeCalls
from arena.lab.reading import ReadingCalls
from arena.lab.setup import SetupCalls
from arena.lab.stored_runs import StoredRunCalls
from arena.lab.trials import TrialCalls
from arena.lab.upkeep import UpkeepCalls
from arena.records.answers import CAPTION_PROMPT, Control, Decoding, Detail
from arena.workflows.asking import Question, clean_prompt, person
from arena.workflows.benchmark import running
from arena.workflows.benchmark.run_result import RunReport
from arena.workflows.benchmark.sets import SetChoice
from arena.workflows.check import checking
from arena.workflows.check.jobs import CaptionCheck, NewCaption, given_caption
from arena.workflows.check.results import VerifyResult, check_result
from arena.workflows.compare import comparing, voting
from arena.workflows.compare.results import ComparisonResult, comparison_result
from arena.workflows.compare.rounds import Round
from arena.workflows.context import Arena
from arena.workflows.jobs import Job
from arena.workflows.look import locating
from arena.workflows.look.results import Edges, LocateResult, RetestResult, locate_result
from arena.workflows.probing import Watch
from evaluators.claims.triggers import THRESHOLD


def open_lab(folder: str | os.PathLike[str] | None, name: str, progress: bool) -> "Lab":
    actor, home = person(name), None if folder is None else Path(folder).expanduser().absolute()
    return Lab(Host(Arena(home), actor, progress=progress))


class Lab(
    AuditCalls,
    DetectorCalls,
    JudgeCalls,
    ExportCalls,
    UpkeepCalls,
    SetupCalls,
    TrialCalls,
    ReadingCalls,
    ImportCalls,
    StoredRunCalls,
    CalibrationCalls,
):
    """An open data folder and its models. Get one from `arena.open`.

    A keyword is named as the command's option is, and one that may repeat there takes one value or a list.
    A mistake raises `ArenaError`. A model's failure does not: it is a status on the result.
    """

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        # By comparison. A blind one waits here for its vote, so that nothing exists that could sway it.
        self._to_check: dict[str, checking.CheckPlan] = {}

    @property
    def folder(self) -> Path:
        """The data folder. By default the one that the page and the commands use."""
        return self._arena.home

    def close(self) -> None:
        """Unload the models. Everything is stored already."""
        self._arena.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"arena.open({str(self.folder)!r})"

    @checked
    def ask(
        self,
        picture: PictureArgument | None,
        prompt: str,
        models: Names | None = None,
        *,
        blind: bool = False,
        system: Systems | None = None,
        max_tokens: MaxTokens | None = None,
        detail: Detail | None = None,
        temperature: Temperature = 0.0,
        seed: Seed = 0,
        page: Positive = 1,
        check: bool = False,
        verifier: str | None = None,
    ) -> ComparisonResult:
        """Ask models, by default the lineup, one question. `blind` hides who wrote what until you vote.

        `check`, or a `verifier`, adds where the answers disagree. A blind comparison is checked at your vote.
        """
        host = self._host
        plan = comparisons.check_plan(host, verifier) if check or verifier else None
        if plan and picture is None:
            raise ArenaError("These answers have no picture to check them against.")
        specs = host.blind_pair(detail, system) if blind and not models else host.contenders(models, system)
        decoding = Decoding(max_tokens or self._arena.settings.max_tokens, temperature, seed)
        question = self._question(picture, page, prompt, detail, decoding)
        round_ = comparing.first_round(question, specs, "blind" if blind else "named")
        if plan:
            self._to_check[round_.comparison_id] = plan
        return self._answered(round_)

    @checked
    def follow_up(self, comparison: str, prompt: str) -> ComparisonResult:
        """Ask a comparison's models more. Each sees its own earlier answers."""
        earlier = self._host.comparison(comparison)
        return self._answered(comparing.next_round(self._arena, earlier, prompt, self._host.actor))

    @checked
    def vote(self, battle_id: str, choice: str, reason: str = "") -> ComparisonResult:
        """Vote for a side's letter, "tie" or "both_bad". Voting again changes nothing."""
        comparison = self._host.comparison(self._store.battles.get(battle_id).comparison_id)
        voting.vote(self._arena, battle_id, self._host.actor, comparisons.choice_named(choice), reason)
        return self.comparison(comparison.id)

    @checked
    def comparison(
        self, comparison: str, *, check: bool = False, verifier: str | None = None
    ) -> ComparisonResult:
        """A stored comparison, by its id. `check` checks its latest answers, as in `ask`."""
        found, error = self._host.comparison(comparison), None
        if check or verifier:
            self._to_check[found.id] = comparisons.check_plan(self._host, verifier)
        if not found.hidden and (plan := self._to_check.pop(found.id, None)):
            error = comparisons.check_answers(self._host, found, plan)
        return replace(comparison_result(self._store, self._host.readable(found)), check_error=error)

    @checked
    def verify(
        self,
        picture: PictureArgument,
        model: str | None = None,
        *,
        caption: str | None = None,
        verifier: str | None = None,
        mode: str = checking.DEFAULT_MODE,
        threshold: Annotated[float, Field(ge=0, le=1)] = THRESHOLD,
        triggers: Positive = 1,
        rounds: Rounds = 1,
        prompt: str = CAPTION_PROMPT,
        max_tokens: MaxTokens | None = None,
        detail: Detail | None = None,
        page: Positive = 1,
    ) -> VerifyResult:
        """Check `caption`, or one that `model` writes, and correct or cut the claims that are refuted."""
        if caption is not None:  # it has no writer, so the one model that is named checks it
            model, verifier = None, verifier or model
        if not (model or (verifier and caption is not None)):
            raise ArenaError("Name a model to write the caption, or give a caption and a verifier.")
        writer, checker = (self._host.model(each) if each else None for each in (model, verifier))
        method = checking.CheckPlan(mode, threshold, checker, detail, triggers=triggers, rounds=rounds)
        decoding = Decoding(max_tokens or self._arena.settings.max_tokens)
        question = self._question(picture, page, prompt, detail, decoding)
        subject = (
            NewCaption(writer, question) if writer else given_caption(self._arena, caption or "", question)
        )
        job = CaptionCheck(subject, method, self._host.actor)
        self._finish(job, lambda: f"{job.step} ({job.progress})")
        assert job.check
        return check_result(self._store, job.check)

    @checked
    def retest(self, answers: Names, *, hide: Edges | None = None, only: Edges | None = None) -> RetestResult:
        """Ask again with a box hidden, or with only that box. Give a comparison's id, or answers' ids."""
        return retests.retest(self._host, listed(answers), hide, only)

    @checked
    def locate(
        self,
        picture: PictureArgument,
        phrase: str,
        model: str | None = None,
        *,
        detail: Detail | None = None,
        page: Positive = 1,
    ) -> LocateResult:
        """Where a local model attends for a phrase. That is no proof that the thing is there."""
        phrase = locating.clean_phrase(phrase)
        spec = self._host.model(model) if model else locating.looker_for(self._arena)
        stored = self._store.pictures.add(read_picture(picture, page), owner=self._host.actor)
        with self._host.progress_line("Looking") as line:
            watch = Watch(on_update=lambda u: line.set_description_str(getattr(u, "stage", "Looking")))
            [found] = locating.locate(self._arena, spec, stored.id, [phrase], detail, watch)
        return locate_result(found, self._store.pictures.path(stored))

    @checked
    def run(
        self,
        set: str | Path,
        models: Names | None = None,
        *,
        source: str | Path | None = None,
        limit: Positive | None = None,
        seed: int = 0,
        max_tokens: MaxTokens = running.MAX_TOKENS,
        detail: Detail | None = None,
        prompt: str | None = None,
        columns: dict[str, str] | None = None,
        name: str | None = None,
        refine: str | None = None,
        triggers: Positive = 1,
        rounds: Rounds = 1,
        fresh: bool = False,
        official: str | Path | None = None,
        encoding: str | None = None,
        system: Systems | None = None,
        picture: Control | None = None,
    ) -> RunReport:
        """Run models on a benchmark, a starter set or the path of your own. The same call resumes a run."""
        choice = SetChoice(
            str(set), Path(source) if source else None, limit, seed, prompt, columns or {}, name, encoding
        )
        run_plan = running.RunPlan(
            choice,
            self._host.contenders(models, system),
            self._host.actor,
            detail=detail,
            max_tokens=max_tokens,
            refine=refine,
            triggers=triggers,
            rounds=rounds,
            fresh=fresh,
            official=official is not None,
            control=picture,
        )
        job = running.RunJob("run", run_plan)
        self._finish(job, lambda: runs.progress_of(job.progress))
        return runs.run_report(self._store, job, Path(official).expanduser() if official else None)

    def _question(
        self,
        picture: PictureArgument | None,
        page: int,
        prompt: str,
        detail: Detail | None,
        decoding: Decoding,
    ) -> Question:
        prompt, asker = clean_prompt(prompt), self._host.actor
        stored = (
            None if picture is None else self._store.pictures.add(read_picture(picture, page), owner=asker)
        )
        return Question(prompt, stored.id if stored else None, asker, detail, decoding)

    def _answered(self, round_: Round) -> ComparisonResult:
        self._finish(round_, lambda: comparisons.progress_of(round_))
        return self.comparison(round_.comparison_id)

    def _finish(self, job: Job, describe: Callable[[], str]) -> None:
        self._host.finish(job, describe)
        if job.error:
            raise ArenaError.of(job.error)
