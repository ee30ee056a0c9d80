"""Reading a judge's reply. Each reader returns None for one that it cannot be sure of."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from evaluators.benchmarks.yes_no import read_yes_no
from evaluators.judging import loose
from evaluators.votes import Winner

SpanType = Literal["invention", "mischaracterization", "OCR", "miscounting", "other"]
_Choice = Literal["first", "second", "tie", "both_bad"]
_Reason = Annotated[str, BeforeValidator(loose.joined)]


class _Reply(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @model_validator(mode="before")
    @classmethod
    def _own_fields(cls, given: object) -> object:
        return loose.only_fields(given, cls.model_fields)


class PairwiseReply(_Reply):
    reason: _Reason
    winner: Annotated[_Choice, BeforeValidator(loose.one_of(get_args(_Choice)))]


class ScoreReply(_Reply):
    reason: _Reason
    score: Annotated[int, Field(ge=1, le=10), BeforeValidator(loose.whole_mark)]


class Quoted(_Reply):
    quote: Annotated[str, BeforeValidator(loose.as_text)]
    type: Annotated[SpanType, BeforeValidator(loose.one_of(get_args(SpanType)))]
    correction: Annotated[str, BeforeValidator(loose.as_text)]


class SpansReply(_Reply):
    spans: Annotated[list[Quoted], BeforeValidator(loose.as_list)]


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    text: str
    type: SpanType
    correction: str | None  # "" deletes the text


@dataclass(frozen=True)
class ScoredSpan:
    start: int
    end: int
    score: float  # the chance that it is false


@dataclass(frozen=True)
class Verdict:
    """Each kind of judgment fills its own fields."""

    reason: str = ""
    score: float | None = None  # score, heron
    reference_score: float | None = None  # heron
    consistent: bool | None = None
    winner: Winner | None = None  # pairwise, with the next two
    orders: tuple[Winner, ...] = ()  # with A shown first, then with B shown first
    flipped: bool = False
    spans: tuple[Span, ...] = ()
    dropped: int = 0  # quotes that are not in the answer
    scores: tuple[ScoredSpan, ...] | None = None  # a detector's, with those too low to be among `spans`


R = TypeVar("R", bound=_Reply)


def _parse(text: str, reply: type[R]) -> R | None:
    """The whole reply must be the object, so one quoted from the judged answer cannot pass for it."""
    try:
        return reply.model_validate(loose.json_value(text))
    except (ValueError, RecursionError):
        return None


def closing_block(text: str, material: str) -> str | None:
    """The one marked block with which a reply ends, after prose; not if it is copied from what was judged."""
    block = loose.after_prose(text)
    return block if block and _letters(block) not in _letters(material) else None


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def read_pairwise(text: str, *, swapped: bool) -> Verdict | None:
    if (reply := _parse(text, PairwiseReply)) is None:
        return None
    if reply.winner == "tie" or reply.winner == "both_bad":
        return Verdict(reply.reason, winner=reply.winner)
    return Verdict(reply.reason, winner="model_a" if (reply.winner == "first") != swapped else "model_b")


def both_orders(verdicts: Sequence[Verdict]) -> Verdict:
    """A verdict that changes with the order is a tie. Tie against both-bad favours nobody, so is no flip."""
    orders = tuple(verdict.winner for verdict in verdicts if verdict.winner)
    same = len(set(orders)) == 1
    flipped = not same and set(orders) != {"tie", "both_bad"}
    return Verdict(verdicts[0].reason, winner=orders[0] if same else "tie", orders=orders, flipped=flipped)


def read_score(text: str) -> Verdict | None:
    reply = _parse(text, ScoreReply)
    return Verdict(reply.reason, score=reply.score) if reply else None


def read_spans(text: str, answer: str) -> Verdict | None:
    """Offsets come from finding each quote. A repeated quote takes the next occurrence."""
    if (reply := _parse(text, SpansReply)) is None:
        return None
    spans: list[Span] = []
    for quoted in reply.spans:
        quote = quoted.quote.strip()
        taken = {span.start for span in spans if (span.text, span.type) == (quote, quoted.type)}
        if (start := _locate(quote, answer, taken)) is not None:
            spans.append(Span(start, start + len(quote), quote, quoted.type, quoted.correction))
    return Verdict(spans=tuple(sorted(spans, key=lambda s: s.start)), dropped=len(reply.spans) - len(spans))


def _locate(quote: str, answer: str, taken: set[int]) -> int | None:
    # "red" is the word red, where there is one, before it is the end of "covered".
    for pattern in (rf"(?<![A-Za-z0-9]){re.escape(quote)}(?![A-Za-z0-9])", re.escape(quote)) if quote else ():
        if starts := [found.start() for found in re.finditer(pattern, answer)]:
            return next((start for start in starts if start not in taken), None)
    return None


def read_heron(text: str) -> Verdict | None:
    first, _, rest = loose.without_markers(text).partition("\n")
    marks = unicodedata.normalize("NFKC", first).replace(",", " ").split()
    if len(marks) != 2 or not all(
        re.fullmatch(r"\d+\.?\d*|\.\d+", mark) and float(mark) <= 10 for mark in marks
    ):
        return None
    return Verdict(rest.strip(), score=float(marks[1]), reference_score=float(marks[0]))


def read_consistency(text: str) -> Verdict | None:
    word = read_yes_no(loose.without_markers(text))
    return Verdict(consistent=word == "yes") if word else None
