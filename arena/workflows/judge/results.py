"""What a judging is to do, and what it has done."""

from dataclasses import dataclass, field

from arena.display.blocks import Block, Bullets, Notes, Paragraph, Readable
from arena.errors import Message
from arena.records.page_fields import PAGE_ONLY
from arena.workflows.judge.plan import Cost
from arena.workflows.judge.reliability import Conduct


@dataclass(frozen=True, kw_only=True)
class JudgeResult(Readable):
    """Before it starts, this is its estimate."""

    judge: str
    estimate: Cost
    remaining: int
    graded: int
    ungraded: int
    calls: int  # as the server counts them
    tokens: int
    capped: bool
    error: Message | None  # what ended it early
    notice: Message | None  # that the default judge has been retired
    notes: list[Message]  # why there is nothing to judge, or that spans are marked from text
    conduct: list[Conduct] = field(default_factory=list)  # of every judge, over the whole store
    failed: int  # of the ungraded, those that got no reply
    failure: Message | None  # why the last of those got none
    left_ungraded: int  # by earlier jobs, and asked only with `again`
    name: str = field(repr=False, metadata=PAGE_ONLY)  # the judge's, without its quantization
    hosted: bool = field(repr=False, metadata=PAGE_ONLY)
    problem: Message | None = field(repr=False, metadata=PAGE_ONLY)  # why it cannot start
    asked_before: int = field(repr=False, metadata=PAGE_ONLY)  # what `again` adds, or would add
    delay: Message | None = field(repr=False, metadata=PAGE_ONLY)  # why a call waits to be tried again
    ended: bool = field(repr=False, metadata=PAGE_ONLY)

    def blocks(self) -> list[Block]:
        estimate = Notes(self.estimate_lines())
        return [estimate, *self.outcome_blocks(), Notes([self.error or ""])] if self.ended else [estimate]

    def estimate_lines(self) -> list[str]:
        cost = self.estimate
        calls = f"{'' if cost.exact else 'about '}{cost.calls} calls"
        lines = [f"{cost.judgments} judgments by {self.judge}: {calls}, about {cost.tokens:,} tokens."]
        lines += self.notes
        if self.left_ungraded:
            lines.append(
                f"{self.left_ungraded} more were refused or could not be read. --again asks for them again."
            )
        return [self.notice, *lines] if self.notice else lines

    def outcome_blocks(self) -> list[Block]:
        counts = f"Graded {self.graded}, ungraded {self.ungraded}, remaining {self.remaining}"
        notes = []
        if self.failure and not self.error:
            notes.append(f"{self.failed} got no reply. {self.failure}")
        if self.capped and not self.error:
            notes.append("Stopped at the cap. Run it again to go on.")
        return [
            Paragraph(f"{counts}, calls {self.calls}, tokens {self.tokens}."),
            Bullets([each.line for each in self.conduct]),
            Notes(notes),
        ]
