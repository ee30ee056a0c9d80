"""Text files in the encodings that people really save them in."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import chardet

from evaluators.errors import ArenaError, cannot_read

_EXPECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "euc-jp", "cp1252")
_stated: ContextVar[tuple[Path, str] | None] = ContextVar("stated encoding", default=None)


def decode(data: bytes) -> str | None:
    """Unicode, Shift_JIS, EUC-JP or Windows-1252, without any byte-order mark; None if it is not text."""
    return _decoded(data, _detected(data))


def decode_file(path: Path, data: bytes) -> str:
    """As `decode`, unless `saved_as` has named the file's encoding. A guess is logged as a warning."""
    place, stated = _stated.get() or (None, "")
    if place and path.resolve().is_relative_to(place):
        encoding = stated
    elif not (encoding := _detected(data)).startswith(("ascii", "utf")):
        logging.getLogger(__name__).warning(
            "Reading %r as %s. If that is wrong, name its encoding with --encoding.", path.name, encoding
        )
    if (text := _decoded(data, encoding)) is None:
        raise ArenaError(
            "{path} is not {encoding} text. Save it as UTF-8, or name its encoding with --encoding.",
            path=path,
            encoding=encoding,
        )
    return text


@contextmanager
def saved_as(encoding: str | None, path: str | Path | None) -> Iterator[None]:
    """Inside, this file, or every file in this folder, is read in this encoding, by whichever reader."""
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, ValueError) as error:
        raise ArenaError("{encoding} is not the name of an encoding.", encoding=encoding) from error
    token = _stated.set((Path(path).expanduser().resolve(), encoding) if encoding and path else _stated.get())
    try:
        yield
    finally:
        _stated.reset(token)


def _detected(data: bytes) -> str:
    sample = data if b"\0" in data else _telling_words(data)  # UTF-16 cannot be cut at single bytes
    guess = chardet.detect(
        sample,
        max_bytes=len(sample) + 1,
        compat_names=False,
        include_encodings=_EXPECTED,
        no_match_encoding="cp932",
    )
    return guess["encoding"] or "utf-8"  # it names none for text with control codes in it


def _telling_words(data: bytes) -> bytes:
    """Those outside ASCII: a table's English would count for Windows-1252, and outvote a Japanese answer."""
    words = b" ".join(dict.fromkeys(word for word in re.split(rb"[\s,.]", data) if not word.isascii()))
    # chardet takes a lone apostrophe and the letter after it for a kanji, but not if it sees them twice.
    return b" ".join([words] * 2) if sum(byte > 127 for byte in words[:100]) < 3 else words


def _decoded(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding).lstrip("\ufeff")
    except UnicodeError:
        return None


def read_text(path: Path, max_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise cannot_read(path, error) from error
    if len(data) > max_bytes:
        raise ArenaError(
            "{path} is larger than the limit of {limit} MB.", path=path, limit=max_bytes // 10**6
        )
    return decode_file(path, data)
