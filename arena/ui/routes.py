"""What the page reaches over HTTP: its own files, its actions, and pictures in and out.

Pictures bypass Gradio's upload cache, which would keep the original, location and all, and serve it.
"""

import io
import json
import mimetypes
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from cachetools.func import lru_cache
from PIL import Image
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from arena.errors import ArenaError
from arena.imaging import check_file_size, normalise
from arena.records import Picture
from arena.ui.actions import Actions, failure, respond
from arena.ui.downloads import download_route
from arena.workflows.asking import person
from arena.workflows.context import Arena

STATIC = Path(__file__).with_name("static")
_NEVER_CHANGES = {"Cache-Control": "private, max-age=31536000, immutable"}

mimetypes.add_type("text/javascript", ".js")  # Windows may have it as plain text


@dataclass(frozen=True)
class Uploaded:
    picture: Picture
    page: int
    pages: int


class _Revalidated(StaticFiles):
    """Without this a browser may mix cached modules with those of a newer release."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"
        return response


def routes(arena: Arena, actions: Actions) -> list[BaseRoute]:
    pictures = arena.store.pictures

    def show(request: Request) -> Response:
        try:
            path = pictures.path(pictures.get(request.path_params["id"]))
            if "small" in request.query_params:
                return Response(_thumbnail(path), media_type="image/jpeg", headers=_NEVER_CHANGES)
            return FileResponse(path, headers=_NEVER_CHANGES, stat_result=path.stat())
        except (ArenaError, FileNotFoundError):
            return Response(status_code=404)

    async def act(request: Request) -> Response:
        work = partial(actions.handle, request.path_params["action"], await request.body(), request)
        return JSONResponse(await run_in_threadpool(respond, work))

    async def upload(request: Request) -> Response:
        data = bytearray()
        try:
            check_file_size(int(request.headers.get("content-length", 0)))
            async for chunk in request.stream():
                data += chunk
                check_file_size(len(data))
        except ArenaError as error:
            return JSONResponse(failure(error.message))

        def keep() -> Uploaded:
            # A header, unlike a form field, cannot be sent by a page on another site.
            owner = person(unquote(request.headers.get("x-arena-name", "")))
            image = normalise(bytes(data), page := request.path_params["page"])
            return Uploaded(pictures.add(image, owner=owner), page, image.pages)

        return JSONResponse(await run_in_threadpool(respond, keep))

    return [
        Route("/arena/static/ja.json", lambda _: JSONResponse(japanese())),
        Mount("/arena/static", _Revalidated(directory=STATIC)),
        Route("/arena/call/{action}", act, methods=["POST"]),
        Route("/arena/pictures/{id}", show),
        download_route(arena.home),
        Route("/arena/upload/{page:int}", upload, methods=["POST"]),
    ]


def japanese() -> dict[str, str]:
    """The translations, which are kept in a file for each page."""
    files = (json.loads(path.read_text(encoding="utf-8")) for path in sorted(STATIC.glob("ja/*.json")))
    return {english: text for file in files for english, text in file.items()}


@lru_cache(maxsize=256)
def _thumbnail(path: Path) -> bytes:
    with Image.open(path) as image:
        image.thumbnail((360, 360))
        image.save(buffer := io.BytesIO(), "JPEG", quality=85)
    return buffer.getvalue()
