"""Finding a model's files on disk, or fetching them from the Hugging Face Hub."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import HfApi, hf_hub_download, snapshot_download
from huggingface_hub import errors as hub_errors
from huggingface_hub.utils.tqdm import tqdm

from arena.config.settings import ModelEntry
from arena.errors import ArenaError, first_line
from arena.models import folders
from arena.models.folders import ADAPTER_CONFIG, ADAPTER_WEIGHTS, NamedBase

# Repositories often hold ONNX and GGUF copies too, several times the size of what is needed.
_WANTED = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja", "*.py", "*.tiktoken"]
_UNWANTED = ["onnx/*", "original/*", "consolidated*", "checkpoint-*/*"]


@dataclass(frozen=True)
class ModelFiles:
    folder: Path
    revision: str

    def has_changed(self) -> bool:
        return self.revision.startswith(folders.LOCAL) and self.revision != folders.fingerprint(self.folder)


def size_gb(entry: ModelEntry) -> float | None:
    """Weights are published at 16 bits, so a billion parameters take 2 GB."""
    return entry.parameters and round(entry.parameters * 2, 1)


def find_weights(entry: ModelEntry) -> ModelFiles | None:
    """The model's files if all of them are on this machine. A model in the cache is never updated."""
    folder = Path(entry.id)
    if folder.is_absolute():
        if folders.holds_adapter(folder):
            _check_adapter(entry, folder)
        elif not (folder / "config.json").is_file():
            raise ArenaError("{folder} is not a model folder: it has no config.json.", folder=folder)
        elif (folder / ADAPTER_CONFIG).exists():  # transformers would apply it, even to a merged model
            raise ArenaError(
                "{folder} holds both a whole model and an adapter, which may be merged into it already. "
                "Move the adapter's files to a folder of their own.",
                folder=folder,
            )
        return ModelFiles(folder, folders.fingerprint(folder))
    try:
        folder = _snapshot(entry, local_files_only=True)
    except (OSError, ValueError):
        return None
    return ModelFiles(folder, folder.name) if _is_complete(folder) else None


def download(entry: ModelEntry, on_progress: Callable[[float], None]) -> ModelFiles:
    class Reporting(tqdm):
        def __init__(self, *args: Any, name: str | None = None, **options: Any) -> None:
            # Of the Hub's three bars, this one counts the bytes written to disk.
            self._reports = options.get("unit") == "B" and not str(name).endswith(".transfer")
            self._bytes = 0.0
            super().__init__(*args, **{**options, "disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self._bytes += n or 0  # a bar that is not drawn does not count by itself
            if self._reports and self.total:
                on_progress(min(1.0, self._bytes / self.total))

    try:
        folder = _snapshot(entry, tqdm_class=Reporting)
    except (OSError, ValueError, httpx2.HTTPError) as error:
        raise _explain(entry, error) from error
    if folders.holds_adapter(folder):
        _check_adapter(entry, folder)
    elif not _is_complete(folder):
        raise ArenaError(
            "{model} is incomplete: it needs config.json, a tokenizer, a processor and safetensors weights.",
            model=entry.id,
        )
    return ModelFiles(folder, folder.name)


def count_parameters(entry: ModelEntry, weights: ModelFiles | None) -> float | None:
    """Billions of parameters, found before any weights are downloaded."""
    if weights:
        return folders.parameters_in(weights.folder) / 1e9 or None
    try:
        counts = HfApi().model_info(entry.id, revision=entry.revision, timeout=30).safetensors
    except (OSError, ValueError, httpx2.HTTPError) as error:
        raise _explain(entry, error) from error
    return counts.total / 1e9 if counts else None


def base_of(entry: ModelEntry, weights: ModelFiles | None) -> NamedBase | None:
    """What an adapter names as its base, found before any weights are downloaded; None for a whole model."""
    if weights:
        is_adapter = folders.holds_adapter(weights.folder)
        return folders.named_base(weights.folder / ADAPTER_CONFIG) if is_adapter else None
    try:
        files = HfApi().model_info(entry.id, revision=entry.revision, timeout=30).siblings or []
        if not folders.is_adapter([file.rfilename for file in files]):
            return None
        config = hf_hub_download(entry.id, ADAPTER_CONFIG, revision=entry.revision)
    except (OSError, ValueError, httpx2.HTTPError) as error:
        raise _explain(entry, error) from error
    return folders.named_base(Path(str(config)))


def _check_adapter(entry: ModelEntry, folder: Path) -> None:
    if not (folder / ADAPTER_WEIGHTS).is_file():  # adapter_model.bin is a pickle, which can run code
        raise ArenaError(
            "The adapter {model} has no adapter_model.safetensors. Save it with safe_serialization=True.",
            model=entry.id,
        )


def _snapshot(entry: ModelEntry, **options: Any) -> Path:
    found = snapshot_download(
        entry.id, revision=entry.revision, allow_patterns=_WANTED, ignore_patterns=_UNWANTED, **options
    )
    return Path(str(found))


def _is_complete(folder: Path) -> bool:
    """An interrupted download leaves a snapshot with some of its files."""
    if folders.holds_adapter(folder):
        return (folder / ADAPTER_WEIGHTS).is_file()
    index = folder / "model.safetensors.index.json"
    shards = (
        set(json.loads(index.read_bytes())["weight_map"].values())
        if index.exists()
        else {"model.safetensors"}
    )
    needed = [*shards, "config.json", "tokenizer_config.json", "*processor_config.json"]
    return all(any(path.exists() for path in folder.glob(pattern)) for pattern in needed)


def _explain(entry: ModelEntry, error: Exception) -> ArenaError:
    if isinstance(error, hub_errors.GatedRepoError):
        return ArenaError(
            "{model} is gated. Accept its licence on huggingface.co, then run `hf auth login`.",
            model=entry.id,
        )
    if isinstance(error, hub_errors.RepositoryNotFoundError | hub_errors.RevisionNotFoundError):
        return ArenaError(
            "{model} is neither a folder nor on the Hub. "
            "Check the name, or run `hf auth login` if it is private.",
            model=entry.id,
        )
    return ArenaError(
        "{model} could not be downloaded: {cause} Check the connection and the free disk space.",
        model=entry.id,
        cause=first_line(error),
    )
