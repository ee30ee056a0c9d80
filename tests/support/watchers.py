"""Two scripted local models. They name the red and the blue patch of a picture, and attend to them."""

import io

import numpy as np
from PIL import Image

from arena.io.pictures import normalise
from arena.models.pool import Pool
from arena.models.protocol import Alternative, Done, Progress
from arena.records.answers import Reply

PATCHES = {"tower": ((255, 0, 0), (120, 20, 160, 60)), "boat": ((0, 0, 255), (0, 40, 40, 80))}
TOWER = {"left": 0.75, "top": 0.25, "right": 1.0, "bottom": 0.75}


def held_by(box):
    """The patches whose middles lie in a box."""
    middles = {"tower": (0.875, 0.5), "boat": (0.125, 0.75)}
    return [
        n
        for n, (x, y) in middles.items()
        if box["left"] < x < box["right"] and box["top"] < y < box["bottom"]
    ]


def harbour():
    image = Image.new("RGB", (160, 80), "white")
    for colour, pixels in PATCHES.values():
        image.paste(colour, pixels)
    image.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def add_harbour(arena, owner=None):
    return arena.store.pictures.add(normalise(harbour()), owner=owner).id


class Watcher:
    """The one called "stubborn" names the tower whatever it is shown."""

    alive = True

    def __init__(self, spec, batches):
        self.spec, self.batches = spec, batches

    def generate(self, requests, stop):
        self.batches.append((self.spec.name, requests))
        yield Progress("reading")
        for index, request in enumerate(requests):
            yield self._done(index, request)

    def _done(self, index, request):
        pixels = np.asarray(Image.open(request.picture)) if request.picture else np.zeros((4, 4, 3))
        masks = {name: (pixels == colour).all(axis=2) for name, (colour, _) in PATCHES.items()}
        model = self.spec.identity(request.detail, "r1", "scripted")
        if request.alternatives and not request.looks_at:
            return Done(index, Reply(model, "Yes", "length"), (Alternative("Yes", 0.99),))
        if not request.looks_at:
            seen = [n for n, m in masks.items() if m.any() or (n, self.spec.name) == ("tower", "stubborn")]
            text = " ".join(f"There is a **small** {name}." for name in seen) or "Nothing."
            return Done(index, Reply(model, text, "finished"))
        mask = masks.get(request.turns[-1][slice(*request.looks_at)].split()[-1], np.zeros(pixels.shape[:2]))
        cells = np.asarray(Image.fromarray(mask.astype(np.float32)).resize((4, 4), Image.Resampling.BOX))
        odds = (Alternative("Yes", yes := 0.9 if mask.any() else 0.2), Alternative("No", 1 - yes))
        return Done(index, Reply(model, "Yes", "length"), odds, attention=tuple(map(tuple, cells.tolist())))

    def close(self):
        pass


def set_up_watchers(home, monkeypatch):
    """Makes them the lineup. Returns the list to which each (model, requests) that they get is added."""
    settings, batches = (home / "arena.toml").read_text().split("\n", 1)[1], []
    for name in ("honest", "stubborn"):
        (home / name).mkdir()
        (home / name / "config.json").write_text("{}")
        settings += f'[models.{name}]\nid = "{name}"\nparameters = 0.01\n'
    (home / "arena.toml").write_text(f'lineup = ["honest", "stubborn"]\n{settings}')
    monkeypatch.setattr(Pool, "_load", lambda self, spec, report, card: Watcher(spec, batches))
    return batches
