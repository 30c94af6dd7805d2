"""The whole path: colcon's build, five nodes over DDS, and a person in Chromium."""

import json
import math
from dataclasses import asdict
from itertools import groupby

import numpy as np
import pytest
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from numpy.testing import assert_allclose
from ros.graph import until
from ros.lab import Lab, Viewer, short_study
from serving import call
from tablet import stored

from pps_core import load_task
from pps_core.maps import lines
from pps_core.study.definition.loader import load_study
from pps_interfaces.msg import Belief, Explanation, RobotStatus
from pps_ros.map_messages import read_points, read_pose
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
    floor = task.layout.floor

    def place(state):
        return floor.to_map(*task.layout.cells[state])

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


def test_worker_draws_routes_and_sees_each_correction_in_rviz_and_driven(graph):
    explanations = graph.listen(Explanation, "explanation", LATCHED)
    paths = graph.listen(Path, "explanation/path", LATCHED)
    truths = graph.listen(PoseStamped, "sim_robot/truth")
    statuses, viewer = graph.listen(RobotStatus, "robot_status"), Viewer(graph)
    lab = Lab(graph, "routes", robot="sim")
    lab.start("study", "tablet", "scene", "driver", "sim_robot").ready()
    until(lambda: lab.console.call("/api/overview").ok()["robot"]["phase"] == "idle" and truths)
    study, worker = load_study("routes"), lab.join("007")
    task = study.tasks["site"]
    floor = call(lab.url, f"/api/floors/{worker.step['task']}").ok()
    assert floor == json.loads(json.dumps(asdict(study.translated(task.layout.floor))))

    def draw_straight_until_corrected():
        while (step := worker.step)["kind"] != "demonstration":
            if step["kind"] == "route":
                assert worker.send(step["number"], [[0, 0], [1, 1]]).status == 400
                until(lambda: viewer.place("question") == tuple(worker.step["start"]))
                assert not viewer.layer("path")
                assert len(viewer.layer("question")) == 4 + len(step["obstacles"])
            worker.answer([step["start"], step["goal"]] if step["kind"] == "route" else None)
        return step

    routes = []
    while len(routes) < 2:  # nobody waits for the base, so the second finds it busy
        step = draw_straight_until_corrected()
        routes.append(np.array(step["route"]))
        until(lambda: len(explanations) == len(paths) == len(routes))
        assert_allclose(read_points(explanations[-1].route), routes[-1])
        assert_allclose([read_pose(pose.pose)[:2] for pose in paths[-1].poses], routes[-1])
        until(lambda: [len(m.points) for m in viewer.layer("path")[:1]] == [len(routes[-1])])
        assert_allclose(read_points(viewer.layer("path")[0].points), routes[-1])
        assert all(bool(viewer.layer(name)) == bool(step[name]) for name in ("drawn", "marks"))
        worker.answer()

    def drives():
        runs = groupby(list(statuses), lambda status: status.phase == "demonstrating")
        return [[stamp(status.pose) for status in run] for driving, run in runs if driving]

    until(lambda: statuses[-1].phase == "idle" and len(drives()) == 2, timeout=240)
    for route, times in zip(routes, drives(), strict=True):
        track = [read_pose(t.pose)[:2] for t in list(truths) if times[0] <= stamp(t) <= times[-1]]
        assert lines.distances(np.array(track), route).max() < 0.2
        assert math.dist(track[-1], route[-1]) < 0.2
    lab.nodes["driver"].end()  # so that the rest of the lesson is not driven
    assert worker.advance()["ready"] is False
    for node in lab.nodes.values():
        assert "Traceback" not in node.output and "ERROR" not in node.output


def stamp(message):
    return message.header.stamp.sec + message.header.stamp.nanosec / 1e9


def test_a_route_task_cannot_be_laid_out_elsewhere(graph):
    study = Lab(graph, "routes", robot="real", floor_x=1.0).start("study").nodes["study"]
    assert study.wait(60) == 1
    assert "take floor_cell, floor_x" in study.output and "Traceback" not in study.output
