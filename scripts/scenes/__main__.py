"""Redraw the pictures in arena/assets/scenes. The scene.toml beside each one is left alone."""

import argparse
import io
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from . import garbage, tokyo, yokohama
from .svg import FONT, HEIGHT, WIDTH

SCENES_DIR = Path(__file__).resolve().parents[2] / "arena" / "assets" / "scenes"
# Skies and water are far smaller as JPEG; the leaflet's text stays crisper as PNG.
SCENES: dict[str, tuple[Callable[[], str], str]] = {
    "tokyo": (tokyo.draw, "picture.jpg"),
    "yokohama": (yokohama.draw, "picture.jpg"),
    "garbage": (garbage.draw, "picture.png"),
}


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


def rasterise(page: Page, svg: str) -> Image.Image:
    page.set_content(f'<html lang="ja"><body style="margin:0;overflow:hidden">{svg}</body></html>')
    large = Image.open(io.BytesIO(page.screenshot(timeout=120_000)))
    return large.convert("RGB").resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS)


def save(picture: Image.Image, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    # Full chroma resolution keeps thin red lattices from bleeding into the sky.
    options = {"quality": 92, "subsampling": 0} if target.suffix == ".jpg" else {}
    picture.save(target, format=None, optimize=True, **options)
    print(f"{target.relative_to(SCENES_DIR)}: {target.stat().st_size // 1024} KB")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.scenes", description=__doc__)
    parser.add_argument("--only", choices=list(SCENES), help="draw just this scene")
    only = parser.parse_args().only
    require_font()
    chromium = find_chromium()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, device_scale_factor=2)
        for name in [only] if only else SCENES:
            draw, filename = SCENES[name]
            save(rasterise(page, draw()), SCENES_DIR / name / filename)
        browser.close()


if __name__ == "__main__":
    main()
