"""The pose from /tf: the lookup alone, and a namespaced robot with no amcl_pose over DDS."""

import math
import signal
import time
from functools import partial

import numpy as np
import pytest
from geometry_msgs.msg import TransformStamped
from hypothesis import given, settings
from hypothesis import strategies as st
from ros.graph import until
from ros.robot.bench import Bench
from ros.robot.rig import PATIENT, REAL, Rig, trip
from scipy.spatial.transform import Rotation
from tf2_msgs.msg import TFMessage

from pps_core.maps.transforms import Link, Transforms
from pps_ros import robot_messages as messages
from pps_ros.driving import safety
from pps_ros.driving.geometry import Pose2D
from pps_ros.driving.reasons import Ending
from pps_ros.driving.settings import Settings
from pps_ros.node import LATCHED


def link(parent, pose, *times):
    return Link(parent, (pose.x, pose.y, 0.1), Rotation.from_euler("z", pose.yaw).as_quat(), *times)


def transform(parent, child, pose):
    one = TransformStamped(header=messages.header(time.time(), parent), child_frame_id=child)
    one.transform.translation.x, one.transform.translation.y = pose.x, pose.y
    one.transform.rotation = messages.to_pose(pose).orientation
    return TFMessage(transforms=[one])


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 10_000))
def test_a_lookup_agrees_with_planar_geometry_between_any_two_frames(seed):
    rng, transforms, in_root = np.random.default_rng(seed), Transforms(), [Pose2D()]
    for frame in range(1, 7):
        parent, pose = rng.integers(frame), Pose2D(*rng.uniform(-3, 3, 3))
        transforms.hear(f"f{frame}", link(f"/f{parent}", pose))
        in_root.append(in_root[parent].then(pose))
    a, b = rng.integers(7, size=2)
    error = Pose2D(*transforms.lookup(f"f{a}", f"f{b}").pose).sees(in_root[a].sees(in_root[b]))
    assert abs(error.x) + abs(error.y) + abs(error.yaw) < 1e-9


def test_loops_and_broken_links_lead_nowhere():
    transforms = Transforms()
    transforms.hear("a", link("b", Pose2D()))
    transforms.hear("b", link("a", Pose2D()))
    transforms.hear("c", link("map", Pose2D(math.nan)))
    transforms.hear("d", Link("map", (0, 0, 0), (0, 0, 0, 0)))
    assert [transforms.lookup("map", frame) for frame in "abcde"] == [None] * 5


def test_transforms_overrule_a_latched_pose_and_must_stay_fresh():
    bench, transforms = Bench(), Transforms()
    tracker, now = bench.pilot.tracker, bench.now
    transforms.hear("odom", link("map", Pose2D(5.0, 1.0), now + 1, now - 1))  # dated ahead
    transforms.hear("base_footprint", link("odom", Pose2D(), now, now))
    transforms.hear("base_link", link("base_footprint", Pose2D(0.1)))
    chain = transforms.lookup("map", "base_link")
    assert (chain.stamp, chain.heard_at) == (now, now - 1)
    tracker.transform(chain, now)
    tracker.fix(now + 0.1, Pose2D(5.35, 1.0, 0.19))
    assert tracker.localised and tracker.pose == Pose2D(5.1, 1.0)
    bench.wait(0.1)
    assert bench.perform(trip((5.1, 1), (9, 1))) == "not localised"


@pytest.mark.parametrize(("roll", "stops"), [(0, False), (math.pi, True)])
def test_a_laser_is_placed_by_its_transform_even_upside_down(roll, stops):
    transforms, turn = Transforms(), Rotation.from_euler("xz", (roll, math.pi / 2)).as_quat()
    transforms.hear("laser", Link("base_link", (-0.04, 0, 0.2), turn))
    mount = transforms.lookup("base_link", "laser")
    scan = safety.Scan(np.array([0.4]), np.array([math.pi / 2]), 0.0, mount)
    try:
        safety.check_scan(scan, Pose2D(0.3), Settings())
    except Ending:
        assert stops
    else:
        assert not stops


@pytest.mark.parametrize("odometry", ["/odom", ""])
def test_one_parameter_finds_a_namespaced_robot_that_only_transforms_localise(graph, odometry):
    rig, offset = Rig(graph, base="/r1"), Pose2D(3.0, 2.0, math.pi / 2)
    graph.start("sim_robot", remap=["__ns:=/r1"], rate=25.0)
    graph.start("driver", config=REAL, robot_namespace="r1", odom_topic=odometry, **PATIENT)
    static = graph.publisher(TFMessage, "/r1/tf_static", LATCHED)
    static.publish(transform("base_footprint", "base_link", Pose2D()))
    moving = graph.publisher(TFMessage, "/r1/tf")
    until(lambda: rig.truths)
    every = partial(graph.node.create_timer, 0.05)
    every(lambda: moving.publish(transform("odom", "base_footprint", rig.truth)))
    reply = rig.ready().arm().message
    assert "no localiser" in reply and "does not check for obstacles" in reply
    assert "no localiser" in rig.status.detail

    every(lambda: moving.publish(transform("map", "odom", offset)))
    until(lambda: messages.from_pose(rig.status.pose.pose).distance(offset) < 1e-6)
    assert "no localiser" not in rig.arm().message
    assert rig.send(trip((3, 2), (3, 2.3))).result().reason == "finished"
    assert rig.truth.distance(Pose2D(0.3)) < 0.05
    ours = graph.node.get_subscriber_names_and_types_by_node("driver", "/pps")
    assert all(name.startswith(("/r1/", "/pps/")) for name, _ in ours)


def test_a_busy_driver_finds_the_bases_link_among_many_others(graph):
    rig = Rig(graph, base="")
    driver = graph.start("driver", config=REAL, odom_topic="", **PATIENT)
    moving = graph.publisher(TFMessage, "/tf", 100)
    until(lambda: moving.publish(transform("odom", "base_link", Pose2D())) or rig.status.located)

    def finds(x):
        driver.send_signal(signal.SIGSTOP)
        moving.publish(transform("odom", "base_link", Pose2D(x)))
        for wheel in range(30):
            moving.publish(transform("base_link", f"wheel_{wheel}", Pose2D()))
        driver.send_signal(signal.SIGCONT)
        return any(rig.status.pose.pose.position.x == x for _ in range(50))

    assert any(map(finds, (0.1, 0.15, 0.2)))  # DDS itself may drop a burst for a stopped process
