from pathlib import Path

import pytest

from pps_core import Tutor, load_task
from pps_core.simulation.learners.kinds import make_learner
from pps_core.tutor import Question

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.mark.parametrize("name", ["taxi", "frozen_lake", "cliff_walking", "courier"])
def test_a_simulated_learner_with_a_generated_mistake_is_put_right(name):
    task = load_task(EXAMPLES / name / "task.yaml", allow_code=True)
    tutor, learner = Tutor(task), make_learner("one_mistake", task, 0)
    assert not learner.right
    while step := tutor.next():
        if isinstance(step, Question):
            tutor.answer(learner.answer(step.state))
        else:
            learner.watch(step)
    assert learner.right
    assert tutor.mastered


def test_taxi_is_drawn_on_the_tablet_with_named_actions(serve, open_tablet):
    server = serve(EXAMPLES / "taxi/study.yaml")
    person = server.join("ann")
    person.advance("question")
    tablet = open_tablet(server.url).take_over(person)
    assert tablet.ready() == "question"
    picture = tablet.page.locator("main img").first
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 300
    assert tablet.button("Pick up").is_visible()
    assert not tablet.errors


def example(name):
    return load_task(EXAMPLES / name / "task.yaml", allow_code=True)


@pytest.mark.parametrize(
    ("name", "mentions", "slips"),
    [
        ("taxi", "four coloured squares", False),
        ("frozen_lake", "two times in three", True),
        ("cliff_walking", "steps off the cliff", False),
        ("courier", '"Lift is full" means', False),
    ],
)
def test_the_briefing_introduces_the_task_and_says_if_moves_slip(name, mentions, slips):
    text = example(name).guide.briefing().text
    assert mentions in text
    assert ("may slip" in text) == slips


def test_a_correction_gives_the_right_action_and_points_out_a_slip():
    task = example("frozen_lake")
    text = task.guide.correction([task.names.index("cautious")], (2, 3)).text
    assert text.split("\n\n") == [
        'In row 1, column 3, the robot chooses "Up", not "Left".',
        'In this run it chooses "Up" in row 1, column 3, and slips.',
    ]
    assert "slips" not in task.guide.correction([], (2, 2)).text


def test_an_update_of_a_table_is_told_by_place():
    text = example("cliff_walking").guide.changes().text
    assert 'In row 3, columns 1 to 11, the robot chooses "Up", not "Right".' in text


def test_ties_are_the_best_actions_and_only_where_the_robot_takes_one():
    lake, cliff = example("frozen_lake"), example("cliff_walking")
    assert [lake.equally_good(lake.robot, state) for state in (6, 9)] == [(0, 2), (1,)]
    assert cliff.equally_good(cliff.robot, 12) == (0,)  # up, the long way
