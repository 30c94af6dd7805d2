"""A training and its console under sub-paths of one address, behind a reverse proxy."""

from collections import Counter

import aiohttp
import pytest
from aiohttp import web
from crews import write_site
from playwright.sync_api import expect

from pps_core.web.hosting import hosted, listen

PASSED_ON = "Authorization", "Content-Type", "Content-Security-Policy"


def proxy(upstreams, strays):
    """Takes the first part off each path, and counts the requests that lack a known one."""

    def kept(headers):
        return {name: headers[name] for name in PASSED_ON if name in headers}

    async def forward(request):
        prefix, _, rest = request.raw_path[1:].partition("/")
        if prefix not in upstreams:
            strays[request.path] += 1
            raise web.HTTPNotFound
        options = {"headers": kept(request.headers), "data": await request.read() or None}
        async with aiohttp.request(request.method, upstreams[prefix] + rest, **options) as reply:
            body = await reply.read()
        return web.Response(body=body, status=reply.status, headers=kept(reply.headers))

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", forward)
    return app


@pytest.fixture
def lab(serve, tmp_path):
    """The proxy's address, and the server behind it."""
    upstreams, strays = {}, Counter()
    write_site(tmp_path)
    with listen("127.0.0.1", 0) as listener, hosted(proxy(upstreams, strays), listener):
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = serve(tmp_path / "study.yaml", "--public-url", f"{url}/study1")
        upstreams.update(study1=server.url, desk=server.console.url)
        yield url, server
    assert not strays


def test_the_console_its_codes_and_a_lesson_work_under_sub_paths(lab, open_tablet):
    url, server = lab
    server.console.call("/api/crew/import", b"ID,Name\n7,Zoe\n").ok()
    desk = open_tablet(f"{url}/desk/#{server.console.token}").page
    expect(desk.get_by_role("img", name=f"QR code of {url}/study1/", exact=True)).to_be_visible()
    desk.get_by_role("link", name="Crew").click()
    desk.get_by_role("button", name="Zoe").click()

    tablet = open_tablet(desk.locator("#worker .card a").get_attribute("href"))
    expect(tablet.main).to_have_attribute("data-kind", "notice")
    assert (tablet.ready(), tablet.page.url) == ("notice", f"{url}/study1/")
    tablet.button("Continue").tap()
    expect(tablet.main).to_have_attribute("data-kind", "route")

    desk.get_by_role("link", name="Back to the console").click()
    expect(desk.locator("#people")).to_contain_text("2. route")
