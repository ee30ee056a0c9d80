"""What asking gives back, and how an answer reads. In a blind comparison it withholds who wrote what."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

from arena.display.blocks import (
    AnswerColumn,
    Block,
    Heading,
    Notes,
    Paragraph,
    PictureBlock,
    Readable,
    SideBySide,
)
from arena.errors import Message, message
from arena.records.answers import Answer, StopReason
from arena.records.battles import Battle, side_letter
from arena.records.page_fields import PictureFile
from arena.store import Store
from arena.workflows.compare.comparing import Comparison
from arena.workflows.compare.dispute_results import (
    HEADING,
    BattleCheckResult,
    PointResult,
    battle_checks_in,
    dispute_blocks,
)
from evaluators.votes import Choice

_ENDINGS = {
    "length": message("Cut off at the length limit"),
    "stopped": message("Stopped"),
    "refused": message("Refused"),
}


@dataclass(frozen=True)
class AnswerResult(Readable):
    """One model's answer. In a blind comparison only the first three fields are set until you vote."""

    side: str  # "A", "B", ...
    text: str
    stop_reason: StopReason
    id: str | None = None
    error: Message | None = None
    warning: Message | None = None
    reasoning: str | None = None
    label: str | None = None  # as in frames, such as smolvlm-500m:int8@low
    model: str | None = None
    quantization: str | None = None
    revision: str | None = None
    method: str | None = None
    detail: str | None = None
    prompt_tokens: int | None = None
    output_tokens: int | None = None
    first_token_seconds: float | None = None
    seconds: float | None = None
    runtime: str | None = None
    system: str | None = None  # the system prompt
    base: str | None = None  # the model under an adapter
    picture_tokens: int | None = None  # the cap, where it could apply

    def how_it_went(self) -> list[Message]:
        tokens, seconds = self.output_tokens, self.seconds
        notes = (
            message("Failed: {cause}", cause=self.error) if self.error else None,
            message("System prompt: {text}", text=self.system) if self.system else None,
            self.warning,
            _ENDINGS.get(self.stop_reason),
            message("Tokens: {count}, in {seconds} s", count=tokens, seconds=f"{seconds:.1f}")
            if tokens and seconds is not None
            else None,
        )
        return [note for note in notes if note]

    def blocks(self) -> list[Block]:
        return answer_blocks([self])


@dataclass(frozen=True)
class ComparisonResult(Readable):
    """The answers to a comparison's latest question."""

    comparison: str  # its id
    battle_id: str  # this question's
    prompt: str
    answers: list[AnswerResult]
    vote: str | None  # yours: a side, "tie" or "both_bad"
    picture: PictureFile | None  # as the models saw it
    earlier: list["ComparisonResult"] = field(default_factory=list)
    disputes: list[PointResult] | None = None  # None unless the answers were checked
    check_warnings: list[Message] = field(default_factory=list)
    check_error: Message | None = None  # why a check that was just asked for could not be made

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [PictureBlock(str(self.picture))] if self.picture else []
        for turn in (*self.earlier, self):
            blocks += [Heading(turn.prompt), *answer_blocks(turn.answers), *turn._check_blocks()]
            blocks += [Paragraph(f"Your vote: {turn.vote}")] if turn.vote else []
        return blocks

    def latest_blocks(self) -> list[Block]:
        """Without the question, for whoever has just typed it. If nobody answered, only why."""
        answered = any(answer.text or not answer.error for answer in self.answers)
        if not answered:
            return [_problem_notes(self.answers)]
        return [*answer_blocks(self.answers), *self._check_blocks()]

    def _check_blocks(self) -> list[Block]:
        if self.check_error:
            return [Notes([f"Error in the check: {self.check_error}"])]
        if self.disputes is None:
            return []
        return [Heading(HEADING, 3), *dispute_blocks(self.disputes), Notes(self.check_warnings)]


def answer_blocks(answers: Sequence[AnswerResult]) -> list[Block]:
    return [SideBySide([*map(_column, answers)]), _problem_notes(answers)]


def _problem_notes(answers: Sequence[AnswerResult]) -> Notes:
    """Apart from the columns, so that a command prints them to standard error."""
    problems = [
        f"{kind}: {told}" if len(answers) == 1 else f"{kind} in {answer.side}: {told}"
        for answer in answers
        for kind, told in (("Warning", answer.warning), ("Error", answer.error))
        if told
    ]
    return Notes(problems)


def _column(answer: AnswerResult) -> AnswerColumn:
    notes: list[str] = [*replace(answer, error=None, warning=None).how_it_went()]
    if answer.seconds and not answer.output_tokens:  # some servers count no tokens
        notes.append(f"{answer.seconds:.1f} s")
    if answer.stop_reason == "failed":
        notes.append("Failed" if answer.error else "Failed: vote to see why")
    heading = f"{answer.side}: {answer.label}" if answer.label else answer.side
    return AnswerColumn(heading, answer.text, notes, reasoning=answer.reasoning or "")


def comparison_result(store: Store, comparison: Comparison) -> ComparisonResult:
    checks = battle_checks_in(store, comparison)
    *earlier, latest = (_turn(store, comparison, each, checks.get(each.id)) for each in comparison.battles)
    return replace(latest, earlier=earlier)


def _turn(
    store: Store, comparison: Comparison, battle: Battle, check: BattleCheckResult | None
) -> ComparisonResult:
    ballot = comparison.ballots.get(battle.id)
    return ComparisonResult(
        comparison=comparison.id,
        battle_id=battle.id,
        prompt=battle.prompt,
        answers=[
            answer_result(place, each, comparison.hidden)
            for place, each in comparison.answers_in(battle).items()
        ],
        vote=_side(ballot.choice) if ballot else None,
        picture=store.pictures.path_of(battle.picture_id),
        disputes=check.disputes if check else None,
        check_warnings=check.warnings if check else [],
    )


def answer_result(position: int, answer: Answer, hidden: bool = False) -> AnswerResult:
    reply, model = answer.reply, answer.reply.model
    blind = AnswerResult(_side(position), reply.text, reply.stop_reason)
    if hidden:
        return blind
    return replace(
        blind,
        id=answer.id,
        error=reply.error,
        warning=reply.warning,
        reasoning=reply.reasoning,
        label=model.label,
        model=model.name,
        quantization=model.quantization or None,
        revision=model.revision,
        method=model.method,
        detail=model.detail,
        system=model.system,
        base=model.base or None,
        picture_tokens=model.picture_tokens,
        **asdict(reply.usage),
    )


def _side(choice: Choice) -> str:
    return side_letter(choice) if isinstance(choice, int) else choice
