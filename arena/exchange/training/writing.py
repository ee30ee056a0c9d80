"""Handing a training set back with some of its captions changed or dropped."""

from collections.abc import Collection, Mapping
from pathlib import Path

from arena.errors import ArenaError
from arena.exchange.training.cards import forget_sizes
from arena.exchange.training.destinations import destination, replacing
from arena.exchange.training.folders import copy_files
from arena.exchange.training.opening import OpenSet, open_set
from arena.exchange.training.protocol import Caption, Changes
from arena.workflows.audit.captions import CaptionSource, Edit, Written


def write_captions(source: CaptionSource, out: Path, edits: Mapping[int, Edit]) -> Written:
    """`edits` are by place. Every other caption passes through."""
    out = destination(source, out)
    with open_set(source) as opened:
        changes, written = _changes(opened, edits, out)
        with replacing(out) as made:
            _write(opened, changes, made)
    return written


def with_row_mates(source: CaptionSource, places: Collection[int]) -> set[int]:
    """These places, and those of the captions that would be dropped with them."""
    with open_set(source) as opened:
        rows = [(part.file.path, each.origin) for part in opened.parts for each in part.captions()]
    dropped = {row for place, row in enumerate(rows) if place in places}
    return {place for place, row in enumerate(rows) if row in dropped}


def _changes(opened: OpenSet, edits: Mapping[int, Edit], out: Path) -> tuple[list[Changes], Written]:
    """Those of each part, and what they come to."""
    found, place, changed, dropped = [], 0, 0, 0
    for part in opened.parts:
        changes, rows = Changes(), []
        for caption in part.captions():
            if edit := edits.get(place):
                _note(changes, caption, edit)
            rows.append(caption.origin)
            place += 1
        changes.texts = {row: texts for row, texts in changes.texts.items() if row not in changes.dropped}
        changed += sum(map(len, changes.texts.values()))
        dropped += sum(row in changes.dropped for row in rows)
        found.append(changes)
    if max(edits, default=-1) >= place:
        raise has_changed(opened.root.name)
    return found, Written(out, place, changed, dropped)


def _note(changes: Changes, caption: Caption, edit: Edit) -> None:
    if caption.reply is None or caption.reply.text != edit.before:
        raise has_changed(caption.row)
    if edit.after is None:
        changes.dropped.add(caption.origin)
    elif edit.after != edit.before:
        # What was not checked stays: reasoning before the answer, and the spaces or line end around it.
        start, _, end = caption.written.rpartition(edit.before.strip())
        changes.texts.setdefault(caption.origin, {})[caption.keys] = start + edit.after.strip() + end


def has_changed(place: str) -> ArenaError:
    return ArenaError("{place} has changed since it was audited. Audit it again.", place=place)


def _write(opened: OpenSet, changes: list[Changes], out: Path) -> None:
    root = opened.root
    edited = {
        part.file.path: (part, each) for part, each in zip(opened.parts, changes, strict=True) if each.rows()
    }
    copy_files(root, out, but=edited)
    for path, (part, each) in edited.items():
        part.layout.write(part.file, each, out / path.relative_to(root))
    if root.is_dir() and any(each.dropped for each in changes):
        forget_sizes(out)
