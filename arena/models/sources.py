"""The files behind a local model: its own, or an adapter's and those of the model under it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from arena.config.settings import ModelEntry
from arena.errors import ArenaError
from arena.models import download
from arena.models.catalog import Catalog, ModelSpec
from arena.models.download import ModelFiles
from arena.models.folders import NamedBase
from arena.models.protocol import Progress

# What an adapter takes from its base's entry, unless its own says otherwise.
_INHERITED = {
    *("remote_code", "requirements", "prompt_style", "stop"),
    *("parameters", "unquantized_parameters", "lookup_parameters", "kv_per_token", "own_picture_tokens"),
}


@dataclass(frozen=True)
class ModelSource:
    spec: ModelSpec  # an adapter's, with what it takes from its base
    base: ModelSpec | None
    parameters: float | None  # billions


@dataclass(frozen=True)
class Files:
    source: ModelSource
    model: ModelFiles
    adapter: ModelFiles | None = None

    @property
    def revision(self) -> str:
        return f"{self.adapter.revision}+{self.model.revision}" if self.adapter else self.model.revision


class Sources:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._found: dict[ModelSpec, ModelSource] = {}

    def find(self, spec: ModelSpec) -> ModelSource:
        """What a model is, before any weights are downloaded. A preset needs no word from the Hub."""
        spec = replace(spec, system="")
        if spec not in self._found:
            self._found[spec] = self._look_up(spec)
        return self._found[spec]

    def known(self, spec: ModelSpec) -> ModelSource:
        """The same without asking anyone: a model that has not been looked up has only its entry."""
        return self._found.get(replace(spec, system="")) or ModelSource(spec, None, spec.entry.parameters)

    def fetch(self, spec: ModelSpec, report: Callable[[Progress], None]) -> Files:
        own = _fetched(spec.entry, report)
        source = self._found[replace(spec, system="")] = self._look_up(spec)  # the files have the last word
        if source.base is None:
            return Files(source, own)
        with _blaming_the_base(spec, source.base.name):
            return Files(source, _fetched(source.base.entry, report), own)

    def _look_up(self, spec: ModelSpec) -> ModelSource:
        entry, weights = spec.entry, download.find_weights(spec.entry)
        worth_asking = weights or entry.base or entry.parameters is None
        named = download.base_of(entry, weights) if worth_asking else None
        if named is None:
            if entry.base:
                raise ArenaError("{model} was given a base, but is no adapter.", model=spec.name)
            return ModelSource(spec, None, entry.parameters or download.count_parameters(entry, weights))
        named = NamedBase(entry.base) if entry.base else named
        if not named.name:
            raise ArenaError(
                "{model} is an adapter that names no base model. Set its base on the page or in arena.toml.",
                model=spec.name,
            )
        with _blaming_the_base(spec, named.name):
            base = self._resolve(named, self._catalog.home if entry.base else Path(entry.id))
            under = download.find_weights(base.entry)
            if (under or base.entry.parameters is None) and download.base_of(base.entry, under):
                raise ArenaError("It is an adapter too.")
            parameters = base.entry.parameters or download.count_parameters(base.entry, under)
        entry = on_its_base(entry, base.entry)
        return ModelSource(replace(spec, entry=entry), base, entry.parameters or parameters)

    def _resolve(self, named: NamedBase, start: Path) -> ModelSpec:
        folder = start / named.name
        base = self._catalog.resolve(
            str(folder) if start.is_absolute() and os.path.isdir(folder) else named.name
        )
        if base.entry.hosted:
            raise ArenaError("It is hosted.")
        revision = named.revision or base.entry.revision
        return replace(base, entry=base.entry.model_copy(update={"revision": revision}))


def on_its_base(adapter: ModelEntry, base: ModelEntry) -> ModelEntry:
    taken = {key: getattr(base, key) for key in _INHERITED - adapter.model_fields_set}
    return adapter.model_copy(update={**taken, "base": base.id})


def _fetched(entry: ModelEntry, report: Callable[[Progress], None]) -> ModelFiles:
    if weights := download.find_weights(entry):
        return weights
    report(Progress("downloading"))
    return download.download(entry, lambda fraction: report(Progress("downloading", fraction)))


@contextmanager
def _blaming_the_base(spec: ModelSpec, base: str) -> Iterator[None]:
    try:
        yield
    except ArenaError as error:
        raise ArenaError(
            "{model} is an adapter, and its base {base} cannot be used. {why} "
            "To name another, set its base on the page or in arena.toml.",
            model=spec.name,
            base=base,
            why=error.message,
        ) from error
