import functools
import os
import sys
import tempfile
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))  # Ubuntu 22.04's pytest has no `pythonpath`
os.environ["XDG_CACHE_HOME"] = f"{tempfile.gettempdir()}/pps-tests-{os.getuid()}/cache"
os.environ["XDG_STATE_HOME"] = f"{tempfile.gettempdir()}/pps-tests-{os.getuid()}/state"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each server and node compiles all of PPS again
pytest.register_assert_rewrite("serving", "crashing")

from serving import Server  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: needs a browser, ROS or a server; `make quick` skips")


def pytest_collection_modifyitems(items):
    for item in items:
        served = {"browser", "serve", "shared_server"} & set(item.fixturenames)
        if served or {"browser", "ros"} & set(item.path.relative_to(Path(__file__).parent).parts):
            item.add_marker("slow")


def _servers(tmp_path_factory):
    servers = []

    def serve(study="quick", *options):
        servers.append(Server(tmp_path_factory.mktemp("server"), study, *options))
        return servers[-1].start()

    yield serve
    for server in servers:
        server.kill()


@pytest.fixture
def serve(tmp_path_factory):
    """`serve(study, *options)` starts the real `pps serve` on new data, until the test ends."""
    yield from _servers(tmp_path_factory)


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """`shared_server(study)` is one server a study, for tests that only add their own people."""
    for serve in _servers(tmp_path_factory):
        yield functools.cache(serve)


@pytest.fixture(scope="module")
def browser():
    from tablet import chromium  # only here, since `colcon test` has no Playwright

    with chromium() as browser:
        yield browser


@pytest.fixture
def open_tablet(browser):
    """`open_tablet(url, ...)` is a new Tablet. The test fails if a script of its page does."""
    from tablet import Tablet

    tablets = []

    def open_tablet(*arguments, **options):
        tablets.append(Tablet(browser, *arguments, **options))
        return tablets[-1]

    yield open_tablet
    for tablet in tablets:
        tablet.context.close()
    assert not [error for tablet in tablets for error in tablet.errors]
