"""Places, poses, paths and floors as ROS's standard messages, which any node understands."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from geometry_msgs.msg import Point, PoseStamped, Quaternion
from geometry_msgs.msg import Pose as MapPose
from nav_msgs.msg import OccupancyGrid, Path
from std_msgs.msg import Header

from pps_core.scene import Floor, Frame, Place, to_mask

MAP = "map"  # the frame of every floor


def points_message(places: Iterable[Sequence[float]]) -> list[Point]:
    return [Point(x=float(x), y=float(y)) for x, y in places]


def read_points(points: Iterable[Point]) -> tuple[Place, ...]:
    return tuple((point.x, point.y) for point in points)


def pose_message(x: float, y: float, yaw: float = 0.0, z: float = 0.0) -> MapPose:
    return MapPose(
        position=Point(x=float(x), y=float(y), z=float(z)),
        orientation=Quaternion(z=math.sin(yaw / 2), w=math.cos(yaw / 2)),
    )


def read_pose(pose: MapPose) -> tuple[float, float, float]:
    """x, y and yaw, also of a pose that is tilted or whose quaternion is not of unit length."""
    q = pose.orientation
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), q.w**2 + q.x**2 - q.y**2 - q.z**2)
    return pose.position.x, pose.position.y, yaw


def path_message(header: Header, floor: Floor, frames: Sequence[Frame]) -> Path:
    """One pose for each frame. A robot with no heading faces the way that it last moved."""
    places = [frame.robot for frame in frames if frame.robot is not None]
    path, heading = Path(header=header), 0.0
    for last, place in zip(places[:1] + places, places, strict=False):
        if place.heading is not None:
            heading = math.radians(place.heading)
        elif place != last:
            heading = math.atan2(place.row - last.row, place.column - last.column)
        pose = pose_message(*floor.to_map(place.column, place.row), floor.yaw + heading)
        path.poses.append(PoseStamped(header=header, pose=pose))
    return path


def route_message(header: Header, route: Sequence[Sequence[float]]) -> Path:
    """One pose for each place, facing the next. The last faces as the one before it."""
    yaws = [math.atan2(b[1] - a[1], b[0] - a[0]) for a, b in pairwise(route)] or [0.0]
    poses = [
        PoseStamped(header=header, pose=pose_message(x, y, yaw))
        for (x, y), yaw in zip(route, [*yaws, yaws[-1]], strict=False)
    ]
    return Path(header=header, poses=poses)


def map_message(header: Header, floor: Floor) -> OccupancyGrid:
    """The solid and unknown cells. Keep-out zones are part of the policy, so they are left free."""
    grid = OccupancyGrid(header=header)
    grid.info.map_load_time = header.stamp
    grid.info.resolution = float(floor.cell)
    grid.info.width, grid.info.height = int(floor.columns), int(floor.rows)
    grid.info.origin = pose_message(floor.x, floor.y, floor.yaw)
    cells = 100 * floor.solid().astype(np.int8)
    unknown = (box for area in floor.areas if area.kind == "unknown" for box in area.boxes)
    cells[to_mask(unknown, cells.shape)] = -1
    grid.data.frombytes(cells.tobytes())
    return grid
