"""Nav2 parameters of our own, for robots that differ in what they do near a person."""

import json
from dataclasses import asdict, replace

import yaml

from pps_core import load_task
from pps_core.simulation.learners.workers import make_worker
from pps_core.study.steps.kind import paged
from pps_core.tutor.events import FactCorrection, FactQuestion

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


def right_choice(task, step):
    """To a question on a fact, as it comes over HTTP."""
    keys = "title", "text", "choices", "marks", "closeup"
    for quiz in (quiz for fact in task.facts for quiz in fact.quizzes):
        shown = asdict(replace(paged("question", quiz.page), choices=quiz.choices))
        if all(json.loads(json.dumps(shown[key])) == step[key] for key in keys):
            return quiz.right[0]
    raise AssertionError(f"no quiz shows {step['title']!r}")


def _first(quiz, *labels):
    offered = [choice.label for choice in quiz.choices]
    return next((offered.index(label) for label in labels if label in offered), None)


def _always_stops(quiz):
    if "not react" in quiz.page.title:
        return _first(quiz, "At none of them")
    return _first(quiz, "It stops", "At all of them", *["Yes"] * ("count on" in quiz.page.title))


def _never_reverses(quiz):
    return _first(quiz, "Never", "It may spin, but it never backs up")


def _sees_behind(quiz):
    """They expect it to stop for someone in its way when it reverses, and know all else."""
    scene = quiz.page.closeup
    if "It is reversing." not in quiz.page.note.text:
        return None
    rear = min(x for x, _ in scene.body)
    behind = [spot.label for spot in sorted(scene.spots, key=lambda s: -s.x) if spot.x < rear]
    person = scene.moments[0].person
    return _first(quiz, *behind, *["It stops"] * bool(person and person[0] < rear))


# How simulated workers answer a quiz, from what its page shows. None where they are right anyway.
BELIEFS = {
    "it always stops for me": _always_stops,
    "it never reverses": _never_reverses,
    "it sees behind it": _sees_behind,
}


class Believer:
    """Knows the routes, and drops a belief after so many corrections of it; None for never."""

    def __init__(self, task, belief, learns_after, seed):
        self.task, self.belief, self.learns_after = task, BELIEFS[belief], learns_after
        self.worker, self.corrections = make_worker("already_right", task, seed, lapse=0), 0
        self.start_quiz = self.worker.start_quiz

    @property
    def right(self):
        return self.learns_after is not None and self.corrections >= self.learns_after

    def answer(self, question):
        if isinstance(question, FactQuestion) and not self.right:
            quiz = question.quiz(self.task)
            if quiz.page.closeup and (believed := self.belief(quiz)) is not None:
                return believed
        return self.worker.answer(question)

    def watch(self, correction):
        self.corrections += isinstance(correction, FactCorrection)
