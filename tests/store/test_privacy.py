"""The machine's other users cannot read what is stored."""

import io
import stat

import pytest
from PIL import Image

from arena.io.pictures import normalise
from arena.store import Store


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize(("before", "after"), [(0o755, 0o700), (0o2770, 0o2770), (0o1777, 0o1777)])
def test_a_data_folder_is_closed_unless_it_is_shared_on_purpose(home, migrated, before, after):
    home.chmod(before)
    Store(home).close()
    assert mode(home) == after


def test_a_new_data_folder_and_its_mirror_are_closed(tmp_path):
    home, bucket = tmp_path / "new", tmp_path / "bucket"
    (bucket / "records").mkdir(0o755, parents=True)
    Image.new("RGB", (30, 20)).save(picture := io.BytesIO(), "PNG")
    store = Store(home, mirror=bucket)
    store.pictures.add(normalise(picture.getvalue()), owner=None)
    store.close()
    assert (mode(home), mode(bucket / "records")) == (0o700, 0o700)
    assert {mode(path) for path in bucket.rglob("*") if path.is_file()} == {0o600}
