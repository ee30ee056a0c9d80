"""One running arena: its settings, store and models."""

import copy
from pathlib import Path
from typing import Self

from arena.config.settings import Settings, find_home, load_settings
from arena.models.catalog import Catalog
from arena.models.pool import Pool
from arena.records.answers import Actor
from arena.store import Store


class Models:
    """The part of an arena that needs no store."""

    def __init__(self, home: Path, settings: Settings) -> None:
        self.home, self.settings = home, settings
        self.catalog = Catalog(settings, home)
        self.pool = Pool(self.catalog)


class Arena(Models):
    def __init__(self, home: Path | None = None) -> None:
        home = home or find_home()
        settings = load_settings(home)
        self.store = Store(home, settings.database_url, settings.mirror)
        super().__init__(home, settings)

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
