"""Pages for one person, such as the console: their routes answer only to a printed link's token."""

import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import web
from aiohttp.typedefs import Handler

from pps_core.errors import Cause, Refusal
from pps_core.web.addresses import local_url
from pps_core.web.bodies import read_token
from pps_core.web.hosting import hosted
from pps_core.web.tls import Tls


@contextmanager
def hosted_privately(
    app: web.Application, listener: socket.socket, fix: str, tls: Tls | None = None
) -> Iterator[str]:
    """Serve `app` until the block ends, and give the link to print. A wrong token is told `fix`.

    The token is the link's fragment, which a browser keeps out of requests and their logs.
    """
    token = secrets.token_urlsafe(24)

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        is_private = request.path.startswith("/api/")
        if is_private and not secrets.compare_digest(read_token(request), token):
            raise Refusal(Cause.UNKNOWN_TOKEN, fix)
        return await handler(request)

    app.middlewares.append(guard)
    with hosted(app, listener, tls):
        yield f"{local_url(*listener.getsockname()[:2])}#{token}"
