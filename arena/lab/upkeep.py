"""The calls of `Lab` that look after the store: backing up, restoring and erasing."""

import os
import time
from pathlib import Path

from arena.exchange.backup import BackedUp, Restored, backup, restore
from arena.io.pictures import normalise_file
from arena.lab.arguments import checked
from arena.lab.host import Host
from arena.workflows import erasing
from arena.workflows.erasing import ErasureResult, What


class UpkeepCalls:
    _host: Host

    @checked
    def backup(self, out: str | Path = ".", *, overwrite: bool = False) -> BackedUp:
        """Write the whole store, pictures included, to a zip file, or to a new one in a folder."""
        path = Path(out).expanduser()
        if path.is_dir():
            path /= time.strftime("vlm-arena-%Y%m%d-%H%M%S.zip")
        return backup(self._host.arena, path, overwrite=overwrite)

    @checked
    def restore(self, file: str | Path) -> Restored:
        """Add a backup to the store, or the latest in a folder. Nothing is removed or replaced."""
        path = Path(file).expanduser()
        if path.is_dir():
            path = max(path.glob("vlm-arena-*.zip"), default=path)
        return restore(self._host.arena, path)

    @checked
    def preview_erasure(self, what: What, which: str | Path) -> ErasureResult:
        """What `erase` would take. Its `which` erases that and nothing else."""
        return erasing.preview(self._host.arena, what, self._name_or_id(what, which))

    @checked
    def erase(self, what: What, which: str | Path) -> ErasureResult:
        """Erase a picture, a person or an import for good, with everything attached, and without asking."""
        return erasing.erase(self._host.arena, what, self._name_or_id(what, which))

    def _name_or_id(self, what: What, which: str | Path) -> str:
        if what == "picture" and os.path.isfile(which):
            return self._host.arena.store.pictures.as_stored(normalise_file(Path(which))).picture.id
        return str(which)
