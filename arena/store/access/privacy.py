"""Keeping the data from the machine's other users."""

import stat
from contextlib import suppress
from pathlib import Path

_SHARED_ON_PURPOSE = stat.S_ISGID | stat.S_ISVTX  # a group's folder, or one like /tmp


def close_to_others(folder: Path) -> None:
    with suppress(OSError):  # it is missing, someone else's, or on a drive without permissions
        mode = stat.S_IMODE(folder.stat().st_mode)
        if mode & 0o077 and not mode & _SHARED_ON_PURPOSE:
            folder.chmod(mode & ~0o077)


def make_private(folder: Path) -> None:
    with suppress(OSError):  # the first write there names the cause
        folder.mkdir(0o700, parents=True, exist_ok=True)
    close_to_others(folder)
