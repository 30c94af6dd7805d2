"""What the study's link promises, against a real driver."""

from functools import partial

import numpy as np
from ros.graph import until
from ros.robot.rig import Rig

from pps_core.scene import Floor, Frame, Layout, Pose
from pps_core.study.messages import Step
from pps_ros.node import Node
from pps_ros.robot_link import RobotLink

LAYOUT = Layout(Floor(2, 2), np.ones((2, 2), dtype=bool), np.empty((0, 2), dtype=int))
FORWARD = Frame(Pose(0, 0, 0)), Frame(Pose(1, 0, 0))
SIDEWAYS = Frame(Pose(0, 0, 0)), Frame(Pose(0, 1, 0))


def test_every_request_gets_one_answer_and_an_early_stop_is_not_lost(graph):
    graph.node.parameter = partial(Node.parameter, graph.node)
    graph.node.every = partial(Node.every, graph.node)
    link, rig, answers = RobotLink(graph.node), Rig(graph), []

    def perform(frames):
        count = len(answers)
        link.perform(LAYOUT, Step(1, "demonstration", frames=frames), answers.append)
        until(lambda: len(answers) > count)

    assert link.status.phase == "offline"
    perform(FORWARD)
    link.stop("too early to be heard")
    for name in ("sim_robot", "driver"):
        graph.start(name, config=["robots/sim.yaml"])
    until(lambda: rig.ready().status.reason == link.status.reason == "too early to be heard")
    perform(FORWARD)
    link.arm(True)
    until(lambda: link.status.phase == "idle")
    perform(SIDEWAYS)
    perform(FORWARD)
    assert answers == ["robot offline", "too early to be heard", "rejected", ""]

    link.stop("now")
    assert (link.status.phase, link.status.reason) == ("disarmed", "now")
