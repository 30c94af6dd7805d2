"""The answers of a robot's own planner, here made up from the model's routes."""

import numpy as np
import pytest

from pps_core import InputError, Tutor, load_task
from pps_core.domains.routes.answer_file import answers_path, save_answers, trips_to_ask
from pps_core.maps import lines
from pps_core.simulation.learners.workers import make_worker
from pps_core.tutor.routes import Correction

ZONES = [{"name": "bay", "box": [[3, 4], [5, 6]], "rule": "keep_out"}]


def bowed(route, metres):
    return route + np.sin(np.linspace(0, np.pi, len(route)))[:, None] * (0, metres)


@pytest.fixture
def asked(hall):
    """The planner bows every route a little, each third one far, and fails on the first."""
    path = hall.file(zones=ZONES)
    model = load_task(path)
    trips = trips_to_ask(model)
    routes = [bowed(model.route(*t), 0.2 if n % 3 else 9) for n, t in enumerate(trips)]
    routes[0] = None
    return path, trips, routes, save_answers(path, "Smac", routes)


def test_the_lesson_shows_the_planner_s_routes_on_the_trips_that_agree(asked):
    path, trips, routes, agreement = asked
    task, agreeing = load_task(path), {t for n, t in enumerate(trips) if n % 3}
    assert f"{len(agreeing)} of {len(trips)} trips agree" in str(agreement)
    assert "no route on 1." in str(agreement)
    assert {task.pool.trip(n) for n in range(len(task.pool.ends))} <= agreeing
    assert lines.gap(task.route(*trips[1]), routes[1]) < 0.06
    assert trips_to_ask(task) == trips
    tutor, worker, shown = Tutor(task), make_worker("already_right", task, 0, lapse=0), []
    worker.beliefs = {0: "none"}
    while (step := tutor.next()) is not None:
        if isinstance(step, Correction):
            worker.watch(step)
            shown.append(np.array(step.route))
            given = routes[trips.index((step.route[0], step.route[-1]))]
            assert lines.gap(shown[-1], given) < 0.06
        else:
            tutor.answer(worker.answer(step))
    assert tutor.mastered and shown


def test_answers_outlast_a_new_name_and_not_a_new_rule(asked, hall):
    assert hall.task(zones=[ZONES[0] | {"name": "dock"}]).site.answers
    site = hall.task(zones=[ZONES[0] | {"rule": "none"}]).site
    assert not site.answers and "ask the planner again" in site.notes[-1]


def test_useless_or_damaged_answers_are_refused_and_the_old_ones_stay(asked):
    path, trips, *_ = asked
    kept = answers_path(path).read_bytes()
    with pytest.raises(InputError, match="nothing was saved"):
        save_answers(path, "Smac", [None] * len(trips))
    assert answers_path(path).read_bytes() == kept
    answers_path(path).write_bytes(kept[:-100])
    with pytest.raises(InputError, match="damaged"):
        load_task(path)
