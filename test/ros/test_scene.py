"""What RViz is given to draw."""

import math
from dataclasses import replace

import numpy as np
import pytest
import yaml
from nav_msgs.msg import OccupancyGrid
from rclpy.serialization import serialize_message
from ros.graph import CONFIG, until
from ros.lab import Lab, Viewer
from staging import CLOSE_UP
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker

from pps_core import load_task
from pps_core.scene import Area, Floor, Frame, Item, Mark, Pose
from pps_core.study.messages import Step
from pps_interfaces import msg
from pps_ros import conversions, map_messages
from pps_ros.markers import Painter, ascii_text
from pps_ros.node import LATCHED

FLOOR = Floor(4, 3, (Area("wall", "Wall", "#4B5563", ((0, 2, 2, 1),)),), x=10.0, yaw=math.pi / 2)
DOOR = Item("door", "Door", "#8A5A2B", 3, 0, badge="2", heading=90)
RUN = Step(
    1, "demonstration", task="t", frames=tuple(Frame(Pose(c, 0, 0), (DOOR,)) for c in (0, 1, 2))
)

BAY = ((300, 300, 200, 400),)
AREAS = (
    Area("wall", "", "#4B5563", ((0, 0, 1006, 2),)),
    Area("unknown", "", "#CDD1D6", ((0, 2, 10, 10),)),
    Area("zone", "Bay", "#F0E442", BAY),
)
SITE = Floor(1006, 1674, AREAS, cell=0.03, x=-5.0, y=-25.0, radius=0.22)
ASKED = Step(1, "route", task="t", frames=(Frame(),), start=(0.0, -20.0), goal=(20.0, 15.0))
SHOWN = replace(
    ASKED,
    kind="demonstration",
    route=(ASKED.start, (20.0, -20.0), ASKED.goal),
    drawn=(ASKED.start, (-4.0, 20.0), ASKED.goal),
    marks=(Mark("Bay", BAY, "keep_out", "It never enters."),),
    window=(0.0, -20.0, 20.0, 15.0),
    busy=True,
    robot="waiting",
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
        status.pose.pose = map_messages.pose_message(*place)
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
    floor = load_task("training").layout.floor
    assert maps[-1].info.resolution == pytest.approx(floor.cell)
    assert (np.reshape(maps[-1].data, (floor.rows, floor.columns)) == 100 * floor.solid()).all()

    robot = lab.join("007").step["frames"][0]["robot"]
    lab.crash("scene")
    cell = pytest.approx(floor.to_map(robot["column"], robot["row"]))
    assert Viewer(graph).place("question") == cell
    assert late.place("robot") == cell


def test_close_up_plays_with_its_zones_and_its_person_and_no_floor(graph):
    stage = Stage(graph)
    stage.show(RUN, "on a floor", FLOOR)
    stage.show(Step(2, "notice", closeup=CLOSE_UP), "near")
    until(lambda: stage.caption == "near It stops." and stage.place("person") == (2.0, 0.5))
    last = next(a.markers for a in stage.arrays if any(m.ns == "person" for m in a.markers))
    carried = [marker for marker in last if marker.ns in ("robot", "zones")]
    assert {marker.ns for marker in carried} == {"robot", "zones"}
    assert {map_messages.read_pose(m.pose)[:2] for m in carried} == {(1.0, 0.0)}
    assert not stage.layer("floor")
    assert_valid(stage.arrays)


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
    stage.show(replace(RUN, marks=(Mark("Here", ((0, 0, 1, 1),), "slow"),)), "marked")
    assert stage.layer("marks")[-1].text == "Here\n(slow)"
    assert_valid(stage.arrays)


def assert_valid(arrays):
    for array in arrays:
        assert array.markers[0].action == Marker.DELETEALL
        assert len({(marker.ns, marker.id) for marker in array.markers}) == len(array.markers)
        for marker in array.markers:
            turn = marker.pose.orientation
            assert marker.header.frame_id == "map"
            assert math.hypot(turn.x, turn.y, turn.z, turn.w) == pytest.approx(1)
            if marker.text:  # rviz2 takes the width of a space from scale.x
                assert 0 < marker.scale.x < marker.scale.z and marker.text.isascii()


def in_view(focus, place):
    """Whether the camera of study.rviz sees a place, with rviz2's 45 degrees from top to bottom."""
    layout = yaml.safe_load((CONFIG / "study.rviz").read_text())
    view = layout["Visualization Manager"]["Views"]["Current"]
    pitch, yaw = view["Pitch"], view["Yaw"]
    back = np.array([np.cos(yaw) * np.cos(pitch), np.sin(yaw) * np.cos(pitch), np.sin(pitch)])
    ray = np.array([*place, 0]) - (focus.x, focus.y, focus.z) - view["Distance"] * back
    right = np.array([-np.sin(yaw), np.cos(yaw), 0])
    half = -ray @ back * math.tan(math.pi / 8)
    return abs(ray @ np.cross(back, right)) < half and abs(ray @ right) < 1.4 * half


def test_a_route_is_shown_beside_the_drawing_but_never_in_a_question(graph):
    stage, cameras = Stage(graph), graph.listen(TFMessage, "/tf_static", LATCHED)
    stage.show(replace(ASKED, route=SHOWN.route, window=(0.0, -20.0, 1.0, -19.0)), "asked", SITE)
    pins = [marker.pose.position for marker in stage.layer("question") if not marker.text]
    assert [(pin.x, pin.y) for pin in pins] == [ASKED.start, ASKED.goal]
    assert not any(map(stage.layer, ["path", "drawn", "robot", "marks"]))
    assert [m.text for m in stage.layer("floor") if m.text] == ["Bay"]
    assert Marker.LINE_LIST not in [marker.type for marker in stage.layer("floor")]
    cells = until(lambda: stage.maps and stage.maps[-1].info.width == 1006 and stage.maps[-1].data)
    assert (cells.count(100), cells.count(-1)) == (2012, 100)

    until(lambda: cameras)
    stage.show(SHOWN, "shown")
    assert map_messages.read_points(stage.layer("path")[0].points) == SHOWN.route
    dashes = map_messages.read_points(stage.layer("drawn")[0].points)
    assert (dashes[0], dashes[-1]) == (ASKED.start, ASKED.goal) and min(dashes)[0] < -3.8
    assert stage.layer("marks")[-1].text == "Bay\n(keep out)"
    assert stage.place("robot") == ASKED.start
    focus = until(lambda: cameras[1:])[-1].transforms[0].transform.translation
    assert all(in_view(focus, place) for place in SHOWN.route + SHOWN.drawn)
    assert len(serialize_message(stage.arrays[-1])) < 20_000

    stage.show(replace(SHOWN, robot="demonstrating"), "driven")
    stage.report("demonstrating", (9.0, -20.1), lambda: stage.place("robot") == (9.0, -20.1))
    played = replace(SHOWN, route=(ASKED.start, (0.5, -20.0)), paces=(0.5, 1.0))
    stage.show(replace(played, busy=False, robot=""), "on screen")
    until(lambda: stage.place("robot") == (0.5, -20.0))
    stage.report("travelling", (9.0, -20.1), lambda: stage.layer("base"))
    stage.show(ASKED, "asked again")
    assert not stage.layer("base")
    stage.show(replace(ASKED, kind="select"), "zones")
    assert not stage.layer("base")
    assert_valid(stage.arrays)


def test_text_keeps_what_rviz2_can_draw_of_it():
    assert ascii_text("Zoë\u2019s Straße \u2013 Łódź… 机") == "Zoe's Strasse - Lodz... ?"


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


def test_a_zone_within_another_keeps_its_own_colour_and_name():
    outer, inner = (
        Mark("Hall", ((0, 0, 30, 10),), "slow"),
        Mark("Rack", ((8, 2, 20, 6),), "keep_out"),
    )
    zones = tuple(Area("zone", mark.label, "#F0E442", mark.boxes) for mark in (outer, inner))
    patch, name, *_ = Painter(Floor(30, 10, zones, cell=1.0)).marks([outer, inner])
    corners = np.reshape(map_messages.read_points(patch.points), (-1, 6, 2))
    assert np.ptp(corners, axis=1).prod(axis=1).sum() == 300 - 120
    assert (name.pose.position.x, name.pose.position.y) == (4, 5)
