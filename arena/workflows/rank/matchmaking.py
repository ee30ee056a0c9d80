"""Choosing the pair for a blind battle, by the ratings."""

import random
from itertools import combinations

from cachetools.func import ttl_cache

from arena.errors import ArenaError
from arena.models.catalog import ModelSpec
from arena.records.answers import Detail
from arena.store import Store
from arena.store.votes.tallies import VoteFilter
from arena.workflows.context import Arena
from arena.workflows.rank.leaderboard import ratings_by_people
from evaluators.ratings import Rating, chance_of_wrong_order

_random = random.SystemRandom()  # model libraries seed the global generator
_SETTLED = 0.02  # even a pair whose order is known meets now and then
# A model that is never drawn would never be loaded, so a wait makes it rarer but does not rule it out.
_WEIGHT_OF_WAIT = {"none": 1.0, "load": 0.2, "swap": 0.01}


@ttl_cache(maxsize=1, ttl=30)  # every blind question asks, and must not wait for a fit
def _ratings(store: Store) -> dict[tuple[str, str, str, str], Rating]:
    ratings, models = ratings_by_people(store, VoteFilter(collection="arena")), store.tallies.models()
    most_voted_last = sorted(ratings, key=lambda id_: ratings[id_].votes)
    rated = ((models[id_], ratings[id_]) for id_ in most_voted_last if id_ in models)
    return {(m.name, m.quantization, m.system, m.detail): rating for m, rating in rated}


def pair_weights(arena: Arena, detail: Detail | None) -> dict[tuple[ModelSpec, ModelSpec], float]:
    """Higher for a pair whose order is uncertain, and for models that are ready to answer."""
    lineup = list(dict.fromkeys(arena.catalog.lineup()))
    if len(lineup) < 2:
        raise ArenaError("A comparison needs two models, and the lineup in arena.toml has one.")
    known = _ratings(arena.store) if len(lineup) > 2 else {}
    rating = {
        spec: known.get((spec.name, spec.quantization, spec.system, detail or arena.catalog.detail_for(spec)))
        for spec in lineup
    }
    ready = {spec: _WEIGHT_OF_WAIT[arena.pool.wait_for(spec)] for spec in lineup}
    return {
        (a, b): max(_SETTLED, chance_of_wrong_order(rating[a], rating[b])) * ready[a] * ready[b]
        for a, b in combinations(lineup, 2)
    }


def draw_pair(arena: Arena, detail: Detail | None) -> list[ModelSpec]:
    weights = pair_weights(arena, detail)
    return _random.sample(_random.choices(list(weights), list(weights.values()))[0], 2)
