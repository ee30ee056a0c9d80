"""Times an audit after a first one has loaded the models, and notes its questions. Any release can run it."""

import json
import sys
import time
from collections.abc import Sequence
from typing import Any
from unittest.mock import patch

import arena
from arena.models.pool import Pool
from arena.models.protocol import Request


def main(verifier: str, warm_up: str, table: str) -> None:
    asked: dict[str, list[tuple[str, int]]] = {}
    generate = Pool.generate

    def noting(pool: Pool, spec: Any, requests: Sequence[Request], *others: Any, **options: Any) -> Any:
        for each in requests:
            assert each.picture
            asked.setdefault(each.picture.name, []).append((each.turns[-1], each.decoding.max_tokens))
        return generate(pool, spec, requests, *others, **options)

    with arena.open(progress=False) as lab, patch.object(Pool, "generate", noting):
        lab.audit(warm_up, verifier=verifier)
        started = time.perf_counter()
        result = lab.audit(table, verifier=verifier)
        seconds = time.perf_counter() - started
    if result.error:
        sys.exit(str(result.error))
    print(json.dumps({"seconds": seconds, "asked": asked}))


if __name__ == "__main__":
    main(*sys.argv[1:])
