import functools

import numpy as np
import pytest
from PIL import Image


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """A family's toy model folder, built on first use."""
    from tests.support import toy_models

    root = tmp_path_factory.mktemp("toys")
    return functools.cache(lambda family: toy_models.build(family, root / family))


@pytest.fixture(scope="session")
def pictures(tmp_path_factory):
    """Three pictures of noise, each of its own shape."""
    folder, random = tmp_path_factory.mktemp("pictures"), np.random.default_rng(0)
    for index, shape in enumerate([(84, 140, 3), (168, 56, 3), (112, 112, 3)]):
        Image.fromarray(random.integers(256, size=shape, dtype=np.uint8)).save(folder / f"{index}.png")
    return sorted(folder.iterdir())
