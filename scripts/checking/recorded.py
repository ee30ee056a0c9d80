"""The product's own verifier, with every reply kept on disk, so that a measurement resumes."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

from arena.io.atomic import write_durably
from arena.io.pictures import normalise_file
from arena.models.protocol import Request
from arena.workflows.check.verifier import Asking
from arena.workflows.context import Arena
from arena.workflows.probing import Watch
from evaluators.claims.grammar import Claim, Grammar
from evaluators.verification import Probe, Response, Verifier
from evaluators.verification.protocol import Edges, Witness
from scripts.checking.examples import Example

VERIFIER = "smolvlm-500m:int8"
T = TypeVar("T")


class NotRecorded(Exception):
    pass


class Replies:
    """One witness's, on one picture."""

    def __init__(self, path: Path, *, recorded_only: bool = False) -> None:
        self._path, self._recorded_only = path, recorded_only

    @cached_property
    def _kept(self) -> dict[str, Any]:
        return json.loads(self._path.read_bytes()) if self._path.exists() else {}

    def to(
        self, asked: Sequence[T], key: Callable[[T], str], ask: Callable[[list[T]], list[Any]]
    ) -> list[Any]:
        if new := {key(each): each for each in asked if key(each) not in self._kept}:
            if self._recorded_only:
                raise NotRecorded
            self._kept.update(zip(new, ask([*new.values()]), strict=True))
            write_durably(self._path, json.dumps(self._kept).encode())
        return [self._kept[key(each)] for each in asked]


@dataclass(frozen=True)
class RecordedWitness:
    witness: Witness
    replies: Replies

    @property
    def name(self) -> str:
        return self.witness.name

    def sees(self, claim: Claim, grammar: Grammar) -> bool:
        return self.witness.sees(claim, grammar)

    def evidence(self, claims: Sequence[Claim], grammar: Grammar) -> list[Probe | None]:
        def ask(_: object) -> list[Any]:
            return [[each and asdict(each) for each in self.witness.evidence(claims, grammar)]]

        # Together, since what a witness makes of one name depends on the others.
        (found,) = self.replies.to([claims], lambda each: " ".join(claim.key for claim in each), ask)
        return [each and Probe(**each) for each in found]


def recorded_verifier(arena: Arena, picture: Path, *, recorded_only: bool = False) -> Verifier:
    """With `recorded_only`, a new question raises NotRecorded, and no model is loaded."""
    stored = arena.store.pictures.add(normalise_file(picture), owner=None)
    about = Request((), arena.store.pictures.path(stored), "low", alternatives=True, system="", reasoning="")
    real = Asking(arena, arena.catalog.resolve(VERIFIER), about, Watch()).verifier()

    def replies_of(witness: str) -> Replies:
        return Replies(arena.home / "replies" / witness / f"{stored.id}.json", recorded_only=recorded_only)

    replies = replies_of("verifier")

    def ask(questions: Sequence[str], max_tokens: int) -> list[Response]:
        def call(new: list[str]) -> list[Any]:
            return [*map(asdict, real.ask(new, max_tokens))]

        return [Response(**each) for each in replies.to(questions, lambda each: f"{max_tokens} {each}", call)]

    def look_closer(asked: Sequence[tuple[str, str]]) -> list[tuple[Edges, Response]]:
        def call(new: list[tuple[str, str]]) -> list[Any]:
            assert real.look_closer
            return [(box, asdict(response)) for box, response in real.look_closer(new)]

        return [(box, Response(**each)) for box, each in replies.to(asked, " closer ".join, call)]

    witnesses = [RecordedWitness(each, replies_of(type(each).__name__)) for each in real.witnesses]
    return replace(real, ask=ask, look_closer=look_closer, witnesses=witnesses)


def with_verifiers(arena: Arena, examples: Sequence[Example]) -> Iterator[tuple[Example, Verifier]]:
    """A picture's captions go together, so that it is read once."""
    for picture, own in groupby(sorted(examples, key=lambda each: each.picture), lambda each: each.picture):
        verifier = recorded_verifier(arena, picture)
        for example in own:
            yield example, verifier
