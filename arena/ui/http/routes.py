"""What the page reaches over HTTP: its own files, its actions, and pictures in and out."""

import json
import mimetypes
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr
from cachetools.func import lru_cache
from gradio.context import LocalContext
from pydantic import TypeAdapter
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from arena.errors import ArenaError
from arena.io.pictures import thumbnail
from arena.io.translation import japanese
from arena.ui.access.permissions import visible_picture
from arena.ui.actions import AccessRule, Actions, Caller, failure, respond
from arena.ui.http.downloads import download_route
from arena.ui.http.uploads import UPLOADING, check_upload_size, keep_upload
from arena.workflows.context import Arena
from evaluators.reading.files import check_size

STATIC = Path(__file__).parents[1] / "static"
_NEVER_CHANGES = {"Cache-Control": "private, max-age=31536000, immutable"}
_MAX_CALL_BYTES = 2_000_000
_MAX_PIECE_BYTES = 8_000_000
_OF_THE_SESSION = ("session", "sign_in", "sign_out")
_ARGUMENTS = TypeAdapter(dict[str, Any])

mimetypes.add_type("text/javascript", ".js")  # Windows may have it as plain text


class _Revalidated(StaticFiles):
    """Without this a browser may mix cached modules with those of a newer release."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"
        return response


async def read_body(request: Request, check: Callable[[int], None]) -> bytes:
    """Refused by its stated length if it has one, and otherwise as soon as it is too long."""
    data, stated = bytearray(), request.headers.get("content-length", "")
    check(int(stated) if stated.isdecimal() else 0)
    try:
        async for chunk in request.stream():
            data += chunk
            check(len(data))
    except ClientDisconnect as error:
        raise ArenaError("Stopped") from error
    return bytes(data)


class _Json(JSONResponse):
    """Imported text may hold half a surrogate pair, which can be sent only as an escape."""

    def render(self, content: Any) -> bytes:
        text = json.dumps(content, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        return text.encode(errors="backslashreplace")


def routes(arena: Arena, actions: Actions) -> list[BaseRoute]:
    services = actions.services

    def show(request: Request) -> Response:
        try:
            identity = services.gate.identify(request, request.query_params.get("key"), "pictures")
            path = arena.store.pictures.path(
                visible_picture(Caller(services, identity), request.path_params["id"])
            )
            if "small" in request.query_params:
                return Response(_thumbnail(path), media_type="image/jpeg", headers=_NEVER_CHANGES)
            return FileResponse(path, headers=_NEVER_CHANGES, stat_result=path.stat())
        except (ArenaError, FileNotFoundError):
            return Response(status_code=404)

    async def act(request: Request) -> Response:
        def work() -> object:
            LocalContext.request.set(gr.Request(request))  # ZeroGPU looks for it there
            if (action := request.path_params["action"]) not in _OF_THE_SESSION:
                services.gate.refuse_ended(request)
            return actions.call(action, _ARGUMENTS.validate_json(body or b"{}"), request)

        try:
            body = await read_body(request, partial(check_size, limit=_MAX_CALL_BYTES))
        except ArenaError as error:
            return JSONResponse(failure(error.message))
        return _Json(await run_in_threadpool(respond, arena.store.pictures, work))

    async def upload(request: Request) -> Response:
        try:
            await run_in_threadpool(services.gate.refuse_ended, request)
            caller = await run_in_threadpool(actions.admit, UPLOADING, request)
            data = await read_body(request, partial(check_upload_size, caller))
        except ArenaError as error:
            return JSONResponse(failure(error.message))
        keep = partial(caller.run, keep_upload, data, request.path_params["page"])
        return JSONResponse(await run_in_threadpool(respond, arena.store.pictures, keep))

    async def take_piece(request: Request) -> Response:
        """Of a file to import. It comes in pieces, so that the page can show how far it is."""
        given = request.path_params
        try:
            await run_in_threadpool(actions.admit, AccessRule(), request)
            target = services.uploads.get(given["token"])
            data = await read_body(request, partial(check_size, limit=_MAX_PIECE_BYTES))
        except ArenaError as error:
            return JSONResponse(failure(error.message))
        write = partial(target.write, request.query_params.get("name", ""), given["offset"], data)
        return _Json(await run_in_threadpool(respond, arena.store.pictures, write))

    return [
        Route("/arena/static/ja.json", lambda _: JSONResponse(japanese())),
        Mount("/arena/static", _Revalidated(directory=STATIC)),
        Route("/arena/call/{action}", act, methods=["POST"]),
        Route("/arena/pictures/{id}", show),
        download_route(arena.home),
        Route("/arena/upload/{page:int}", upload, methods=["POST"]),
        Route("/arena/files/{token}/{offset:int}", take_piece, methods=["POST"]),
    ]


@lru_cache(maxsize=256)
def _thumbnail(path: Path) -> bytes:
    return thumbnail(path, (360, 360))
