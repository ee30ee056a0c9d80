"""A model that can answer in Japanese, for a machine whose lineup cannot."""

from dataclasses import dataclass

from arena.models.catalog import Catalog, ModelSpec
from arena.models.device import GB, is_installed, on_zerogpu
from arena.models.download import size_gb


@dataclass(frozen=True)
class JapaneseModel:
    name: str
    download_gb: float
    memory_gb: float
    has_been_run: bool  # by this project, on its real weights


def reads_japanese(catalog: Catalog, spec: ModelSpec) -> bool:
    """Unless it is known not to: by its own entry, or as a preset's model under another name."""
    if spec.entry.japanese is not None:
        return spec.entry.japanese
    return not any(each.id == spec.entry.id and each.japanese is False for each in catalog.presets.values())


def japanese_model(catalog: Catalog) -> JapaneseModel | None:
    """The smallest preset that fits and runs no code of its own, since it will be the quickest here."""
    if on_zerogpu() or not is_installed("torch"):
        return None
    if any(spec.entry.japanese is not False for spec in catalog.lineup()):
        return None
    fitting = []
    for name, entry in catalog.presets.items():
        usable = entry.japanese and not (entry.remote_code or entry.requirements)
        if usable and (download_gb := size_gb(entry)) and (spec := catalog.resolve(name)).entry == entry:
            needed = catalog.memory_needed(spec)
            if needed and needed <= catalog.budget:
                sizes = download_gb, round(needed / GB, 1)
                fitting.append(JapaneseModel(name, *sizes, entry.tested == "real weights"))
    return min(fitting, key=lambda model: model.memory_gb, default=None)
