"""Take the manual's screenshots again, by following the tutorial in Chromium with the real models."""

import argparse
import io
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from PIL import Image
from playwright.sync_api import Locator, Page, expect, sync_playwright

from arena.errors import Message
from arena.exchange.demo import RECORDED_MODELS, fill_demo
from arena.io.translation import translated
from arena.ui.server import serving
from arena.workflows.context import Arena
from scripts.bench.page_client import owners_link
from scripts.scenes.svg import find_chromium, require_font

Language = Literal["en", "ja"]

PICTURES = Path(__file__).resolve().parents[1] / "docs" / "pictures"
QUESTION, TOKEN_LIMIT = "Describe this picture.", "192"
_PATIENCE_MS = 60_000  # a model may have to load first
_FADE_MS = 600
_DOWN_TO = """(element) => {
  const ends = [element, document.querySelector(".look-bar") ?? element];
  const bottom = Math.max(...ends.map((each) => each.getBoundingClientRect().bottom));
  return { x: 0, y: 0, width: innerWidth, height: scrollY + bottom + 10 };
}"""
# A claim in an answer is a range of text, with no element to hover over.
_MIDDLE_OF = """(element, words) => {
  const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (nodes.nextNode() && !nodes.currentNode.data.includes(words));
  const [range, start] = [new Range(), nodes.currentNode.data.indexOf(words)];
  range.setStart(nodes.currentNode, start);
  range.setEnd(nodes.currentNode, start + words.length);
  nodes.currentNode.parentElement.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = range.getClientRects()[0];
  return [x + width / 2, y + height / 2];
}"""


class Reader:
    """Someone who follows the tutorial in one language. Names on the page are given in English."""

    def __init__(self, page: Page, language: Language, out: Path) -> None:
        self._page, self._language, self._out = page, language, out

    def see_the_demo(self, url: str) -> None:
        self._page.goto(url)
        self._page.locator(".caught canvas").wait_for()
        self._shoot("demo", self._page.locator(".thirds").first)

    def see_the_tower_hidden(self) -> None:
        self._follow("Both see the Eiffel Tower in Tokyo. What if the tower is hidden?")
        self._page.locator(".retest").wait_for()
        self._save("hidden", self._page.locator(".retest").screenshot())

    def catch_label_and_export(self, url: str) -> None:
        self._page.goto(url)
        self._compare()
        self._check()
        self._label()
        self._export()

    def _compare(self) -> None:
        page = self._page
        page.locator(".scene").nth(1).click()
        page.locator("summary", has_text=self._say("Settings")).click()
        page.get_by_label(self._say("Token limit")).fill(TOKEN_LIMIT)
        page.get_by_label(self._say("Question"), exact=True).fill(QUESTION)
        page.keyboard.press("Enter")
        page.locator(".ballot").wait_for()
        self._shoot("compare", page.locator(".ballot"))
        self._press("Both bad")
        page.locator(".answer", has_text="smolvlm-256m").get_by_text(self._say("Check this answer")).click()

    def _check(self) -> None:
        self._press("Check this answer")
        self._page.locator(".outcome").wait_for()
        caption = self._page.locator(".trace .text").first
        refuted = caption.locator(".refuted").all_text_contents()
        # Another processor may invent something else.
        self._point_at("street signs" if "street signs" in refuted else refuted[0], caption)
        self._shoot("check")

    def _label(self) -> None:
        self._follow("Label")
        self._page.get_by_label(self._say("Order")).select_option("suspect")
        self._press("Make the queue")
        self._follow("Start")
        self._press("Accept all suggestions")
        self._shoot("label")
        with self._page.expect_response("**/submit_labels"):
            self._page.keyboard.press("Enter")

    def _export(self) -> None:
        self._follow("Export")
        self._press("Hallucination spans")
        expect(self._page.locator(".preview h3")).to_have_text(self._say("Rows: {count}", count="1"))
        self._shoot("export")
        with self._page.expect_download():
            self._page.get_by_role("button", name=self._say("Download"), exact=True).click()

    def _say(self, text: str, **values: str) -> str:
        return translated(Message(text, dict(values)), self._language)

    def _press(self, name: str) -> None:
        self._page.get_by_role("button", name=self._say(name)).first.click()

    def _follow(self, name: str) -> None:
        self._page.get_by_role("link", name=self._say(name), exact=True).first.click()

    def _point_at(self, words: str, within: Locator) -> None:
        self._page.wait_for_function("[...CSS.highlights.values()].some((claims) => claims.size)")
        self._page.mouse.move(*within.evaluate(_MIDDLE_OF, words), steps=3)
        self._wait_for_a_map()

    def _wait_for_a_map(self) -> None:
        self._page.locator(".map-label", has_text=re.compile("smolvlm")).wait_for()

    def _shoot(self, name: str, down_to: Locator | None = None) -> None:
        """The window, or the page from its top down to an element."""
        self._page.wait_for_function(
            "[...document.images].every((image) => image.complete || !image.checkVisibility())"
        )
        self._page.wait_for_timeout(_FADE_MS)
        clip = down_to.evaluate(_DOWN_TO) if down_to else None
        self._save(name, self._page.screenshot(full_page=bool(clip), clip=clip))

    def _save(self, name: str, png: bytes) -> None:
        file = self._out / f"{name}{'' if self._language == 'en' else '.ja'}.webp"
        Image.open(io.BytesIO(png)).save(file, quality=85)


@contextmanager
def reader(language: Language, out: Path) -> Iterator[Reader]:
    require_font()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": 1366, "height": 900}, locale=language)
        page.set_default_timeout(_PATIENCE_MS)
        yield Reader(page, language, out)
        browser.close()


@contextmanager
def _served(*, demo: bool) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        if demo:
            fill_demo(home)
        else:  # a machine with CUDA would choose another pair
            (home / "arena.toml").write_text(f'lineup = {list(RECORDED_MODELS)}\ndetail = "low"')
        with Arena(home) as arena, serving(arena) as url:
            yield owners_link(url, home)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.screenshots", description=__doc__)
    parser.add_argument("out", nargs="?", type=Path, default=PICTURES)
    (out := parser.parse_args().out).mkdir(parents=True, exist_ok=True)
    languages: tuple[Language, ...] = ("en", "ja")
    for language in languages:
        with reader(language, out) as someone:
            with _served(demo=True) as url:
                someone.see_the_demo(url)
                if language == "en":  # only an English page of the manual shows it
                    someone.see_the_tower_hidden()
            with _served(demo=False) as url:
                someone.catch_label_and_export(url)


if __name__ == "__main__":
    main()
