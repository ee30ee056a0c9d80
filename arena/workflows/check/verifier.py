"""A model of the arena's as the verifier of one picture, with its witnesses."""

import functools
import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from PIL import Image

from arena.io.atomic import scratch_folder
from arena.io.pictures import shrunk
from arena.models.catalog import ModelSpec
from arena.models.protocol import Request
from arena.records.answers import Decoding, ModelIdentity, Reply
from arena.records.calibrations import OwnRules
from arena.workflows.check.witnesses import WITNESSES, own_witnesses, witnesses_for
from arena.workflows.context import Models
from arena.workflows.look.locating import NoMap, locate_in
from arena.workflows.models.japanese import reads_japanese
from arena.workflows.probing import Watch, ask_all
from evaluators.claims import forms
from evaluators.verification import Response, Verifier
from evaluators.verification.calibration import calibration_of
from evaluators.verification.protocol import Edges

# The four corners overlap, so that nothing small is cut in two. Things share them, and each is read once.
_CORNER = 0.6
_LONGEST_SIDE = 2048


class Unanswered(Exception):
    def __init__(self, reply: Reply) -> None:
        self.reply = reply


class Asking:
    """`about` gives every question its picture and detail. Crops go in `scratch`, or the data folder."""

    def __init__(
        self,
        models: Models,
        spec: ModelSpec,
        about: Request,
        watch: Watch,
        own: OwnRules | None = None,
        scratch: Path | None = None,
    ) -> None:
        assert about.picture
        self._models, self.watch, self._scratch = models, watch, scratch or models.home
        # A system prompt such as "always agree" would sway them all, and calibration was done without one.
        self._spec = replace(spec, system="")
        self._about = replace(about, alternatives=True, reasoning="")
        self._picture, self._own = about.picture, own
        self.answered_by: ModelIdentity | None = None
        self.tokens: int | None = 0  # None once a reply has not said how many it took

    def verifier(self, *, as_the_writer: bool = False) -> Verifier:
        """The paper's method asks the very model that wrote, so it takes no short cut in precision."""
        entry = self._spec.entry
        self._about = replace(self._about, eight_bit=entry.eight_bit_verifier and not as_the_writer)
        model = "" if entry.hosted else entry.id  # a server's copy was not measured, and has no map
        names = [*WITNESSES] if entry.witnesses else []
        return Verifier(
            ask=self._ask,
            model=model,
            reads_japanese=reads_japanese(self._models.catalog, self._spec),
            own_rules=self._own.rules if self._own else {},
            look_closer=self._look_closer if calibration_of(model).measured_at else None,
            witnesses=witnesses_for(self._models, names, self._picture, self.watch),
            own_witnesses=own_witnesses(self._models.catalog.witness_files(self._spec), self._picture),
        )

    def _ask(self, questions: Sequence[str], max_tokens: int, picture: Path | None = None) -> list[Response]:
        """Each as a fresh conversation on the same picture, so that no earlier answer can sway it."""
        self.watch.on_step("checking")
        about = replace(self._about, picture=picture or self._picture, decoding=Decoding(max_tokens))
        requests = [replace(about, turns=(each,)) for each in questions]
        replies = ask_all(self._models, self._spec, requests, self.watch)
        for done in replies:
            if done.reply.stop_reason in ("failed", "stopped"):
                raise Unanswered(done.reply)
            if done.engine and done.engine.notice:
                _warn_once(f"{self._spec.name}: {done.engine.notice}")
            self.answered_by, used = done.reply.model, done.reply.usage
            known = self.tokens is not None and used.prompt_tokens is not None
            self.tokens = (
                (self.tokens or 0) + (used.prompt_tokens or 0) + (used.output_tokens or 0) if known else None
            )
        return [Response(d.reply.text, [(a.text, a.probability) for a in d.alternatives]) for d in replies]

    def _look_closer(self, asked: Sequence[tuple[str, str]]) -> list[tuple[Edges, Response]]:
        """In the corner where the model's attention for each thing peaks, or without a map in the best."""
        corners = self._corners_for([thing for thing, _ in asked])
        looks: list[list[tuple[Edges, Response]]] = [[] for _ in asked]
        with scratch_folder(self._scratch) as folder:
            for corner in dict.fromkeys(chain.from_iterable(corners)):
                places = [place for place, own in enumerate(corners) if corner in own]
                replies = self._ask([asked[place][1] for place in places], 1, self._crop(corner, folder))
                for place, reply in zip(places, replies, strict=True):
                    looks[place].append((corner, reply))
        return [_most_affirming(question, each) for (_, question), each in zip(asked, looks, strict=True)]

    def _corners_for(self, things: Sequence[str]) -> list[list[Edges]]:
        models, about = self._models, self._about
        try:
            located = locate_in(
                models, self._spec, self._picture, things, about.detail, self.watch, eight_bit=about.eight_bit
            )
        except NoMap:  # its fast path failed the self-check
            return [[_corner_at(x, y) for y in (0, 1) for x in (0, 1)]] * len(things)
        return [[_corner_at(*each.point)] for each in located]

    def _crop(self, corner: Edges, folder: Path) -> Path:
        # Its name keys the caches.
        path = folder / f"{self._picture.stem}-{corner[0]:.1f}-{corner[1]:.1f}.bmp"
        with Image.open(self._picture) as whole:
            left, top, right, bottom = (
                round(e * side) for e, side in zip(corner, whole.size * 2, strict=True)
            )
            part = whole.crop((left, top, right, bottom))
        shrunk(part, (_LONGEST_SIDE, _LONGEST_SIDE)).save(path)
        return path


def _corner_at(x: float, y: float) -> Edges:
    left, top = (0 if each < 0.5 else 1 - _CORNER for each in (x, y))
    return left, top, left + _CORNER, top + _CORNER


def _most_affirming(question: str, looks: Sequence[tuple[Edges, Response]]) -> tuple[Edges, Response]:
    form = forms.yes_no(question)
    return max(looks, key=lambda look: forms.agreement(form, look[1].first_tokens) or 0)


@functools.cache
def _warn_once(text: str) -> None:
    """Nobody reads a probe's reply, and so neither its warning."""
    logging.getLogger(__name__).warning("%s", text)
