"""A client of Nav2's planner server. It asks for paths between given places, so nothing moves."""

import math
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from action_msgs.msg import GoalStatus, GoalStatusArray
from rcl_interfaces.srv import GetParameters
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_msgs.msg import Header

from pps_core.errors import InputError, unknown
from pps_core.maps.lines import Floats
from pps_core.scene import Place
from pps_ros.map_messages import read_points, route_message
from pps_ros.node import LATCHED
from pps_ros.robot_messages import nav2_error

ACTION = "compute_path_to_pose"
NAVIGATORS = "navigate_to_pose", "navigate_through_poses"
UNDER_WAY = GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING
DISCOVERY = 1.0  # seconds for the robot's other names to be found, once its planner is


class PlannerLink:
    """Every wait ends after `timeout` seconds. `failures` counts why trips got no path."""

    def __init__(self, node: Node, frame: str, timeout: float) -> None:
        try:
            from nav2_msgs.action import ComputePathToPose
        except ImportError:
            raise InputError("nav2_msgs is not installed; install it, and source ROS") from None
        self._node, self._frame, self._timeout = node, frame.lstrip("/"), timeout
        self._action, self._name = ComputePathToPose, node.resolve_topic_name(ACTION)
        self._client = ActionClient(node, ComputePathToPose, ACTION)
        self._parameters = node.create_client(GetParameters, "planner_server/get_parameters")
        self._navigating: dict[str, bool] = {}
        for name in NAVIGATORS:
            heard = partial(self._on_status, name)
            node.create_subscription(GoalStatusArray, f"{name}/_action/status", heard, LATCHED)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(node)
        self._planner_id = ""
        self.failures: Counter[str] = Counter()

    def connect(self, planner_id: str) -> str:
        """Find the server and choose its plugin. Returns the plugin's name, for the report."""
        if not self._wait(self._client.server_is_ready, self._timeout):
            ending = f"/{ACTION}/_action/send_goal"
            served = (name for name, _ in self._node.get_service_names_and_types())
            others = {name.removesuffix(ending) or "/" for name in served if name.endswith(ending)}
            others.discard(self._node.get_namespace())
            fix = "start Nav2's planner server, and check ROS_DOMAIN_ID"
            fix = f"give --namespace {' or '.join(sorted(others))}" if others else fix
            raise InputError(f"nothing served {self._name} within {self._timeout:g} s; {fix}")
        self._wait(lambda: False, DISCOVERY)
        ids = list(getattr(self._parameter("planner_plugins"), "string_array_value", ()))
        if ids and planner_id and planner_id not in ids:
            raise InputError(unknown("planner id", planner_id, ids))
        if len(ids) > 1 and not planner_id:
            raise InputError(
                f"the server has several planners; give --planner-id {' or '.join(ids)}"
            )
        self._planner_id = planner_id or "".join(ids)
        plugin = getattr(self._parameter(f"{self._planner_id}.plugin"), "string_value", "")
        return plugin or self._planner_id or "planner_server"

    def route(self, start: Place, goal: Place) -> Floats | None:
        """(N, 2), or None if the planner finds no way. InputError if no trip could succeed."""
        if any(self._navigating.values()):
            raise InputError(
                "the robot is navigating, and a request would take the place of its own; ask while"
                " it has no goal"
            )
        first, last = route_message(Header(frame_id=self._frame), [start, goal]).poses
        request = self._action.Goal(
            start=first, goal=last, use_start=True, planner_id=self._planner_id
        )
        # DDS may lose the first reply to a new client.
        if (outcome := self._ask(request) or self._ask(request)) is None:
            raise InputError(
                f"{self._name} gave no answer within {self._timeout:g} s, twice; see its log, or"
                " raise --timeout"
            )
        return self._read(outcome.status, outcome.result)

    def _ask(self, request: Any) -> Any:
        """The outcome, or None. A request that is given up, as at Ctrl-C, is withdrawn."""
        reply, outcome = self._client.send_goal_async(request), None
        try:
            if not self._wait(reply.done, self._timeout):
                return None
            if not reply.result().accepted:
                raise InputError(f"{self._name} refused the request; is the planner server active?")
            outcome = reply.result().get_result_async()
            return outcome.result() if self._wait(outcome.done, self._timeout) else None
        finally:
            unanswered = outcome is None or not outcome.done()
            if unanswered and self._wait(reply.done, DISCOVERY) and reply.result().accepted:
                self._wait(reply.result().cancel_goal_async().done, DISCOVERY)

    def _read(self, status: int, result: Any) -> Floats | None:
        error, path = nav2_error(result), result.path
        if error == "invalid planner":
            raise InputError(
                f"the server has no planner {self._planner_id!r}; give one of its"
                " `planner_plugins` as --planner-id"
            )
        if error == "tf error":
            raise InputError(
                f"the planner knows no frame {self._frame!r}; give its costmap's `global_frame` as"
                " --map-frame"
            )
        if path.poses and (frame := path.header.frame_id.lstrip("/")) not in ("", self._frame):
            raise InputError(
                f"the planner answers in the frame {frame!r}, not {self._frame!r}; if the task's"
                " map is in that frame, give it as --map-frame"
            )
        line = np.array(read_points(one.pose.position for one in path.poses))
        if status == GoalStatus.STATUS_SUCCEEDED and len(line) > 1 and math.isfinite(line.sum()):
            return line
        self.failures[error or "no reason given"] += 1
        return None

    def _parameter(self, name: str) -> Any:
        """Of the server's node; None if that has another name than planner_server."""
        if not self._parameters.service_is_ready():
            return None
        reply = self._parameters.call_async(GetParameters.Request(names=[name]))
        answered = self._wait(reply.done, self._timeout)
        return next(iter(reply.result().values), None) if answered else None

    def _on_status(self, navigator: str, message: GoalStatusArray) -> None:
        self._navigating[navigator] = any(one.status in UNDER_WAY for one in message.status_list)

    def _wait(self, done: Callable[[], bool], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not done() and time.monotonic() < deadline:
            self._executor.spin_once(timeout_sec=0.05)
        return done()
