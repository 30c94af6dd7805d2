from pathlib import Path

import pytest

from pps_core import Tutor, load_task
from pps_core.simulation.kinds import make_learner
from pps_core.tutor import Question

EXAMPLES = Path(__file__).parents[2] / "examples"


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
