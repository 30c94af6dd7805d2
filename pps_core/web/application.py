"""What the tablet's and the console's servers share: replies, errors, headers and page files."""

import asyncio
import json
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from pps_core.errors import Cause, Refusal
from pps_core.language import say
from pps_core.web.bodies import Body

MAX_BODY = 256 * 1024  # bytes in a request; the longest ranking fits
STATIC = Path(__file__).parent / "static"
CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Server": "pps",
}

log = logging.getLogger(__name__)


def application(page: Path, max_body: int = MAX_BODY) -> web.Application:
    """An application that serves `page` at /, and the tablet page's files under /static/."""
    explain = web.middleware(partial(_explain_errors, max_body))
    app = web.Application(middlewares=[explain], client_max_size=max_body)
    app.on_response_prepare.append(_add_headers)
    _add_file(app, "/", page)
    add_folder(app, "/static/", STATIC)
    return app


def add_folder(app: web.Application, prefix: str, folder: Path) -> None:
    """Give each file a route of its own, so that no path from a request reaches the disk.

    aiohttp's static route either refuses the links of `colcon build --symlink-install` or,
    before version 3.9.2, lets requests out of the folder.
    """
    for path in folder.rglob("*"):
        if path.suffix in CONTENT_TYPES:
            _add_file(app, prefix + path.relative_to(folder).as_posix(), path)


def reply(content: Any, status: int = 200) -> web.Response:
    """JSON, with each dataclass as `dataclasses.asdict` would give it, without the copying."""
    text = json.dumps(content, default=vars, separators=(",", ":"))
    return web.Response(text=text, status=status, content_type="application/json")


def action(method: Callable[..., Any], *fields: str) -> Handler:
    """Calls `method` on a thread with these texts of the request, and replies with its result."""

    async def handle(request: web.Request) -> web.Response:
        body = await Body.of(request)
        result = await asyncio.to_thread(method, *map(body.text, fields))
        return reply({} if result is None else result)

    return handle


def _add_file(app: web.Application, route: str, path: Path) -> None:
    async def send(request: web.Request) -> web.FileResponse:
        headers = {"Content-Type": CONTENT_TYPES[path.suffix], "Cache-Control": "no-cache"}
        return web.FileResponse(path, headers=headers)

    app.router.add_get(route, send)


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    if response.status == Cause.UNKNOWN_TOKEN.value:
        response.headers["WWW-Authenticate"] = "Bearer"


async def _explain_errors(
    max_body: int, request: web.Request, handler: Handler
) -> web.StreamResponse:
    """Turn every failure into {"error": "one line"}."""
    try:
        return await handler(request)
    except Refusal as refusal:
        status, message = refusal.cause.value, str(refusal)
    except web.HTTPRequestEntityTooLarge as error:
        status, message = error.status, f"the body is over {max_body // 1024} KiB; send less"
    except web.HTTPMethodNotAllowed as error:
        allowed = " or ".join(sorted(error.allowed_methods))
        status, message = error.status, f"this route takes {allowed}, not {request.method}"
    except web.HTTPNotFound as error:
        status, message = error.status, "there is no such route; the page is at /"
    except Exception:
        log.exception("%s %s failed", request.method, request.rel_url.raw_path)
        status, message = 500, say("the server failed; try again, or tell the experimenter")
    return reply({"error": message}, status)
