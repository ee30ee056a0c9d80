"""From what a user types for a model to what should be loaded."""

import difflib
import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import get_args

from arena.config.added_models import AddedModels
from arena.config.settings import DEFAULT_PICTURE_TOKENS, ComputeType, ModelEntry, Settings
from arena.errors import ArenaError
from arena.io.text import read_toml
from arena.models import folders
from arena.models.device import GB, Device, DeviceKind, cpu_device, find_device
from arena.models.footprint import Footprint
from arena.models.witnesses.own import TAG, WitnessFile
from arena.records.answers import REASONING, Detail, ModelIdentity, Quantization, system_tag
from arena.records.ids import derived_id

QUANTIZATIONS: tuple[str, ...] = get_args(Quantization)
WITNESSES = "+witnesses"
_HUB_ID = re.compile(r"[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*")
_CPU_PAIR = ("smolvlm-256m", "smolvlm-500m")
# Japanese-capable and free of remote code, best first.
_CUDA_PAIRS = (
    ("qwen3-vl-8b", "internvl3-8b"),
    ("qwen3-vl-4b", "internvl3-2b"),
    ("qwen3-vl-2b", "internvl3-2b"),
)
_USABLE_SHARE = 0.85


@dataclass(frozen=True)
class ModelSpec:
    name: str
    entry: ModelEntry
    quantization: str  # empty for a hosted model that does not state one
    system: str = ""  # the system prompt: its entry's, unless another was asked for

    @property
    def reference(self) -> str:
        return self.name if self.entry.hosted else f"{self.name}:{self.quantization}"

    @property
    def contender(self) -> str:
        """The reference, with what tells one system prompt from another."""
        return self.name + system_tag(self.system) + self.reference.removeprefix(self.name)

    @property
    def reasoning(self) -> str:
        """Empty for off; otherwise "on" or an effort."""
        setting = self.entry.reasoning
        return setting if isinstance(setting, str) else "on" * setting

    def in_float32(self) -> "ModelSpec":
        return replace(self, entry=self.entry.model_copy(update={"compute_type": "float32"}))

    def options(self, detail: str) -> str:
        """A digest, since identities are shown and exported, and extra_body may hold a secret."""
        body = json.loads(self.entry.extra_body)
        side = None if detail == "low" else self.entry.longest_side
        return derived_id("options", body, side)[:12] if self.entry.hosted and (body or side) else ""

    def identity(self, detail: str, revision: str = "", method: str = "") -> ModelIdentity:
        entry = self.entry
        if not revision and (entry.revision or "").startswith(folders.LOCAL):
            revision = entry.revision or ""  # so that a retrained adapter gets runs of its own
        base = entry.base or ""
        usual_cap = entry.hosted or entry.picture_tokens == DEFAULT_PICTURE_TOKENS
        return ModelIdentity(
            *(self.name, entry.id, revision, self.quantization, method, detail, self.reasoning, self.system),
            base=base if _HUB_ID.fullmatch(base) else PureWindowsPath(base).name,  # which knows both slashes
            picture_tokens=None if usual_cap else entry.picture_tokens,
            options=self.options(detail),
        )


class Catalog:
    def __init__(self, settings: Settings, home: Path, device: Device | None = None) -> None:
        self.settings = settings
        self.home = home
        self._device = device
        self.presets = read_toml(Path(__file__).with_name("presets.toml"), Settings).models
        self.added = AddedModels(home, settings)
        self._own = {name: self._placed(entry) for name, entry in settings.models.items()}

    @property
    def entries(self) -> dict[str, ModelEntry]:
        return {**self.presets, **self.added.entries(), **self._own}

    def _placed(self, entry: ModelEntry) -> ModelEntry:
        """A folder named in arena.toml is relative to that file."""
        folder = self.home / Path(entry.id).expanduser()
        is_folder = not entry.hosted and folder.is_dir()
        return entry.model_copy(update={"id": str(folder.resolve())}) if is_folder else entry

    @cached_property
    def device(self) -> Device:
        return self._device or (cpu_device() if self.settings.device == "cpu" else find_device())

    def compute_type(self, spec: ModelSpec) -> ComputeType | None:
        return spec.entry.compute_type or self.settings.compute_type

    def device_for(self, spec: ModelSpec) -> DeviceKind:
        """Apple's GPU takes 16 bits only: bitsandbytes is slow there, and our int8 is made for a CPU."""
        in_16_bits = spec.quantization == "none" and self.compute_type(spec) != "float32"
        return "cpu" if self.device.kind == "mps" and not in_16_bits else self.device.kind

    @property
    def budgets(self) -> dict[int, int]:
        """Bytes that loaded models may take together, for each card. Any other device counts as card 0."""
        cards = self.device.cards or {0: self.device.memory}
        # Only a process of its own can be kept to another card than the first.
        return {
            card: self._usable(free) for card, free in cards.items() if self.settings.workers or card == 0
        }

    @property
    def budget(self) -> int:
        return max(self.budgets.values())

    def budget_for(self, spec: ModelSpec) -> int:
        """The most that this model may take. A Mac's CPU can use more of the memory than its GPU can."""
        return self.budget if self.device_for(spec) == self.device.kind else self._usable(cpu_device().memory)

    def _usable(self, memory: int) -> int:
        chosen = self.settings.memory_gb
        return int(chosen * GB if chosen else memory * _USABLE_SHARE)

    @property
    def default_detail(self) -> Detail:
        return self.settings.detail or ("high" if self.device.kind == "cuda" else "low")

    def detail_for(self, spec: ModelSpec, usual: Detail | None = None) -> Detail:
        """Where none is asked for. A hosted model has one everywhere, so that its results share a row.

        A local one has `usual`, or else what is quick enough on this device.
        """
        if spec.entry.hosted:
            return spec.entry.detail or self.settings.detail or "high"
        return spec.entry.detail or usual or self.default_detail

    def resolve(self, reference: str) -> ModelSpec:
        """A preset, a name from arena.toml, a folder or a Hub id; then perhaps +reasoning and :int8."""
        name, quantization = self._split(reference.strip())
        name, entry = self._find(name)
        if entry.hosted:
            if quantization not in (None, "none"):
                raise ArenaError("{model} is hosted, so its quantization cannot be chosen here.", model=name)
            return ModelSpec(name, entry, entry.quantization or "", entry.system)
        quantization = quantization or entry.quantization or self._usual_quantization(name, entry)
        if quantization not in QUANTIZATIONS:
            raise ArenaError("Unknown quantization '{given}'. Use nf4, int8 or none.", given=quantization)
        return ModelSpec(name, _as_trained(entry), quantization, entry.system)

    def _usual_quantization(self, name: str, entry: ModelEntry) -> str:
        if self.device.kind == "mps":
            whole = self.memory_needed(ModelSpec(name, entry, "none")) or 0
            return "none" if whole <= self.budget else "int8"
        return "nf4" if self.device.kind == "cuda" else "int8"

    def _split(self, reference: str) -> tuple[str, str | None]:
        name, _, suffix = reference.rpartition(":")
        # A colon may also belong to a name from arena.toml, or to a Windows drive.
        if not name or reference in self.entries or not suffix.isalnum():
            return reference, None
        return name, suffix.lower()

    def _find(self, name: str) -> tuple[str, ModelEntry]:
        for known, entry in self.entries.items():
            if name.lower() == known.lower():
                return known, entry
        if name.lower().endswith(REASONING):
            base, entry = self._find(name[: -len(REASONING)])
            return base + REASONING, entry.model_copy(update={"reasoning": entry.reasoning or True})
        if name.lower().endswith(WITNESSES):
            base, entry = self._find(name[: -len(WITNESSES)])
            return base + WITNESSES * (not entry.witnesses), entry.model_copy(update={"witnesses": True})
        base, _, added = name.rpartition("+")
        if base and (witness := added.partition(".")[0]) in self.settings.witnesses:
            base, entry = self._find(base)
            return base + self.witness_file(witness).tag, entry
        folder = os.path.expanduser(name)  # pathlib raises on an unknown user and on a very long name
        is_folder = os.path.isdir(folder)
        source = os.path.realpath(folder) if is_folder else name
        for known, entry in self.entries.items():
            if source == entry.id:
                return known, entry
        if is_folder or _HUB_ID.fullmatch(name):
            return (Path(source).name if is_folder else name), ModelEntry(id=source)
        if base in self.entries:
            raise _unknown_witness(added, [REASONING[1:], WITNESSES[1:], *self.settings.witnesses])
        if close := difflib.get_close_matches(name.lower(), self.entries, n=1):
            raise ArenaError("Unknown model '{name}'. Did you mean {close}?", name=name, close=close[0])
        raise ArenaError(
            "Unknown model '{name}'. Give a name from `vlm-arena models`, a Hub id or a folder.", name=name
        )

    def witness_file(self, name: str) -> WitnessFile:
        """By its name in arena.toml, never by a path, since a name may come from the page."""
        if name not in self.settings.witnesses:
            raise _unknown_witness(name, self.settings.witnesses)
        return WitnessFile.read(name, self.home / self.settings.witnesses[name].expanduser())

    def witness_files(self, spec: ModelSpec) -> list[WitnessFile]:
        """Those that a verifier's name adds to it."""
        files = [self.witness_file(name) for name, _ in TAG.findall(spec.name)]
        if changed := [file.name for file in files if file.tag not in spec.name]:
            raise ArenaError(
                "The witness {name} has changed since this began. Start it anew.", name=changed[0]
            )
        return files

    def spec_of(self, model: ModelIdentity) -> ModelSpec:
        """What to load to go on talking to the model that wrote a stored answer."""
        entry = self.entry_of(model)
        if entry is None:
            if not model.method or model.method == "endpoint":
                raise ArenaError("{model} is not set up in arena.toml.", model=model.name)
            entry = ModelEntry(id=model.source)
        if not entry.hosted and model.quantization not in QUANTIZATIONS:  # an answer made elsewhere
            return replace(self.resolve(entry.id), system=model.system)
        return self.computing_like(_spec_like(model, entry), model)

    def computing_like(self, spec: ModelSpec, model: ModelIdentity) -> ModelSpec:
        """What a Mac began on its CPU goes on there, since its GPU's answers would have another method."""
        return spec.in_float32() if model.method == "float32" and self.device.kind == "mps" else spec

    def entry_of(self, model: ModelIdentity) -> ModelEntry | None:
        entry = self.entries.get(model.name) or self.entries.get(
            TAG.sub("", model.name).replace(WITNESSES, "").removesuffix(REASONING)
        )
        return entry if entry and entry.id == model.source else None

    def spec_asked_for(self, model: ModelIdentity) -> ModelSpec:
        """The other way from `ModelSpec.identity`, for a model that has not answered yet."""
        if not self.entry_of(model) and model.quantization in QUANTIZATIONS:
            return _spec_like(model, ModelEntry(id=model.source))
        spec = self.spec_of(model)
        if spec.options(model.detail) != model.options:
            raise ArenaError(
                "{model} has another extra_body or longest_side than when this began. Start it anew.",
                model=model.name,
            )
        return spec

    def lineup(self) -> list[ModelSpec]:
        """The models that meet in blind battles, and that the page starts with."""
        usual = self._usual_lineup()
        names = {spec.name for spec in usual}
        return usual + [self.resolve(name) for name in self.added.lineup() if name not in names]

    def _usual_lineup(self) -> list[ModelSpec]:
        if self.settings.lineup:
            return [self.resolve(reference) for reference in self.settings.lineup]
        if self.device.kind == "cuda":
            pairs = [[self.resolve(name) for name in pair] for pair in _CUDA_PAIRS]
            for pair in pairs:
                if self._fit_together(pair):
                    return pair
            # On a small card the pool lets the smallest pair take turns.
            if all((self.memory_needed(spec) or 0) <= self.budget for spec in pairs[-1]):
                return pairs[-1]
        return [self.resolve(name) for name in _CPU_PAIR]

    def _fit_together(self, pair: list[ModelSpec]) -> bool:
        """On one card, or on a card each."""
        smaller, larger = sorted(self.memory_needed(spec) or 0 for spec in pair)
        *_, second, first = sorted([0, *self.budgets.values()])
        return smaller + larger <= first or (larger <= first and smaller <= second)

    def memory_needed(self, spec: ModelSpec, parameters: float | None = None) -> int | None:
        """An estimate in bytes, with a full cache and a full batch; None if the model's size is unknown."""
        total = spec.entry.parameters or parameters
        if spec.entry.hosted or total is None:
            return None
        return self.footprint(spec).total(spec.entry, spec.quantization, total)

    def footprint(self, spec: ModelSpec) -> Footprint:
        float32 = self.compute_type(spec) == "float32"
        return Footprint(self.settings, self.device_for(spec), self.budget_for(spec), float32)


def _unknown_witness(given: str, known: Iterable[str]) -> ArenaError:
    return ArenaError(
        "Unknown witness '{given}'. Name its file under [witnesses] in arena.toml, or use one of: {known}.",
        given=given[:60],
        known=", ".join(known) or "-",
    )


def _spec_like(model: ModelIdentity, entry: ModelEntry) -> ModelSpec:
    """With the reasoning, cap and system prompt that it had then, whatever its entry says now."""
    then = {
        "reasoning": model.reasoning == "on" or model.reasoning or False,
        "picture_tokens": model.picture_tokens or DEFAULT_PICTURE_TOKENS,
        "witnesses": entry.witnesses or WITNESSES in model.name,
    }
    entry = entry.model_copy(update={key: was for key, was in then.items() if was != getattr(entry, key)})
    return ModelSpec(model.name, _as_trained(entry), model.quantization, model.system)


def _as_trained(entry: ModelEntry) -> ModelEntry:
    """An adapter's folder with its contents as its revision, since training writes over it."""
    folder = Path(entry.id)
    with suppress(OSError):  # loading it will say what is wrong
        if not entry.hosted and folder.is_absolute() and folders.holds_adapter(folder):
            return entry.model_copy(update={"revision": folders.fingerprint(folder)})
    return entry
