"""The installed `ask_planner`, against a stand-in for Nav2's planner server."""

import signal

import numpy as np
import pytest
import rclpy
import yaml
from action_msgs.msg import GoalStatus, GoalStatusArray
from nav2_msgs.action import ComputePathToPose
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.task import Future
from ros.graph import PATIENCE, until
from std_msgs.msg import Header

from pps_core import load_task
from pps_core.domains.routes.answer_file import answers_path, trips_to_ask
from pps_core.maps import lines
from pps_ros.map_messages import read_pose, route_message
from pps_ros.node import LATCHED

Result = ComputePathToPose.Result
DRAWING = "\n".join(["#" * 24, *["#" + "." * 22 + "#"] * 14, "#" * 24])


class StandIn:
    """Serves in the namespace /r1. `answer(start, goal)` gives a route, an error code or "hang"."""

    def __init__(self, graph, answer, plugins=(), frame="map", active=True):
        self.answer, self.frame, self.requests, self.cancelled = answer, frame, [], []
        self.node = rclpy.create_node("planner_server", namespace="r1", context=graph.context)
        if plugins:
            self.node.declare_parameter("planner_plugins", list(plugins))
            self.node.declare_parameter(f"{plugins[-1]}.plugin", "stand_in::Planner")
        ActionServer(
            self.node,
            ComputePathToPose,
            "compute_path_to_pose",
            self._plan,
            goal_callback=lambda _: GoalResponse.ACCEPT if active else GoalResponse.REJECT,
            cancel_callback=lambda goal: self.cancelled.append(goal) or CancelResponse.ACCEPT,
        )
        graph.executor.add_node(self.node)

    async def _plan(self, handle):
        self.requests.append(request := handle.request)
        answer = self.answer(*(read_pose(end.pose)[:2] for end in (request.start, request.goal)))
        if isinstance(answer, str):
            await Future()
        if isinstance(answer, int):
            handle.abort()
            return Result(error_code=answer)
        handle.succeed()
        return Result(path=route_message(Header(frame_id=self.frame), answer))


@pytest.fixture
def task(tmp_path):
    data = {"planner": "nav2", "floor": {"drawing": DRAWING}}
    (tmp_path / "task.yaml").write_text(yaml.safe_dump(data))
    return tmp_path / "task.yaml"


def bowed(start, goal, by=0.2):
    return np.array([start, np.add(start, goal) / 2 + by, goal])


def refusal(graph, task, *words):
    process = graph.start("ask_planner", task, *words)
    assert process.wait(PATIENCE) == 1 and not answers_path(task).exists()
    assert "Traceback" not in process.output
    return process.output


def test_its_answers_become_the_tasks_routes_and_nothing_else_is_sent(graph, task):
    trips = trips_to_ask(load_task(task))
    odd = {tuple(trips[0]): Result.NO_VALID_PATH, tuple(trips[1]): bowed(*trips[1], by=9)}
    server = StandIn(graph, lambda *ends: odd.get(ends, bowed(*ends)), ["Grid", "Other"])
    process = graph.start("ask_planner", task, "--namespace=r1", "--planner-id=Other")
    until(lambda: server.requests)
    published = graph.node.get_publisher_names_and_types_by_node("pps_ask_planner", "/r1")
    assert {name for name, _ in published} <= {"/rosout", "/parameter_events"}
    assert process.wait(PATIENCE) == 0
    assert f"{len(trips) - 2} of {len(trips)} trips agree" in process.output
    assert "stand_in::Planner" in process.output and "no valid path: 1" in process.output
    asked = [(r.use_start, r.planner_id, r.start.header.frame_id) for r in server.requests]
    assert asked == [(True, "Other", "map")] * len(trips)
    assert lines.gap(load_task(task).route(*trips[2]), bowed(*trips[2])) < 0.05


@pytest.mark.parametrize(
    ("server", "cause"),
    [
        ({"answer": lambda *_: Result.TF_ERROR}, "the planner knows no frame 'map'"),
        ({"answer": lambda *_: 0}, "first 30 trips (no reason given: 30)"),  # as on Humble
        ({"frame": "world"}, "answers in the frame 'world', not 'map'"),
        ({"plugins": ["Grid", "Other"]}, "give --planner-id Grid or Other"),
        ({"active": False}, "is the planner server active?"),
    ],
)
def test_a_server_that_cannot_answer_is_named_and_nothing_is_saved(graph, task, server, cause):
    StandIn(graph, **{"answer": bowed, **server})
    assert cause in refusal(graph, task, "--namespace=/r1/")


def test_without_a_server_it_names_the_namespace_that_has_one(graph, task):
    StandIn(graph, bowed)
    output = refusal(graph, task, "--timeout=4")
    assert "nothing served /compute_path_to_pose within 4 s; give --namespace /r1" in output


def test_a_request_is_withdrawn_at_its_time_out_and_at_ctrl_c(graph, task):
    server = StandIn(graph, lambda *_: "hang")
    outputs = (refusal(graph, task, "--namespace=r1", "--timeout=3") for _ in range(3))
    assert any("no answer within 3 s" in output for output in outputs)  # discovery may take longer
    assert server.cancelled
    del server.cancelled[:], server.requests[:]
    process = graph.start("ask_planner", task, "--namespace=r1")
    until(lambda: server.requests)
    assert process.end(signal.SIGINT) == 1 and "Traceback" not in process.output
    assert server.cancelled and not answers_path(task).exists()


def test_it_does_not_take_the_planner_from_a_robot_that_is_navigating(graph, task):
    server = StandIn(graph, bowed)
    status = server.node.create_publisher(
        GoalStatusArray, "navigate_to_pose/_action/status", LATCHED
    )
    status.publish(GoalStatusArray(status_list=[GoalStatus(status=GoalStatus.STATUS_EXECUTING)]))
    assert "the robot is navigating" in refusal(graph, task, "--namespace=r1")
    assert not server.requests
