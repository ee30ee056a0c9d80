"""Many short questions about one picture, in one batch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from threading import Event

from arena.models.catalog import ModelSpec
from arena.models.protocol import Done, Request, Update
from arena.workflows.context import Models


@dataclass(frozen=True)
class Watch:
    """How a caller follows and stops longer work."""

    stop: Event = field(default_factory=Event)
    on_step: Callable[[str], None] = lambda _: None
    on_update: Callable[[Update], None] = lambda _: None
    background: bool = False  # gives way to a person's question


def ask_all(models: Models, spec: ModelSpec, requests: Sequence[Request], watch: Watch) -> list[Done]:
    """The replies in the order of the requests."""
    done = []
    for update in models.pool.generate(spec, requests, watch.stop, background=watch.background):
        watch.on_update(update)
        if isinstance(update, Done):
            done.append(update)
    return sorted(done, key=lambda update: update.index)
