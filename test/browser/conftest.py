from pathlib import Path

import pytest
from tablet import Tablet, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_tablet(browser):
    """`open_tablet(url, ...)` is a new Tablet. The test fails if a script of its page does."""
    tablets = []

    def open_tablet(*arguments, **options):
        tablets.append(Tablet(browser, *arguments, **options))
        return tablets[-1]

    yield open_tablet
    for tablet in tablets:
        tablet.context.close()
    assert not [error for tablet in tablets for error in tablet.errors]


@pytest.fixture(scope="session")
def every_step():
    return Path(__file__).with_name("every_step.yaml")


@pytest.fixture
def server(shared_server, every_step):
    return shared_server(every_step)


@pytest.fixture
def person(server, request):
    """Someone new on the shared server, who can be hurried to a step over HTTP."""
    return server.join(request.node.name[-100:])


@pytest.fixture
def tablet_at(server, person, open_tablet):
    """`tablet_at(kind)` shows `person` their first step of that kind."""

    def tablet_at(kind, **options):
        person.advance(kind)
        return open_tablet(server.url, **options).take_over(person)

    return tablet_at
