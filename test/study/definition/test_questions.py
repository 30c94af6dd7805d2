"""The trainer's own questions."""

import pytest
from PIL import Image

from pps_core import load_task
from pps_core.errors import InputError
from pps_core.study.definition import amendments
from pps_core.study.definition.loader import load_study, study_for
from pps_core.study.definition.texts import gaps
from pps_core.study.steps.notice import briefings

BLANK = study_for("operator", "training")
CHOICES = "choices: []  # as [On top at the back, Under the front, It has none]\n    correct:\n"
FILLED = BLANK.replace(CHOICES, "choices: [No, '007', Under it]\n    correct: under it\n")


@pytest.fixture
def study(tmp_path):
    def study(text):
        (tmp_path / "study.yaml").write_text(text, encoding="utf-8")
        return load_study(tmp_path / "study.yaml")

    return study


def test_list_that_init_writes_teaches_nothing_until_it_is_filled_in(study):
    blank = study(BLANK)
    assert not blank.tasks["site"].facts and not blank.concerns and not gaps(blank)
    begun = study(FILLED.replace("correct: under it", "correct:"))
    assert not begun.tasks["site"].facts and "never asked" in begun.concerns[0]


def test_question_is_briefed_and_asked_with_its_answer_in_each_place(study, tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "robot.png")
    read = study(FILLED.replace("why:\n    media:", "why: It is red.\n    media: robot.png"))
    task = read.lessons[0].task
    (fact,) = task.facts
    assert task.fingerprint == load_task("training").fingerprint
    assert {quiz.right for quiz in fact.quizzes} == {(0,), (1,), (2,)}
    for quiz in fact.quizzes:
        assert {choice.label for choice in quiz.choices} == {"No", "007", "Under it"}
        assert quiz.choices[quiz.right[0]].label == "Under it"
        assert [frame.image for frame in quiz.page.frames] == [read.illustrations[0].address]
    assert briefings(task)[-1].text == "The answer is “Under it”. It is red."


def test_new_answer_is_a_change_and_new_words_are_not(study):
    def basis(text):
        return study(text).tasks["site"].facts[0].basis

    reworded = FILLED.replace("Where is the", "Where's the")
    assert basis(FILLED) == basis(reworded) != basis(FILLED.replace("under it", "no"))
    assert not amendments.compare(FILLED, reworded)[0]


def test_question_may_be_given_in_each_language(study):
    read = study(FILLED.replace("Under it]", "{en: Under it, es: Debajo}]"))
    said = read.translated(briefings(read.tasks["site"])[-1]).translations["es"]
    assert said["text"] == "La respuesta es «Debajo»." and said["title"].startswith("¿Dónde")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("correct: under it", "correct: On top", "On top"),
        ("name: sensor height", "name: Stop Button", "is taken"),
        ("media:\n", "media: absent.png\n", "no file absent.png"),
        ("training: true", "training: false", "only a training"),
    ],
)
def test_faulty_question_is_refused_with_its_line(study, old, new, cause):
    with pytest.raises(InputError, match=rf"line \d+: questions.*{cause}"):
        study(FILLED.replace(old, new))
