"""What an export says of people: their names and what they typed, or else pseudonyms alone."""

import hmac
from collections.abc import Iterable
from dataclasses import dataclass, field

from arena.records.answers import Actor
from arena.store import Store
from arena.store.search.for_export import Wanted


@dataclass(frozen=True)
class Naming:
    """Without the key, a guess at a name cannot be checked against a pseudonym or an id."""

    key: bytes | None = field(repr=False)  # None gives real names

    def __call__(self, actor: Actor) -> str:
        if self.key is None or actor.kind == "model":
            return actor.name
        return f"person-{self.keyed(actor.id)[:10]}"

    def keyed(self, id_: str) -> str:
        """For an id that is a hash of a person's name."""
        return id_ if self.key is None else hmac.digest(self.key, id_.encode(), "sha256").hex()[:32]

    def typed(self, actor: Actor, text: str) -> str:
        """A note or a reason. A person's may name anyone, so it leaves only with the names."""
        return text if self.key is None or actor.kind == "model" else ""


def naming(store: Store, *, names: bool) -> Naming:
    """Real names, or pseudonyms that are the same in every export from this store."""
    return Naming(None if names else store.secret("pseudonym"))


def known_ballots(store: Store, exported_ids: Iterable[str]) -> set[str]:
    """Those of an export's ballot ids that stand for a ballot in this store, keyed or not."""
    if not (given := set(filter(None, exported_ids))):
        return given
    stored = store.finder.ballots_to_export(Wanted())
    return given.intersection([*stored, *map(naming(store, names=False).keyed, stored)])


def keyed_answers(store: Store) -> dict[str, str]:
    """The stored ids of the answers that an export gives under another, by that other id."""
    hidden = naming(store, names=False)
    return {hidden.keyed(id_): id_ for id_ in store.finder.named_after_voters()}
