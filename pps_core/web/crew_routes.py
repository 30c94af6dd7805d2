"""The console's routes for a training's crew."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from aiohttp import web

from pps_core.errors import Cause, InputError, Refusal
from pps_core.study.participants.crew import Crew, Import
from pps_core.study.participants.crew_files import crew_csv, read_crew
from pps_core.study.records import Worker
from pps_core.web.addresses import qr_code
from pps_core.web.application import reply
from pps_core.web.bodies import Body


def crew_routes(crew: Crew, tablet_url: Callable[[], str]) -> web.RouteTableDef:
    routes = web.RouteTableDef()

    @routes.get("/api/crew")
    async def readout(request: web.Request) -> web.Response:
        return reply({**vars(await asyncio.to_thread(crew.readout)), "now": time.time()})

    @routes.get("/api/crew.csv")
    async def table(request: web.Request) -> web.Response:
        workers = (await asyncio.to_thread(crew.readout)).workers
        return web.Response(body=crew_csv(workers), content_type="text/csv", charset="utf-8")

    @routes.post("/api/crew/import")
    async def enlist(request: web.Request) -> web.Response:
        return reply(await asyncio.to_thread(_imported, crew, await request.read()))

    @routes.post("/api/crew/lessons")
    async def lessons(request: web.Request) -> web.Response:
        participant = (await Body.of(request)).text("participant")
        return reply(await asyncio.to_thread(crew.attempts, participant))

    @routes.post("/api/crew/card")
    async def card(request: web.Request) -> web.Response:
        worker = await asyncio.to_thread(crew.worker, (await Body.of(request)).text("participant"))
        return reply(_card(worker, tablet_url()))

    @routes.post("/api/crew/revoke")
    async def revoke(request: web.Request) -> web.Response:
        await asyncio.to_thread(crew.revoke, (await Body.of(request)).text("participant"))
        return reply({})

    return routes


def _card(worker: Worker, address: str) -> dict[str, object]:
    """The secret is in the link's fragment, which a browser keeps out of requests and logs."""
    fragment = urlencode({"id": worker.participant, "card": worker.card})
    url = address and f"{address}#{fragment}"
    return vars(worker) | {"address": address, "url": url, "code": qr_code(url) if url else None}


def _imported(crew: Crew, content: bytes) -> Import:
    if content.startswith(b"PK"):
        raise Refusal(Cause.INVALID, "this is a workbook; save it as CSV UTF-8, and choose that")
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "crew.csv")
        path.write_bytes(content)
        try:
            return crew.enlist(read_crew(path))
        except InputError as error:
            raise Refusal(Cause.INVALID, str(error).removeprefix(str(path)).lstrip(":, ")) from None
