"""A lead's view of each model's hallucination rate."""

from arena.ui.actions import Caller
from arena.workflows.label.rate_results import RatesResult
from arena.workflows.label.rates import queue_rates


def rates(caller: Caller, queue_id: str, margin: float) -> RatesResult:
    store = caller.arena.store
    return queue_rates(store, store.queues.get(queue_id), margin)


ACTIONS = (rates,)
