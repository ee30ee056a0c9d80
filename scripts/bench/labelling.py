"""From submitting labels to having the next answer, over HTTP, in a large store."""

import statistics
from functools import partial

from arena.records.annotations import Mark, Queue, Work
from arena.records.answers import Actor
from arena.ui.server import serving
from scripts.bench.harness import Options, fill_with_answers, scratch_arena, timed
from scripts.bench.page_client import PageClient, owners_link

_ANSWERS, _SUBMISSIONS = 100_000, 1000


def labelling(_: Options) -> None:
    with scratch_arena() as arena:
        queue = Queue("all", "spans", Actor("lead"), per_item=3)
        arena.store.queues.add(queue, fill_with_answers(arena, _ANSWERS))
        with serving(arena) as url, PageClient(owners_link(url, arena.home), "annotator") as page:
            desk, times = page.call("open_desk", queue_id=queue.id), []
            for _number in range(_SUBMISSIONS):
                task = desk["task"]
                work = Work((Mark(0, 3, task["answers"][0]["text"][:3], "invention"),))
                given = {"queue_id": queue.id, "position": task["position"], "work": work, "seconds": 1}
                desk, seconds = timed(partial(page.call, "submit_labels", clean=False, **given))
                times.append(seconds * 1000)
    slow = statistics.quantiles(times, n=20)[-1]
    print(f"Submit to next with {_ANSWERS:,} answers: {slow:.0f} ms at the 95th percentile, target 300")
