"""The models that can be named here, with the memory that each needs."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.config.added_models import MODELS_FILE
from arena.display.blocks import Block, Cell, Notes, Paragraph, Readable, Table
from arena.errors import Message
from arena.models.catalog import QUANTIZATIONS, Catalog
from arena.models.device import GB
from arena.records.page_fields import PAGE_ONLY


@dataclass(frozen=True)
class ListedModel:
    name: str
    id: str
    parameters: float | None  # billions
    japanese: bool | None
    remote_code: bool
    requirements: tuple[str, ...]
    tested: str
    hosted: bool
    memory_gb: dict[str, float | None]  # by quantization

    def cells(self) -> list[Cell]:
        size = "hosted" if self.hosted else f"{self.parameters:g}B" if self.parameters else "?"
        memory = (str(gb or "") for gb in self.memory_gb.values())
        return [Cell(text) for text in (self.name, size, *memory, self.tested)]


@dataclass(frozen=True)
class ModelList(Readable):
    device: str
    device_warning: Message | None
    budget_gb: float
    lineup: list[str]
    models: list[ListedModel]
    settings_file: Path = field(repr=False, metadata=PAGE_ONLY)
    added_file: Path | None = field(repr=False, metadata=PAGE_ONLY)  # if any were added from the page

    def blocks(self) -> list[Block]:
        headings = ("Model", "Size", *(f"{name} GB" for name in QUANTIZATIONS), "Tested on")
        device = "Mac" if self.device == "mps" else self.device.upper()
        return [
            Table(headings, [each.cells() for each in self.models], figures=False),
            Paragraph(f"Memory is estimated for this {device}, where the budget is {self.budget_gb} GB."),
            Paragraph(f"Lineup: {', '.join(self.lineup)}"),
            Paragraph(f"Settings: {self.settings_file}"),
            *([Paragraph(f"Added from the page: {self.added_file}")] if self.added_file else []),
            Notes([f"Warning: {self.device_warning}"] if self.device_warning else []),
        ]


def model_list(catalog: Catalog) -> ModelList:
    return ModelList(
        device=catalog.device.kind,
        device_warning=catalog.device.warning,
        budget_gb=round(catalog.budget / GB, 1),
        lineup=[spec.reference for spec in catalog.lineup()],
        models=[_listed(catalog, name) for name in catalog.entries],
        settings_file=catalog.home / "arena.toml",
        added_file=catalog.home / MODELS_FILE if catalog.added.all() else None,
    )


def _listed(catalog: Catalog, name: str) -> ListedModel:
    entry, spec = catalog.entries[name], catalog.resolve(name)
    needs = {each: catalog.memory_needed(replace(spec, quantization=each)) for each in QUANTIZATIONS}
    return ListedModel(
        name=name,
        id=entry.id,
        parameters=entry.parameters,
        japanese=entry.japanese,
        remote_code=entry.remote_code,
        requirements=entry.requirements,
        tested=entry.tested,
        hosted=entry.hosted,
        memory_gb={quantization: need and round(need / GB, 1) for quantization, need in needs.items()},
    )
