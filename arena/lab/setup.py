"""The calls of `Lab` that need no store."""

from dataclasses import dataclass, replace
from pathlib import Path

from arena.config import accounts
from arena.config.accounts import Role
from arena.config.settings import find_home, load_settings
from arena.display.blocks import Block, Paragraph, Readable
from arena.errors import ArenaError
from arena.exchange.demo import demo_home, fill_demo
from arena.exchange.space.folder import Hardware, Plan, WrittenSpace, write_space
from arena.lab.arguments import Names, checked, listed
from arena.models.catalog import Catalog
from arena.workflows.models.listing import ModelList, model_list


@dataclass(frozen=True)
class User:
    name: str
    role: Role


@dataclass(frozen=True)
class UserList(Readable):
    users: list[User]

    def blocks(self) -> list[Block]:
        lines = [f"{user.name}: {user.role}" for user in self.users]
        return [*map(Paragraph, lines or ["There are no accounts."])]


class SetupCalls:
    """Their commands use this class alone, so that they make no store, and work where it cannot be opened."""

    @property
    def folder(self) -> Path:
        return find_home()

    def models(self) -> ModelList:
        """The presets and your own models, with the memory that each needs here."""
        return model_list(Catalog(load_settings(self.folder), self.folder))

    def users(self) -> UserList:
        """Who may sign in, and as what."""
        return UserList([User(name, each.role) for name, each in accounts.load_accounts(self.folder).items()])

    @checked
    def add_user(self, name: str, *, role: Role | None = None, password: str | None = None) -> User:
        """Add an account, by default an annotator's, or change one, which keeps what is not given."""
        name = accounts.account_name(name)
        existing = accounts.load_accounts(self.folder).get(name)
        role = role or (existing.role if existing else "annotator")
        accounts.set_account(self.folder, name, role, password)
        return User(name, role)

    @checked
    def remove_user(self, name: str) -> None:
        """Remove an account. What the person did stays; `erase` removes that too."""
        if not accounts.remove_account(self.folder, name):
            raise ArenaError("There is no account called {name}.", name=name)

    @checked
    def space(
        self,
        out: str | Path,
        *,
        hardware: Hardware | None = None,
        demo: bool = False,
        admin: Names | None = None,
        mirror: str | None = None,
        seed: str | Path | None = None,
        push: str | None = None,
        public: bool = False,
        overwrite: bool = False,
    ) -> WrittenSpace:
        """Write a folder that runs as a Hugging Face Space. Nothing in it comes from the data folder."""
        from arena.exchange.space.hub import SpaceDestination  # late, since the Hub's client is slow to load

        hardware = hardware or ("none" if demo else None)
        plan = Plan(hardware or "cpu", listed(admin), mirror, demo)
        hub = SpaceDestination(push, public=public, overwrite=overwrite) if push else None
        if hub:
            plan = replace(plan, hardware=hub.check(hardware))
        backup = Path(seed).expanduser() if seed else None
        written = write_space(Path(out).expanduser(), plan, seed=backup, overwrite=overwrite)
        pushed = hub.push(Path(written.path), written.files, plan.hardware) if hub else None
        return replace(written, pushed=pushed)


def demo_folder() -> Path:
    """The demo's own data folder, filled with its recording."""
    fill_demo(home := demo_home())
    return home
