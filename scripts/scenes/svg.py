"""A few SVG primitives and their rasteriser. Primitives return markup, so drawings are joined strings."""

import io
import shutil
import subprocess
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from html import escape
from zlib import crc32

from PIL import Image

WIDTH, HEIGHT = 1500, 1000
FONT = "Noto Sans CJK JP"

Point = tuple[float, float]
Value = str | float


def element(tag: str, *children: str, **attrs: Value) -> str:
    """Underscores in attribute names become hyphens."""
    values = {key: value if isinstance(value, str) else round(value, 2) for key, value in attrs.items()}
    pairs = " ".join(f'{key.replace("_", "-")}="{value}"' for key, value in values.items())
    return f"<{tag} {pairs}>{''.join(children)}</{tag}>"


def group(*children: str, **attrs: Value) -> str:
    return element("g", *children, **attrs)


def place(x: float, y: float, *children: str, scale: float = 1, turn: float = 0) -> str:
    return group(*children, transform=f"translate({x:.1f} {y:.1f}) rotate({turn:.1f}) scale({scale:.3f})")


def rect(x: float, y: float, w: float, h: float, fill: str, **attrs: Value) -> str:
    return element("rect", x=x, y=y, width=w, height=h, fill=fill, **attrs)


def ellipse(x: float, y: float, rx: float, ry: float, fill: str, **attrs: Value) -> str:
    return element("ellipse", cx=x, cy=y, rx=rx, ry=ry, fill=fill, **attrs)


def circle(x: float, y: float, r: float, fill: str, **attrs: Value) -> str:
    return ellipse(x, y, r, r, fill, **attrs)


def path(d: str, fill: str, **attrs: Value) -> str:
    return element("path", d=d, fill=fill, **attrs)


def stroke(d: str, colour: str, width: float, **attrs: Value) -> str:
    return path(
        d, "none", stroke=colour, stroke_width=width, stroke_linecap="round", stroke_linejoin="round", **attrs
    )


def through(*points: Point) -> str:
    """Path data for straight segments through the points."""
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def text(x: float, y: float, words: str, size: float, fill: str, **attrs: Value) -> str:
    return element("text", escape(words), x=x, y=y, font_size=size, fill=fill, **attrs)


def centred(x: float, y: float, words: str, size: float, fill: str) -> str:
    return text(x, y, words, size, fill, text_anchor="middle", font_weight=700)


def _stops(colours: Iterable[str]) -> list[str]:
    listed = list(colours)
    return [element("stop", offset=i / (len(listed) - 1), stop_color=c) for i, c in enumerate(listed)]


def gradient(name: str, *colours: str, across: bool = False) -> str:
    """Evenly spaced colours, top to bottom or left to right. Use it as `url(#name)`."""
    return element("linearGradient", *_stops(colours), id=name, x2=int(across), y2=int(not across))


def glow(x: float, y: float, rx: float, ry: float, colour: str, strength: float) -> str:
    name = f"glow{colour[1:]}"
    fade = element("radialGradient", *_stops(colour + a for a in ("ff", "99", "40", "12", "00")), id=name)
    return fade + ellipse(x, y, rx, ry, f"url(#{name})", opacity=strength)


def blurred(radius: float, *children: str, **attrs: Value) -> str:
    name = f"blur{radius}"
    blur = element("feGaussianBlur", stdDeviation=radius)
    soften = element("filter", blur, id=name, x="-50%", y="-100%", width="200%", height="300%")
    return soften + group(*children, filter=f"url(#{name})", **attrs)


def clipped(outline: str, *children: str) -> str:
    name = f"clip{crc32(outline.encode())}"
    return element("clipPath", path(outline, "#000"), id=name) + group(*children, clip_path=f"url(#{name})")


def mix(first: str, second: str, amount: float) -> str:
    """Blend two #rrggbb colours; used for shade and for haze with distance."""
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * amount) for a, b in pairs).hex()


def document(*layers: str, mark_colour: str) -> str:
    """The whole picture, with a corner mark so that nobody takes it for a photograph."""
    mark = text(WIDTH - 24, HEIGHT - 11, "Illustration / イラスト", 15, mark_colour, text_anchor="end")
    return element("svg", *layers, mark, width=WIDTH, height=HEIGHT, font_family=FONT)


def find_chromium() -> str:
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if found := shutil.which(name):
            return found
    raise SystemExit("Chromium is not on PATH. On Debian or Ubuntu: apt install chromium")


def require_font() -> None:
    """Chromium would silently fall back to another font, or to empty boxes."""
    if not shutil.which("fc-list"):
        raise SystemExit(f"fc-list is needed to find the font {FONT}. Install fontconfig.")
    if subprocess.run(["fc-list", "--quiet", FONT], check=False).returncode:
        raise SystemExit(f"The font {FONT} is missing. On Debian or Ubuntu: apt install fonts-noto-cjk")


@contextmanager
def rasteriser(width: int, height: int) -> Iterator[Callable[[str], Image.Image]]:
    """A function from SVG markup to a picture of this size, drawn twice as large for smooth edges."""
    from playwright.sync_api import sync_playwright

    require_font()
    chromium = find_chromium()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=2)

        def rasterise(svg: str) -> Image.Image:
            page.set_content(f'<html lang="ja"><body style="margin:0;overflow:hidden">{svg}</body></html>')
            large = Image.open(io.BytesIO(page.screenshot(timeout=120_000)))
            return large.convert("RGB").resize((width, height), Image.Resampling.LANCZOS)

        yield rasterise
        browser.close()
