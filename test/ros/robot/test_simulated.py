"""robot:=sim, as its configuration file sets it up."""

import math
import signal
from itertools import groupby

import pytest
from action_msgs.msg import GoalStatus
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Odometry
from ros.graph import Graph, until
from ros.robot.rig import Rig, course
from tf2_msgs.msg import TFMessage

from pps_ros import robot_messages as messages

ROOM = "..... .###. ....."
SIM = ["robots/sim.yaml"]


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with Graph(tmp_path_factory.mktemp("sim")) as graph:
        rig = Rig(graph)
        graph.start("driver", config=SIM)
        until(lambda: rig.statuses)  # the base comes late, and must not leave it disarmed
        graph.start("sim_robot", config=SIM)
        until(lambda: rig.ready().status.phase == "idle")
        yield rig


def test_an_outside_client_sees_announcement_travel_and_each_step(rig):
    steps = [(4, 1, 90), (4, 2, 90), (4, 2, 0), (3, 2, 0), (2, 2, 0), (2, 2, 0)]
    lesson = course(ROOM, *steps)
    goal = rig.send(lesson)
    assert goal.result().reason == "finished"
    assert goal.reply.result().status == GoalStatus.STATUS_SUCCEEDED
    phases = [phase for phase, _ in groupby(feedback.phase for feedback in goal.feedback)]
    assert phases == ["announcing", "travelling", "demonstrating"]
    reached = [feedback.step for feedback in goal.feedback]
    assert reached == sorted(reached) and reached[-1] >= 4
    error = lesson.pose(lesson.waypoints[-1]).sees(rig.truth)
    assert math.hypot(error.x, error.y) < 0.125 and abs(error.yaw) < math.radians(10)
    assert min(velocity.linear for _, velocity in rig.commands) < 0  # it reversed


def test_it_is_put_at_a_start_that_it_cannot_drive_to(rig):
    lesson = course(ROOM, (0, 0), (1, 0), x=-30.0, y=12.0, yaw=1.0)
    assert rig.send(lesson).result().reason == "finished"
    assert rig.truth.distance(lesson.pose(lesson.waypoints[-1])) < 0.125


def test_topics_and_frames_are_its_own(rig):
    node = rig.graph.node
    topics = [name for name, _ in node.get_topic_names_and_types() if not name.startswith("/pps/")]
    assert set(topics) <= {"/tf", "/diagnostics", "/rosout", "/parameter_events"}
    heard = rig.graph.listen(TFMessage, "/tf")
    transforms = until(lambda: heard)[-1].transforms
    links = [(link.header.frame_id, link.child_frame_id) for link in transforms]
    assert links == [("map", "pps/sim_odom"), ("pps/sim_odom", "pps/sim_base")]


def test_diagnostics_are_ok_when_it_is_ready(rig):
    reports = rig.graph.listen(DiagnosticArray, "/diagnostics")
    until(lambda: reports and reports[-1].status[0].message == "idle")
    assert reports[-1].status[0].level == reports[-1].status[0].OK


@pytest.mark.parametrize("options", [{"cmd_vel_topic": "/cmd_vel"}, {"remap": ["__ns:=/"]}])
def test_simulated_settings_never_reach_a_real_robots_topic(graph, options):
    driver = graph.start("driver", config=SIM, **options)
    assert driver.wait(60) == 1
    assert "may not use /cmd_vel" in driver.output and "Traceback" not in driver.output


def test_a_real_base_in_the_same_namespace_does_not_arm_it(graph):
    rig, driver = Rig(graph), graph.start("driver", config=SIM)
    odometry = graph.publisher(Odometry, "odom")
    message = Odometry(header=messages.header(0, "odom"), child_frame_id="base_link")
    until(lambda: odometry.publish(message) or rig.status.reason == "not simulated")
    assert {status.phase for status in rig.statuses} == {"disarmed"} and not rig.commands
    assert driver.end(signal.SIGTERM) == 0
