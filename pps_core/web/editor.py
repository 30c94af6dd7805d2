"""The site editor's server. The page draws; every version of the task is read and checked here."""

import asyncio
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from pps_core.domains.concerns import Concern
from pps_core.domains.typos import typos
from pps_core.editor import Editor
from pps_core.editor.draft import Draft
from pps_core.editor.routes import RouteDraft
from pps_core.errors import Cause, InputError, Refusal
from pps_core.language.catalogue import SHIPPED
from pps_core.maps import lines
from pps_core.scene import ITEM_COLOURS
from pps_core.web.application import add_folder, application, reply
from pps_core.web.bodies import Body
from pps_core.web.private import hosted_privately

PAGE = Path(__file__).parent / "editor_page"

ACTIONS: dict[str, Callable[[Editor, Body], str | None]] = {
    "add": lambda editor, body: editor.add(body.text("kind"), body.mapping("values")),
    "change": lambda editor, body: editor.change(
        body.text("kind"), body.text("name"), body.mapping("values")
    ),
    "delete": lambda editor, body: editor.change(body.text("kind"), body.text("name"), None),
    "undo": lambda editor, body: editor.undo(),
    "redo": lambda editor, body: editor.redo(),
    "reload": lambda editor, body: editor.reload(),
    "save": lambda editor, body: editor.save(body.flag("masks", False), body.flag("copy", False)),
}


@contextmanager
def hosted_editor(editor: Editor, listener: socket.socket) -> Iterator[str]:
    """Serve the editor until the block ends, and give the link to print."""
    app = application(PAGE / "index.html")
    add_folder(app, "/editor/", PAGE)
    app.middlewares.append(_refusing)
    app.add_routes(_routes(editor))
    with hosted_privately(app, listener, "open the link that `pps edit` printed") as link:
        yield link


def _routes(editor: Editor) -> web.RouteTableDef:
    """Routes and warnings are worked out on one draft, beside the edits, which do not wait."""
    routes, editing = web.RouteTableDef(), asyncio.Lock()

    @routes.get("/api/site")
    async def site(request: web.Request) -> web.Response:
        async with editing:
            return reply({**_setting(editor), **_state(editor)})

    @routes.post(f"/api/{{action:{'|'.join(ACTIONS)}}}")
    async def act(request: web.Request) -> web.Response:
        body = await Body.of(request)
        async with editing:
            if body.integer("revision") != editor.revision:
                raise Refusal(Cause.CONFLICT, "the site was edited in another tab; try again")
            told = await asyncio.to_thread(ACTIONS[request.match_info["action"]], editor, body)
            return reply({**_state(editor), "told": told or ""})

    @routes.post("/api/preview")
    async def preview(request: web.Request) -> web.Response:
        masks = (await Body.of(request)).flag("masks", False)
        async with editing:
            effects = await asyncio.to_thread(editor.preview, masks)
            return reply({"effects": effects, "revision": editor.revision})

    @routes.get("/api/warnings")
    async def warnings(request: web.Request) -> web.Response:
        return reply(await asyncio.to_thread(_warnings, editor.draft))

    @routes.post("/api/route")
    async def route(request: web.Request) -> web.Response:
        body = await Body.of(request)
        line = await asyncio.to_thread(editor.draft.route, body.place("start"), body.place("goal"))
        return reply({"route": lines.as_places(line), "length": float(lines.length(line))})

    return routes


@web.middleware
async def _refusing(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except InputError as error:
        raise Refusal(Cause.INVALID, str(error)) from error
    except OSError as error:
        problem = f"nothing was saved: {error.strerror}; check the folder and its free space"
        raise Refusal(Cause.NOT_STORED, problem) from error


def _setting(editor: Editor) -> dict[str, Any]:
    """What no edit changes."""
    draft, path = editor.draft, editor.file.path
    catalogues = (file for folder in (SHIPPED, path.parent) for file in folder.glob("*.po"))
    return {
        "file": path.name,
        "floor": draft.floor,
        "lattice": draft.lattice,
        "metres": isinstance(draft, RouteDraft) or "map" in draft.document.data["floor"],
        "masks": isinstance(draft, RouteDraft),
        "rules": draft.rules,
        "icons": ITEM_COLOURS,
        "languages": sorted({file.stem for file in catalogues}),
    }


def _state(editor: Editor) -> dict[str, Any]:
    return {
        "revision": editor.revision,
        "things": [{**vars(thing), "label": thing.label} for thing in editor.draft.things()],
        "undo": bool(editor.past),
        "redo": bool(editor.future),
        "unsaved": editor.unsaved,
        "repainted": editor.repainted,
        "out_of_step": editor.out_of_step,
        "outdated": editor.file.changed(),
    }


def _warnings(draft: Draft) -> list[dict[str, str]]:
    """Each with the kind and name of the thing that it is about, if any."""
    try:
        found = draft.warnings()
    except InputError as error:
        found = [str(error)]
    found = [*typos(draft.document), *found]
    goals = [thing for thing in draft.things() if thing.kind == "goal"]
    names = {goal.label: goal.name for goal in goals} | {goal.name: goal.name for goal in goals}

    def placed(warning: str) -> dict[str, str]:
        if not isinstance(warning, Concern):
            return {}
        if warning.zone:
            return {"kind": "zone", "name": warning.zone}
        return {"kind": "goal", "name": names.get(warning.goal, "")}

    return [{"text": warning, **placed(warning)} for warning in found]
