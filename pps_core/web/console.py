"""The experimenter's console: its own application, on its own port, behind a token."""

import secrets
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from aiohttp import web

from pps_core.study.engine import Engine
from pps_core.web.addresses import local_url
from pps_core.web.application import add_folder, application
from pps_core.web.hosting import hosted

PAGE = Path(__file__).parent / "console_page"


@contextmanager
def hosted_console(
    engine: Engine, data: Path, listener: socket.socket, tablet_urls: Sequence[str]
) -> Iterator[str]:
    """Serve the console until the block ends, and give the link to print.

    The token is the link's fragment, which a browser keeps out of requests and their logs.
    """
    token = secrets.token_urlsafe(24)
    with hosted(_console_app(), listener):
        yield f"{local_url(*listener.getsockname()[:2])}#{token}"


def _console_app() -> web.Application:
    app = application(PAGE / "index.html")
    add_folder(app, "/console/", PAGE)
    return app
