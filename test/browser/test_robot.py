"""The page while a robot demonstrates. The test plays the robot; test/ros has the real driver."""

from contextlib import closing

import pytest
from playwright.sync_api import expect
from serving import wait_until
from tablet import PHONE

from pps_core.study.definition.loader import load_study
from pps_core.study.runtime.engine import Engine
from pps_core.study.runtime.robot import RobotStatus
from pps_core.web.backend import LocalBackend
from pps_core.web.hosting import hosted, listen
from pps_core.web.tablet import tablet_app

STUDY = """
delivery: robot
arms: {all: {method: paper}}
tasks: {site: navigation}
steps:
  - examples: {task: site, starts: [{at: [4, 4], facing: east}]}
"""


class Puppet:
    """A robot whose phase the test sets."""

    status = RobotStatus("idle")
    done = None

    def perform(self, layout, frames, done):
        self.status, self.done = RobotStatus("announcing"), done

    def stop(self, reason):
        self.status = RobotStatus("disarmed", reason)


@pytest.fixture
def study():
    return STUDY


@pytest.fixture
def engine(tmp_path, study):
    (tmp_path / "study.yaml").write_text(study)
    with closing(Engine(load_study(tmp_path / "study.yaml"), tmp_path, Puppet())) as engine:
        yield engine


@pytest.fixture
def tablet(engine, open_tablet):
    with listen("127.0.0.1", 0) as socket, hosted(tablet_app(LocalBackend(engine)), socket):
        tablet = open_tablet(f"http://127.0.0.1:{socket.getsockname()[1]}/").join("007")
        yield tablet
        tablet.page.close()


def test_screen_waits_for_the_robot_and_tells_its_phases(engine, tablet):
    status, action = tablet.page.get_by_role("status"), tablet.page.locator(".action")
    expect(status).to_contain_text("about to move")
    engine.robot.status = RobotStatus("travelling")
    expect(status).to_contain_text("This is not a demonstration")
    expect(action).to_contain_text("Get ready")
    expect(tablet.button("Replay")).to_be_disabled()
    assert not tablet.violations()

    engine.robot.status = RobotStatus("demonstrating")
    expect(action).to_contain_text("Step")
    expect(tablet.button("Continue")).to_be_disabled()

    engine.robot.done("")
    engine.tick()
    expect(status).to_contain_text("has finished")
    expect(tablet.button("Stop the robot")).to_be_hidden()
    assert tablet.play() == ["demonstration"]


def test_stop_reaches_the_robot_and_the_screen_takes_over(engine, tablet):
    tablet.page.set_viewport_size(PHONE)
    expect(tablet.button("Stop the robot")).to_be_in_viewport(ratio=1)
    tablet.button("Stop the robot").tap()
    wait_until(lambda: "stopped from the tablet" in engine.robot.status.reason, "the stop")
    engine.robot.done("stopped")
    engine.tick()
    expect(tablet.page.get_by_role("status")).to_contain_text("shown on screen instead")
    expect(tablet.page.locator(".action")).to_contain_text("Step")
    expect(tablet.button("Continue")).to_be_enabled()


def test_stop_that_cannot_get_through_says_so_and_is_repeated(engine, tablet):
    tablet.context.set_offline(True)
    tablet.button("Stop the robot").tap()
    expect(tablet.main.get_by_role("alert")).to_contain_text("emergency stop")
    tablet.context.set_offline(False)
    wait_until(lambda: engine.robot.status.phase == "disarmed", "the stop")


@pytest.mark.parametrize("study", [STUDY.replace("steps:", "steps:\n  - notice: {title: First}")])
def test_a_late_answer_starts_no_robot_for_someone_who_has_left(engine, tablet, study):
    tablet.ready()
    tablet.context.set_offline(True)
    tablet.button("Continue").tap()
    tablet.page.get_by_role("button", name="Not you?").tap()
    tablet.button("Hand over").tap()
    tablet.context.set_offline(False)
    while engine.robot.status.phase != "disarmed":
        tablet.page.wait_for_timeout(50)
    assert engine.robot.done and "stopped from the tablet" in engine.robot.status.reason


def test_heartbeat_goes_on_after_a_request_that_hangs(engine, tablet):
    held = []
    tablet.page.route(
        "**/api/step", lambda route: route.continue_() if held else held.append(route)
    )
    while not held:
        tablet.page.wait_for_timeout(50)
    engine.robot.status = RobotStatus("travelling")
    expect(tablet.page.get_by_role("status")).to_contain_text("going to its start")
