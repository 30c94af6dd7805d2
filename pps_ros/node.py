"""What all nodes share: checked parameters, qualities of service, and a clean start and end."""

import math
import signal
import sys
import time
from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar

import rclpy
import rclpy.node
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions

from pps_core.errors import InputError, unknown

try:
    from tf2_msgs.msg import TFMessage as TFMessage
except ImportError:  # the ROS wheels have neither tf2 nor RViz
    TFMessage = None

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)  # the latest, also late
EVENTS = QoSProfile(depth=500)  # reliable, and never replayed to a late subscriber

KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}
Setting = TypeVar("Setting", bool, int, float, str)


class Node(rclpy.node.Node):
    """A node under the namespace `pps`, unless it is remapped."""

    SIGNALS: Collection[int] = signal.SIGINT, signal.SIGTERM  # which end it in good order

    def __init__(self, name: str) -> None:
        super().__init__(name, namespace="pps")

    def parameter(
        self,
        name: str,
        default: Setting,
        description: str,
        *,
        low: float = -math.inf,
        high: float = math.inf,
        choices: Sequence[str] = (),
    ) -> Setting:
        """Declare a read-only parameter of the default's type, and return its checked value."""
        kind: Any = type(default)
        expected = f"one of {', '.join(choices)}" if choices else KINDS[kind]
        expected += f", at least {low:g}" if low > -math.inf else ""
        expected += f", at most {high:g}" if high < math.inf else ""
        # ROS's own type check would refuse `1` for `1.0`, and would not say how to fix a mistake.
        descriptor = ParameterDescriptor(
            description=description,
            additional_constraints=expected,
            read_only=True,
            dynamic_typing=True,
        )
        value: Any = self.declare_parameter(name, default, descriptor).value
        if kind is float and type(value) is int:
            value = float(value)
        if kind is not type(value) or (
            kind in (int, float) and not (math.isfinite(value) and low <= value <= high)
        ):
            raise InputError(f"parameter {name}: expected {expected}, but got {value!r}")
        if choices and value not in choices:
            raise InputError(f"parameter {name}: {unknown('value', value, choices)}")
        return value

    def every(self, seconds: float, callback: Callable[[], None]) -> None:
        """A timer on the steady clock, which a paused /clock does not pause."""
        self.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def failed(self, error: Exception) -> None:
        """A callback has raised, perhaps on a bad message. The node goes on."""
        self.get_logger().error(f"dropped a message: {error!r}", throttle_duration_sec=1.0)

    def closing(self) -> float:
        """A signal has come. Return the seconds for which to go on spinning."""
        return 0.0


def run(make_node: Callable[[], Node]) -> None:
    """Spin a node on this thread until one of its SIGNALS. A user's mistake exits with one line."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        # rclpy's own handlers would shut ROS down before a closing node could publish.
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        node = make_node()
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")

    received: list[int] = []
    for number in node.SIGNALS:
        signal.signal(number, lambda number, _: received.append(number))
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    deadline = math.inf
    while time.monotonic() < deadline:
        try:
            executor.spin_once(timeout_sec=0.05)
        except Exception as error:
            node.failed(error)
        if received and deadline == math.inf:
            deadline = time.monotonic() + node.closing()
    executor.shutdown()
    node.destroy_node()
    rclpy.shutdown()
    # A terminal and `ros2 launch` may both signal, and Python drops its handlers as it exits.
    for number in node.SIGNALS:
        signal.signal(number, signal.SIG_IGN)
