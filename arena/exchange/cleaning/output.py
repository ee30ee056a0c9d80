"""Writing an audited set in its own layout, with a log of what changed. It asks no model."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from more_itertools import chunked

from arena.errors import ArenaError
from arena.exchange.cleaning.decisions import Decision, decisions
from arena.exchange.cleaning.log import log_beside, log_line
from arena.exchange.training.destinations import destination, not_an_output, size_of
from arena.exchange.training.new_captions import new_suffix, write_new_captions
from arena.exchange.training.writing import with_row_mates, write_captions
from arena.io.atomic import cannot_write, scratch_folder
from arena.records.audits import Audit, AuditSource
from arena.store import Store
from arena.workflows.audit.captions import CaptionSource, Edit
from arena.workflows.audit.estimates import size_text
from arena.workflows.audit.results import CleanedSet
from arena.workflows.audit.summaries import summarise

_AT_A_TIME = 500


def check_destination(source: CaptionSource, out: Path) -> int:
    """Refuses, before any work, an `out` that cannot be written. Returns the bytes that it needs."""
    path, size = _destination(source, out), size_of(source)
    folder = next(each for each in path.parents if each.exists())
    with _scratch(folder):
        if (free := shutil.disk_usage(folder).free) < size:
            raise ArenaError(
                "The cleaned set needs about {size}, and only {free} is free in {folder}.",
                size=size_text(size),
                free=size_text(free),
                folder=folder,
            )
    return size


def _destination(source: CaptionSource, out: Path) -> Path:
    path = destination(source, out)
    log = log_beside(path)
    if log.is_dir() or log.resolve() == source.path.resolve():
        raise ArenaError("The log cannot be written to {path}. Choose another name for the output.", path=log)
    # Another set, or a backup of this one, may have files of the same names.
    if path.is_dir() and any(path.iterdir()) and not log.exists():
        raise not_an_output(path)
    return path


def source_of(audit: Audit) -> AuditSource:
    if audit.source is None:
        raise ArenaError("These captions did not come from a set, so there is none to write. Export them.")
    return audit.source


def write_cleaned(store: Store, audit: Audit, out: Path, *, drop_flagged: bool = False) -> CleanedSet:
    given = source_of(audit)
    _refuse_unfinished(store, audit)
    source = CaptionSource(given.path, given.columns, given.encoding)
    path = _destination(source, out)
    row_mates = _places_to_drop(store, audit, source) if drop_flagged and not given.captioned else set()
    edits, new_captions = dict[int, Edit](), dict[str, Edit]()
    checked = flagged = decided = 0
    with _scratch(path.parent) as scratch:
        with (scratch / "log").open("w", encoding="utf-8", errors="backslashreplace") as file:
            for decision in _all_decisions(store, audit):
                item, before = decision.item, decision.caption.reply.text
                dropped = drop_flagged and (decision.flagged or item.place in row_mates)
                if line := log_line(decision, dropped=dropped):
                    print(line.as_json(), file=file)
                checked += line is None or line.action != "unchecked"
                flagged += decision.flagged
                decided += decision.by == "people"
                edit = Edit(before, None if dropped else decision.text)
                if given.captioned and before.strip() and not decision.caption.reply.error:
                    new_captions[item.item_id] = edit
                elif item.place is not None and edit.after != before:
                    edits[item.place] = edit
        if given.captioned:
            suffix = new_suffix(source, writers=len(store.audits.counts(audit.id).writers))
            written = write_new_captions(source, path, new_captions, suffix)
        else:
            written = write_captions(source, path, edits)
        (scratch / "log").replace(log_beside(path))
    unchecked = written.captions - checked
    return CleanedSet(path, log_beside(path), written.changed, flagged, written.dropped, unchecked, decided)


def _places_to_drop(store: Store, audit: Audit, source: CaptionSource) -> set[int]:
    places = (each.item.place for each in _all_decisions(store, audit) if each.flagged)
    flagged = {place for place in places if place is not None}
    return with_row_mates(source, flagged) if flagged else flagged


def _refuse_unfinished(store: Store, audit: Audit) -> None:
    """What came back would pass for clean."""
    summarise(store, audit)
    counts = store.audits.counts(audit.id)
    if untried := counts.outcomes[None]:
        raise ArenaError(
            "Nothing was written, since the audit has captions left to check: {count}. Resume it.",
            count=untried,
        )
    if not counts.tallies:
        raise ArenaError(
            "Nothing was written, since no caption could be checked. {cause}",
            cause=counts.problems.most_common(1)[0][0],
        )


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    try:
        with scratch_folder(folder) as scratch:
            yield scratch
    except OSError as error:
        raise cannot_write(folder, error) from error


def _all_decisions(store: Store, audit: Audit) -> Iterator[Decision]:
    for items in chunked(store.audits.items(audit.id), _AT_A_TIME):
        yield from decisions(store, items)
