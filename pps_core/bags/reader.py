"""Streams the few topics of a rosbag2 that tell where a robot went. It needs `rosbags`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from pps_core.errors import InputError
from pps_core.files.text import some

TOPICS = {  # in any namespace
    "tf": "tf2_msgs/msg/TFMessage",
    "tf_static": "tf2_msgs/msg/TFMessage",
    "amcl_pose": "geometry_msgs/msg/PoseWithCovarianceStamped",
    "plan": "nav_msgs/msg/Path",
    "map": "nav_msgs/msg/OccupancyGrid",
}
STORAGES = ".mcap", ".db3"
LATCHED = "map", "tf_static"  # sent once, and so only in the first piece of a recording
RESET = 10**9  # nanoseconds by which a topic's time must go back, to have been reset
ZSTD = bytes.fromhex("28b52ffd")


@dataclass(frozen=True)
class Bag:
    """A folder, or a file that has none. `pieces` names the folder's files to read, if not all."""

    path: Path
    pieces: frozenset[str] = frozenset()


def bags_of(paths: Iterable[Path]) -> list[Bag]:
    """The files that one `metadata.yaml` lists are one recording, and it tells how to read them."""
    given: dict[Path, tuple[Path, set[str]]] = {}
    for path in paths:
        whole, piece = path, ""
        with suppress(OSError, ValueError):
            if path.is_file() and path.name in path.with_name("metadata.yaml").read_text():
                whole, piece = path.parent, path.name.removesuffix(".zstd")
        if path.name == "metadata.yaml":
            whole, piece = path.parent, ""
        given.setdefault(whole.resolve(), (whole, set()))[1].add(piece)
    return [Bag(path, frozenset(() if "" in names else names)) for path, names in given.values()]


def messages(bag: Bag) -> Iterator[tuple[str, str, float, Any]]:
    """The namespace, the key of TOPICS, the second since the start, and the message.

    Where the recorder's clock goes back, the seconds count on.
    """
    try:
        from rosbags.rosbag2 import Reader
        from rosbags.typesys import Stores, get_typestore
    except ImportError:
        raise InputError("reading a recording needs rosbags: pip install rosbags") from None
    _check_layout(bag.path)
    types = get_typestore(Stores.ROS2_HUMBLE)  # these messages are the same in later releases
    try:
        with Reader(bag.path) as opened:
            filled = [one for one in opened.connections if one.msgcount]
            wanted = [one for one in filled if TOPICS.get(one.topic.split("/")[-1]) == one.msgtype]
            if all(one.topic.endswith(LATCHED) for one in wanted):
                held = some(sorted({one.topic for one in filled}), 8) or "no messages"
                raise InputError(f"it has no /tf, /amcl_pose or /plan, but {held}; record those")
            _arrange(getattr(opened.storage, "storages", [opened.storage]), wanted, bag.pieces)
            total, began = sum(one.msgcount for one in wanted), opened.start_time
            stream = tqdm(opened.messages(wanted), bag.path.name, total, leave=False, disable=None)
            before = began
            for connection, time, raw in stream:
                if raw[:4] == ZSTD:
                    raise InputError(
                        "its messages are compressed; give its folder, with the metadata.yaml"
                    )
                if time < before - RESET:
                    began -= before - time
                before = time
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


def _arrange(files: list[Any], wanted: list[Any], pieces: frozenset[str]) -> None:
    """Choose what rosbags reads of each file, and in which order.

    It sorts by time, which would shuffle together the runs before and after a simulator's reset.
    """
    topics = {one.topic for one in wanted}
    for file in files:
        if pieces and file.path.name not in pieces:
            file.connections = [one for one in file.connections if one.topic.endswith(LATCHED)]
        latest: dict[int, int] = {}
        own = [one for one in file.connections if one.topic in topics]
        for connection, time, _ in _as_written(file, own) if own else ():
            if time < latest.get(connection.id, time) - RESET:
                file.messages = partial(_as_written, file)
                break
            latest[connection.id] = time


def _as_written(file: Any, connections: list[Any], *_: Any) -> Iterator[tuple[Any, int, bytes]]:
    if file.path.suffix == ".mcap":
        return file.messages_scan(connections)
    known = {one.id: one for one in connections}
    rows = file.dbconn.execute(
        "SELECT topic_id, timestamp, data FROM messages"
        f" WHERE topic_id IN ({','.join(map(str, known))}) ORDER BY id"
    )
    return ((known[topic], time, data) for topic, time, data in rows)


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
    inside = some(sorted(str(file.parent) for file in path.glob("*/metadata.yaml")))
    fix = inside or "the folder that `ros2 bag record` wrote, or its .mcap or .db3 file"
    raise InputError(f"this is no rosbag2 recording; give {fix}")
