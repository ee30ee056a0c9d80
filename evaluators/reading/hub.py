"""Datasets on the Hub, or in a folder laid out like one."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evaluators.errors import ArenaError, Message, first_line, message
from evaluators.reading.files import PICTURE_SUFFIXES, TABLE_SUFFIXES
from evaluators.reading.parquet import dataset_rows, folded_rows
from evaluators.reading.rows import Row, Source

_NAME = re.compile(r"(?P<place>.+?)(?P<parts>(?::[\w.-]+){0,2})")
_HUB_ID = re.compile(r"[A-Za-z0-9][\w.-]*/[\w.-]+", re.ASCII)


@dataclass(frozen=True)
class DatasetName:
    """`owner/name` or a folder, and after colons a subset, a split or both."""

    place: str
    parts: tuple[str, ...] = ()

    @property
    def on_the_hub(self) -> bool:
        return not os.path.isdir(self.place)

    @property
    def title(self) -> str:
        return "-".join((Path(self.place).name, *self.parts))


def dataset_named(name: str) -> DatasetName | None:
    """For a name that is not a path here. One that looks like a mistyped path is not sent to the Hub."""
    if not (found := _NAME.fullmatch(name)):
        return None
    place, parts = os.path.expanduser(found["place"]), tuple(found["parts"].split(":")[1:])
    if os.path.isdir(place):
        return DatasetName(os.path.realpath(place), parts)
    mistyped = Path(place).suffix.lower() in {*TABLE_SUFFIXES, *PICTURE_SUFFIXES, ".parquet", ".zip"}
    mistyped = mistyped or os.path.isdir(place.partition("/")[0])
    return DatasetName(place, parts) if _HUB_ID.fullmatch(place) and not mistyped else None


def read_dataset(name: DatasetName) -> Source:
    import datasets

    datasets.disable_progress_bars()
    try:
        subsets = datasets.get_dataset_config_names(name.place) if name.parts else []
        subset = next((part for part in name.parts if part in subsets), None)
        builder = datasets.load_dataset_builder(name.place, subset)
        splits = [*map(str, builder.config.data_files or builder.info.splits or ())]
        split = _split(name, splits, [part for part in name.parts if part != subset])
        dataset = datasets.load_dataset(name.place, subset, split=split)
    except ArenaError:
        raise
    except Exception as error:  # the Hub's client, its HTTP library and Arrow share no base class
        raise _not_loaded(name, " ".join(str(error).split("\n")[:2])) from error
    revision = revision_of(dataset) if name.on_the_hub else ""
    origin = ":".join(filter(None, (name.place, subset, split))) + (f"@{revision}" if revision else "")
    return Source(folded_rows(dataset, name.title), origin)


def _not_loaded(name: DatasetName, cause: str) -> ArenaError:
    if not name.on_the_hub:
        return ArenaError("Cannot read {path}: {cause}.", path=name.place, cause=first_line(cause))
    return ArenaError(
        "{name} is not a path here, and could not be loaded from the Hub: {cause} "
        "A gated dataset needs HF_TOKEN, and a subset is chosen as {name}:SUBSET.",
        name=name.place,
        cause=first_line(cause),
    )


def _split(name: DatasetName, splits: list[str], asked: list[str]) -> str:
    wanted = asked or (splits if len(splits) == 1 else ["test"])
    if len(wanted) > 1 or wanted[0] not in splits:
        raise ArenaError(
            "{name} has the splits {splits}. Choose one, as {name}:SPLIT.",
            name=name.place,
            splits=", ".join(splits),
        )
    return wanted[0]


def from_hub(repository: str, split: str, configs: Sequence[str | None] = (None,)) -> Source:
    import datasets

    rows: list[Row] = []
    revision = ""
    for config in configs:
        try:
            dataset = datasets.load_dataset(repository, config, split=split)
        except Exception as error:  # the Hub's client, its HTTP library and Arrow share no base class
            raise ArenaError.of(_remedy(repository, error)) from error
        rows += dataset_rows(dataset, f"{repository} {config}" if config else repository, None)
        revision = revision_of(dataset)
    return Source(rows, f"{repository}@{revision}" if revision else repository)


def revision_of(dataset: Any) -> str:
    """`datasets` names a cache folder after the commit, so this is known offline too."""
    folder = Path(dataset.cache_files[0]["filename"]).parent.name if dataset.cache_files else ""
    return folder if re.fullmatch("[0-9a-f]{40}", folder) else ""


def _remedy(repository: str, error: Exception) -> Message:
    from datasets.exceptions import DatasetNotFoundError

    status = getattr(getattr(error, "response", None), "status_code", None)
    if isinstance(error, DatasetNotFoundError) or status in (401, 403):
        return message(
            "The Hub refused {repository}, which is gated, private or gone. Accept its terms on its Hub "
            "page and set HF_TOKEN, or give a local copy with --source.",
            repository=repository,
        )
    return message(
        "{repository} could not be loaded from the Hub ({cause}). Check the connection, HF_ENDPOINT "
        "and HF_HUB_OFFLINE, or give a local copy with --source.",
        repository=repository,
        cause=first_line(error) or type(error).__name__,
    )
