"""The kinds and formats of export, and running one."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from arena.errors import ArenaError, message
from arena.exchange.exports import answers, battles, card, dpo, label_studio, report, sft, spans
from arena.exchange.exports.card import CARD_FILE, CardEntry
from arena.exchange.exports.filters import Filters
from arena.exchange.exports.jsonl import JsonLines
from arena.exchange.exports.parquet import Parquet
from arena.exchange.exports.pseudonyms import Naming, naming
from arena.exchange.exports.results import ExportResult
from arena.exchange.exports.rows import ExportRow, ExportSource, columns
from arena.exchange.exports.spreadsheet import Csv, long_cells_file
from arena.exchange.exports.staging import copy_pictures, missing_pictures, publish, scratch_in
from arena.io.text import encodable
from arena.store import Store

if TYPE_CHECKING:
    from arena.exchange.exports.hub import Destination

T = TypeVar("T")


class Writer(Protocol):
    suffix: str
    embeds_pictures: bool

    def __init__(self, path: Path, record: type[Any], source: ExportSource) -> None: ...
    def write(self, row: Any) -> None: ...
    def close(self) -> None: ...


FORMATS: dict[str, type[Writer]] = {"jsonl": JsonLines, "parquet": Parquet, "csv": Csv}
_OF_REPORTS = ("comparisons", "battles", "judge", "metric", "published", "categories")
_OF_VOTES = tuple(name for name in columns(Filters) if name not in _OF_REPORTS)
_OF_ANSWERS = tuple(name for name in _OF_VOTES if name != "blind_only")


@dataclass(frozen=True)
class ExportKind:
    about: str
    record: type[Any]
    rows: Callable[[ExportSource], Iterator[ExportRow]]
    filters: tuple[str, ...]
    formats: Mapping[str, type[Writer]] = field(default_factory=lambda: FORMATS)  # the first is the default


KINDS = {
    "answers": ExportKind(
        "One row is an answer, with its settings, scores, spans and verification traces.",
        answers.AnswerRow,
        answers.answer_rows,
        _OF_ANSWERS,
    ),
    "battles": ExportKind(
        "One row is a vote on two answers. `judge_kind` says whether they are people's or one judge's.",
        battles.BattleRow,
        battles.battle_rows,
        (*_OF_VOTES, "judge"),
    ),
    "spans": ExportKind(
        "One row is an answer that people have labelled. Models' spans are in `model_spans` alone.",
        spans.SpanRow,
        spans.span_rows,
        _OF_ANSWERS,
    ),
    "dpo": ExportKind(
        "One row is a preference pair. `model_made` says whether a model made the preference.",
        dpo.DpoRow,
        dpo.dpo_rows,
        _OF_VOTES,
    ),
    "sft": ExportKind(
        "One row is a corrected answer. `model_made` says whether a model corrected it.",
        sft.SftRow,
        sft.sft_rows,
        _OF_ANSWERS,
    ),
    "label-studio": ExportKind(
        "One row is a Label Studio task.",
        label_studio.StudioTask,
        label_studio.tasks,
        _OF_ANSWERS,
        {"json": label_studio.TaskFile, "jsonl": label_studio.TaskFile},
    ),
    "report": ExportKind(
        "One row is a section, such as a comparison.",
        report.Section,
        report.sections,
        ("runs", "language", *_OF_REPORTS),
        {"html": report.HtmlReport, "md": report.MarkdownReport, "markdown": report.MarkdownReport},
    ),
}


@dataclass(frozen=True)
class Split:
    test_fraction: float
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.test_fraction < 1:
            raise ArenaError("The test fraction must be above 0 and below 1.")

    def side(self, subject: str) -> str:
        """From the subject alone, so that it is the same in every kind and as the store grows."""
        digest = hashlib.sha256(encodable(f"{self.seed}:{subject}").encode()).digest()
        return "test" if int.from_bytes(digest[:8]) < self.test_fraction * 2**64 else "train"


def kind_of(name: str, filters: Filters) -> ExportKind:
    kind = _chosen(KINDS, name)
    filters.allow_only(kind.filters, name)
    return kind


def writer_of(name: str, format: str | None) -> type[Writer]:
    formats = _chosen(KINDS, name).formats
    return _chosen(formats, format or next(iter(formats)))


def table_names(name: str, format: str | None) -> list[str]:
    """Of the whole, and of its training and test parts."""
    return [f"{name}{part}.{writer_of(name, format).suffix}" for part in ("", "-train", "-test")]


def file_names(name: str, format: str | None) -> list[str]:
    """All that an export of this kind and format replaces."""
    tables = table_names(name, format)
    return [*tables, *map(long_cells_file, tables)] if writer_of(name, format) is Csv else tables


def export(
    store: Store,
    name: str,
    folder: Path,
    format: str | None = None,
    *,
    filters: Filters = Filters(),  # noqa: B008 (it is frozen)
    split: Split | None = None,
    name_of: Naming | None = None,
    overwrite: bool = False,
    on_row: Callable[[], object] = lambda: None,
    hub: "Destination | None" = None,
) -> ExportResult:
    """Other files in `folder` are left alone. Without `name_of`, people get the store's pseudonyms."""
    kind, writer = kind_of(name, filters), writer_of(name, format)
    if split and name == "report":
        raise ArenaError("A report cannot be split.")
    (whole, train, test), own_files = table_names(name, format), file_names(name, format)
    tables = {"train": train, "test": test} if split else {"train": whole}
    source = ExportSource(store, filters, name_of or naming(store, names=False))
    has_card = writer is Parquet
    with scratch_in(folder) as scratch:
        if not overwrite:
            _refuse_to_replace(folder, own_files, has_card)
        counts = dict.fromkeys(tables, 0)
        with ExitStack() as stack:
            writers = {
                side: stack.enter_context(closing(writer(scratch / table, kind.record, source)))
                for side, table in tables.items()
            }
            for row in kind.rows(source):
                side = split.side(source.unchanged(row.subject)) if split else "train"
                writers[side].write(row)
                counts[side] += 1
                on_row()
        beside = _files_in(scratch) - set(tables.values())
        others = [*([] if writer.embeds_pictures else copy_pictures(source, scratch)), *sorted(beside)]
        entry = _card_entry(name, tables, counts, source, split) if has_card else None
        if not overwrite:  # another export may have finished meanwhile
            _refuse_to_replace(folder, own_files, has_card)
        if entry:
            (scratch / CARD_FILE).write_text(card.card_with(entry, _card_in(folder)), encoding="utf-8")
        publish(scratch, folder, [*others, *tables.values(), *([CARD_FILE] if entry else [])])
        for stale in set(own_files) - {*tables.values(), *others}:
            (folder / stale).unlink(missing_ok=True)
    warnings = [*source.warnings(), *missing_pictures(source)]
    if split and not all(counts.values()):
        warnings.append(message("One side of the split is empty. Try another seed or fraction."))
    pushed = hub.push(folder, [*tables.values()], others, entry) if hub else None
    paths = [folder / table for table in tables.values()]
    return ExportResult(sum(counts.values()), paths[0], paths, counts, warnings, pushed)


def _chosen(known: Mapping[str, T], given: str) -> T:
    if given not in known:
        raise ArenaError(
            "'{given}' is not on offer here. Use one of: {known}.", given=given[:80], known=", ".join(known)
        )
    return known[given]


def _files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _card_in(folder: Path) -> str:
    path = folder / CARD_FILE
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else ""


def _refuse_to_replace(folder: Path, tables: list[str], has_card: bool) -> None:
    foreign = [CARD_FILE] if has_card and not card.is_ours(_card_in(folder)) else []
    for path in (folder / name for name in [*tables, *foreign]):
        if path.exists():
            raise ArenaError("{path} already exists. Choose another folder, or add --overwrite.", path=path)


def _card_entry(
    name: str, tables: dict[str, str], counts: dict[str, int], source: ExportSource, split: Split | None
) -> CardEntry:
    how = f"Split by picture, with fraction {split.test_fraction:g} and seed {split.seed}." if split else ""
    # `datasets` would refuse the whole for one empty split.
    filled = {side: table for side, table in tables.items() if counts[side]}
    return CardEntry(name, filled or tables, card.describe(name, KINDS[name].about, counts, source, how))
