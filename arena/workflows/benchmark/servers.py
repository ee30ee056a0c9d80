"""Keeping apart the runs of a hosted model at two addresses, since two servers may give one id to two models.

The address is no part of a model's identity. So a run notes it, and another address begins another attempt.
"""

from collections.abc import Sequence

from arena.errors import ArenaError
from arena.models.catalog import ModelSpec
from arena.records.ids import derived_id
from arena.records.runs import Run

SERVER = "server"  # its key among a run's versions


def server_of(spec: ModelSpec) -> dict[str, str]:
    """To add to a run's versions. A digest, since those are shown and exported."""
    if not spec.entry.hosted:
        return {}
    return {SERVER: derived_id("server", (spec.entry.address or "").rstrip("/"))[:12]}


def at_server(runs: Sequence[Run], server: str | None) -> list[Run]:
    """Of one model's runs, those whose answers came from this server, or from one that nobody noted."""
    elsewhere = {run.attempt for run in runs if run.versions.get(SERVER, server) != server}
    return [run for run in runs if run.attempt not in elsewhere]


def check_same_server(run: Run, spec: ModelSpec) -> None:
    if not at_server([run], server_of(spec).get(SERVER)):
        raise ArenaError(
            "{model} has another address than when this run began. Start it anew.", model=spec.name
        )
