"""From a model's attention over a picture to a map, a point and a box."""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

MapCells = NDArray[np.float64]
FITTED_HEADS = Path(__file__).with_name("heads.json")  # by `python -m scripts.coco.heads`
# Chosen on other photographs than those of the published figures.
_BLUR = 0.65  # in cells of an 8 by 8 grid: an object draws several neighbours, and noise one
_BOX_LEVEL = 0.5  # of the peak
_LEAST_CELLS = 24  # along the longer side, so that the point can fall between two tokens


@dataclass(frozen=True)
class Focus:
    """Places are fractions of the picture, from its top left corner."""

    map: MapCells  # from 0 to 1
    point: tuple[float, float]
    box: tuple[float, float, float, float]  # left, top, right, bottom


@cache
def _fitted() -> dict[str, list[list[float]]]:
    return dict(json.loads(FITTED_HEADS.read_bytes()))


def needs_baseline(model: str) -> bool:
    """Some cells draw attention whatever is asked. Fitted heads cancel that among themselves."""
    return model not in _fitted()


def head_weights(model: str, layers: int, heads: int) -> MapCells:
    """(layers, heads): those fitted for a Hub id, or else the middle layers alike, which point best."""
    if model in _fitted():
        return np.array(_fitted()[model])
    weights = np.zeros((layers, heads))
    weights[layers // 4 : layers - layers // 4] = 1
    return weights / float(weights.sum())


def focus(attention: ArrayLike, baseline: ArrayLike | None = None) -> Focus:
    """Both have shape (rows, columns), with a cell for each of the picture's tokens.

    `baseline` is the attention for a word that names nothing; by default, the picture's mean.
    """
    from scipy import ndimage  # slow to import, and a worker needs only the weights

    attention = np.asarray(attention, float)
    gain = np.subtract(attention, attention.mean() if baseline is None else baseline).clip(min=0)
    zoom = math.ceil(_LEAST_CELLS / max(gain.shape))
    blur = _BLUR * zoom * math.sqrt(max(gain.shape) / 8)  # finer cells are sharper, but noisier too
    gain = ndimage.zoom(gain, zoom, order=1, mode="nearest", grid_mode=True)
    gain = ndimage.gaussian_filter(gain, blur, mode="constant")
    if not gain.any():
        return Focus(gain, (0.5, 0.5), (0, 0, 1, 1))
    cells = gain / gain.max()
    row, column = np.unravel_index(cells.argmax(), cells.shape)
    regions, _ = ndimage.label(cells >= _BOX_LEVEL, np.ones((3, 3)))
    ys, xs = (each.tolist() for each in np.nonzero(regions == regions[row, column]))
    rows, columns = cells.shape
    box = (min(xs) / columns, min(ys) / rows, (max(xs) + 1) / columns, (max(ys) + 1) / rows)
    return Focus(cells, (float(column + 0.5) / columns, float(row + 0.5) / rows), box)
