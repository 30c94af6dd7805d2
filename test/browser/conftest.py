from pathlib import Path

import pytest
from staging import HALL, Stage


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
def stage(server, open_tablet):
    """`stage(step)` shows a hand-made step on the real page."""
    return lambda step, floor=HALL, **options: Stage(
        open_tablet(server.url, opened=False, **options), step, floor
    )


@pytest.fixture
def tablet_at(server, person, open_tablet):
    """`tablet_at(kind)` shows `person` their first step of that kind."""

    def tablet_at(kind, **options):
        person.advance(kind)
        return open_tablet(server.url, **options).take_over(person)

    return tablet_at
