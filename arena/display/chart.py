"""A bar chart or a scatter plot as SVG."""

from xml.etree.ElementTree import Element

from arena.display.blocks import Chart
from arena.io.html import h
from arena.io.translation import Say

_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")  # Okabe and Ito's
_WIDTH, _FULL_BAR, _MARGIN, _LINE, _BAR = 520, 230, 12, 17, 12
_PLOT = 168  # the side of a scatter plot
_LONGEST_NAME = 36  # characters; the report's tables have the whole


def drawn(chart: Chart, say: Say) -> Element:
    """It brings its own background, since a Markdown viewer does not lend a picture its text colour."""
    shapes, height = _points(chart, say) if chart.scatter else _bars(chart, say)
    size = {"width": str(_WIDTH), "height": str(height)}
    return h(
        "svg",
        h("title", say(chart.title)),
        h("rect", fill="#ffffff", rx="8", **size),
        *shapes,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {_WIDTH} {height}",
        role="img",
        **size,
        **{"font-family": "system-ui, sans-serif", "font-size": "12"},
    )


def _bars(chart: Chart, say: Say) -> tuple[list[Element], int]:
    """Every bar has its value and name beside it, so colour is never the only key."""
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
    return shapes, top


def _points(chart: Chart, say: Say) -> tuple[list[Element], int]:
    """Each point has a number, which the key beside the plot gives its name and values."""
    left, top = 52, _MARGIN + 2 * _LINE + 6
    bottom, key = top + _PLOT, left + _PLOT + 16
    across, up = map(say, chart.series)
    shapes = [
        _text(_MARGIN, _MARGIN, say(chart.title), bold=True),
        _text(_MARGIN, _MARGIN + _LINE, f"↑ {up}"),
        _text(left + _PLOT, bottom + _LINE + 6, f"{across} →", anchor="end"),
    ]
    for percent in range(0, 101, 25):
        step = _PLOT * percent // 100
        shapes += [
            h("path", d=f"M{left} {bottom - step}h{_PLOT}M{left + step} {top}v{_PLOT}", stroke="#d9dde3"),
            _text(left - 8, bottom - step - 6, f"{percent}%", anchor="end"),
            _text(left + step, bottom + 6, f"{percent}%", anchor="middle"),
        ]
    points = [(name, x, y) for name, (x, y) in chart.categories if x and y]
    for number, (name, x, y) in enumerate(points):
        line = top + 2 * _LINE * number
        shapes += [
            *_dot(left + round(_PLOT * x.length), bottom - round(_PLOT * y.length), number),
            *_dot(key + 8, line + 6, number),
            _text(key + 22, line, _short(say(name))),
            _text(key + 22, line + _LINE - 3, f"→ {x.text}, ↑ {y.text}"),
        ]
    return shapes, max(bottom + 2 * _LINE + _MARGIN, top + 2 * _LINE * len(points))


def _dot(x: int, y: int, number: int) -> list[Element]:
    ring = {"fill": "#ffffff", "stroke": _COLOURS[number % len(_COLOURS)], "stroke-width": "2"}
    return [
        h("circle", cx=str(x), cy=str(y), r="8", **ring),
        _text(x, y - 6, str(number + 1), anchor="middle"),
    ]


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
