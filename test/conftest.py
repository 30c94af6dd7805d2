import functools
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))  # Ubuntu 22.04's pytest has no `pythonpath`
pytest.register_assert_rewrite("serving", "crashing")

from serving import Server  # noqa: E402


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
