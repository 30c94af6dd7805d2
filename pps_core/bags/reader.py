"""Streams the few topics of a rosbag2 that tell where a robot went. It needs `rosbags`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tqdm import tqdm

from pps_core.errors import InputError

TOPICS = {  # in any namespace
    "tf": "tf2_msgs/msg/TFMessage",
    "tf_static": "tf2_msgs/msg/TFMessage",
    "amcl_pose": "geometry_msgs/msg/PoseWithCovarianceStamped",
    "plan": "nav_msgs/msg/Path",
    "map": "nav_msgs/msg/OccupancyGrid",
}
STORAGES = ".mcap", ".db3"
LISTED = 8


def messages(path: Path) -> Iterator[tuple[str, str, float, Any]]:
    """The namespace, the key of TOPICS, the second since the start, and the message."""
    try:
        from rosbags.rosbag2 import Reader
        from rosbags.typesys import Stores, get_typestore
    except ImportError:
        raise InputError("reading a recording needs rosbags: pip install rosbags") from None
    _check_layout(path)
    types = get_typestore(Stores.ROS2_HUMBLE)  # these messages are the same in later releases
    try:
        with Reader(path) as bag:
            filled = [one for one in bag.connections if one.msgcount]
            wanted = [one for one in filled if TOPICS.get(one.topic.split("/")[-1]) == one.msgtype]
            if all(one.topic.endswith(("map", "tf_static")) for one in wanted):
                held = listed(sorted({one.topic for one in filled})) or "no messages"
                raise InputError(f"it has no /tf, /amcl_pose or /plan, but {held}; record those")
            total, began = sum(one.msgcount for one in wanted), bag.start_time
            stream = tqdm(bag.messages(wanted), path.name, total, leave=False, disable=None)
            for connection, time, raw in stream:
                namespace, _, name = connection.topic.rpartition("/")
                message = types.deserialize_cdr(raw, connection.msgtype)
                yield namespace, name, (time - began) / 1e9, message
    except (InputError, PermissionError):
        raise
    except Exception as error:  # each storage and each compression has errors of its own
        cause = " ".join(str(error).split()).rstrip(".") or type(error).__name__
        raise InputError(
            f"the recording is cut off or damaged ({cause:.200}); copy it again, or fix it with"
            " `mcap recover` or SQLite's `.recover`, and then `ros2 bag reindex`"
        ) from None


def listed(names: list[str]) -> str:
    return ", ".join(names[:LISTED]) + ", ..." * (len(names) > LISTED)


def _check_layout(path: Path) -> None:
    if not path.exists():
        raise InputError("there is no such recording")
    if path.suffix == ".bag" and path.is_file():
        raise InputError("this is a ROS 1 bag; convert it with `rosbags-convert`")
    if (path / "metadata.yaml").is_file() or (path.is_file() and path.suffix in STORAGES):
        return
    if any(file.suffix in STORAGES for file in path.glob("*")):
        raise InputError(
            "it has no metadata.yaml, so the recording was cut off or is still running; run"
            " `ros2 bag reindex` on it"
        )
    inside = listed(sorted(str(file.parent) for file in path.glob("*/metadata.yaml")))
    fix = inside or "the folder that `ros2 bag record` wrote, or its .mcap or .db3 file"
    raise InputError(f"this is no rosbag2 recording; give {fix}")
