"""Turning the answers of runs into battles, with no further generation."""

import random
from collections.abc import Sequence
from itertools import combinations

from arena.errors import ArenaError
from arena.records.answers import Actor, ModelIdentity
from arena.records.battles import Battle, BattleMode, Side
from arena.records.ids import derived_id
from arena.records.runs import Entry, Run
from arena.store import Store
from arena.workflows.benchmark.results import check_same_items
from evaluators.language import detect_language
from evaluators.reasoning import split_reasoning

_random = random.SystemRandom()
Contender = tuple[ModelIdentity, Entry]


def collection_of(run: Run) -> str:
    return f"set-{run.selection.name}"


def _contenders(store: Store, runs: Sequence[Run], position: int | None = None) -> list[list[Contender]]:
    """For each item, the models that answered it. A control would lose for want of the picture."""
    check_same_items(runs)
    found: dict[int, dict[ModelIdentity, Entry]] = {}
    for run in (run for run in runs if not run.model.control):
        model = store.runs.coverage(run.id).model
        for entry in store.runs.entries(run.id, None if position is None else [position], brief=True):
            if model and entry.answered and not entry.only_reasoned:
                found.setdefault(entry.position, {})[model] = entry
    return [list(answers.items()) for answers in found.values()]


def _battle(contenders: Sequence[Contender], mode: BattleMode, collection: str, owner: Actor) -> Battle:
    stored = contenders[0][1].stored
    id_ = derived_id("battle", mode, *sorted(entry.answer_id or "" for _, entry in contenders))
    return Battle(
        id=id_,
        comparison_id=id_,
        turn=0,
        mode=mode,
        prompt=stored.item.prompt,
        picture_id=stored.picture_id,
        sides=tuple(Side(place, model, entry.answer_id) for place, (model, entry) in enumerate(contenders)),
        owner=owner,
        language=detect_language(stored.item.prompt),
        collection=collection,
    )


def blind_battles(store: Store, runs: Sequence[Run], owner: Actor) -> list[Battle]:
    """A battle for every pair of models on every item where they differ. Making them again adds none."""
    pairs = [pair for contenders in _contenders(store, runs) for pair in combinations(contenders, 2)]
    if not pairs:
        raise ArenaError("Battles need two models' answers to the same items. Run another model on this set.")
    texts = store.answers.texts(entry.answer_id or "" for pair in pairs for _, entry in pair)
    words = {id_: split_reasoning(text).answer.split() for id_, text in texts.items()}
    made = (
        _battle(_random.sample([a, b], 2), "blind", collection_of(runs[0]), owner)
        for a, b in pairs
        if words[a[1].answer_id or ""] != words[b[1].answer_id or ""]
    )
    # A set may list one item twice, with one answer for both.
    if not (battles := list({battle.id: battle for battle in made}.values())):
        raise ArenaError("These models gave the same answer to every item, so there is nothing to vote on.")
    store.battles.add_many(battles)
    return battles


def item_battle(store: Store, runs: Sequence[Run], position: int, owner: Actor) -> Battle:
    """One item's answers as a named comparison, to vote on or follow up.

    No judging job takes it up, and a vote on it never counts beside the same voter's on the blind battle.
    """
    for contenders in _contenders(store, runs, position):
        store.battles.add(battle := _battle(contenders[:4], "named", collection_of(runs[0]), owner))
        return battle
    raise ArenaError("No model answered, so there is nothing to follow up. Start a new comparison.")
