"""A picture keeps its id, whichever version of Pillow compresses it."""

from PIL import Image

import arena as api
from arena.io.pictures import normalise_file
from tests.support.earlier_pictures import keep_red_square


def saved(folder, size, colour):
    Image.new("RGB", size, colour).save(path := folder / "square.png")
    return path


def test_only_the_same_pixels_are_the_same_picture(arena, tmp_path):
    earlier, pictures = keep_red_square(arena.store, 8), arena.store.pictures
    data = pictures.path(earlier).read_bytes()
    for size, colour, same in [((8, 8), "red", True), ((8, 8), "#fe0000", False), ((4, 16), "red", False)]:
        added = pictures.add(normalise_file(saved(tmp_path, size, colour)), owner=None)
        assert (added == earlier) == same
    assert pictures.path(earlier).read_bytes() == data


def test_its_file_still_names_it_for_an_erasure(arena, tmp_path):
    keep_red_square(arena.store, 8)
    with api.open(arena.home) as lab:
        lab.erase("picture", saved(tmp_path, (8, 8), "red"))
    assert not list(arena.store.pictures.all())
