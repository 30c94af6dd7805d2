"""The console's routes for a training's crew."""

import asyncio
import time
from collections.abc import Callable, Mapping
from urllib.parse import urlencode

from aiohttp import web

from pps_core.errors import Cause, InputError, Refusal
from pps_core.study.participants.crew import Crew
from pps_core.study.participants.crew_csv import crew_csv
from pps_core.study.participants.crew_list import CrewList
from pps_core.study.participants.list_files import COLUMNS, read_list
from pps_core.study.records import Worker
from pps_core.web.addresses import qr_code
from pps_core.web.application import action, reply
from pps_core.web.bodies import Body


def crew_routes(
    crew: Crew, crew_list: CrewList, tablet_url: Callable[[], str]
) -> web.RouteTableDef:
    routes = web.RouteTableDef()
    routes.post("/api/crew/lessons")(action(crew.attempts, "participant"))
    routes.post("/api/crew/clear")(action(crew.clear, "participant"))
    routes.post("/api/crew/join")(action(crew_list.join, "record", "participant"))
    routes.post("/api/crew/revoke")(action(crew_list.revoke, "participant"))

    @routes.get("/api/crew")
    async def readout(request: web.Request) -> web.Response:
        return reply({**vars(await asyncio.to_thread(crew.readout)), "now": time.time()})

    @routes.get("/api/crew.csv")
    async def table(request: web.Request) -> web.Response:
        workers = (await asyncio.to_thread(crew.readout)).workers
        return web.Response(body=crew_csv(workers), content_type="text/csv", charset="utf-8")

    @routes.post("/api/crew/import")
    async def enlist(request: web.Request) -> web.Response:
        content = await request.read()
        return reply(await asyncio.to_thread(_imported, crew_list, content, request.query))

    @routes.post("/api/crew/card")
    async def card(request: web.Request) -> web.Response:
        participant = (await Body.of(request)).text("participant")
        return reply(_card(*await asyncio.to_thread(crew_list.card, participant), tablet_url()))

    return routes


def _card(worker: Worker, card: str, address: str) -> dict[str, object]:
    """The link holds only the ID: a browser's history keeps every link, whatever a page does."""
    url = address and f"{address}#{urlencode({'id': worker.participant})}"
    facts = {key: value for key, value in vars(worker).items() if key != "cards"}
    code = qr_code(url) if url else None
    return facts | {"card": card, "address": address, "url": url, "code": code}


def _imported(crew_list: CrewList, content: bytes, options: Mapping[str, str]) -> dict[str, object]:
    """docs/http.md lists the options."""

    def numbers(option: str) -> list[int]:
        try:
            return [int(number) for number in options.get(option, "").split(",") if number]
        except ValueError:
            raise Refusal(Cause.INVALID, f"`{option}` takes numbers, parted by commas") from None

    chosen = {what: place for what in COLUMNS for place in numbers(what)}
    is_chosen = any(what in options for what in COLUMNS)
    try:
        file = read_list(content, chosen if is_chosen else None, "no_headers" not in options)
    except InputError as error:
        raise Refusal(Cause.INVALID, str(error)) from None
    skipped = set(numbers("skip"))
    people = [person for person in file.people if person.line not in skipped]
    if "preview" in options:
        read = {key: value for key, value in vars(file).items() if key != "people"}
        return read | vars(crew_list.preview(people))
    if file.problem:
        raise Refusal(Cause.INVALID, file.problem)
    done = crew_list.enlist(people, set(numbers("rename")))
    return {key: vars(done)[key] for key in ("added", "updated", "unchanged", "absent")}
