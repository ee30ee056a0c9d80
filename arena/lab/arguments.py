"""What the API's calls accept, and checking it before any work starts."""

import functools
import inspect
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, ParamSpec, TypeVar

from PIL import Image
from pydantic import ConfigDict, Field, ValidationError, validate_call

from arena.config.settings import MAX_TOKENS_LIMIT
from arena.errors import ArenaError
from arena.io.pictures import Normalised, normalise, normalise_file, normalise_image
from arena.io.text import describe

Names = str | Sequence[str]  # one, or several
Systems = str | Sequence[str | None]  # one for all the models, or one for each; None leaves a model its own
Day = date | str  # as 2026-12-25
PictureArgument = str | Path | bytes | Image.Image
MaxTokens = Annotated[int, Field(ge=1, le=MAX_TOKENS_LIMIT)]
Temperature = Annotated[float, Field(ge=0, le=2)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Positive = Annotated[int, Field(ge=1)]
Rounds = Annotated[int, Field(ge=1, le=5)]
Repeats = Annotated[int, Field(ge=1, le=20)]

P = ParamSpec("P")
R = TypeVar("R")


def checked(method: Callable[P, R]) -> Callable[P, R]:
    """Hold the arguments to their annotations, and name the one that is wrong."""
    signature = inspect.signature(method)

    @functools.cache
    def validator() -> Callable[..., dict[str, object]]:  # made on first use, to keep commands quick
        def as_given(**arguments: object) -> dict[str, object]:
            return arguments

        types = {name: hint for name, hint in method.__annotations__.items() if name != "return"}
        as_given.__signature__, as_given.__annotations__ = signature, types  # type: ignore[attr-defined]
        return validate_call(config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False))(as_given)

    @functools.wraps(method)
    def call(*given: P.args, **named: P.kwargs) -> R:
        positional = signature.bind_partial(*given).arguments
        try:
            arguments = validator()(**positional, **named)
        except ValidationError as error:
            raise ArenaError("{mistake}.", mistake=describe(error)) from None
        return method(**arguments)  # type: ignore[call-arg, arg-type]

    return call


def prompts_listed(system: Systems | None) -> tuple[str | None, ...]:
    return (system,) if isinstance(system, str) else tuple(system or ())


def listed(names: Names | None) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names or ())


def read_picture(picture: PictureArgument, page: int) -> Normalised:
    if isinstance(picture, Image.Image):
        return normalise_image(picture)
    if isinstance(picture, bytes):
        return normalise(picture, page)
    return normalise_file(Path(picture).expanduser(), page)


def period(since: Day | None, until: Day | None) -> tuple[float | None, float | None]:
    """From the start of one local day to the end of another, in seconds."""
    start, end = _midnight(since, days_later=0), _midnight(until, days_later=1)
    if start is not None and end is not None and start >= end:
        raise ArenaError("The first day is after the last. Swap them.")
    return start, end


def _midnight(day: Day | None, days_later: int) -> float | None:
    if day is None:
        return None
    try:
        start = datetime.combine(date.fromisoformat(day) if isinstance(day, str) else day, time())
    except ValueError as error:
        raise ArenaError("'{day}' is not a day. Write it as YYYY-MM-DD.", day=day) from error
    # Not every system has timestamps for a day such as 9999-12-31, which people type for "no limit".
    return (min(max(start, datetime(1971, 1, 1)), datetime(2999, 1, 1)) + timedelta(days_later)).timestamp()
