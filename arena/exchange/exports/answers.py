"""The `answers` export, or the scored dataset: one row for each answer."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean
from typing import Any

from arena.exchange.exports import labels
from arena.exchange.exports.labels import Labelled, ModelLabels, PersonLabels
from arena.exchange.exports.rows import ExportSource, ImageChange, PicturePath, cells
from arena.records.answers import Decoding
from arena.records.checks import Check, Pass
from arena.records.judgments import Judgment
from arena.records.runs import Entry, Run
from arena.workflows.label.review import Labels
from evaluators.benchmarks.protocol import OtherColumn
from evaluators.judging.replies import Verdict
from evaluators.tokens import Token

_IMPOSSIBLE = -9999.0  # JSON has no number for the logarithm of zero


@dataclass(frozen=True)
class JudgeScore:
    judge: str
    kind: str
    prompt_version: str
    repeat: int
    status: str
    score: float | None
    reference_score: float | None
    consistent: bool | None
    against: str | None  # the caption that consistency was judged against
    reason: str


@dataclass(frozen=True)
class Trace:
    mode: str
    threshold: float
    verifier: str | None
    outcome: str
    refined_id: str
    passes: tuple[Pass, ...]
    calibration: str | None  # the id of the user's own, if one was used


@dataclass(frozen=True, kw_only=True)
class AnswerRow:
    id: str
    image: PicturePath | None
    image_author: str | None
    image_licence: str | None
    image_url: str | None
    prompt: str
    text: str
    language: str
    model: str
    model_source: str
    revision: str
    quantization: str
    method: str
    detail: str
    decoding: Decoding | None
    stop_reason: str
    error: str | None
    prompt_tokens: int | None
    output_tokens: int | None
    first_token_seconds: float | None
    seconds: float | None
    runtime: str
    parent_id: str | None
    relation: str | None
    created_at: float
    benchmark: str | None = None
    run_id: str | None = None
    item_id: str | None = None
    category: str | None = None
    gold: tuple[str, ...] | None = None
    extracted: str | None = None
    benchmark_score: float | None = None
    human_score: float | None
    annotations: list[PersonLabels]
    ruling: PersonLabels | None
    judge_scores: list[JudgeScore]
    model_spans: list[ModelLabels]
    verifications: list[Trace]
    tokens: tuple[Token, ...] | None
    # New columns go last, since a spreadsheet's formulas find a column by its place.
    reasoning: str
    warning: str | None
    model_base: str
    picture_tokens: int | None
    image_change: ImageChange | None
    retest_of: str | None = None  # the same model's answer on the picture before it was changed
    system: str
    control: str  # "none" or "swapped" where `image` is not the item's picture
    image_name: str | None = None  # in the user's own file, like the other columns
    other_columns: tuple[OtherColumn, ...] | None = None
    run_ids: tuple[str, ...] | None = None  # all that share the answer, `run_id` first

    @property
    def subject(self) -> str:
        return self.image or self.prompt


def answer_rows(source: ExportSource) -> Iterator[AnswerRow]:
    store, run_of = source.store, cache(source.store.runs.get)
    for page in labels.labelled_pages(source, controls=True):
        ids = [item.answer.id for item in page]
        entries, scores, traces = _in_runs(source, ids, run_of), defaultdict(list), defaultdict(list)
        for judgment in store.judgments.of_answers(ids):
            if judgment.kind not in ("pairwise", "spans"):
                scores[judgment.target.answer_id].append(_judge_score(source, judgment))
        for verification in store.checks.of_captions(ids):
            traces[verification.caption_id].append(_trace(source, verification))
        retests = store.changes.retests_among(ids)
        for id_, item in zip(ids, page, strict=True):
            row = _row(source, item, scores[id_], traces[id_])
            if id_ in retests:
                row = replace(row, retest_of=source.id(retests[id_].original_id))
            if id_ in entries:
                runs, entry = entries[id_]
                source.benchmarks[runs[0].selection.title] += 1
                row = replace(row, **_benchmark_columns(runs, entry))
            yield row


def _in_runs(
    source: ExportSource, ids: list[str], run_of: Callable[[str], Run]
) -> dict[str, tuple[list[Run], Entry]]:
    """Each answer's runs, and its entry in the first: a chosen one, and then the largest and the oldest.

    So a sample takes no rows from its whole set, whose score would then be that of the rest.
    """
    chosen, runs_of, led_by = source.scope.chosen_runs, {}, defaultdict(list)
    for id_, run_ids in source.store.finder.runs_holding(ids).items():
        runs_of[id_] = sorted(
            map(run_of, run_ids), key=lambda run: (run.id not in chosen, -run.selection.items, run.created_at)
        )
        led_by[runs_of[id_][0].id].append(id_)
    return {
        id_: (runs_of[id_], entry)
        for run_id, own in led_by.items()
        for id_, (_, entry) in source.store.runs.of_answers(own, [run_id]).items()
    }


def _row(source: ExportSource, item: Labelled, scores: list[JudgeScore], traces: list[Trace]) -> AnswerRow:
    answer, reply, model = item.answer, item.answer.reply, item.answer.reply.model
    return AnswerRow(
        id=source.id(answer.id),
        image=source.image(answer.picture_id),
        **source.credit(answer.picture_id),
        prompt=answer.prompt,
        text=reply.text,
        reasoning=reply.reasoning,
        language=item.language,
        model=source.label(model),
        model_source=source.paths.hidden(model.source),
        revision=source.paths.hidden(model.revision),
        quantization=model.quantization,
        method=model.method,
        detail=model.detail,
        model_base=source.paths.hidden(model.base),
        picture_tokens=model.picture_tokens,
        system=model.system,
        control=model.control,
        decoding=answer.decoding,
        stop_reason=reply.stop_reason,
        error=str(source.paths.hidden(reply.error)) if reply.error else None,
        warning=str(source.paths.hidden(reply.warning)) if reply.warning else None,
        **cells(reply.usage),
        parent_id=source.id(answer.parent_id),
        relation=answer.relation,
        created_at=answer.created_at,
        human_score=_human_score(item.labels),
        annotations=labels.of_people(source, item),
        ruling=labels.ruling(source, item),
        judge_scores=scores,
        model_spans=labels.of_models(source, item),
        verifications=traces,
        tokens=None if reply.tokens is None else tuple(map(_finite, reply.tokens)),
    )


def _finite(token: Token) -> Token:
    return token if math.isfinite(token.logprob) else replace(token, logprob=_IMPOSSIBLE)


def _benchmark_columns(runs: list[Run], entry: Entry) -> dict[str, Any]:
    run, item = runs[0], entry.stored.item
    return {
        "benchmark": run.selection.title,
        "run_id": run.id,
        "run_ids": tuple(each.id for each in runs),
        "item_id": item.id,
        "category": item.category,
        "gold": item.gold,
        "extracted": entry.score.extracted,
        "benchmark_score": entry.score.value,
        "image_name": item.file_name or None,
        "other_columns": item.other_columns,
    }


def _human_score(given: Labels) -> float | None:
    if given.final and given.final.work.score is not None:
        return float(given.final.work.score)
    scores = [each.work.score for each in given.people if each.work.score is not None]
    return fmean(scores) if scores else None


def _judge_score(source: ExportSource, judgment: Judgment) -> JudgeScore:
    verdict = judgment.verdict or Verdict()
    return JudgeScore(
        judge=source.labeller(judgment.judge, "scores"),
        kind=judgment.kind,
        prompt_version=judgment.prompt_version,
        repeat=judgment.repeat,
        status=judgment.status,
        score=verdict.score,
        reference_score=verdict.reference_score,
        consistent=verdict.consistent,
        against=source.id(judgment.target.other_answer_id),
        reason=verdict.reason,
    )


def _trace(source: ExportSource, made: Check) -> Trace:
    verifier = source.paths.hidden(made.verifier.label) if made.verifier else None
    passes = tuple(replace(each, caption_id=source.id(each.caption_id)) for each in made.passes)
    refined_id = source.id(made.refined_id)
    return Trace(made.mode, made.threshold, verifier, made.outcome, refined_id, passes, made.calibration_id)
