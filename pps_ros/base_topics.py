"""The driver's side of a robot's own topics: velocity out; odometry, transforms and scans in."""

import time
from functools import partial
from itertools import islice
from typing import Any

from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header

from pps_core.errors import InputError
from pps_core.maps.transforms import Link, Transforms
from pps_ros import robot_messages as messages
from pps_ros.driving import base
from pps_ros.driving.geometry import Pose2D, Velocity
from pps_ros.driving.pilot import Pilot
from pps_ros.driving.settings import Settings
from pps_ros.map_messages import MAP
from pps_ros.node import LATCHED, Node, TFMessage

NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)  # matches any publisher
MOVING_LINKS = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
STATIC_LINKS = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class BaseTopics:
    """Feeds a pilot with what the robot senses, and sends the robot its commands."""

    def __init__(self, node: Node, pilot: Pilot, settings: Settings) -> None:
        self._node, self._pilot, self._settings = node, pilot, settings
        self._type = TwistStamped if settings.stamped else Twist
        self._topic = node.resolve_topic_name(settings.cmd_vel_topic)
        if settings.simulated:
            if self._topic != f"{node.get_namespace()}/cmd_vel":
                raise InputError(
                    f"a simulated robot starts armed, so it may not use {self._topic}; "
                    "give it a namespace, and leave cmd_vel_topic as `cmd_vel`"
                )
            self._places = node.create_publisher(PoseStamped, "sim_robot/place", 1)
        self._commands = node.create_publisher(self._type, self._topic, 10)
        self._listeners = 0
        if settings.odom_topic:
            node.create_subscription(Odometry, settings.odom_topic, self._on_odometry, NEWEST)
        # AMCL latches its pose and is silent at rest. Other localisers do not latch.
        for qos in (LATCHED, NEWEST):
            node.create_subscription(
                PoseWithCovarianceStamped, settings.pose_topic, self._on_fix, qos
            )
        node.create_subscription(
            PoseWithCovarianceStamped, settings.initial_pose_topic, self._on_initial_pose, NEWEST
        )
        if settings.scan_topic:
            node.create_subscription(LaserScan, settings.scan_topic, self._on_scan, NEWEST)
        self._transforms = Transforms()
        self._moving: Subscription | None = None
        if settings.tf_topic and TFMessage:
            topic, static = settings.tf_topic, partial(self._on_links, True)
            self._moving = node.create_subscription(TFMessage, topic, self._catch_up, MOVING_LINKS)
            node.create_subscription(TFMessage, f"{topic}_static", static, STATIC_LINKS)

    def locate(self) -> None:
        """Tell the pilot where the transforms place the robot, if they do."""
        self._catch_up()
        settings, tracker = self._settings, self._pilot.tracker
        if not settings.odom_topic:
            moved = self._transforms.lookup(settings.odom_frame, settings.base_frame)
            if moved and moved.stamp is not None:
                age = max(0.0, messages.clock(self._node) - moved.stamp)
                tracker.odometry(moved.stamp, Pose2D(*moved.pose), time.monotonic() - age)
        if chain := self._transforms.lookup(MAP, settings.base_frame):
            tracker.transform(chain, time.monotonic())

    def send(self, velocity: Velocity) -> None:
        command = messages.to_twist(velocity)
        if self._settings.stamped:
            header = messages.header(messages.clock(self._node), self._settings.base_frame)
            command = TwistStamped(header=header, twist=command)
        self._commands.publish(command)

    def has_new_listener(self) -> bool:
        """Whether the commands have gained a subscriber since this was last asked."""
        before, self._listeners = self._listeners, self._commands.get_subscription_count()
        return self._listeners > before

    def place(self, pose: Pose2D) -> None:
        """Have the simulated base put down at `pose`."""
        self._places.publish(messages.in_map(pose, messages.clock(self._node)))

    def complaint(self) -> str:
        """Why commands may not reach the base, which ROS itself would pass over in silence."""
        listeners = self._node.get_subscriptions_info_by_topic(self._topic)
        for listener in listeners:
            kind = listener.topic_type.rpartition("/")[2]
            if kind != self._type.__name__:
                fix = "false" if self._settings.stamped else "true"
                return (
                    f"a subscriber of {self._topic} takes {kind}, but the driver sends "
                    f"{self._type.__name__}; set the parameter stamped to {fix}"
                )
        fix = "; on Humble, use profile:=nav2_humble" if self._topic.endswith("_smoothed") else ""
        return "" if listeners else f"nothing subscribes to {self._topic}{fix}"

    def listeners(self) -> list[str]:
        """The names of the nodes that take the commands."""
        return [one.node_name for one in self._node.get_subscriptions_info_by_topic(self._topic)]

    def _times(self, header: Header) -> tuple[float, float]:
        """When a message was measured: in ROS time, and on the steady clock."""
        now = messages.clock(self._node)
        stamp = messages.seconds(header.stamp) or now
        return stamp, time.monotonic() - max(0.0, now - stamp)

    def _on_odometry(self, message: Odometry) -> None:
        stamp, measured_at = self._times(message.header)
        self._pilot.tracker.odometry(stamp, messages.from_pose(message.pose.pose), measured_at)
        self._pilot.meet_base(message.child_frame_id.endswith(base.FRAME), time.monotonic())

    def _catch_up(self, *taken: Any) -> None:
        """Hear all that waits on /tf. An executor takes one message at each turn, so on a busy
        computer other links would push the base's own out of the queue, time after time."""
        waiting = list(taken)
        if self._moving is not None:
            with self._moving.handle:
                take = partial(self._moving.handle.take_message, TFMessage, False)
                waiting += [message for message, _ in islice(iter(take, None), MOVING_LINKS.depth)]
        for message in waiting:
            self._on_links(False, message)

    def _on_links(self, static: bool, message: Any) -> None:
        for one in message.transforms:
            times = () if static else (self._times(one.header)[0], time.monotonic())
            self._transforms.hear(one.child_frame_id, Link.of(one, *times))

    def _on_fix(self, message: PoseWithCovarianceStamped) -> None:
        self._fix(message, self._times(message.header)[0])

    def _on_initial_pose(self, message: PoseWithCovarianceStamped) -> None:
        """It says where the robot is now, whatever the clock of the host that runs RViz."""
        self._fix(message, messages.clock(self._node))

    def _fix(self, message: PoseWithCovarianceStamped, stamp: float) -> None:
        if (frame := message.header.frame_id).lstrip("/") in ("", MAP):
            self._pilot.tracker.fix(stamp, messages.from_pose(message.pose.pose))
        else:
            text = f"ignored a pose in the frame {frame!r}; expected {MAP!r}"
            self._node.get_logger().warning(text, throttle_duration_sec=5.0)

    def _on_scan(self, message: LaserScan) -> None:
        measured_at = self._times(message.header)[1]
        settings, frame = self._settings, message.header.frame_id
        # A laser that claims the base's own frame tells nothing of where it is mounted.
        mount = self._transforms.lookup(settings.base_frame, frame)
        mount = None if frame == settings.base_frame else mount
        self._pilot.scan = messages.from_scan(message, settings.scan_min_range, measured_at, mount)
