"""The shipped profiles, other velocity types, namespaces and simulated time."""

import time

import pytest
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist, TwistStamped
from ros.graph import until
from ros.robot.rig import RealRig, Rig, course
from rosgraph_msgs.msg import Clock
from std_srvs.srv import SetBool

from pps_ros import robot_messages as messages
from pps_ros.driving.geometry import STILL, Pose2D

STEP = course("..", (0, 0, 0), (1, 0, 0), cell=0.2, x=-0.1, y=-0.1)


@pytest.mark.parametrize("profile", ["turtlebot3", "turtlebot4", "turtlebot4_lite"])
def test_a_turtlebot_profile_drives_a_stamped_base(graph, profile):
    rig = RealRig(graph, kind=TwistStamped).start(profile, base={"stamped": True})
    rig.reset()
    assert rig.send(STEP).result().reason == "finished"
    assert rig.truth.distance(Pose2D(0.2)) < 0.05


def test_the_nav2_profile_feeds_the_collision_monitor_once_it_is_localised(graph):
    rig = RealRig(graph, cmd_vel="cmd_vel_smoothed")
    rig.start(
        "nav2",
        base={"remap": ["__ns:=/", "__node:=collision_monitor", "cmd_vel:=cmd_vel_smoothed"]},
    )
    assert "not localised" in rig.arm().message
    assert rig.send(STEP).result().reason == "not localised"
    rig.reset()
    rig.ranges = [0.15] * 4  # obstacles are left to the monitor
    assert rig.send(STEP).result().reason == "finished"
    assert not graph.node.count_publishers("/cmd_vel")


def test_the_nav2_profile_is_not_armed_while_nothing_takes_its_commands(graph):
    rig = RealRig(graph).start("nav2")
    reply = graph.call(SetBool, "arm", data=True)
    assert not reply.success and "profile:=nav2_humble" in reply.message
    until(lambda: rig.status.reason == "unguarded")


@pytest.mark.parametrize("profile", ["nav2_humble", "nav2"])
def test_with_no_collision_monitor_it_is_armed_only_with_a_laser_and_obeys_it(graph, profile):
    rig = RealRig(graph).start(profile, cmd_vel_topic="/cmd_vel")
    reply = graph.call(SetBool, "arm", data=True)
    assert not reply.success and "nothing would check for obstacles" in reply.message
    assert not rig.send(STEP).accepted
    rig.reset()
    rig.ranges = [0.3] * 4
    assert rig.send(STEP).result().reason == "obstacle"


def test_a_subscriber_of_the_other_type_is_reported(graph):
    reports = graph.listen(DiagnosticArray, "/diagnostics")
    graph.listen(TwistStamped, "/cmd_vel")
    driver = graph.start("driver", config=["robots/real.yaml"])
    fix = "takes TwistStamped, but the driver sends Twist; set the parameter stamped to true"
    until(lambda: fix in driver.output and reports and fix in reports[-1].status[0].message)


@pytest.mark.parametrize(
    ("parameter", "line"),
    [
        ({"max_speed": -1.0}, "max_speed: expected a number, at least 0.01"),
        ({"robot_namespace": "robot 1"}, "robot_namespace: expected a name like robot1"),
    ],
)
def test_a_bad_parameter_is_one_line(graph, parameter, line):
    driver = graph.start("driver", **parameter)
    assert driver.wait(60) == 1
    assert line in driver.output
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
