"""An upload that cannot be used says why."""

import io
import zipfile

import pytest

from arena.errors import ArenaError
from arena.io.archives import unpack
from scripts.bench.page_client import Refused
from tests.support.calls import png
from tests.support.comparisons import until


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


# A workbook is a zip file too, and its list of contents passes for that of an archive which has lost its own.
WHOLE = zipped({"a.png": png(), "set.xlsx": zipped({"xl/workbook.xml": "<a/>"}), "b.png": png("blue")})


def test_a_zip_that_is_cut_off_anywhere_is_called_that(tmp_path):
    for size in range(4, len(WHOLE), 7):
        (archive := tmp_path / "set.zip").write_bytes(WHOLE[:size])
        with pytest.raises(ArenaError, match=r"set\.zip is cut off"):
            unpack(archive, tmp_path / "out", on_file=lambda *_: None)
    assert not (tmp_path / "out").exists()


def test_the_page_is_told_why_it_has_no_table_and_no_picture(team):
    admin = team["admin"]
    for name, data, cause in (
        ("set.zip", WHOLE[:-100], "is cut off"),
        ("folder/set.zip", WHOLE, "Send it by itself"),
        ("notes.doc", b"Notes", "no table and no picture"),
    ):
        token = admin.call("begin_upload", files=1, size=len(data))
        admin.http.post(f"files/{token}/0", params={"name": name}, content=data)
        admin.call("unpack_upload", token=token)
        until(lambda token=token: admin.call("upload_status", token=token)["ended"])
        with pytest.raises(Refused, match=cause):
            admin.call("upload_contents", token=token)
