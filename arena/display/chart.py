"""A bar chart as SVG."""

from xml.etree.ElementTree import Element

from arena.display.blocks import Chart
from arena.io.html import h
from arena.io.translation import Say

_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")  # Okabe and Ito's
_WIDTH, _FULL_BAR, _MARGIN, _LINE, _BAR = 520, 230, 12, 17, 12
_LONGEST_NAME = 36  # characters; the report's tables have the whole


def drawn(chart: Chart, say: Say) -> Element:
    """Every bar has its value and name beside it, so colour is never the only key.

    It brings its own background, since a Markdown viewer does not lend a picture its text colour.
    """
    longest = max([1, *(bar.length for _, bars in chart.categories for bar in bars if bar)])
    shapes, top = [], _MARGIN
    for category, bars in chart.categories:
        shapes.append(_text(_MARGIN, top, say(category), bold=True))
        top += _LINE + 2
        for number, (name, bar) in enumerate(zip(chart.series, bars, strict=True)):
            length = _FULL_BAR * bar.length / longest if bar else 0
            shapes += [
                _bar(top, _FULL_BAR, "#eef0f3"),
                _bar(top, length, _COLOURS[number % len(_COLOURS)]),
                _text(_MARGIN + _FULL_BAR + 48, top, bar.text if bar else "–", anchor="end"),
                _text(_MARGIN + _FULL_BAR + 56, top, _short(say(name))),
            ]
            top += _LINE
        top += 8
    size = {"width": str(_WIDTH), "height": str(top)}
    return h(
        "svg",
        h("title", say(chart.title)),
        h("rect", fill="#ffffff", rx="8", **size),
        *shapes,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {_WIDTH} {top}",
        role="img",
        **size,
        **{"font-family": "system-ui, sans-serif", "font-size": "12"},
    )


def _bar(top: int, length: float, colour: str) -> Element:
    return h("rect", x=str(_MARGIN), y=str(top), width=f"{length:.1f}", height=str(_BAR), rx="2", fill=colour)


def _text(left: int, top: int, text: str, *, anchor: str = "start", bold: bool = False) -> Element:
    style = {"text-anchor": anchor, "font-weight": "600" if bold else "400"}
    printable = "".join(filter(str.isprintable, " ".join(text.split())))  # XML refuses control characters
    return h("text", printable, x=str(left), y=str(top + _BAR - 2), fill="#1c2026", **style)


def _short(name: str) -> str:
    """From the middle, since runs of one model differ at the end."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"
