"""Writes rosbag2 recordings of a made-up robot, for tests and for benchmarks/compare.py."""

import heapq
import math

import numpy as np
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from pps_core.maps import lines

TYPES = get_typestore(Stores.ROS2_JAZZY)
EPOCH = 1_760_000_000
ODOM = 3.0, -2.0, 0.7  # the odometry's frame in the map: x, y and yaw


def make(kind, *fields):
    package, name = kind.split("/")
    return TYPES.types[f"{package}/msg/{name}"](*fields)


def header(second, frame):
    stamp = make("builtin_interfaces/Time", EPOCH + int(second), int(second % 1 * 1e9))
    return make("std_msgs/Header", stamp, frame)


def turn(yaw):
    return make("geometry_msgs/Quaternion", 0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2))


def pose(x, y):
    return make("geometry_msgs/Pose", make("geometry_msgs/Point", x, y, 0.0), turn(0))


def link(second, parent, child, x=0.0, y=0.0, yaw=0.0):
    moved = make("geometry_msgs/Transform", make("geometry_msgs/Vector3", x, y, 0.0), turn(yaw))
    one = make("geometry_msgs/TransformStamped", header(second, parent), child, moved)
    return make("tf2_msgs/TFMessage", [one])


def drive(routes, rest=4.0, rate=10, speed=lambda places: 0.5, noise=0.02):
    """(N, 3) second, x and y of a robot that rests before and after each route."""
    seconds, places = [0.0], [routes[0][0]]
    for route in routes:
        line = lines.divided(np.asarray(route, dtype=float), 0.1)
        left = seconds[-1] + rest
        seconds += [left - 1e-3, *(left + lines.running(lines.steps(line) / speed(line[1:])))]
        places += [places[-1], *line]
    at = np.arange(0, seconds[-1] + rest, 1 / rate)
    track = np.column_stack([np.interp(at, seconds, axis) for axis in np.transpose(places)])
    return np.column_stack([at, track + np.random.default_rng(0).normal(0, noise, track.shape)])


def tf(track, frames=("map", "odom", "base_footprint")):
    """With a localiser's link at every fifth place, unless the map's frame is None."""
    world, odom, base = frames
    cos, sin = math.cos(ODOM[2]), math.sin(ODOM[2])
    yield 0.0, "/tf_static", link(0, base, "laser", 0.1)
    for index, (second, x, y) in enumerate(track):
        if world and index % 5 == 0:
            yield second, "/tf", link(second + 1, world, odom, *ODOM)
        x, y = x - ODOM[0], y - ODOM[1]
        yield second, "/tf", link(second, odom, base, cos * x + sin * y, cos * y - sin * x, second)


def amcl(track, frame="map"):
    """Like AMCL, it is silent until the robot has moved a quarter of a metre."""
    last = (math.inf, math.inf)
    for second, *place in track:
        if math.dist(place, last) > 0.25:
            last = place
            spread = make("geometry_msgs/PoseWithCovariance", pose(*place), np.zeros(36))
            kind = "geometry_msgs/PoseWithCovarianceStamped"
            yield second, "/amcl_pose", make(kind, header(second, frame), spread)


def plans(routes, rest=4.0):
    """Like Nav2, it plans the rest of the way again every second, for a robot at 0.5 m/s."""
    began = 0.0
    for route in routes:
        line, began = lines.divided(np.asarray(route, dtype=float), 0.05), began + rest
        passed = lines.running(lines.steps(line)) / 0.5
        for second in np.arange(0, passed[-1]):
            head = header(began + second, "map")
            poses = [
                make("geometry_msgs/PoseStamped", head, pose(*p)) for p in line[passed >= second]
            ]
            yield began + second, "/plan", make("nav_msgs/Path", head, poses)
        began += passed[-1]


def scans(track, beams=360):
    ranges = np.random.default_rng(0).uniform(0.3, 12, beams).astype(np.float32)
    for second in np.arange(0, track[-1, 0], 0.1):
        fields = -math.pi, math.pi, math.tau / beams, 0.0, 0.1, 0.1, 12.0, ranges, ranges
        yield second, "/scan", make("sensor_msgs/LaserScan", header(second, "laser"), *fields)


def grid(site, shift=0.0):
    floor, head = site.floor, header(0, "map")
    size, origin = (floor.columns, floor.rows), pose(floor.x + shift, floor.y + shift)
    info = make("nav_msgs/MapMetaData", head.stamp, floor.cell, *size, origin)
    yield 0.0, "/map", make("nav_msgs/OccupancyGrid", head, info, site.occupancy.ravel())


def under(namespace, stream):
    return ((second, namespace + topic, message) for second, topic, message in stream)


def record(path, *streams, storage="mcap", compression=None):
    """Each stream gives (second, topic, message). One stream alone is written as it comes."""
    writer, topics = Writer(path, version=8, storage_plugin=StoragePlugin[storage.upper()]), {}
    if compression:
        writer.set_compression(CompressionMode[compression.upper()], CompressionFormat.ZSTD)
    with writer:
        for second, topic, message in heapq.merge(*streams, key=lambda entry: entry[0]):
            kind = message.__msgtype__
            if topic not in topics:
                topics[topic] = writer.add_connection(topic, kind, typestore=TYPES)
            raw = TYPES.serialize_cdr(message, kind)
            writer.write(topics[topic], EPOCH * 10**9 + round(second * 1e9), raw)
    return path
