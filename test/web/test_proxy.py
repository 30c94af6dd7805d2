"""A training, its console and another study under paths of one address, behind nginx."""

import subprocess

import pytest
from crews import write_site
from playwright.sync_api import expect
from serving import wait_until

from pps_core.web.hosting import listen

CONFIG = """
daemon off; master_process off; pid pid; events {{}}
http {{
    access_log strays.log combined if=$stray;
    map $upstream_addr $stray {{ "" 1; default 0; }}
    {temporary}
    server {{ listen 127.0.0.1:{port}; {locations} }}
}}
"""


@pytest.fixture
def lab(serve, shared_server, tmp_path):
    """The proxy's address, and the training behind it."""
    write_site(tmp_path)
    quick = shared_server("quick")
    with listen("127.0.0.1", 0) as held:
        port = held.getsockname()[1]
        url = f"http://127.0.0.1:{port}"
        server = serve(tmp_path / "study.yaml", "--public-url", f"{url}/study1")
    paths = {"study1": server, "desk": server.console, "study2": quick}
    locations = (f"location /{path}/ {{ proxy_pass {to.url}; }}" for path, to in paths.items())
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    temporary = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
    text = CONFIG.format(port=port, locations=" ".join(locations), temporary=temporary)
    (tmp_path / "nginx.conf").write_text(text)
    command = ["/usr/sbin/nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "errors.log"]
    with subprocess.Popen(command) as nginx:
        wait_until((tmp_path / "pid").exists, "nginx to listen")
        yield url, server
        nginx.terminate()
    assert (tmp_path / "strays.log").read_text() == ""


def test_the_console_its_codes_and_a_lesson_work_under_sub_paths(lab, open_tablet):
    url, server = lab
    server.console.call("/api/crew/import", b"ID,Name\n7,Zoe\n").ok()
    desk = open_tablet(f"{url}/desk/#{server.console.token}").page
    expect(desk.get_by_role("img", name=f"QR code of {url}/study1/", exact=True)).to_be_visible()
    desk.get_by_role("link", name="Crew").click()
    desk.get_by_role("button", name="Zoe").click()

    desk.get_by_role("button", name="Show a card").click()
    tablet = open_tablet(desk.locator("#worker .card a").get_attribute("href"))
    tablet.page.get_by_label("Card code").fill(desk.locator("#worker .card code").inner_text())
    tablet.button("Start").tap()
    expect(tablet.main).to_have_attribute("data-kind", "notice")
    assert (tablet.ready(), tablet.page.url) == ("notice", f"{url}/study1/")
    tablet.button("Continue").tap()
    expect(tablet.main).to_have_attribute("data-kind", "route")

    desk.get_by_role("link", name="Back to the console").click()
    expect(desk.locator("#people")).to_contain_text("2. route")


def test_two_studies_under_one_host_keep_their_sessions_apart(lab, open_tablet):
    url, _ = lab
    tablet = open_tablet(f"{url}/study2/")
    assert tablet.join("proxied").play("question") == ["notice"]
    tablet.page.goto(f"{url}/study1/")
    assert tablet.ready() == "start"
    assert tablet.join("proxied").ready() == "notice"
    tablet.page.goto(f"{url}/study2/")
    assert tablet.ready() == "question"
