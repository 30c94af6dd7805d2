"""The experimenter's console: its own application, on its own port, behind a token.

A participant's ID may hold any characters, so it travels in a JSON body and never in a URL.
"""

import asyncio
import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from aiohttp import web

from pps_core.errors import Cause, Refusal
from pps_core.study.runtime.engine import Engine
from pps_core.study.runtime.monitor import Monitor
from pps_core.study.runtime.robot import Robot
from pps_core.web.addresses import qr_code
from pps_core.web.application import action, add_folder, application, reply
from pps_core.web.bodies import Body
from pps_core.web.crew_routes import crew_routes
from pps_core.web.downloads import report_page, zipped
from pps_core.web.private import hosted_privately
from pps_core.web.tls import Tls

PAGE = Path(__file__).parent / "console_page"
MAX_UPLOAD = 4 * 1024**2  # bytes in a request; the longest list of a crew fits


@contextmanager
def hosted_console(
    engine: Engine,
    data: Path,
    listener: socket.socket,
    tablet_urls: Sequence[str],
    local_url: str = "",
    tls: Tls | None = None,
) -> Iterator[str]:
    """Serve the console until the block ends, and give the link to print.

    `tablet_urls` is read at each request, so a caller may fill it later. While it is empty,
    cards lead to `local_url`.
    """
    app = application(PAGE / "index.html", MAX_UPLOAD)
    add_folder(app, "/console/", PAGE)
    app.add_routes(_monitor_routes(Monitor(engine), data))
    app.add_routes(_tablet_routes(tablet_urls))
    if engine.study.training:
        app.add_routes(
            crew_routes(engine.crew, engine.crew_list, lambda: next(iter(tablet_urls), local_url))
        )
    if engine.robot:
        app.add_routes(_robot_routes(engine.robot))
    fix = "open the console by the link that the study printed at start"
    with hosted_privately(app, listener, fix, tls) as link:
        yield link


def _monitor_routes(monitor: Monitor, data: Path) -> web.RouteTableDef:
    routes = web.RouteTableDef()
    reading = asyncio.Lock()  # a download's snapshot would keep an erased person on the disk
    routes.post("/api/beliefs")(action(monitor.beliefs, "participant"))
    routes.post("/api/release")(action(monitor.engine.release, "participant"))
    routes.post("/api/mark")(action(monitor.engine.mark, "participant", "mark"))
    routes.post("/api/skip")(action(monitor.engine.skip_robot, "participant"))

    @routes.get("/api/overview")
    async def overview(request: web.Request) -> web.Response:
        return reply({**vars(await asyncio.to_thread(monitor.overview)), "now": time.time()})

    @routes.post("/api/withdraw")
    async def withdraw(request: web.Request) -> web.Response:
        participant = (await Body.of(request)).text("participant")
        async with reading:
            await asyncio.to_thread(monitor.engine.withdraw, participant)
        return reply({})

    @routes.post("/api/export")
    async def export(request: web.Request) -> web.Response:
        options = ["--deidentify"] if (await Body.of(request)).flag("deidentify", False) else []
        async with reading:
            archive = await asyncio.to_thread(zipped, "export", data, *options)
        return web.Response(body=archive, content_type="application/zip")

    @routes.get("/api/backup")
    async def backup(request: web.Request) -> web.Response:
        async with reading:
            archive = await asyncio.to_thread(zipped, "backup", data)
        return web.Response(body=archive, content_type="application/zip")

    @routes.get("/api/report")
    async def report(request: web.Request) -> web.Response:
        async with reading:
            page = await asyncio.to_thread(report_page, data)
        return web.Response(body=page, content_type="text/html", charset="utf-8")

    return routes


def _tablet_routes(urls: Sequence[str]) -> web.RouteTableDef:
    routes = web.RouteTableDef()

    @routes.get("/api/addresses")
    async def addresses(request: web.Request) -> web.Response:
        return reply([{"url": url, "code": qr_code(url)} for url in urls])

    return routes


def _robot_routes(robot: Robot) -> web.RouteTableDef:
    """These call the robot at once: a stop must not queue for the engine's lock."""
    routes = web.RouteTableDef()

    @routes.post("/api/robot/arm")
    async def arm(request: web.Request) -> web.Response:
        if robot.status.phase == "offline":
            raise Refusal(Cause.UNAVAILABLE, "the robot is offline; start its driver first")
        robot.arm(True)
        return reply({})

    @routes.post("/api/robot/stop")
    async def stop(request: web.Request) -> web.Response:
        robot.stop("stopped from the console")
        return reply({})

    return routes
