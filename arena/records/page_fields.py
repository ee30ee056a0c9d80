"""What lets one record serve Python, `--json` and the page alike. `arena.ui.encoding` applies it."""

from pathlib import Path
from typing import TYPE_CHECKING, NewType

# A stored picture's file. The page, which may not know the server's paths, gets its `Picture` instead.
PictureFile = NewType("PictureFile", Path)

# As a field's metadata: it is needed only to show the record, so `--json` leaves it out.
PAGE_ONLY = {"page_only": True}

if TYPE_CHECKING:
    page_field = property  # mypy does not understand a subclass of it
else:

    class page_field(property):
        """A property that the page is sent beside the fields, such as a text in pieces to draw."""


def page_fields(kind: type) -> dict[str, property]:
    members = (each for base in reversed(kind.__mro__) for each in vars(base).items())
    return {name: member for name, member in members if isinstance(member, page_field)}
