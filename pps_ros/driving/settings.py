"""The parameters of the driver and of the simulated base. Each field is a ROS parameter."""

import math
import re
from dataclasses import dataclass, field, replace
from typing import Any

from pps_core.errors import InputError


def _setting(default: Any, text: str, low: float = -math.inf, high: float = math.inf) -> Any:
    return field(default=default, metadata={"description": text, "low": low, "high": high})


@dataclass(frozen=True)
class Settings:
    """The defaults suit a small real robot next to a person."""

    simulated: bool = _setting(False, "Drive the simulated base, and arm once it is found")
    robot_namespace: str = _setting("", "Goes before each name below that starts with /")
    cmd_vel_topic: str = _setting("/cmd_vel", "Where velocity commands go")
    stamped: bool = _setting(False, "Send TwistStamped in place of Twist")
    odom_topic: str = _setting("/odom", "Odometry; empty to take it from the transforms")
    odom_frame: str = _setting("odom", "The frame of that odometry, if odom_topic is empty")
    tf_topic: str = _setting("/tf", "Transforms, with the static ones beside it; empty for none")
    pose_topic: str = _setting("/amcl_pose", "A localiser's pose, while no transform leads to map")
    initial_pose_topic: str = _setting("/initialpose", "A pose that is set by hand")
    scan_topic: str = _setting("/scan", "A LaserScan, obeyed once it is heard; empty for none")
    base_frame: str = _setting("base_link", "The robot's frame, in transforms and commands")
    monitor: str = _setting("", "A Collision Monitor's node; either it or the laser must watch")

    follow_path: str = _setting("", "Nav2's FollowPath action, to drive routes; empty for none")
    controller_id: str = _setting("", "Its controller, if it has several")
    goal_checker_id: str = _setting("", "Its goal checker, if it has several")
    progress_checker_id: str = _setting("", "Its progress checker, if it has several")
    path_handler_id: str = _setting("", "Its path handler, if it has several")
    controller_horizon: float = _setting(4.0, "Metres of path that it is given at a time", 2, 2000)
    controller_tolerance: float = _setting(0.75, "Metres by which it may leave the path", 0.1, 5)
    controller_timeout: float = _setting(15.0, "Seconds for which it may make no progress", 1, 300)

    rate: float = _setting(20.0, "Commands a second", 5, 200)
    max_speed: float = _setting(0.2, "m/s", 0.01, 5)
    max_acceleration: float = _setting(0.4, "m/s^2", 0.01, 50)
    max_turn: float = _setting(0.8, "rad/s", 0.05, 20)
    max_turn_acceleration: float = _setting(1.5, "rad/s^2", 0.05, 200)
    lag: float = _setting(0.35, "Seconds; twice the time from a command to its odometry", 0.02, 2)
    announce: float = _setting(2.0, "Seconds of notice before it moves", 0.1, 60)
    pause: float = _setting(1.5, "Seconds for a step that stays, and after travelling", 0, 60)
    approach: float = _setting(0.8, "Metres that it may drive to reach a free cell", 0, 5)

    pose_timeout: float = _setting(0.5, "Seconds after which odometry is stale", 0.05, 10)
    require_localisation: bool = _setting(False, "Refuse to move until a pose in the map has come")
    localiser_gap: float = _setting(0.0, "Metres allowed between such poses; 0 for any", 0, 100)
    transform_timeout: float = _setting(3.0, "Seconds after which a transform is stale", 0.2, 60)
    jump_distance: float = _setting(0.25, "Metres by which the pose may jump", 0.01, 5)
    jump_angle: float = _setting(0.5, "Radians by which the pose may jump", 0.01, math.pi)
    path_tolerance: float = _setting(0.2, "Metres by which it may leave its path", 0.1, 5)
    progress_timeout: float = _setting(3.0, "Seconds without progress", 0.2, 60)
    study_timeout: float = _setting(1.0, "Seconds without the study's heartbeat", 0.3, 30)

    require_scan: bool = _setting(False, "Refuse to move until a scan has come")
    scan_timeout: float = _setting(1.0, "Seconds after which a scan is stale", 0.05, 10)
    scan_x: float = _setting(0.0, "Metres from the base's centre forwards to the laser")
    scan_y: float = _setting(0.0, "Metres from the base's centre leftwards to the laser")
    scan_yaw: float = _setting(0.0, "Radians by which the laser is turned to the left")
    scan_min_range: float = _setting(0.0, "Metres within which returns are the robot's own", 0, 2)
    robot_radius: float = _setting(0.22, "Metres that are kept clear around its centre", 0.01, 5)
    clearance: float = _setting(0.3, "Metres that are kept clear beyond that, as it drives", 0, 10)

    def namespaced(self) -> "Settings":
        """With `robot_namespace` put before the robot's topics and action."""
        prefix = "/" + self.robot_namespace.strip("/")
        if prefix == "/":
            return self
        if not re.fullmatch(r"(/[A-Za-z_][A-Za-z0-9_]*)+", prefix):
            got = self.robot_namespace
            raise InputError(f"parameter robot_namespace: expected a name like robot1, got {got!r}")
        names = {
            key: prefix + name
            for key, name in vars(self).items()
            if key.endswith(("_topic", "follow_path")) and name.startswith("/")
        }
        return replace(self, **names)


@dataclass(frozen=True)
class BaseSettings:
    """The defaults are a base without faults."""

    rate: float = _setting(50.0, "Odometry messages a second", 5, 200)
    stamped: bool = _setting(False, "Take TwistStamped in place of Twist")
    x: float = _setting(0.0, "Where it starts in the map, in metres")
    y: float = _setting(0.0, "Where it starts in the map, in metres")
    yaw: float = _setting(0.0, "Where it faces at the start, in radians")
    command_timeout: float = _setting(0.5, "Seconds that a command holds; 0 for ever", 0, 60)
    slip: float = _setting(0.0, "The mean share of each wheel's way that is lost", 0, 0.5)
    odometry_noise: float = _setting(0.0, "The relative error of each wheel's count", 0, 1)
    delay: float = _setting(0.0, "Seconds added between a command and its odometry", 0, 5)
    drop: float = _setting(0.0, "The share of messages that are lost, in and out", 0, 1)
    localiser: bool = _setting(False, "Publish amcl_pose after motion, as AMCL does")
    localiser_noise: float = _setting(0.01, "Its standard deviation, in metres and radians", 0, 1)
    seed: int = _setting(0, "Of the faults")
