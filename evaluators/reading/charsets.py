"""Turning a file's bytes into text."""

import codecs
import logging
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path

from evaluators.errors import ArenaError, cannot_read

# Windows-1252 is not among them: almost any bytes are valid in it, so Japanese would pass for it.
_DETECTED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "euc-jp")
_MIN_CONFIDENCE = 0.04  # up to 0.03, chardet takes Western, Chinese and Korean text for Japanese


def read_text(path: Path, max_bytes: int, encoding: str | None = None) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise cannot_read(path, error) from error
    if len(data) > max_bytes:
        raise ArenaError(
            "{path} is larger than the limit of {limit} MB.", path=path, limit=max_bytes // 10**6
        )
    return decode(data, path, encoding)


def decode(data: bytes, path: Path, encoding: str | None = None) -> str:
    """Without any byte-order mark. `path` is for messages."""
    try:
        return data.decode(encoding or _detected(data, path)).lstrip("\ufeff")
    except UnicodeError as error:
        if encoding:
            raise ArenaError(
                "{path} is not {encoding} text. Save it as UTF-8, or name its encoding with --encoding.",
                path=path,
                encoding=encoding,
            ) from error
        raise ArenaError(
            "The encoding of {path} is unclear. Save it as UTF-8, or name it with --encoding: "
            "cp932 for Shift_JIS, euc-jp, or cp1252 for Western text.",
            path=path,
        ) from error
    except (LookupError, ValueError) as error:
        raise ArenaError("{encoding} is not the name of an encoding.", encoding=encoding) from error


def rewritten(data: bytes, path: Path, encoding: str | None, edit: Callable[[str], Iterable[str]]) -> bytes:
    """The pieces that `edit` makes of the text, in its encoding and with any byte-order mark that it had."""
    encoding = codecs.lookup(encoding or _detected(data, path)).name.removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):  # these would write the mark, and this machine's byte order
        encoding += "-be" if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
    text = decode(data, path, encoding)
    mark = "\ufeff" if data[:4].decode(encoding, "ignore").startswith("\ufeff") else ""
    try:
        return b"".join(piece.encode(encoding) for piece in chain([mark], edit(text)))
    except UnicodeEncodeError as error:
        raise ArenaError(
            "{path} is {encoding} text, which cannot hold '{character}'. Save it as UTF-8.",
            path=path,
            encoding=encoding,
            character=error.object[error.start],
        ) from error


def _detected(data: bytes, path: Path) -> str:
    """UTF-8 where chardet is unsure, since other text is then refused as invalid."""
    import chardet

    guess = chardet.detect(data, compat_names=False, include_encodings=_DETECTED, no_match_encoding=None)
    if not guess["encoding"] or guess["confidence"] < _MIN_CONFIDENCE:
        return "utf-8"
    if not guess["encoding"].startswith("utf"):
        logging.getLogger(__name__).warning(
            "Reading %r as %s. If that is wrong, name its encoding with --encoding.",
            path.name,
            guess["encoding"],
        )
    return guess["encoding"]
