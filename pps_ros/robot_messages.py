"""Between ROS and the values of `pps_ros.driving`: messages in both directions, and parameters."""

from array import array
from dataclasses import fields
from typing import Any, TypeVar

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Pose, PoseStamped, Twist, TwistStamped, Vector3
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header

from pps_core import scene
from pps_core.errors import InputError
from pps_core.maps.transforms import Chain
from pps_interfaces.action import Demonstrate
from pps_interfaces.msg import Waypoint
from pps_ros.driving.geometry import Pose2D, Velocity
from pps_ros.driving.plan import GridCourse
from pps_ros.driving.safety import Scan
from pps_ros.driving.settings import BaseSettings, Settings
from pps_ros.driving.trip import RouteCourse
from pps_ros.map_messages import MAP, points_message, pose_message, read_points, read_pose
from pps_ros.node import Node

Declared = TypeVar("Declared", Settings, BaseSettings)


def declare(node: Node, kind: type[Declared]) -> Declared:
    """Declare each field of `kind` as a parameter, and return their values."""
    declared: tuple[Any, ...] = fields(kind)
    return kind(*(node.parameter(f.name, f.default, **f.metadata) for f in declared))


def clock(node: Node) -> float:
    """ROS time, in seconds."""
    return node.get_clock().now().nanoseconds / 1e9


def seconds(stamp: Time) -> float:
    return stamp.sec + stamp.nanosec / 1e9


def header(at: float, frame: str) -> Header:
    return Header(stamp=Time(sec=int(at), nanosec=int(at % 1 * 1e9)), frame_id=frame)


def from_pose(pose: Pose) -> Pose2D:
    return Pose2D(*read_pose(pose))


def to_pose(pose: Pose2D) -> Pose:
    return pose_message(pose.x, pose.y, pose.yaw)


def in_map(pose: Pose2D, at: float) -> PoseStamped:
    return PoseStamped(header=header(at, MAP), pose=to_pose(pose))


def from_twist(message: Twist | TwistStamped) -> Velocity:
    twist = message.twist if isinstance(message, TwistStamped) else message
    return Velocity(twist.linear.x, twist.angular.z)


def to_twist(velocity: Velocity) -> Twist:
    return Twist(linear=Vector3(x=velocity.linear), angular=Vector3(z=velocity.angular))


def from_scan(
    message: LaserScan, min_range: float, measured_at: float, mount: Chain | None
) -> Scan:
    """By REP 117, -inf is something too close to measure, and NaN and +inf are nothing."""
    ranges = np.array(message.ranges, dtype=float)
    angles = message.angle_min + message.angle_increment * np.arange(len(ranges))
    nearest = max(message.range_min, min_range, 1e-3)  # some lasers send 0 for no return
    ranges[np.isneginf(ranges)] = max(message.range_min, 1e-3)
    valid = np.isfinite(ranges + angles) & (ranges >= nearest)
    return Scan(ranges[valid], angles[valid], measured_at, mount)


def to_goal(course: GridCourse | RouteCourse) -> Demonstrate.Goal:
    goal, floor = Demonstrate.Goal(), course.floor
    goal.floor.header.frame_id = MAP
    info = goal.floor.info
    info.height, info.width = course.drivable.shape
    info.resolution, info.origin = float(floor.cell), to_pose(Pose2D(floor.x, floor.y, floor.yaw))
    goal.floor.data = array("b", np.where(course.drivable, 0, 100).astype(np.int8).tobytes())
    if isinstance(course, RouteCourse):
        goal.route, goal.paces = points_message(course.route.tolist()), course.paces.tolist()
        return goal
    goal.waypoints = [
        Waypoint(
            column=int(place.column),
            row=int(place.row),
            heading=Waypoint.NO_HEADING if place.heading is None else int(place.heading),
            pace=float(pace),
        )
        for place, pace in zip(course.waypoints, course.paces, strict=True)
    ]
    return goal


def from_goal(goal: Demonstrate.Goal) -> GridCourse | RouteCourse:
    """InputError if the goal is malformed."""
    grid, info = goal.floor, goal.floor.info
    if grid.header.frame_id not in ("", MAP):
        raise InputError(f"expected a floor in the frame {MAP!r}, got {grid.header.frame_id!r}")
    if len(grid.data) != info.width * info.height:
        raise InputError(f"expected {info.width} x {info.height} cells, got {len(grid.data)}")
    origin = from_pose(info.origin)
    floor = scene.Floor(
        info.width, info.height, cell=info.resolution, x=origin.x, y=origin.y, yaw=origin.yaw
    )
    drivable = np.asarray(grid.data).reshape(info.height, info.width) == 0
    if goal.route and goal.waypoints:
        raise InputError("expected waypoints or a route, got both")
    if goal.route:
        paces = np.array(goal.paces or [1.0] * len(goal.route), dtype=float)
        return RouteCourse(floor, drivable, np.array(read_points(goal.route)), paces)
    return GridCourse(
        floor,
        drivable,
        tuple(
            scene.Pose(w.column, w.row, None if w.heading == Waypoint.NO_HEADING else w.heading)
            for w in goal.waypoints
        ),
        tuple(waypoint.pace for waypoint in goal.waypoints),
    )


def nav2_error(result: Any) -> str:
    """The name of the error code in a result of Nav2's, in words. Humble gives none."""
    code = getattr(result, "error_code", 0)
    names = (name for name in dir(result) if name.isupper() and getattr(result, name) == code)
    return next(names, f"error {code}").lower().replace("_", " ") if code else ""
