"""Fitting ratings, with intervals, to a million votes."""

from dataclasses import replace

import numpy as np

from evaluators.ratings import Votes, rate
from scripts.bench.harness import Options, timed

_VOTES, _MODELS = 1_000_000, 100


def ratings(_: Options) -> None:
    chance = np.random.default_rng(0)
    strengths, a = chance.normal(size=_MODELS), chance.integers(_MODELS, size=_VOTES)
    b = (a + chance.integers(1, _MODELS, size=_VOTES)) % _MODELS
    won = chance.random(_VOTES) < 1 / (1 + np.exp(strengths[b] - strengths[a]))
    votes = Votes(a, b, np.where(chance.random(_VOTES) < 0.2, 0.5, won), np.arange(_VOTES))
    rate(Votes(a[:9], b[:9], votes.outcome[:9], votes.battle[:9]))  # importing SciPy is no part of the fit
    print(f"Rating {_VOTES:,} votes on {_MODELS} models: {timed(lambda: rate(votes))[1]:.2f} s, target 1")
    controlled = replace(votes, length=chance.uniform(-1, 1, _VOTES))
    print(f"The same, controlling for length: {timed(lambda: rate(controlled))[1]:.2f} s")
