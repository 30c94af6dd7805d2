"""`pps serve` and `pps bots`, as their users meet them."""

import asyncio
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from aiohttp import web
from serving import TIMEOUT, assert_one_line, call, pps, wait_until

from pps_core.errors import InputError
from pps_core.web.addresses import banner, local_url, tablet_urls
from pps_core.web.application import add_folder
from pps_core.web.bots import Pace, make_bots, play_all
from pps_core.web.hosting import hosted, listen


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signal_ends_the_server_cleanly_with_a_request_half_sent(serve, number):
    server = serve()
    assert server.output.startswith("Study:   http://127.0.0.1:")
    assert "--host 0.0.0.0" in server.output
    banner = server.output
    with socket.create_connection(("127.0.0.1", server.port)) as tablet:
        tablet.sendall(b"POST /api/sessions HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{")
        server.join("someone")
        server.process.send_signal(number)
        assert server.process.wait(TIMEOUT) == 0
    assert server.output == banner


def test_port_in_use_is_one_line_and_leaves_no_folder(tmp_path):
    with listen("127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        assert_one_line(pps("serve", "quick", "--port", port, cwd=tmp_path), str(port), "--port")
    assert not list(tmp_path.iterdir())


def test_unknown_study_gets_the_valid_names(tmp_path):
    assert_one_line(pps("serve", "quik", "--port", 0, cwd=tmp_path), "'quik'", "quick")


def test_host_that_is_not_ours_is_explained():
    with pytest.raises(InputError, match="no address of this computer"):
        listen("203.0.113.1", 0)


def test_tablet_address_comes_from_settings_or_interfaces(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", None)
    assert tablet_urls("127.0.0.1", 80) == tablet_urls("localhost", 80) == []
    assert tablet_urls("10.1.2.3", 80) == ["http://10.1.2.3:80/"]
    assert tablet_urls("fd00::7", 80) == ["http://[fd00::7]:80/"]
    assert not any("//127." in url or "0.0.0.0" in url for url in tablet_urls("0.0.0.0", 80))
    assert (
        "https://lab.example/"
        in banner("127.0.0.1", 80, tablet_urls("127.0.0.1", 80, "https://lab.example/"))[1]
    )
    with pytest.raises(InputError, match="must start with http"):
        tablet_urls("127.0.0.1", 80, "lab.example")


def test_files_linked_by_a_symlink_install_are_served(tmp_path):
    (tmp_path / "source.js").write_text("export {};")
    (tmp_path / "install").mkdir()
    (tmp_path / "install/page.js").symlink_to(tmp_path / "source.js")
    app = web.Application()
    add_folder(app, "/static/", tmp_path / "install")
    with listen("127.0.0.1", 0) as listener, hosted(app, listener):
        reply = call(local_url(*listener.getsockname()), "/static/page.js")
    assert reply.body == b"export {};"
    assert reply.headers["Content-Type"].startswith("text/javascript")


@pytest.mark.parametrize("study", ["quick", "paper"])
def test_bots_finish_every_kind_of_step(shared_server, study):
    result = pps("bots", shared_server(study).url, "--count", 3)
    assert result.returncode == 0, result.stderr
    assert "3 of 3 bots finished" in result.stdout
    assert "p95" in result.stdout


def test_bots_outlast_a_restart(serve):
    server = serve()
    bots = make_bots(server.url, 3, 0, Pace(think=0.02, patience=TIMEOUT))
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(asyncio.run, play_all(bots))
        wait_until(lambda: any(bot.confirmed for bot in bots), "an answer")
        server.kill()
        server.start()
        playing.result()
    assert all(bot.finished for bot in bots)
    assert any(bot.retries for bot in bots)


def test_bots_fail_in_one_line_without_a_server():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        result = pps("bots", local_url(*silent.getsockname()), "--count", 2, "--patience", 0)
    assert_one_line(result, "2 of 2 bots did not finish", "no reply")
