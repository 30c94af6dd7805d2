"""What RViz is given to draw."""

import math
from dataclasses import replace

import numpy as np
import pytest
from nav_msgs.msg import OccupancyGrid
from rclpy.serialization import serialize_message
from ros.graph import until
from ros.lab import Lab, Viewer
from visualization_msgs.msg import Marker

from pps_core import load_task
from pps_core.scene import Area, Floor, Frame, Item, Pose
from pps_core.study.steps import Step
from pps_interfaces import msg
from pps_ros import conversions
from pps_ros.node import LATCHED

FLOOR = Floor(4, 3, (Area("wall", "Wall", "#4B5563", ((0, 2, 2, 1),)),), x=10.0, yaw=math.pi / 2)
DOOR = Item("door", "Door", "#8A5A2B", 3, 0, badge="2", heading=90)
RUN = Step(
    1, "demonstration", task="t", frames=tuple(Frame(Pose(c, 0, 0), (DOOR,)) for c in (0, 1, 2))
)


class Stage(Viewer):
    """A scene node, and publishers in the place of the study and the driver."""

    def __init__(self, graph):
        super().__init__(graph)
        self.node = graph.start("scene", step_time=0.05)
        self.maps = graph.listen(OccupancyGrid, "map", LATCHED)
        self.floors = graph.publisher(msg.Floor, "scene/floor", LATCHED)
        self.steps = graph.publisher(msg.Step, "scene/step", LATCHED)
        self.statuses = graph.publisher(msg.RobotStatus, "robot_status")

    def show(self, step, title, floor=None):
        if floor:
            self.floors.publish(conversions.floor_message(step.task, floor))
        self.steps.publish(conversions.step_message(replace(step, title=title)))
        until(lambda: title in self.caption)

    def report(self, phase, place, seen):
        status = msg.RobotStatus(phase=phase, located=True)
        status.pose.pose = conversions.pose_message(*place)
        until(lambda: self.statuses.publish(status) or seen())

    @property
    def caption(self):
        return " ".join(word for marker in self.layer("caption") for word in marker.text.split())


def test_floor_is_there_before_any_session_and_for_all_who_come_late(graph):
    lab = Lab(graph).start("study", "tablet").ready().start("scene")
    early = Viewer(graph)
    until(lambda: early.layer("floor"))
    late, maps = Viewer(graph), graph.listen(OccupancyGrid, "map", LATCHED)
    until(lambda: late.layer("floor") and maps)
    floor = load_task("training").view.layout.floor
    assert maps[-1].info.resolution == pytest.approx(floor.cell)
    assert (np.reshape(maps[-1].data, (floor.rows, floor.columns)) == 100 * floor.solid()).all()

    robot = lab.join("007").step["frames"][0]["robot"]
    lab.crash("scene")
    cell = pytest.approx(floor.to_map(robot["column"], robot["row"]))
    assert Viewer(graph).place("question") == cell
    assert late.place("robot") == cell


def test_markers_are_valid_and_follow_the_step_and_the_robot(graph):
    stage = Stage(graph)
    stage.show(RUN, "on screen", FLOOR)
    until(lambda: stage.place("robot") == pytest.approx(FLOOR.to_map(2, 0)))
    assert "Door 2" in [marker.text for marker in stage.layer("objects")]

    stage.show(replace(RUN, busy=True, robot="demonstrating"), "on the robot")
    stage.report("travelling", (7.0, 7.0), lambda: "not a demonstration" in stage.caption)
    assert stage.place("base") == (7.0, 7.0)
    stage.report("demonstrating", (9.7, 0.4), lambda: stage.place("robot") == (9.7, 0.4))
    assert stage.caption == "on the robot" and not stage.layer("base")

    stage.show(replace(RUN, kind="question", frames=RUN.frames[:1]), "asked")
    assert stage.layer("question") and not stage.layer("path")
    for array in stage.arrays:
        assert array.markers[0].action == Marker.DELETEALL
        assert len({(marker.ns, marker.id) for marker in array.markers}) == len(array.markers)
        for marker in array.markers:
            turn = marker.pose.orientation
            assert marker.header.frame_id == "map"
            assert math.hypot(turn.x, turn.y, turn.z, turn.w) == pytest.approx(1)


def test_scene_copes_with_no_floor_a_huge_floor_and_nonsense(graph):
    stage = Stage(graph)
    stage.show(Step(1, "question", frames=(Frame(caption="State 12"),)), "no floor")
    assert "State 12" in stage.caption and not stage.layer("floor")

    shelves = tuple((c, r, 3, 1) for c in range(0, 400, 4) for r in range(1, 300, 3))
    huge = Floor(400, 300, (Area("wall", "Shelf", "#4B5563", shelves),))
    stage.show(RUN, "huge", huge)
    assert len(serialize_message(stage.arrays[-1])) < 100_000
    until(lambda: stage.maps and stage.maps[-1].data.count(100) == 3 * len(shelves))

    stage.floors.publish(msg.Floor(task="t", columns=2**31 - 1, rows=2**31 - 1, cell=math.nan))
    until(lambda: "dropped a message" in stage.node.output)
    bad = Frame(Pose(-5, 10**9), (replace(DOOR, colour="no colour"),))
    stage.steps.publish(conversions.step_message(replace(RUN, frames=(bad, Frame()))))
    stage.report("travelling", (math.nan, math.inf), lambda: True)
    stage.show(RUN, "alive", FLOOR)
    assert stage.node.end() == 0
