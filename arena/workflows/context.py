"""One running arena: its settings, store and models."""

import copy
from pathlib import Path
from typing import Self

from arena.config.settings import find_home, load_settings
from arena.models.catalog import Catalog
from arena.models.pool import Pool
from arena.records.answers import Actor
from arena.store import Store


class Arena:
    def __init__(self, home: Path | None = None) -> None:
        self.home = home or find_home()
        self.settings = load_settings(self.home)
        self.store = Store(self.home, self.settings.database_url, self.settings.mirror)
        self.catalog = Catalog(self.settings, self.home)
        self.pool = Pool(self.catalog)

    def only_of(self, owner: Actor) -> Self:
        """The same arena, in which nobody else's work is listed or found."""
        view = copy.copy(self)
        view.store = self.store.only_of(owner)
        return view

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.pool.close()
        self.store.close()
