"""A measured verifier whose fast path failed its self-check has no map to look closer by."""

import logging
from types import SimpleNamespace

import pytest
from PIL import Image

from arena.errors import message
from arena.models.protocol import Alternative, Done, EngineReport, Request
from arena.records.answers import Reply
from arena.workflows.check.verifier import Asking
from arena.workflows.probing import Watch


def test_every_corner_is_tried_and_the_failure_is_told_once(arena, tmp_path, caplog):
    image = Image.new("RGB", (100, 100), "white")
    image.paste("red", (90, 0, 100, 10))
    image.save(picture := tmp_path / "flag.png")
    engine = EngineReport("plain", "failed", message("It failed in {where}.", where=tmp_path), 1, {})

    def generate(spec, requests, *_, **__):
        for index, request in enumerate(requests):
            with Image.open(request.picture) as shown:
                yes = 0.9 if len(shown.getcolors()) > 1 else 0.1
            odds = Alternative("Yes", yes), Alternative("No", 1 - yes)
            yield Done(index, Reply(spec.identity("low"), "Yes", "length"), odds, engine=engine)

    pool = SimpleNamespace(generate=generate)
    models = SimpleNamespace(catalog=arena.catalog, settings=arena.settings, home=arena.home, pool=pool)
    verifier = Asking(models, arena.catalog.resolve("smolvlm-500m"), Request((), picture), Watch()).verifier()
    with caplog.at_level(logging.WARNING):
        ((corner, response),) = verifier.look_closer([("flag", "Is there a flag? Answer yes or no.")])
    assert (corner, response.first_tokens[0]) == (pytest.approx((0.4, 0, 1, 0.6)), ("Yes", 0.9))
    assert caplog.messages == [f"smolvlm-500m: It failed in {tmp_path}."]
