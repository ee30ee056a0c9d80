import time
from pathlib import Path

from arena.ui import build
from scripts.bench.page_client import PageClient
from tests.support.hosting import turning
from tests.ui.test_embedding import FILE, launched


def test_an_added_pages_upload_is_private_and_is_not_kept(chat, migrated, tmp_path, monkeypatch):
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(cache := tmp_path / "cache"))
    page = turning()
    with launched(build(pages=[page])) as url, PageClient(url) as owner:
        [name] = owner.http.post("pages/0/gradio_api/upload", files=FILE).json()
        upload = Path(name)
        assert upload.read_bytes() == b"a" and page.blocks.delete_cache[1] == 3600
        assert (cache / upload.relative_to(cache).parts[0]).stat().st_mode & 0o077 == 0
    for _ in range(200):  # the server's thread is still ending
        time.sleep(0.05 * upload.exists())
    assert not upload.exists()
