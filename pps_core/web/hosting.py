"""Running an application beside other work, for `pps serve` and the ROS nodes alike."""

import asyncio
import errno
import logging
import resource
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from pps_core.errors import Cause, InputError, Refusal
from pps_core.web.addresses import is_loopback
from pps_core.web.tls import AUTHORITY, Tls

BACKLOG = 2048  # connections that may wait, as when a class starts at once
OPEN_FILES = 8192  # a browser holds up to six connections, and the usual limit is 1,024
TLS_HANDSHAKE = b"\x16"
IDLE = 75.0  # seconds for which an unused connection stays open


def _is_our_fault(record: logging.LogRecord) -> bool:
    """Drop aiohttp's tracebacks about malformed HTTP, which quote headers and so tokens."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, HttpProcessingError | web.RequestPayloadError)


log = logging.getLogger(__name__)
log.addFilter(_is_our_fault)


def listen(host: str, port: int, setting: str = "--port") -> socket.socket:
    """Take a port, or any free one for 0. `setting` is how the user chooses another."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host or "0.0.0.0", port, family, socket.SOCK_STREAM)[0][4]
        return socket.create_server(
            address, family=family, backlog=BACKLOG, dualstack_ipv6=host == "::"
        )
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            fix = f"port {port} is in use; stop what uses it, or choose another with {setting}"
        elif code == errno.EACCES:
            fix = f"port {port} is reserved for root; choose one above 1023 with {setting}"
        else:
            fix = (
                f"the host {host!r} is no address of this computer; "
                "use 127.0.0.1 for this computer alone, or 0.0.0.0 for its networks"
            )
        raise InputError(fix) from error


@contextmanager
def hosted(app: web.Application, listener: socket.socket, tls: Tls | None = None) -> Iterator[None]:
    """Serve `app` from a thread and an event loop of its own, until the block ends."""
    _allow_open_files()
    if tls:
        _require_https(app, tls)

    async def serve() -> None:
        runner = web.AppRunner(app, access_log=None, logger=log, keepalive_timeout=IDLE)
        await runner.setup()
        assert runner.server
        opening = asyncio.create_task(
            _accept(runner.server, listener, tls.context)
            if tls
            else web.SockSite(runner, listener, backlog=BACKLOG).start()
        )
        await asyncio.to_thread(leaving.wait)
        opening.cancel()
        # Every request is safe to repeat, so no stalled client is waited for.
        connections = asyncio.all_tasks() - {asyncio.current_task()}
        for task in connections:
            task.cancel()
        await asyncio.gather(*connections, return_exceptions=True)
        await runner.cleanup()

    leaving = threading.Event()
    thread = threading.Thread(target=asyncio.run, args=[serve()], name="http", daemon=True)
    thread.start()
    try:
        yield
    finally:
        leaving.set()
        thread.join()


def _require_https(app: web.Application, tls: Tls) -> None:
    """Other hosts are sent on to HTTPS, so a card with an http: link still works."""

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if tls.authority and request.path == f"/{AUTHORITY}":
            return web.Response(body=tls.authority, content_type="application/x-x509-ca-cert")
        if request.secure or is_loopback((request.remote or "").removeprefix("::ffff:")):
            return await handler(request)
        if request.method != "GET" or request.path.startswith("/api/"):
            fix = "use https:// for this address; for a proxy, serve it with --plain"
            raise Refusal(Cause.NOT_ADMITTED, fix)
        return web.Response(
            status=307, headers={"Location": f"https://{request.host}{request.rel_url}"}
        )

    app.middlewares.insert(1, guard)  # after the one that explains errors


async def _accept(server: web.Server, listener: socket.socket, context: ssl.SSLContext) -> None:
    """Serve HTTPS and plain HTTP on one port, by the first byte of each connection."""
    loop, waiting = asyncio.get_running_loop(), set[asyncio.Task]()

    async def connect(connection: socket.socket) -> None:
        spoken = asyncio.Event()
        loop.add_reader(connection, spoken.set)
        try:
            try:
                await asyncio.wait_for(spoken.wait(), IDLE)
            finally:
                loop.remove_reader(connection)
            secure = connection.recv(1, socket.MSG_PEEK) == TLS_HANDSHAKE
            await loop.connect_accepted_socket(server, connection, ssl=context if secure else None)
        except (OSError, asyncio.TimeoutError):  # as when a tablet does not trust the certificate
            connection.close()

    listener.setblocking(False)
    while True:
        try:
            connection, _ = await loop.sock_accept(listener)
        except OSError:  # too many files are open
            await asyncio.sleep(0.1)
            continue
        waiting.add(task := asyncio.create_task(connect(connection)))
        task.add_done_callback(waiting.discard)


def _allow_open_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < OPEN_FILES:
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
