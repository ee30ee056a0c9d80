"""What judges write when no server holds them to a schema. Only the spelling is forgiven, never a gap.

A function that cannot tidy a value hands it on as it is, for validation to refuse.
"""

import json
import re
import unicodedata
from collections.abc import Callable, Collection

import json5

_BOX = r"<\|(?:begin|end)_of_box\|>"  # GLM's
_MARKER = re.compile(rf"{_BOX}|</?answer>", re.IGNORECASE)
_OPENS = r"<\|begin_of_box\|>|<answer>|```(?:json5?)?"
_CLOSES = r"<\|end_of_box\|>|</answer>|```"
_ONLY_OPENS = re.compile(rf"(?:\s|{_OPENS})*", re.IGNORECASE)
_ONLY_CLOSES = re.compile(rf"(?:\s|{_CLOSES})*", re.IGNORECASE)
_ENDS_BY_OPENING = re.compile(rf"(?:{_OPENS})\s*\Z", re.IGNORECASE)
_STRING_OR_BOX = re.compile(rf'("(?:[^"\\]|\\.)*+"?)|{_BOX}', re.DOTALL)
_MARK = re.compile(r"(\d{1,2})(?:\.0+)?(?: ?/ ?10| out of 10|点)?")


def without_markers(text: str) -> str:
    return _MARKER.sub("", text).strip().removeprefix("```").removesuffix("```").strip()


def _around_object(text: str) -> tuple[str, str, str]:
    start, end = text.find("{"), text.rfind("}") + 1
    return (text[:start], text[start:end], text[end:]) if 0 <= start < end else (text, "", "")


def json_value(text: str) -> object:
    """The one object that a text is, inside any markers or fence. Raises ValueError if it is not that."""
    before, written, after = _around_object(text)
    if not (_ONLY_OPENS.fullmatch(before) and _ONLY_CLOSES.fullmatch(after)):
        raise ValueError("there is more than one object in the reply")
    written = _STRING_OR_BOX.sub(r"\1", written)  # a box may be around the score alone
    # JSON5 takes single quotes, bare keys, comments and trailing commas, and completes nothing.
    value = json5.loads(written, strict=False, allow_duplicate_keys=False)
    json.dumps(value, ensure_ascii=False).encode()  # half a character could not be stored
    return value


def after_prose(text: str) -> str | None:
    """The object with which a text ends, if a fence or markers set it apart from what comes before."""
    before, written, after = _around_object(text)
    marked = _ENDS_BY_OPENING.search(before) and after.strip() and _ONLY_CLOSES.fullmatch(after)
    return written if marked else None


def only_fields(given: object, names: Collection[str]) -> object:
    """In any case, and without those that nobody asked for."""
    if not isinstance(given, dict):
        return given
    asked = [(key.strip().lower(), value) for key, value in given.items() if key.strip().lower() in names]
    return dict(asked) if len(dict(asked)) == len(asked) else given


def as_text(value: object) -> object:
    """A miscounted 3 may be quoted as a number, and a deletion be corrected to null."""
    if value is None:
        return ""
    return str(value) if type(value) is int else value


def joined(reason: object) -> object:
    if isinstance(reason, dict):
        return " ".join(f"{name}: {joined(part)}" for name, part in reason.items())
    if isinstance(reason, list):
        return " ".join(str(joined(part)) for part in reason)
    return as_text(reason)


def as_list(value: object) -> object:
    if value is None:
        return []
    return [value] if isinstance(value, dict) else value


def whole_mark(value: object) -> object:
    """From 7.0, "7", "７" or "7/10"."""
    if not isinstance(value, str | float):
        return value
    found = _MARK.fullmatch(unicodedata.normalize("NFKC", without_markers(str(value))))
    return int(found[1]) if found else value


def one_of(words: Collection[str]) -> Callable[[object], object]:
    """Whatever the case, and whether parts are joined by a space, a hyphen or an underscore."""
    known = {_plain(word): word for word in words}
    return lambda value: known.get(_plain(value), value) if isinstance(value, str) else value


def _plain(word: str) -> str:
    return re.sub(r"[\s_-]", "", without_markers(word).lower())
