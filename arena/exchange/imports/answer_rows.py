"""What a row of a file of answers says."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from arena.errors import ArenaError, Message, first_line, message
from arena.exchange.imports.imported import collection_name
from arena.exchange.imports.layouts import ANSWERS
from arena.exchange.imports.layouts.protocol import AnswerLayout, FileNames
from arena.exchange.imports.model_names import says_nothing
from arena.exchange.imports.pictures import Named, pictures_of
from arena.exchange.imports.times import time_of
from arena.models.reasoning import OUT_OF_TOKENS, separated
from arena.records.answers import CONTROL_NAMES, ModelIdentity, Reply, StopReason, system_tag
from evaluators.benchmarks.protocol import OtherColumn
from evaluators.reading.columns import ColumnRole
from evaluators.reading.files import PictureSource
from evaluators.reading.layouts import Cells, OpenTable
from evaluators.reading.own_tables import PICTURE, QUESTION
from evaluators.reading.row_pictures import holds_picture
from evaluators.reading.rows import Row, shown
from evaluators.reasoning import split_reasoning

_RESPONSE = ("response", "text", "model_output_text", "応答", "回答", "出力", "prediction")
_CAPTION = ("model_output", "model_answer", "caption", "キャプション", "説明文")
_GOLD = ("answer", "gold", "correct_answer", "ground_truth", "gt_answer", "gt")
ROLES = (
    ColumnRole("response", otherwise=(*_RESPONSE, *_CAPTION), required=True),
    ColumnRole("id", otherwise=("question_id", "item_id", "id", "qid", "問題id", "問題番号", "番号")),
    ColumnRole("picture", otherwise=(*PICTURE, "images", "image_1")),
    ColumnRole("question", otherwise=("prompt", *QUESTION, "model_input")),
    ColumnRole("model", otherwise=("model", "model_id", "model_name", "モデル")),
    ColumnRole("answer", otherwise=(*_GOLD, "正解", "答え", "解答", "正答")),
    ColumnRole("choices", otherwise=("choices", "options", "選択肢")),
    ColumnRole("hint"),
    ColumnRole("context", otherwise=("context", "文脈", "コンテキスト")),
    ColumnRole("category", otherwise=("category", "カテゴリ", "カテゴリー", "分類")),
    ColumnRole("reasoning", otherwise=("reasoning", "reasoning_content", "thinking")),
    ColumnRole("stop_reason", otherwise=("stop_reason", "finish_reason")),
    ColumnRole("error", otherwise=("error", "error_message")),
    ColumnRole("time", otherwise=("tstamp", "created_at", "timestamp")),
)
# What VLMEvalKit, lmms-eval and FastChat write in an answer's place. A file keeps them when it is reshaped.
_FAILED_CALL = re.compile(
    r"\s*(Failed to obtain answer(:| via API)|\[LMMS_EVAL_(REQUEST_FAILED|BUDGET_EXCEEDED)|\$ERROR\$)"
)
_STOP_REASONS: dict[str, StopReason] = {
    **dict.fromkeys(("length", "max_tokens"), "length"),
    **dict.fromkeys(("failed", "error", "abort"), "failed"),
    **dict.fromkeys(("refused", "refusal", "content_filter"), "refused"),
    "stopped": "stopped",
}


@dataclass(frozen=True, slots=True)
class GivenAnswer:
    place: str
    model: str  # empty if the row does not say
    system: str  # the system prompt, whose tag is then in `model`
    item_id: str
    question: str
    pictures: tuple[Named, ...]
    written: str  # with any reasoning; ids are derived from it
    reasoning: str
    stop_reason: StopReason
    error: Message | None
    time: float | None
    others: tuple[OtherColumn, ...]

    @property
    def file_name(self) -> str:
        if isinstance(picture := self.pictures[0] if self.pictures else "", PictureSource):
            return picture.file_name
        return "" if holds_picture(picture) else picture

    def reply(self, model: ModelIdentity) -> Reply:
        if self.error:
            return replace(Reply.failure(model, self.error), text=self.written, reasoning=self.reasoning)
        return separated(Reply(model, self.written, self.stop_reason, reasoning=self.reasoning))


def usually_reasons(answers: Collection[GivenAnswer]) -> bool:
    """Whether most of one model's finished answers came after reasoning."""
    finished = [each for each in answers if not each.error and each.stop_reason != "length"]
    reasoned = sum(bool(each.reasoning or split_reasoning(each.written).reasoning) for each in finished)
    return 2 * reasoned > len(finished)


def open_answers(
    path: Path, chosen: Mapping[str, str] | None = None, encoding: str | None = None
) -> OpenTable[AnswerLayout]:
    return OpenTable(path, ROLES, ANSWERS, chosen, encoding)


def open_undated(
    path: Path, chosen: Mapping[str, str] | None = None, encoding: str | None = None
) -> OpenTable[AnswerLayout]:
    """For a reader that keeps no dates, and so must not refuse a `timestamp` that is none."""
    return open_answers(path, {"time": "", **(chosen or {})}, encoding)


def names_of(table: OpenTable[AnswerLayout]) -> FileNames:
    """The model and the set, as far as the file's name and folders give them."""
    stem = collection_name(table.path)
    found = (
        table.layout.names(table.path)
        if table.layout.names
        else FileNames("" if says_nothing(stem) else stem)
    )
    return FileNames(found.model, found.set or stem)


def rival_response(table: OpenTable[AnswerLayout]) -> str:
    """Another column of a plain table that could as well hold the answers."""
    if table.layout.name or "response" in table.columns.chosen:
        return ""
    found = [table.header[name] for name in (*_RESPONSE, *_CAPTION) if name in table.header]
    return found[1] if len(found) > 1 else ""


def read_answer(cells: Cells, also_used: Collection[str] = (), kept: Collection[str] = ()) -> GivenAnswer:
    """The columns of the roles in `kept` count among the others, since the caller makes no use of them."""
    row, used = cells.row, {*also_used, *(name for role, name in cells.columns.items() if role not in kept)}
    if isinstance(cells.raw("response"), list | dict):
        raise ArenaError("It does not have exactly one response.")
    written, stop_reason = cells.exact("response"), _STOP_REASONS.get(cells.name("stop_reason").lower())
    cause = _cause_of_failure(cells, written, stop_reason)
    if not cause:
        used.discard(cells.columns.get("error", ""))
    if system := _system_prompt(row):
        used.add("system")
    others = ((name, value) for name, value in row.values.items() if name not in used)
    texts = ((name, shown(value)) for name, value in others if not holds_picture(value))
    return GivenAnswer(
        place=row.place,
        model=cells.name("model"),
        system=system,
        item_id=cells.name("id"),
        question=cells.text("question"),
        pictures=tuple(pictures_of(cells)),
        written="" if _FAILED_CALL.match(written) else written,
        reasoning=cells.text("reasoning"),
        stop_reason=stop_reason or "finished",
        error=cause,
        time=time_of(cells),
        others=tuple(OtherColumn(row.spelling(name), text) for name, text in texts if text),
    )


def is_control(row: Row) -> bool:
    """As our own export says it, in a column and in the name. Another file's `control` means anything."""
    tag = CONTROL_NAMES.get(row.name("control"))
    return bool(tag and tag in row.name("model"))


def _system_prompt(row: Row) -> str:
    """Likewise, since another file's `system` may be a model's name."""
    system = row.values.get("system")
    return system if isinstance(system, str) and system_tag(system) in row.name("model") else ""


def _cause_of_failure(cells: Cells, written: str, stop_reason: StopReason | None) -> Message | None:
    cause = written if _FAILED_CALL.match(written) else ""
    if stop_reason == "failed" or not written.strip():
        cause = cause or (cells.text("error") if cells.raw("error") else "")
    if cause == str(OUT_OF_TOKENS):  # as our own export says it
        return OUT_OF_TOKENS
    if cause:
        return message("The call failed where this answer was made: {cause}", cause=first_line(cause))
    if stop_reason == "failed" or ("response" in cells.columns and cells.raw("response") is None):
        if stop_reason == "length":
            return OUT_OF_TOKENS
        return message("The file has no answer for this item.")
    return None
