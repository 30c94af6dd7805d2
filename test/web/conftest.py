from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def small():
    """A study file of nine steps, with consent, typed text and two arms."""
    return Path(__file__).with_name("small.yaml")


@pytest.fixture
def server(shared_server, small):
    return shared_server(small)


@pytest.fixture
def person(server, request):
    """Someone new on the shared server, at their first question."""
    person = server.join(request.node.name[-100:])
    person.advance("question")
    return person
