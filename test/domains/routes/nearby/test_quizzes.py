"""The quizzes and animations of every fact, on robots that differ."""

from itertools import pairwise

import numpy as np
import pytest
from robots import BELIEFS, humble, jazzy, monitor, robot_task, zone
from sentences import english_in, write_pseudo_language

from pps_core.domains.routes.nearby import geometry
from pps_core.language.catalogue import Catalogue
from pps_core.scene import PERSON_RADIUS
from pps_core.study.definition.translation import texts_of
from pps_core.study.steps.kind import paged
from pps_core.study.storage.schema import from_json, to_json

LONG = {"footprint": "[[0.3, 0.4], [0.3, -0.4], [-1.5, -0.4], [-1.5, 0.4]]"}
MPPI = {"FollowPath": {"plugin": "nav2_mppi_controller::MPPIController", "vx_max": 1.8}}
DOCKS = {"dock_plugins": ["plain"], "dock_backwards": True}
APPROACH = {"type": "polygon", "action_type": "approach"}
RING = {"type": "circle", "action_type": "stop", "radius": 1.6}
ROBOTS = {
    "unguarded": (humble(), {}),
    "creeping": (jazzy(collision_monitor=monitor(a=APPROACH), docking_server=DOCKS), {}),
    "guarded ahead": (
        jazzy(
            collision_monitor=monitor(a=zone("stop", 1.4), b=zone("limit", 2.5, linear_limit=0.2))
        ),
        {},
    ),
    "long and fast": (
        jazzy(local_costmap=LONG, controller_server=MPPI, collision_monitor=monitor(a=RING)),
        {},
    ),
    "guarded all round": (jazzy(collision_monitor=monitor(a=RING)), {"sees_all_round": True}),
}


@pytest.fixture(scope="module", params=ROBOTS)
def task(request, tmp_path_factory):
    return robot_task(tmp_path_factory.mktemp("robot"), *ROBOTS[request.param])


def pages(task):
    quizzes = [quiz for fact in task.facts for quiz in fact.quizzes]
    return [*task.briefings(), *(page for quiz in quizzes for page in (quiz.page, quiz.why))]


def fails_one_of_every_two(fact, answer):
    """`answer` gives an index, or None for the right one."""
    missed = [answer(quiz) not in (None, *quiz.right) for quiz in fact.quizzes]
    return all(a or b for a, b in pairwise([*missed, missed[0]]))


def test_no_one_button_passes_a_fact(task):
    for fact in task.facts:
        assert all(fails_one_of_every_two(fact, lambda _, k=k: k) for k in range(5)), fact.name


@pytest.mark.parametrize("belief", BELIEFS)
def test_wrong_belief_cannot_give_two_right_answers_in_a_row(task, belief):
    true = belief == "it sees behind it" and task.site.conduct.sees_all_round
    assert true or any(fails_one_of_every_two(fact, BELIEFS[belief]) for fact in task.facts)


def test_open_question_shows_no_zone_and_nobody_stands_in_the_robot_or_out_of_view(task):
    for quiz in (quiz for fact in task.facts for quiz in fact.quizzes):
        scene = quiz.page.closeup
        (now,) = scene.moments
        assert {shape.kind for shape in scene.shapes} <= {"solid", "thing"}
        for place in [(spot.x, spot.y) for spot in scene.spots] + [now.person] * bool(now.person):
            seen = geometry.seen_from(place, now.x, now.y, now.yaw)
            assert geometry.gaps(seen, scene.body) >= PERSON_RADIUS
            assert np.all(np.clip(place, scene.window[:2], scene.window[2:]) == place)


def test_correction_is_a_short_animation_that_never_runs_the_person_over(task):
    for scene in (quiz.why.closeup for fact in task.facts for quiz in fact.quizzes):
        times = [moment.seconds for moment in scene.moments]
        assert times == sorted(set(times)) and 1 < times[-1] < 10
        for now in filter(lambda moment: moment.person, scene.moments):
            assert geometry.gaps(geometry.seen_from(now.person, now.x, now.y, now.yaw), scene.body)


def test_every_page_is_translated_and_stored_whole(task, tmp_path):
    write_pseudo_language(tmp_path)
    pseudo, steps = Catalogue("el", tmp_path), [paged("notice", page) for page in pages(task)]
    choices = [c for fact in task.facts for quiz in fact.quizzes for c in quiz.choices]
    texts = [words for record in (*steps, *choices) for _, words in texts_of(record)]
    assert english_in(map(pseudo.spell, texts)) == []
    assert all(from_json(to_json(step), type(step)) == step for step in steps)
    assert sum("certified" in page.note.text for page in pages(task)) == 1
