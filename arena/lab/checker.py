"""`arena.Checker`: the audit's check as a function of batches, for `datasets` and Ray Data."""

import json
import math
from collections.abc import Mapping, Sized
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Any

from arena.config.settings import find_home
from arena.errors import ArenaError, explain
from arena.io.text import encodable
from arena.lab import batches
from arena.lab.arguments import checked
from arena.lab.batches import Batch
from arena.records.answers import Detail
from arena.workflows.asking import clean_text
from arena.workflows.check.jobs import MAX_CAPTION_CHARACTERS
from arena.workflows.check.portable import CheckedRow, portable_verifier
from evaluators.reading.own_tables import PICTURE

_PICTURE = (*PICTURE, "images", "jpg", "png", "webp", "bytes")
_CAPTION = ("caption", "text", "response", "txt", "キャプション", "説明文")
_ADDED = ("refined", "outcome", "flagged", "doubt", "claims", "error")


class Checker:
    """Checks batches of pictures and captions as `audit` does, and stores nothing. It can be pickled.

    It adds the columns `refined`, `outcome`, `flagged`, `doubt`, `claims` (as JSON) and `error`, after any
    `prefix`. `picture` and `caption` name the columns to read, and `folder` is where `verifier` is set up.
    """

    @checked
    def __init__(
        self,
        verifier: str,
        *,
        picture: str | None = None,
        caption: str | None = None,
        prefix: str = "",
        detail: Detail | None = None,
        folder: str | Path | None = None,
    ) -> None:
        home = find_home() if folder is None else Path(folder).expanduser().absolute()
        self._verifier = portable_verifier(home, verifier, detail)
        self._picture, self._caption, self._prefix = picture, caption, prefix

    def __call__(self, batch: Batch, captions: Any = None) -> Batch:
        """Takes a batch, or else its pictures and its captions. A row that fails has its `error`."""
        if captions is not None:
            return self._columns(batch, captions)
        names = batches.column_names(batch)
        if taken := [self._prefix + name for name in _ADDED if self._prefix + name in names]:
            raise ArenaError(
                'The batch has a column {name} already. Give the checker a prefix, such as prefix="check_".',
                name=taken[0],
            )
        picture = batches.find_column(batch, "picture", self._picture, _PICTURE)
        caption = batches.find_column(batch, "caption", self._caption, _CAPTION)
        columns = self._columns(batches.values_in(batch, picture), batches.values_in(batch, caption))
        return batches.with_columns(batch, columns)

    @property
    def calibration(self) -> str | None:
        """The id of the calibration that the verifier had when this was made, if it had one of your own."""
        return self._verifier.own.id if self._verifier.own else None

    def close(self) -> None:
        """Unload the model from this process. The next call loads it again."""
        self._verifier.close()

    def _columns(self, pictures: Any, captions: Any) -> dict[str, list[Any]]:
        if not (_is_column(pictures) and _is_column(captions) and len(pictures) == len(captions)):
            raise batches.not_a_batch()
        self._verifier.require_files()
        with ThreadPoolExecutor(self._verifier.at_a_time) as threads:
            rows = [_cells(row) for row in threads.map(self._row, pictures, captions)]
        return {self._prefix + name: [row[name] for row in rows] for name in _ADDED}

    def _row(self, picture: object, caption: object) -> CheckedRow:
        text = ""
        try:
            text = batches.caption_in(caption)
            clean_text(text, MAX_CAPTION_CHARACTERS)
            return self._verifier.check(batches.picture_in(picture), text)
        except Exception as error:  # one bad row must not end a job of a million
            return CheckedRow(text, "failed", explain(error))


def _is_column(values: object) -> bool:
    return isinstance(values, Sized) and not isinstance(values, str | bytes | Mapping)


def _cells(row: CheckedRow) -> dict[str, Any]:
    """No None and no list, since Arrow takes each column's type from the first batch."""
    return {
        "refined": encodable(row.refined),
        "outcome": row.outcome,
        "flagged": row.outcome == "flagged",
        "doubt": max(
            (float(claim.doubt) for claim in row.claims if claim.doubt is not None), default=math.nan
        ),
        "claims": encodable(json.dumps([asdict(claim) for claim in row.claims], ensure_ascii=False)),
        "error": encodable(str(row.error or "")),
    }
