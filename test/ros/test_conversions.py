import math
from dataclasses import replace

import numpy as np
import pytest
from rclpy.serialization import deserialize_message, serialize_message
from staging import CLOSE_UP
from std_msgs.msg import Header

from pps_core.errors import Cause
from pps_core.scene import Area, Choice, Floor, Frame, Item, Mark, Pose
from pps_core.study.messages import Answer, Field, Join, Step
from pps_interfaces import msg
from pps_ros import conversions, map_messages


def sent(message):
    return deserialize_message(serialize_message(message), type(message))


def test_step_survives_the_wire_with_every_field_set():
    item = Item("door", "Zoë 机器人", "#8A5A2B", np.int64(1), 2, "3", 270)
    frames = Frame(Pose(np.int32(1), 2, 0), (item,), "c", "data:", 0.3), Frame(Pose(0, 0)), Frame()
    fields = (
        Field("age", "Age", "choice", ("a", "b"), required=False),
        Field("load", "Load", "slider", (), True, ("Low", "High"), 0, 10, 0.1, "Work"),
    )
    choices = (Choice("Stay", "stay", "keep_out"),)
    step = Step(3, "k", "t", "x", 0.1, "task", frames, choices, fields, "c", "l", True, "waiting")
    step = replace(
        step,
        start=(0, 0),
        goal=(np.float32(1.5), -2.1),
        route=((0.0, 0.0), (0.1, 0.7), (1.5, -2.1)),
        paces=(1, 0.3, 1.0),
        drawn=((0.01, 0.02), (1.4, -2.0)),
        obstacles=(((0.0, 1.0), (0.5, 2.0)),),
        zone="Bay",
        rule="slow",
        zones=("Bay", "Ramp"),
        unsure=True,
        marks=(Mark("Bay", ((np.int64(0), 1, 2, 3),), "slow", "It slows down.", np.True_),),
        window=(-1, -3.3, 2.0, 1.0),
        closeup=CLOSE_UP,
        goes_on=True,
        feedback="Right.",
        result="right",
        ready=True,
        again=True,
        translations={"es": {"title": "ñ", "choices.0.label": "Parar"}, "de": {"text": "ß"}},
    )
    assert all(vars(step).values()), "give the new field a value here, and convert it"
    for one in (step, replace(step, ready=False), Step(1, "notice")):
        assert conversions.read_step(sent(conversions.step_message(one))) == one


def test_floor_and_join_survive_the_wire():
    areas = (Area("zone", "Bay", "#F0E442", ((0, 1, 2, 3), (4, 5, 6, 7))),)
    floor = Floor(10, 12, areas, "drone", 0.3, -1.1, 2.2, 0.7, 0.22, {"es": {"areas.0.label": "B"}})
    assert conversions.read_floor(sent(conversions.floor_message("t", floor))) == floor
    join = Join("007", "key", True, "study", "session")
    assert conversions.read_join(sent(conversions.join_message(join))) == join


@pytest.mark.parametrize(
    "value", [0, 1, -1, True, False, (), ("", "=1+1"), ((0.1, -2.0), (3.0, 1e300))]
)
@pytest.mark.parametrize("seconds", [None, 0.0, 1.234])
def test_answer_keeps_its_value_and_its_type(value, seconds):
    answer = Answer(3, value, seconds, "es")
    received = conversions.read_answer(sent(conversions.answer_message("id", "token", answer)))
    assert repr(received) == repr(answer)


def test_refusal_names_every_cause():
    assert all(getattr(msg.Refusal, cause.name) == cause.value for cause in Cause)


def test_path_of_a_robot_without_heading_faces_its_moves():
    frames = [Frame(Pose(*cell)) for cell in [(0, 0), (0, 1), (0, 1), (1, 1)]]
    path = map_messages.path_message(Header(), Floor(2, 2, cell=2.0, yaw=math.pi / 2), frames)
    expected = [(-1, 1, math.pi / 2), (-3, 1, math.pi), (-3, 1, math.pi), (-3, 3, math.pi / 2)]
    np.testing.assert_allclose([map_messages.read_pose(p.pose) for p in path.poses], expected)


def test_path_of_a_route_faces_along_it():
    path = map_messages.route_message(Header(), [(1, 1), (1, 2), (0, 2)])
    expected = [(1, 1, math.pi / 2), (1, 2, math.pi), (0, 2, math.pi)]
    np.testing.assert_allclose([map_messages.read_pose(p.pose) for p in path.poses], expected)
