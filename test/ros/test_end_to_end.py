"""The whole path: colcon's build, five nodes over DDS, and a person in Chromium."""

import math

import pytest
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from numpy.testing import assert_allclose
from ros.graph import until
from ros.lab import Lab, Viewer, short_study
from tablet import stored

from pps_core import load_task
from pps_interfaces.msg import Belief, Explanation
from pps_ros.conversions import read_pose
from pps_ros.node import LATCHED


def test_person_is_taught_on_the_tablet_in_rviz_and_by_the_simulated_robot(
    graph, open_tablet, tmp_path
):
    beliefs = graph.listen(Belief, "belief")
    explanations = graph.listen(Explanation, "explanation", LATCHED)
    paths = graph.listen(Path, "explanation/path", LATCHED)
    truths = graph.listen(PoseStamped, "sim_robot/truth", 10)
    viewer = Viewer(graph)
    lab = Lab(graph, short_study(tmp_path, delivery="robot"), robot="sim")
    lab.start("study", "tablet", "scene", "driver", "sim_robot").ready()
    steps, task = lab.steps(), load_task("training")
    floor = task.view.layout.floor

    def place(state):
        return floor.to_map(*task.view.layout.cells[state])

    tablet = open_tablet(lab.url).join("007")
    for number in (1, 2):
        assert (tablet.ready(), tablet.number) == ("question", number)
        asked = until(lambda n=number: [p for p in steps if p.step.number == n])[0].step
        cell = pytest.approx(floor.to_map(asked.frames[0].column, asked.frames[0].row))
        until(lambda cell=cell: viewer.place("question") == cell)
        assert not viewer.layer("path")
        tablet.answer()

    for count in (1, 2):
        until(lambda n=count: len(explanations) == len(paths) == n)
        shown, poses = explanations[-1], paths[-1].poses
        assert list(shown.actions) == [task.actions[task.robot, s] for s in shown.states]
        route = [place(state) for state in (*shown.states, shown.end)]
        assert paths[-1].header.frame_id == "map"
        assert_allclose([read_pose(pose.pose)[:2] for pose in poses], route)

        tablet.page.locator(".continue:enabled").wait_for()  # the robot has finished
        assert math.dist(read_pose(truths[-1].pose)[:2], route[-1]) < floor.cell / 4
        until(lambda end=route[-1]: math.dist(viewer.place("robot"), end) < floor.cell / 4)
        dots = viewer.layer("path")[-1].points
        assert_allclose([(floor.x + dot.x, floor.y + dot.y) for dot in dots], route)
        tablet.answer()
    assert tablet.ready() == "done"
    assert not tablet.errors

    deliveries = [reply.delivery for reply in stored(lab.data, "007").values()]
    assert deliveries == ["", "", "simulated robot", "simulated robot"]
    until(lambda: len(beliefs) == 4)
    assert {belief.participant for belief in beliefs} == {"007"}
    assert sum(beliefs[-1].probabilities) == pytest.approx(1, abs=1e-4)
    for name, node in lab.nodes.items():
        assert node.end() == 0, name
        assert "Traceback" not in node.output and "ERROR" not in node.output
