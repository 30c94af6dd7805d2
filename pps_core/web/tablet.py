"""The routes that participants can reach. None tells of another session, or arms a robot."""

from aiohttp import web

from pps_core.web import media
from pps_core.web.application import STATIC, application, reply
from pps_core.web.backend import Backend
from pps_core.web.bodies import Body, read_answer, read_join, read_token
from pps_core.web.throttle import Throttle


def tablet_app(backend: Backend) -> web.Application:
    throttle = Throttle()
    routes = web.RouteTableDef()

    @routes.get("/api/study")
    async def welcome(request: web.Request) -> web.Response:
        return reply(await backend.welcome())

    @routes.get("/api/floors/{task:.+}")
    async def floor(request: web.Request) -> web.Response:
        return reply(await backend.floor(Body(request.match_info).text("task")))

    @routes.get(media.ROUTE)
    async def picture(request: web.Request) -> web.StreamResponse:
        return await media.send(backend, request)

    @routes.post("/api/sessions")
    async def start(request: web.Request) -> web.Response:
        join = await read_join(request)
        throttle.check(request.remote or "", join)
        token, step = await backend.start(join)
        throttle.remember(join)
        return reply({"token": token, "step": step})

    @routes.get("/api/step")
    async def step(request: web.Request) -> web.Response:
        return reply(await backend.step(read_token(request)))

    @routes.post("/api/answers")
    async def answer(request: web.Request) -> web.Response:
        return reply(await backend.answer(read_token(request), await read_answer(request)))

    @routes.post("/api/stop")
    async def stop(request: web.Request) -> web.Response:
        await backend.stop(read_token(request))
        return reply({})

    app = application(STATIC / "index.html")
    app.add_routes(routes)
    return app
