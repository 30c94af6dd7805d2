"""Nav2 parameters of our own, for robots that differ in what they do near a person."""

import json

import yaml

from pps_core import load_task

BODY = "[[0.4, 0.3], [0.4, -0.3], [-0.4, -0.3], [-0.4, 0.3]]"
ROOM = "\n".join(["#" * 20, *["#" + "." * 18 + "#"] * 12, "#" * 20])
SENSING = {"obstacle_layer": {"observation_sources": "scan"}}


def zone(action, front, back=-0.4, side=0.6, **more):
    corners = [[front, side], [front, -side], [back, -side], [back, side]]
    return {"type": "polygon", "action_type": action, "points": json.dumps(corners), **more}


def monitor(more=(), **zones):
    return {"polygons": list(zones), **zones, "observation_sources": ["scan"], **dict(more)}


def jazzy(**nodes):
    """One that drives at 0.5 m/s, and reverses only when it is stuck."""
    controller = "nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController"
    return {
        "global_costmap": {"footprint": BODY, **SENSING},
        "planner_server": {"GridBased": {"plugin": "nav2_navfn_planner::NavfnPlanner"}},
        "controller_server": {"FollowPath": {"plugin": controller}},
        **nodes,
    }


def humble(**nodes):
    return jazzy(
        planner_server={"GridBased": {"plugin": "nav2_navfn_planner/NavfnPlanner"}}, **nodes
    )


def task_file(folder, nodes, robot=(), **keys):
    params = {name: {"ros__parameters": values} for name, values in nodes.items()}
    (folder / "params.yaml").write_text(yaml.safe_dump(params))
    robot = {"params": "params.yaml", **dict(robot)}
    task = {"planner": "nav2", "floor": {"drawing": ROOM}, "robot": robot, **keys}
    (folder / "task.yaml").write_text(yaml.safe_dump(task))
    return folder / "task.yaml"


def robot_task(folder, nodes, robot=(), **keys):
    return load_task(task_file(folder, nodes, robot, **keys))


def fact(task, name):
    return next((fact for fact in task.facts if fact.name == f"near: {name}"), None)


def rights(task, name):
    """The right answers to a fact's quizzes."""
    return {quiz.choices[k].label for quiz in fact(task, name).quizzes for k in quiz.right}
