"""The shipped profiles, other velocity types, namespaces and simulated time."""

import time

import pytest
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist, TwistStamped
from ros.graph import until
from ros.robot.rig import RealRig, Rig, course
from rosgraph_msgs.msg import Clock

from pps_ros import robot_messages as messages
from pps_ros.driving.geometry import STILL, Pose2D

STEP = course("..", (0, 0, 0), (1, 0, 0), cell=0.2, x=-0.1, y=-0.1)


@pytest.mark.parametrize("profile", ["turtlebot3", "turtlebot4"])
def test_a_turtlebot_profile_drives_a_stamped_base(graph, profile):
    rig = RealRig(graph, kind=TwistStamped).start(profile, base={"stamped": True})
    rig.reset()
    assert rig.send(STEP).result().reason == "finished"
    assert rig.truth.distance(Pose2D(0.2)) < 0.05


def test_the_nav2_profile_feeds_the_collision_monitor_once_it_is_localised(graph):
    rig = RealRig(graph, cmd_vel="cmd_vel_smoothed")
    rig.start("nav2", base={"remap": ["__ns:=/", "cmd_vel:=cmd_vel_smoothed"]})
    assert "not localised" in rig.arm().message
    assert rig.send(STEP).result().reason == "not localised"
    rig.reset()
    assert rig.send(STEP).result().reason == "finished"
    assert not graph.node.count_publishers("/cmd_vel")


def test_a_subscriber_of_the_other_type_is_reported(graph):
    reports = graph.listen(DiagnosticArray, "/diagnostics")
    graph.listen(TwistStamped, "/cmd_vel")
    driver = graph.start("driver", config=["robots/real.yaml"])
    mend = "takes TwistStamped, but the driver sends Twist; set the parameter stamped to true"
    until(lambda: mend in driver.output and reports and mend in reports[-1].status[0].message)


def test_a_bad_parameter_is_one_line(graph):
    driver = graph.start("driver", max_speed=-1.0)
    assert driver.wait(60) == 1
    assert "max_speed: expected a number, at least 0.01" in driver.output
    assert "Traceback" not in driver.output


def test_in_a_namespace_on_simulated_time_a_paused_clock_stops_it(graph):
    ticks, now, running = graph.node.create_publisher(Clock, "/clock", 10), [100.0], [True]

    def tick():
        now[0] += 0.01 * running[0]
        ticks.publish(Clock(clock=messages.header(now[0], "").stamp))

    graph.node.create_timer(0.02, tick)  # half of real time
    options = {"config": ["robots/sim.yaml"], "remap": ["__ns:=/lab/two"], "use_sim_time": True}
    rig = Rig(graph, "/lab/two", "/lab/two", Twist)
    graph.start("sim_robot", **options)
    graph.start("driver", max_speed=0.5, **options)
    until(lambda: rig.ready().status.phase == "idle")
    assert rig.send(STEP).result().reason == "finished"
    assert messages.seconds(rig.status.pose.header.stamp) < time.time() / 2

    goal = rig.send(course("." * 40, *((column, 0) for column in range(40)), x=-0.05, y=-0.25))
    rig.moving()
    running[0] = False
    assert goal.result().reason == "stale pose"
    until(lambda: rig.commands[-1][1] == STILL)
