"""A board of ratings, and how it reads."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from arena.display.blocks import Block, Bullets, Cell, Heading, Paragraph, Readable, Table, system_lines
from arena.errors import Message
from arena.records.page_fields import PAGE_ONLY
from arena.workflows.rank.profiles import Profile
from arena.workflows.rank.refuted import RefutedClaims
from evaluators.ratings import Caveat

HeadToHead = tuple[int, int, int, int, int]  # two places in `ratings`; the first's wins, ties and losses


@dataclass(frozen=True)
class RatingResult:
    rank: int  # the best that the intervals allow
    model: str
    rating: float
    lower: float
    upper: float
    votes: int
    group: int  # ratings in different groups cannot be compared
    caveat: Caveat | None
    note: Message | None  # the caveat in plain words
    profile: Profile | None
    system: str  # the prompt that its name's tag stands for
    position: int  # by rating, within its group
    worst_rank: int
    refuted: list[RefutedClaims]  # one for each verifier and calibration that has checked its answers
    id: str = field(repr=False, metadata=PAGE_ONLY)  # the model's, perhaps with REFINED

    def refuted_by(self, verifier: str) -> RefutedClaims | None:
        return next((each for each in self.refuted if each.by == verifier), None)

    def cells(self, verifiers: Sequence[str]) -> list[Cell]:
        ranks = "" if self.rank == self.worst_rank else f"({self.rank} to {self.worst_rank})"
        return [
            Cell(str(self.position), ranks),
            Cell(self.model),
            Cell(f"{self.rating:.0f}", f"[{self.lower:.0f}, {self.upper:.0f}]"),
            *(
                Cell(f"{each.per_hundred:.1f}", f"({each.refuted} of {each.checked})") if each else Cell("-")
                for each in map(self.refuted_by, verifiers)
            ),
            Cell(str(self.votes)),
            Cell(self.note or ""),
        ]


@dataclass(frozen=True)
class BoardResult(Readable):
    """The ratings from people's votes, or from one judge's."""

    judge: str | None  # None for people
    votes: int
    left_out: int  # not blind, or flagged
    notes: list[Message]
    ratings: list[RatingResult]
    records: list[HeadToHead] = field(repr=False, metadata=PAGE_ONLY)
    filtered: bool = field(repr=False, metadata=PAGE_ONLY)  # so an empty one may only be hiding its votes

    @property
    def verifiers(self) -> list[str]:
        """Those with a figure on this board, from the one that has checked most of its models."""
        reach = Counter(each.by for rating in self.ratings for each in rating.refuted)
        return [name for name, _ in reach.most_common()]

    def blocks(self) -> list[Block]:
        left_out = f"; {self.left_out} named or flagged are left out (--all counts them)"
        blocks: list[Block] = [
            Heading(f"{self.judge or 'People'}: {self.votes} votes{left_out if self.left_out else ''}"),
            Bullets(self.notes),
        ]
        groups = [[*own] for _, own in groupby(self.ratings, lambda each: each.group)]
        verifiers = self.verifiers
        stars = ["*" * number for number, _ in enumerate(verifiers, 1)]
        headings = ("Rank", "Model", "Rating", *(f"Refuted per 100{s}" for s in stars), "Votes", "Note")
        for number, ratings in enumerate(groups, 1):
            if len(groups) > 1:
                blocks.append(Heading(f"Group {number}", level=3))
            blocks.append(Table(headings, [each.cells(verifiers) for each in ratings], figures=False))
        for star, name in zip(stars, verifiers, strict=True):
            blocks.append(Paragraph(f"{star} Model-made: of the claims checked by {name}", small=True))
        if about := [*self._about_models()]:
            blocks += [Heading("About the models", level=3), Bullets(about)]
        return blocks

    def _about_models(self) -> Iterator[str]:
        for each in self.ratings:
            yield from (f"{each.model}: {line}" for line in system_lines(each.system))
            if each.profile and not self.judge and (facts := ", ".join(each.profile.facts())):
                yield f"{each.model}: {facts}"
