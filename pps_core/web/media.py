"""Sends a picture or a video piece by piece, so that its size costs no memory."""

from contextlib import suppress
from pathlib import PurePosixPath

from aiohttp import web

from pps_core.errors import Refusal
from pps_core.media import FOLDER, TYPES
from pps_core.web.backend import Backend

ROUTE = f"/{FOLDER}/{{name:[0-9a-f]+\\.[a-z4]+}}"


async def send(backend: Backend, request: web.Request) -> web.StreamResponse:
    """The whole file, or the one range that a video player asks for."""
    address = f"{FOLDER}/{request.match_info['name']}"
    piece = await backend.media(address, 0)
    size = piece.size
    response = web.StreamResponse(headers={"Accept-Ranges": "bytes"})
    start, end = 0, size
    with suppress(ValueError):  # a range that cannot be read is ignored, as HTTP has it
        if (wanted := request.http_range).start is not None:
            start, end, _ = wanted.indices(size)
            if start >= end:
                return web.Response(status=416, headers={"Content-Range": f"bytes */{size}"})
            response.set_status(206)
            response.headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    response.content_type = TYPES[PurePosixPath(address).suffix]
    response.content_length = end - start
    response.headers["Cache-Control"] = "private, max-age=31536000, immutable"
    try:
        await response.prepare(request)
        while start < end and request.method == "GET":
            data = (await backend.media(address, start) if start else piece).data[: end - start]
            await response.write(data)
            start += len(data) or size
    except (ConnectionError, Refusal):  # the player has moved on, or the study has gone away
        response.force_close()
    return response
