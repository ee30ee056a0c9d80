"""Steps that several browser tests take."""

from contextlib import contextmanager

from playwright.sync_api import expect


def ask(page, prompt="What is it?"):
    page.get_by_label("Question", exact=True).fill(prompt)
    page.keyboard.press("Enter")


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def more_options(page):
    page.get_by_text("More options").click()


def choose_named(page):
    """The mode changes only once the models have come, and a question asked before that is blind."""
    press(page, "Named")
    expect(page.locator(".model-row")).to_have_count(2)


def sign_in(page, name, password):
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")


def add_picture(page, data):
    page.locator("input[type=file]").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": data}
    )
    expect(page.locator(".viewer img")).to_be_visible()


def settle(page):
    """A new item ignores verdicts for a moment."""
    expect(page.locator(".settling")).to_have_count(0)


@contextmanager
def clock_stopped(page):
    settle(page)  # a timer that is set already belongs to the real clock, and would go off all the same
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    yield
    page.clock.resume()


def keys(page, *names):
    for name in names:
        settle(page)
        page.keyboard.press(name)


def ballots(arena):
    return [ballot for batch in arena.store.ballots.all_standing() for ballot in batch]


_EDGES = """(element, quote) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), places = [];
  while (walker.nextNode())
    for (let i = 0; i < walker.currentNode.length; i++) places.push([walker.currentNode, i]);
  const start = element.textContent.indexOf(quote), range = new Range();
  const [node, last] = places[start + quote.length - 1];
  range.setStart(...places[start]);
  range.setEnd(node, last + 1);
  const boxes = [...range.getClientRects()], middle = (box) => (box.top + box.bottom) / 2;
  return [[boxes[0].left + 1, middle(boxes[0])], [boxes.at(-1).right - 1, middle(boxes.at(-1))]];
}"""


def middle_of(text, quote):
    (left, y), (right, _) = text.evaluate(_EDGES, quote)
    return (left + right) / 2, y


def drag_over(page, quote, text=None):
    """With the real mouse, from the quote's first character to its last."""
    _drag(page, *(text or page.locator(".raw")).evaluate(_EDGES, quote))


def on_picture(page, *places):
    """Fractions of the picture, as pixels of the window."""
    frame = page.locator(".surface").first.bounding_box()
    return [(frame["x"] + x * frame["width"], frame["y"] + y * frame["height"]) for x, y in places]


def drag_box(page, start, end):
    _drag(page, *on_picture(page, start, end))


def _drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()
