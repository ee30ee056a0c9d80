"""Comparing detectors in a queue's review."""

from playwright.sync_api import expect

from arena.exchange.imports.detector_spans import import_detector_spans
from arena.exchange.imports.spans import import_spans
from tests.support.captions import answering
from tests.support.labelled_captions import DOG, caption_rows, with_spans
from tests.support.pages import press


def test_a_verifier_is_added_beside_an_imported_detector(arena, chat, page, url, tmp_path):
    rows = caption_rows(tmp_path, 4)
    chat.play("third-x", answering({"dog": "No"}))
    import_spans(arena.store, with_spans(tmp_path / "labels.jsonl", rows))
    found = with_spans(tmp_path / "found.jsonl", rows, [{**DOG, "score": 0.9}], [{**DOG, "score": 0.6}])
    import_detector_spans(arena.store, found, "<b>mine</b>")
    page.goto(f"{url}#/label/review-{arena.store.queues.all()[0].id}")
    card = page.locator(".detectors")
    expect(card.get_by_role("row", name="<b>mine</b>")).to_contain_text("50.0%")
    card.get_by_label("Another detector").select_option(label="third-x")
    press(page, "Run it on these answers")
    expect(card.get_by_role("row", name="<b>mine</b> \N{MINUS SIGN} third-x")).to_contain_text(
        "\N{MINUS SIGN}50.0 pt"
    )
    card.get_by_label("What is counted").select_option(label="Claims: object")
    expect(card).to_contain_text("8 / 8")
