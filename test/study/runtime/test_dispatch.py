"""Who gets the robot, against a scripted one. test/ros/ has the same cases with the real driver."""

from dataclasses import replace

import pytest
from studies import study_from

from pps_core.study.records import Event
from pps_core.study.runtime.dispatch import TABLET_TIMEOUT, Dispatcher
from pps_core.study.runtime.protocol import Protocol
from pps_core.study.runtime.robot import NoRobot, RobotStatus


class ScriptedRobot(NoRobot):
    def __init__(self, simulated):
        self.status = RobotStatus("idle", simulated=simulated)
        self.runs, self.numbers = [], []

    def perform(self, layout, step, done):
        self.numbers.append(step.number)
        self.runs.append(done)

    def arm(self, armed):
        self.status = replace(self.status, phase="idle", armed_at=self.status.armed_at + 1)

    def stop(self, reason):
        self.status = replace(self.status, phase="disarmed", reason=reason)
        self.runs[-1](reason)


@pytest.fixture
def lab(tmp_path):
    def make(delivery, on_abort="screen", simulated=False):
        study = study_from(
            tmp_path,
            f"delivery: {delivery}\non_abort: {on_abort}\ntasks: {{t: training}}\n"
            "steps: [{demonstrations: {task: t, count: 1}}]",
        )
        robot, log = ScriptedRobot(simulated), []
        dispatcher = Dispatcher(study, robot, lambda _, *event: log.append(event) or True)
        return dispatcher, robot, Protocol(study, "all").present(0.0), log

    return make


@pytest.mark.parametrize(("delivery", "second"), [("robot", "waiting"), ("robot_if_free", "")])
def test_study_says_whether_others_wait_or_watch_the_screen(lab, delivery, second):
    dispatcher, robot, turn, _ = lab(delivery)
    dispatcher.book(1, turn, 0.0)
    dispatcher.book(2, turn, 0.0)
    assert (dispatcher.state(1), dispatcher.state(2), len(robot.runs)) == ("announcing", second, 1)
    robot.runs[0]("")
    dispatcher.tick(0.1)
    assert not dispatcher.with_robot(1, turn.step).busy
    assert dispatcher.delivery(1) == "robot"
    assert len(robot.runs) == (2 if second else 1)


def test_silent_tablet_stops_the_robot_and_the_screen_takes_over(lab):
    dispatcher, robot, turn, log = lab("robot")
    dispatcher.book(1, turn, 0.0)
    dispatcher.tick(TABLET_TIMEOUT - 0.1)
    assert robot.status.phase == "idle"
    dispatcher.tick(TABLET_TIMEOUT + 0.1)
    dispatcher.tick(TABLET_TIMEOUT + 0.2)
    assert log == [("started", ""), ("aborted", "tablet lost")]
    assert dispatcher.delivery(1) == "screen after abort"


def test_aborted_demonstration_is_repeated_only_after_arming(lab):
    dispatcher, robot, turn, _ = lab("robot", "repeat")
    dispatcher.book(1, turn, 0.0)
    robot.stop("obstacle")
    dispatcher.tick(0.1)
    assert (dispatcher.state(1), len(robot.runs)) == ("stopped", 1)
    robot.arm(True)
    dispatcher.tick(0.2)
    assert (dispatcher.state(1), len(robot.runs)) == ("announcing", 2)


@pytest.mark.parametrize("past", [[], [Event(0.0, 1, "started")]])
def test_restart_does_not_move_an_armed_robot(lab, past):
    dispatcher, robot, turn, _ = lab("robot", "repeat")
    dispatcher.restore(1, turn, past, 0.0)
    for now in (0.1, 0.2):
        dispatcher.tick(now)
    assert (dispatcher.state(1), robot.runs) == ("stopped", [])
    robot.arm(True)
    dispatcher.tick(0.3)
    assert len(robot.runs) == 1


def test_returning_to_the_queue_does_not_move_the_robot(lab):
    dispatcher, robot, turn, _ = lab("robot")
    dispatcher.book(1, turn, 0.0)
    dispatcher.book(2, turn, 0.0)
    robot.runs[0]("")
    dispatcher.tick(10.0)
    dispatcher.heartbeat(2, 11.0)
    for now in (11.0, 11.1):
        dispatcher.tick(now)
    assert (dispatcher.state(2), len(robot.runs)) == ("stopped", 1)
    dispatcher.skip(2)
    assert not dispatcher.with_robot(2, turn.step).busy


@pytest.mark.parametrize("simulated", [True, False])
def test_only_a_simulated_robot_follows_the_screen(lab, simulated):
    dispatcher, robot, turn, log = lab("screen", simulated=simulated)
    dispatcher.book(1, turn, 0.0)
    assert len(robot.runs) == simulated
    assert (dispatcher.with_robot(1, turn.step).busy, dispatcher.delivery(1)) == (False, "screen")
    assert log == []


def test_simulated_robot_catches_up_with_one_screen_until_it_is_stopped(lab):
    dispatcher, robot, turn, _ = lab("screen", simulated=True)
    for session, number in (1, 1), (2, 9), (1, 2), (1, 3), (1, 4):
        dispatcher.book(session, replace(turn, step=replace(turn.step, number=number)), 0.0)
    for now in (0.1, 0.2):
        robot.runs[-1]("")
        dispatcher.tick(now)
    robot.stop("stopped from the tablet")
    dispatcher.tick(0.3)
    robot.arm(True)
    dispatcher.tick(0.4)
    assert robot.numbers == [1, 2, 3]
