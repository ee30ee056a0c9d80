"""The dialog in which an admin adds, tries and removes models."""

import os
from dataclasses import dataclass, replace

from arena.errors import Message
from arena.models.device import GB
from arena.models.hosted.keys import key_variable, needs_key
from arena.models.protocol import EngineReport, Progress
from arena.records.answers import Decoding, Reply
from arena.ui.access.permissions import offered, own_job, require_models
from arena.ui.actions import Caller
from arena.workflows.asking import Question, clean_prompt
from arena.workflows.models import adding
from arena.workflows.models.adding import Proposal
from arena.workflows.models.trial import Trial


@dataclass(frozen=True)
class KeyView:
    """Never the key itself."""

    variable: str
    is_set: bool
    needed: bool


@dataclass(frozen=True)
class AddedView:
    given: Proposal
    in_lineup: bool
    hidden: bool  # by a table of the same name in arena.toml
    key: KeyView | None


@dataclass(frozen=True)
class Added:
    name: str
    memory_gb: float | None


@dataclass(frozen=True)
class TrialStatus:
    ended: bool
    progress: Progress
    text: str  # so far
    reply: Reply | None
    engine: EngineReport | None
    error: Message | None


def added_models(caller: Caller) -> list[AddedView]:
    catalog, views = caller.arena.catalog, []
    for name, model in catalog.added.all().items():
        hosted, hidden, key = model.entry(catalog.settings).hosted, name in catalog.settings.models, None
        if hosted and not hidden:
            variable = key_variable(spec := catalog.resolve(name))
            key = KeyView(variable, bool(os.environ.get(variable, "").strip()), needs_key(spec))
        given = Proposal(
            kind="endpoint" if model.base_url else model.api or "weights",
            source=model.id,
            name=name,
            address=model.base_url or "",
            revision=model.revision or "",
            base=model.base or "",
            quantization=model.quantization,
        )
        views.append(AddedView(given, model.in_lineup, hidden, key))
    return views


def add_model(caller: Caller, proposal: Proposal, replacing: str | None = None) -> Added:
    require_models(caller)
    spec = adding.add_model(caller.arena, proposal, replacing=replacing)
    needed = None if spec.entry.hosted else caller.arena.pool.admit(spec)
    known = needed and needed < caller.arena.catalog.budget  # of unknown size, it is given all there is
    return Added(spec.name, round(needed / GB, 1) if needed and known else None)


def remove_model(caller: Caller, name: str) -> None:
    adding.remove_model(caller.arena, name)


def set_in_lineup(caller: Caller, name: str, joins: bool) -> None:
    adding.set_in_lineup(caller.arena, name, joins)


def try_model(caller: Caller, name: str, prompt: str, picture_id: str | None) -> str:
    """The trial's key."""
    if picture_id is not None:
        caller.arena.store.pictures.get(picture_id)
    decoding = Decoding(max_tokens=caller.usual_max_tokens)
    question = Question(clean_prompt(prompt), picture_id, caller.actor, None, decoding)
    caller.services.jobs.start(trial := Trial(offered(caller, name, None), question))
    return trial.key


def watch_trial(caller: Caller, key: str) -> TrialStatus | None:
    if (trial := own_job(caller, key, Trial)) is None:
        return None
    ended, reply = trial.ended, trial.reply  # in this order, or it could end in between without its reply
    reply = reply and replace(reply, tokens=None)
    return TrialStatus(ended, trial.progress, trial.text, reply, trial.engine, trial.error)


def stop_trial(caller: Caller, key: str) -> None:
    if own_job(caller, key, Trial):
        caller.services.jobs.stop(key)


ACTIONS = (added_models, add_model, remove_model, set_in_lineup, try_model, watch_trial, stop_trial)
