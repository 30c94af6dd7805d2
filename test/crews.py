"""A small route training whose site can be edited, and simulated workers for it."""

from contextlib import closing

import yaml
from studies import play, study_from

from pps_core.simulation.learners.workers import make_worker
from pps_core.study.runtime.engine import Engine
from pps_core.tutor.routes import RuleQuestion, Trip, ZoneSelection

HALL = "#" * 32 + "\n" + f"#{'.' * 30}#\n" * 18 + "#" * 32 + "\n"  # 16 x 10 m
ZONES = {
    "bay": {"box": [[6, 3], [9, 7]], "rule": "keep_out"},
    "store": {"box": [[11, 1], [13, 4.5]], "rule": "none"},
    "crossing": {"box": [[2, 6], [4, 8.5]], "rule": "slow"},
}
TRAINING = "training: true\ntasks: {site: task.yaml}\nsteps: [lesson: {task: site}]\n"


def write_site(folder, study="", hall=HALL, **changes):
    """Each change is to one zone: None deletes it, and a word is its rule."""
    zones = dict(ZONES)
    for name, change in changes.items():
        change = {"rule": change} if isinstance(change, str) else change
        zones[name] = change and zones.get(name, {}) | change
    listed = [{"name": name, **zone} for name, zone in zones.items() if zone]
    task = {"planner": "nav2", "floor": {"cell": 0.5, "drawing": hall}, "zones": listed}
    (folder / "task.yaml").write_text(yaml.safe_dump(task | {"gaps": False}), encoding="utf-8")
    return study_from(folder, TRAINING + study)


def serving(folder, study="", **changes):
    return closing(Engine(write_site(folder, study, **changes), folder / "data"))


def knowing(task, **beliefs):
    """Answers steps by this version of the site, with no lapse, and never learns."""
    worker = make_worker("already_right", task, 0, lapse=0, eye=0.0, wobble=0.0)
    names = [zone.name for zone in task.zones]
    worker.beliefs = {names.index(name): rule for name, rule in beliefs.items()}

    def choose(step):
        if step.kind == "route":
            return tuple(map(tuple, worker.answer(Trip(step.start, step.goal, step.obstacles))))
        if step.kind == "select":
            known = tuple(name for name in step.zones if name in names)
            return tuple(worker.answer(ZoneSelection(step.rule, known))) if known else ()
        if step.kind == "question" and not step.zone:
            shown = step.title, step.text, step.marks, step.closeup, step.choices
            quizzes = (quiz for fact in task.facts for quiz in fact.quizzes)
            return next(
                q.right[0]
                for q in quizzes
                if (q.page.title, q.page.note.text, q.page.note.marks, q.page.closeup, q.choices)
                == shown
            )
        if step.kind == "question":
            rule = (
                task.choices[worker.answer(RuleQuestion(step.zone))].rule
                if step.zone in names
                else "none"
            )
            return [choice.rule for choice in step.choices].index(rule)
        return True

    return choose


def train(engine, participant, task=None, **options):
    """The steps of a lesson, for someone who knows `task`: by default the site as it is."""
    return play(engine, participant, knowing(task or engine.study.tasks["site"]), **options)[1]


def statuses(engine):
    return {worker.participant: worker for worker in engine.crew.readout().workers}
