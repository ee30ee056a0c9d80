"""Exports that are built for the page, and the address from which each can be fetched once."""

import re
import secrets
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from arena.errors import ArenaError
from arena.exchange.exports.results import ExportResult
from arena.exchange.exports.staging import scratch_in
from arena.io.atomic import clear_abandoned
from arena.workflows.context import Arena
from arena.workflows.erasing import DOWNLOADS
from arena.workflows.jobs import Job

KEPT_SECONDS = 3600  # for one that nobody fetches
_TEXT = (".jsonl", ".json", ".csv", ".xml", ".md")  # the rest is compressed already


class DownloadJob(Job):
    """Its key is the secret part of the address."""

    background = copies_the_store = True

    def __init__(self, name: str, write: Callable[[Path, Callable[[], None]], ExportResult]) -> None:
        super().__init__(secrets.token_hex(24))
        self._name, self._write = name, write
        self.rows = 0
        self.exported: ExportResult | None = None

    def work(self, arena: Arena) -> None:
        clear_expired(folder := arena.home / DOWNLOADS)
        with scratch_in(folder) as scratch:
            exported = self._write(files := scratch / self._name, self._count)
            result = exported.path if exported.path.suffix == ".html" else self._zipped(files)
            result.replace(folder / f"{self.key}-{result.name}")
        self.exported = exported

    def _count(self) -> None:
        self._check_stop()
        self.rows += 1

    def _check_stop(self) -> None:
        if self.stop.is_set():
            raise ArenaError("The export was cancelled.")

    def _zipped(self, files: Path) -> Path:
        with zipfile.ZipFile(target := files.with_suffix(".zip"), "w", compresslevel=1) as archive:
            for path in sorted(path for path in files.rglob("*") if path.is_file()):
                self._check_stop()
                method = zipfile.ZIP_DEFLATED if path.suffix in _TEXT else zipfile.ZIP_STORED
                archive.write(path, path.relative_to(files), method)
                path.unlink()  # or the disk would need room for everything twice
        return target


def clear_expired(folder: Path) -> None:
    clear_abandoned(folder)
    for path in folder.glob("[0-9a-f]*-*"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > KEPT_SECONDS:
                path.unlink()


def download_route(home: Path) -> Route:
    clear_expired(folder := home / DOWNLOADS)

    def fetch(request: Request) -> Response:
        clear_expired(folder)
        token = request.path_params["token"]
        for path in folder.glob(f"{token}-*") if re.fullmatch("[0-9a-f]{48}", token) else ():
            whole = request.method == "GET" and "range" not in request.headers
            return FileResponse(
                path,
                filename=path.name.removeprefix(f"{token}-"),
                headers={"Cache-Control": "no-store"},
                background=BackgroundTask(path.unlink, missing_ok=True) if whole else None,
            )
        return PlainTextResponse("This download has been used or has expired. Export again.", 404)

    return Route("/arena/downloads/{token}", fetch)
