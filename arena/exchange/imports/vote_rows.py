"""What a row of a file of votes says."""

from dataclasses import dataclass

from arena.errors import ArenaError, message
from arena.exchange.imports.conversations import GivenConversation, read_conversation
from arena.exchange.imports.imported import Losses
from arena.exchange.imports.pictures import PictureFinder, pictures_of
from arena.exchange.imports.times import time_of
from evaluators.reading.columns import ColumnRole
from evaluators.reading.files import PictureSource
from evaluators.reading.layouts import Cells, Layout, OpenTable
from evaluators.reading.own_tables import QUESTION
from evaluators.reading.rows import fold
from evaluators.votes import Winner

_TIME = ("tstamp", "timestamp", "datetime", "date_time", "voted_at", "created_at", "date", "time")
ROLES = (
    ColumnRole("model_a", otherwise=("model_a", "left"), required=True),
    ColumnRole("model_b", otherwise=("model_b", "right"), required=True),
    ColumnRole("winner", otherwise=("winner",), required=True),
    ColumnRole("id", otherwise=("question_id", "id")),
    ColumnRole("voter", otherwise=("worker", "judge")),
    ColumnRole("time", otherwise=(*_TIME, "タイムスタンプ", "日時", "日付")),
    ColumnRole("reason", otherwise=("reason",)),
    ColumnRole("picture", otherwise=("images", "image", "picture", "画像")),
    ColumnRole("conversation_a", otherwise=("conversation_a",)),
    ColumnRole("conversation_b", otherwise=("conversation_b",)),
    ColumnRole("question", otherwise=QUESTION),
    ColumnRole("response_a", otherwise=("response_a",)),
    ColumnRole("response_b", otherwise=("response_b",)),
    ColumnRole("blind", otherwise=("blind", "anony")),
)
_WINNERS: dict[str, Winner] = {
    **dict.fromkeys(("model_a", "left"), "model_a"),
    **dict.fromkeys(("model_b", "right"), "model_b"),
    "tie": "tie",
    **dict.fromkeys(("tie_bothbad", "both_bad"), "both_bad"),
}
_SAID = ("conversation_a", "conversation_b", "response_a", "response_b")
_UNREADABLE = message("Votes without their conversations, which are not turns of a user and a model")
_SEVERAL = message("Votes without their conversations, which have several pictures")
_NO_PICTURE = message("Votes without their conversations, whose picture is not beside the file")
_SYSTEM_PROMPT = message("Conversations without their system prompt")

Exchanges = list[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class GivenVote:
    place: str
    models: tuple[str, ...]
    winner: Winner
    external_id: str
    voter: str
    by_model: bool
    blind: bool
    leaked: bool
    reason: str
    time: float | None
    stamp: str  # tells apart rows that have no id
    ballot_id: str
    conversations: list[Exchanges]  # each side's, or none
    picture: PictureSource | None


class VoteReader:
    def __init__(self, table: OpenTable[Layout], losses: Losses) -> None:
        self._losses = losses
        self._pictures = PictureFinder(table.path, Losses(), needed=False, confined=True)

    def read(self, cells: Cells) -> GivenVote:
        row = cells.row
        with row.blamed():
            models = (cells.name("model_a"), cells.name("model_b"))
            if not all(models):
                raise ArenaError("a model's name is missing.")
            if (winner := _WINNERS.get(fold(cells.name("winner")))) is None:
                raise ArenaError(
                    "'{value}' is not a vote. Use one of: {known}.",
                    known="model_a, model_b, left, right, tie, tie (bothbad), both_bad",
                    value=cells.name("winner")[:60],
                )
            conversations, picture = self._conversations(cells)
            return GivenVote(
                place=row.place,
                models=models,
                winner=winner,
                external_id=cells.name("id"),
                voter=cells.name("voter") or "anonymous",
                by_model=row.name("judge_kind") == "model",
                blind=_flag("blind", cells.name("blind"), default=True),
                leaked=_flag("name_leaked", row.name("name_leaked"), default=False),
                reason=cells.exact("reason"),
                time=time_of(cells),
                stamp=row.name("tstamp"),
                ballot_id=row.name("ballot_id"),
                conversations=conversations,
                picture=picture,
            )

    def _conversations(self, cells: Cells) -> tuple[list[Exchanges], PictureSource | None]:
        """None are kept without their one picture, since they could not be judged."""
        place = cells.place
        if all(cells.raw(role) in (None, "", "[]", []) for role in _SAID):
            return [], None
        first, second = _conversation(cells, "a"), _conversation(cells, "b")
        if not (first and second):
            self._losses.add(_UNREADABLE, place)
            return [], None
        named = pictures_of(cells) or first.pictures or second.pictures
        picture = self._pictures.find(named[0], place) if len(named) == 1 else None
        if named and not picture:
            self._losses.add(_SEVERAL if len(named) > 1 else _NO_PICTURE, place)
            return [], None
        if first.had_system_prompt or second.had_system_prompt:
            self._losses.add(_SYSTEM_PROMPT, place)
        return [first.exchanges, second.exchanges], picture


def _conversation(cells: Cells, side: str) -> GivenConversation | None:
    if cells.raw(f"conversation_{side}"):
        return read_conversation(cells.raw(f"conversation_{side}"))
    if not cells.text("question") or cells.raw(f"response_{side}") is None:
        return None
    return GivenConversation([(cells.text("question"), cells.exact(f"response_{side}"))])


def _flag(column: str, written: str, *, default: bool) -> bool:
    if (given := fold(written)) not in ("", "true", "false", "1", "0", "yes", "no"):
        raise ArenaError("{column} must be true or false, not '{value}'.", column=column, value=given[:60])
    return given in ("true", "1", "yes") if given else default
