import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.errors import ArenaError
from arena.io import archives
from arena.io.archives import inner_path, unpack


def zipped(path, *names, encoding=None, content=b"x"):
    """With an encoding, the names are written in it and not marked as UTF-8."""
    raw = [name.encode(encoding) for name in names] if encoding else []
    stand_ins = [bytes([65 + place]) * len(name) for place, name in enumerate(raw)]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in [each.decode() for each in stand_ins] or names:
            archive.writestr(name, content)
    for stand_in, name in zip(stand_ins, raw, strict=True):
        path.write_bytes(path.read_bytes().replace(stand_in, name))
    return path


def unpacked(archive):
    unpack(archive, out := archive.with_name("out"), on_file=lambda *_: None)
    return sorted(path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        (None, ["写真/ソファ.png", "写真/表.csv"]),
        (
            "cp932",
            ["写真\\ソファ.png", "写真/表.csv", "写真/Thumbs.db"],
        ),  # ソ and 表 end in a backslash's byte
        ("utf-8", ["写真/ソファ.png", "写真/表.csv", "__MACOSX/写真/._表.csv", "写真/.DS_Store"]),
    ],
)
def test_japanese_names_from_any_system(tmp_path, encoding, names):
    assert unpacked(zipped(tmp_path / "a.zip", *names, encoding=encoding)) == [
        "写真/ソファ.png",
        "写真/表.csv",
    ]


def test_kana_that_macos_decomposes_and_western_windows_names(tmp_path):
    assert unpacked(zipped(tmp_path / "a.zip", unicodedata.normalize("NFD", "パン.png"))) == ["パン.png"]
    assert "café.png" in unpacked(zipped(tmp_path / "b.zip", "café.png", encoding="cp437"))


@pytest.mark.parametrize(
    "name", ["../up.png", "a/../../up.png", "/top.png", "..\\up.png", "C:\\up.png", "a/.. /b"]
)
def test_a_path_that_leaves_is_refused_before_anything_is_written(tmp_path, name):
    with pytest.raises(ArenaError, match="leads outside"):
        unpacked(zipped(tmp_path / "a.zip", "fine.png", name))
    assert [path.name for path in tmp_path.rglob("*.png")] == []


@given(st.text("./\\ a:\0", max_size=8))
def test_no_name_leads_outside(name):
    try:
        path = inner_path(name)
    except ArenaError:
        path = None
    assert path is None or (path.parts and not path.is_absolute() and ".." not in path.parts)


@pytest.mark.parametrize(
    ("limit", "value", "cause"), [("MAX_FILES", 1, "1 files"), ("MAX_BYTES", 10**6, "1 MB")]
)
def test_an_archive_past_a_limit_is_refused_before_anything_is_written(
    tmp_path, monkeypatch, limit, value, cause
):
    monkeypatch.setattr(archives, limit, value)
    with pytest.raises(ArenaError, match=f"limit of {cause}"):
        unpacked(zipped(tmp_path / "a.zip", "a.png", "b.png", content=bytes(600_000)))
    assert not (tmp_path / "out").exists()


def test_a_damaged_archive_and_a_name_that_comes_twice(tmp_path):
    with pytest.raises(ArenaError, match=r"two files called a/b\.png"):
        unpacked(archive := zipped(tmp_path / "a.zip", "a/b.png", "a\\b.png"))
    archive.write_bytes(archive.read_bytes()[:-30])
    with pytest.raises(ArenaError, match=r"a\.zip is cut off"):
        unpacked(archive)
