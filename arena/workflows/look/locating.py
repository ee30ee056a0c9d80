"""Where a local model attends in a picture when it is asked whether something is there."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.errors import ArenaError, message
from arena.models.catalog import ModelSpec
from arena.models.protocol import Done, Grid, Request
from arena.records.answers import Decoding, Detail, ModelIdentity
from arena.records.regions import Box
from arena.workflows.asking import clean_text
from arena.workflows.context import Arena, Models
from arena.workflows.models.japanese import reads_japanese
from arena.workflows.probing import Watch, ask_all
from evaluators.claims import forms
from evaluators.language import has_japanese

MAX_PHRASE_CHARACTERS = 200
_DETERMINED = re.compile(
    r"(an?|the|some|any|several|many|this|that|his|her|its|their|one|two|three|four|five|\d+) ", re.IGNORECASE
)
_PLURAL = re.compile(r"([^sui']s|\b(people|men|women|children))$")


class NoMap(ArenaError):
    """Only the fast path has one."""


@dataclass(frozen=True)
class Location:
    """Attention, which is no proof that the thing is there. Places are fractions of the picture."""

    phrase: str
    model: ModelIdentity
    point: tuple[float, float]  # x, y
    box: Box
    map: Grid  # from 0 to 1
    yes: float | None  # that it is there; None if the model's reply was neither yes nor no


def locate(
    arena: Arena,
    spec: ModelSpec,
    picture_id: str | None,
    phrases: Sequence[str],
    detail: Detail | None = None,
    watch: Watch | None = None,
) -> list[Location]:
    if (picture := arena.store.pictures.path_of(picture_id)) is None:
        raise ArenaError("This answer has no picture to look at.")
    return locate_in(arena, spec, picture, phrases, detail, watch or Watch())


def locate_in(
    models: Models,
    spec: ModelSpec,
    picture: Path,
    phrases: Sequence[str],
    detail: Detail | None,
    watch: Watch,
    *,
    eight_bit: bool = False,
) -> list[Location]:
    """One for each phrase, from a single pass where the picture is already read."""
    from evaluators.maps import focus, needs_baseline  # NumPy is slow to import

    phrases = [clean_phrase(phrase) for phrase in phrases]
    if spec.entry.hosted:
        raise ArenaError("{model} is hosted, and only a local model shows where it looks.", model=spec.name)
    readable = [_readable(models, spec, phrase) for phrase in phrases]
    spec = replace(spec, system="")  # like a verifier's, these questions are put plainly
    detail = detail or models.catalog.detail_for(spec)
    neutral = {phrase: _anything(phrase) for phrase in readable if needs_baseline(spec.entry.id)}
    probes = {
        each: replace(probe_for(each, picture, detail), eight_bit=eight_bit)
        for each in (*readable, *neutral.values())
    }
    replies = dict(zip(probes, ask_all(models, spec, list(probes.values()), watch), strict=True))
    locations = []
    for phrase, asked in zip(phrases, readable, strict=True):
        done = replies[asked]
        found = focus(_attention(done), _attention(replies[neutral[asked]]) if neutral else None)
        yes = forms.agreement(
            forms.yes_no(probes[asked].turns[0]), ((a.text, a.probability) for a in done.alternatives)
        )
        cells = tuple(map(tuple, found.map.round(3).tolist()))
        locations.append(Location(phrase, done.reply.model, found.point, Box(*found.box), cells, yes))
    return locations


def _readable(models: Models, spec: ModelSpec, phrase: str) -> str:
    if not has_japanese(phrase) or reads_japanese(models.catalog, spec):
        return phrase
    from evaluators.claims.japanese_english import to_english  # MeCab is wanted only here

    if english := to_english(phrase):
        return english
    raise ArenaError(
        "{model} cannot read Japanese, and the dictionary lacks “{phrase}”. Give the phrase in English.",
        model=spec.name,
        phrase=phrase,
    )


def looker_for(arena: Arena, model: ModelIdentity | None = None) -> ModelSpec:
    """The model that wrote an answer if it ran here, or else the largest local one of the lineup."""
    if (
        model
        and model.method not in ("", "endpoint")
        and not (own := arena.catalog.spec_of(model)).entry.hosted
    ):
        return own
    local = [spec for spec in arena.catalog.lineup() if not spec.entry.hosted]
    largest = max(local, key=lambda spec: spec.entry.parameters or 0, default=None)
    return largest or arena.catalog.resolve("smolvlm-500m")


def clean_phrase(text: str) -> str:
    """A selection often takes Markdown's marks and a full stop with it."""
    if phrase := " ".join(clean_text(text, MAX_PHRASE_CHARACTERS).split()).strip("*_`#.,;:!?。、！？ "):
        return phrase
    raise ArenaError("Give a word or phrase to look for.")


def _anything(phrase: str) -> str:
    return "物" if has_japanese(phrase) else "object"


def probe_for(phrase: str, picture: Path, detail: Detail) -> Request:
    if has_japanese(phrase):
        before, after = "画像の中に", "はありますか？「はい」か「いいえ」で答えてください。"
    else:
        before, after = _opening(phrase), " in the picture? Answer yes or no."
    question, place = before + phrase + after, (len(before), len(before + phrase))
    return Request((question,), picture, detail, Decoding(1), alternatives=True, reasoning="", looks_at=place)


def _opening(phrase: str) -> str:
    plural = _PLURAL.search(phrase)
    if _DETERMINED.match(phrase):
        return "Are there " if plural else "Is there "
    return "Are there any " if plural else f"Is there {'an' if phrase[0].lower() in 'aeiou' else 'a'} "


def _attention(done: Done) -> Grid:
    if done.reply.stop_reason in ("failed", "stopped"):
        raise ArenaError.of(done.reply.error or message("Stopped"))
    if done.attention is None:
        raise NoMap(
            "{model} gives no map of where it looks. Choose another local model.",
            model=done.reply.model.name,
        )
    return done.attention
