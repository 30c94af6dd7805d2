"""`task.reaction`, and what a lesson promises of the Collision Monitor."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from robots import fact, humble, jazzy, monitor, rights, robot_task, zone

from pps_core import load_task
from pps_core.domains.routes.nearby import geometry
from pps_core.domains.routes.review import concerns

# Seeded cases, with what Nav2 1.3.13's `collision_monitor` node answered to each.
ANSWERS = json.loads(Path(__file__).with_name("monitor_answers.json").read_text())
STOP, LEGS = zone("stop", 1.4), [(1.0, y) for y in (-0.12, -0.1, -0.08, 0.08, 0.1, 0.12)]
FLAT = STOP | {"points": np.ravel(json.loads(STOP["points"])).tolist()}
APPROACH = {"type": "polygon", "action_type": "approach", "time_before_collision": 2.0}
ALL_ROUND = {"sees_all_round": True}


def promises_a_stop(task, name="forwards"):
    said = "stops if" in fact(task, name).truth
    assert said == ("It stops" in rights(task, name))
    return said


def test_reaction_is_what_the_real_node_answered(tmp_path):
    kinds = set()
    for robot in ANSWERS:
        given = robot["collision_monitor"]
        task = robot_task(
            tmp_path,
            jazzy(collision_monitor=given, local_costmap={"footprint": robot["footprint"]}),
        )
        for case in robot["cases"]:
            found = task.reaction(case["points"], case["velocity"])
            assert found == pytest.approx(case["answer"], abs=1e-5), (given, case)
            if len(given["polygons"]) == 1 and case["answer"] != case["velocity"]:
                kinds.add((given["zone0"]["action_type"], given["zone0"]["type"]))
    assert sum(len(robot["cases"]) for robot in ANSWERS) >= 500
    assert len(kinds) == 4 * 3


def test_robot_without_parameters_or_monitor_keeps_its_velocity(tmp_path):
    task = robot_task(tmp_path, jazzy())
    assert task.reaction(LEGS, (0.5, 0, 0.1)) == task.reaction([], (0.5, 0, 0.1)) == (0.5, 0, 0.1)
    text = (tmp_path / "task.yaml").read_text().replace("params: params.yaml", "radius: 0.3")
    (tmp_path / "task.yaml").write_text(text)
    plain = load_task(tmp_path / "task.yaml")
    assert plain.reaction(LEGS, (0.5, 0, 0)) == (0.5, 0, 0)
    assert not plain.facts and not plain.caveats


def test_stop_zone_is_taught_with_its_reach(tmp_path):
    task = robot_task(tmp_path, jazzy(collision_monitor=monitor(a=STOP, b=zone("slowdown", 2.4))))
    assert promises_a_stop(task) and not task.caveats
    assert "stops if you are within 0.9 m" in task.facts[0].truth
    assert "It slows down, but keeps moving" in rights(task, "forwards")


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        (jazzy(), "no `collision_monitor`"),
        (jazzy(collision_monitor=monitor({"enabled": False}, a=STOP)), "`enabled`"),
        (jazzy(collision_monitor=monitor(a=STOP | {"enabled": False})), "disabled"),
        (jazzy(collision_monitor=monitor(a=STOP | {"enabled": "$(var on)"})), "launch file"),
        (jazzy(collision_monitor=monitor({"scan": {"enabled": False}}, a=STOP)), "source"),
        (jazzy(collision_monitor=monitor({"scan": {"type": "range"}}, a=STOP)), "no scan"),
        (
            jazzy(
                collision_monitor=monitor(
                    {"scan": {"type": "pointcloud", "min_height": 1.9, "max_height": 3.0}}, a=STOP
                )
            ),
            "person's height",
        ),
        (jazzy(collision_monitor=monitor({"cmd_vel_in_topic": "cmd_vel_raw"}, a=STOP)), "_raw"),
        (jazzy(collision_monitor=monitor({"cmd_vel_out_topic": "safe"}, a=STOP)), "is safe"),
        (jazzy(collision_monitor=monitor(a=FLAT)), "would not start"),
        (jazzy(collision_monitor=monitor(a=STOP, b={"type": "star"})), "action_type"),
        (jazzy(collision_monitor=monitor(a={"type": "circle", "action_type": "stop"})), "no shape"),
        (humble(collision_monitor=monitor(a=FLAT)), "launches none"),
        (humble(collision_monitor=monitor(a=STOP)), "would not start"),
    ],
)
def test_monitor_that_protects_nobody_is_the_first_warning_and_promises_nothing(
    tmp_path, nodes, cause
):
    task = robot_task(tmp_path, nodes)
    first = concerns(task)[0]
    assert first.startswith("no Collision Monitor protects") and cause in first
    assert (first in task.caveats) == ("collision_monitor" in nodes)
    assert rights(task, "forwards") == {"Do not count on it to slow or stop", "At none of them"}
    assert not any(s.kind in ("stop", "slow") for s in task.briefings()[-3].closeup.shapes)


@pytest.mark.parametrize(
    "zones",
    [
        {"a": APPROACH},
        {"a": zone("stop", 0.6)},  # no room to brake
        {"a": STOP | {"min_points": 40}},  # more than two legs give
        {"a": zone("slowdown", 1.4, slowdown_ratio=0.1)},
        {
            "a": {
                "type": "velocity_polygon",
                "action_type": "stop",
                "velocity_polygons": ["fast"],  # and so none when it creeps
                "fast": {"points": STOP["points"], "linear_min": 0.2, "linear_max": 1.0}
                | {"theta_min": -1.0, "theta_max": 1.0},
            }
        },
    ],
)
def test_no_stop_is_promised_that_depends_on_timing_sensors_or_the_controller(tmp_path, zones):
    assert not promises_a_stop(robot_task(tmp_path, jazzy(collision_monitor=monitor(**zones))))


def test_stop_behind_needs_a_zone_there_and_sensors_there_and_recoveries_that_pass_it(tmp_path):
    def behind(nodes, back, **robot):
        task = robot_task(tmp_path, nodes(collision_monitor=monitor(a=back)), robot)
        assert promises_a_stop(task)
        return promises_a_stop(task, "backwards")

    both, topics = (
        {"type": "circle", "action_type": "stop", "radius": 1.4},
        ["cmd_vel_raw", "cmd_vel"],
    )
    assert behind(jazzy, both, **ALL_ROUND)
    assert not behind(jazzy, both)
    assert not behind(jazzy, STOP, **ALL_ROUND)
    assert not behind(humble, both, monitor_topics=topics, **ALL_ROUND)


def test_dead_sensor_stops_only_a_later_nav2_that_has_a_time_out(tmp_path):
    def stops(nodes, zone, timeout):
        given = monitor({"source_timeout": timeout, "cmd_vel_in_topic": "in"}, a=zone)
        task = robot_task(
            tmp_path, nodes(collision_monitor=given), {"monitor_topics": ["in", "cmd_vel"]}
        )
        return "It soon stops" in rights(task, "sensors")

    assert stops(jazzy, STOP, 1.0)
    assert not stops(jazzy, STOP, 0.0) and not stops(humble, FLAT, 1.0)


def test_each_place_that_is_asked_about_keeps_its_answer_a_hand_away(tmp_path):
    """On the seeded robots, by `reaction` and a scan of two legs that this test makes."""
    asked = set()
    for robot in ANSWERS[::5]:
        nodes = jazzy(collision_monitor=robot["collision_monitor"])
        task = robot_task(
            tmp_path, nodes | {"local_costmap": {"footprint": robot["footprint"]}}, ALL_ROUND
        )
        for name, speed in ("forwards", 0.5), ("backwards", -0.15):
            for quiz in fact(task, name).quizzes:
                answer, place = (
                    quiz.choices[quiz.right[0]].label,
                    quiz.page.closeup.moments[0].person,
                )
                for nudge in geometry.circle(0.08, 4) if place else ():
                    share = task.reaction(scan(np.add(place, nudge)), (speed, 0, 0))[0] / speed
                    asked.add(answer)
                    assert share <= {"It stops": 0, "It slows down, but keeps moving": 0.9}.get(
                        answer, 1
                    )
    assert len(asked) == 3


def scan(middle):
    """Where beams half a degree apart meet two legs, which stand side by side."""
    angles = np.radians(np.arange(0, 360, 0.5))
    beams, points = np.column_stack([np.cos(angles), np.sin(angles)]), []
    for side in -0.1, 0.1:
        leg = middle + side * np.array([-middle[1], middle[0]]) / math.hypot(*middle)
        along = beams @ leg
        depth = 0.06**2 - (leg @ leg - along**2)
        hit = (depth > 0) & (along > 0)
        points += list(beams[hit] * (along[hit] - np.sqrt(depth[hit]))[:, None])
    return points
