"""Study files: the built-in ones against the paper, and the messages for bad ones."""

from contextlib import closing
from itertools import groupby

import pytest
from serving import pps
from studies import any_value, play, study_from

from pps_core.errors import InputError
from pps_core.study.analysis.dataset import read
from pps_core.study.blocks import BLOCKS
from pps_core.study.definition.loader import load_study
from pps_core.study.records import Reply
from pps_core.study.runtime.engine import Engine
from pps_core.study.runtime.protocol import Protocol


def turns_of(name, tmp_path):
    with closing(Engine(load_study(name), tmp_path)) as engine:
        play(engine, "p")
    return read(tmp_path).sessions[0].turns


def outline(turns, task):
    sections = (turn.basis.section for turn in turns if turn.basis.task == task)
    return [(section, len(list(run))) for section, run in groupby(sections)]


def test_paper_study_follows_section_6_3(tmp_path):
    turns = turns_of("paper", tmp_path)
    assert [turn.basis.section for turn in turns[:2] + turns[-2:]] == [
        *("consent", "background", "exit", "done")
    ]
    for name in ("navigation", "rescue"):
        assert outline(turns, name) == [
            *(("notice", 1), ("example", 6), ("quiz", 12)),
            *(("notice", 1), ("demonstration", 3), ("quiz", 6), ("demonstration", 3)),
            *(("action", 6), ("teamwork", 3), ("ranking", 1)),
        ]
        task = load_study("paper").tasks[name]
        runs = [t.basis for t in turns if t.basis.task == name and t.basis.actions]
        for basis in runs:
            policy = task.previous if basis.section == "example" else task.robot
            assert task.actions[policy, basis.states[:-1]].tolist() == list(basis.actions)


def test_online_study_scores_against_the_objective_that_it_tells(tmp_path):
    turns = turns_of("online", tmp_path)
    for name in ("navigation", "rescue"):
        assert outline(turns, name) == [("notice", 1), ("quiz", 12)]
        task = load_study("online").tasks[name]
        for basis in (t.basis for t in turns if t.basis.task == name and t.basis.section == "quiz"):
            assert basis.correct == task.actions[task.previous, basis.states[0]]
    assert [bool(turn.step.code) for turn in turns] == [False] * (len(turns) - 1) + [True]


def test_teamwork_keys_are_what_the_robot_really_does():
    study = load_study("paper")
    keys = [
        (study.tutor("baseline", block), step, basis)
        for block in study.blocks
        for step, basis in getattr(block, "questions", ())
        if basis.section == "teamwork"
    ]
    assert len(keys) == 6
    for tutor, step, basis in keys:
        state, visited = basis.states[0], []
        for _ in range(6):
            run = tutor.rollout(state)
            state = run.end
            for frame in map(tutor.task.view.frame, run.states):
                here = frame.robot.column, frame.robot.row
                visited += [item for item in frame.items if (item.column, item.row) == here]
        last = visited[-1]
        assert step.choices[basis.correct].label.lower() in (
            f"door {last.badge}",
            last.icon.replace("_", " "),
        )


@pytest.mark.parametrize(
    ("ranked", "score"),
    [
        ("abc", 1),
        ("abcz", 1),
        ("bac", 6 / 7),
        ("abcx", 6 / 7),
        ("ac", 4 / 7),
        ("cba", 4 / 7),
        ("x", 0),
    ],
)
def test_ranking_scores_each_judgement(ranked, score):
    block = BLOCKS["ranking"]({"objectives": list("abc"), "wrong": ["x"]}, None)
    assert block.score(None, tuple(ranked)) == pytest.approx(score)
    assert [objective for objective in block.shown if objective != "x"] != list("abc")


def test_lesson_ends_when_its_minutes_are_spent_but_a_break_is_not_counted(tmp_path):
    study = study_from(tmp_path, "tasks: {t: rescue}\nsteps: [lesson: {task: t, minutes: 6}]")
    protocol, kinds = Protocol(study, "all"), []
    for seconds in (10_000, 30, 31, 0):
        turn = protocol.present(0.0)
        kinds.append(turn.step.kind)
        if turn.step.kind != "done":
            protocol.absorb(turn, Reply(seconds, any_value(turn.step)))
    assert kinds.index("done") == 3


def test_from_previous_starts_at_the_old_policy(tmp_path):
    text = "from_previous: yes\ntasks: {t: rescue}\nsteps: [lesson: {task: t}]"
    study = study_from(tmp_path, text)
    tutor = study.tutor("all", study.blocks[0])
    assert tutor.belief.argmax() == tutor.task.previous


def test_names_in_a_study_may_be_in_any_letter_case(tmp_path):
    text = """
    tasks: {city: Rescue}
    arms: {a: {method: Set Cover}}
    steps:
      - notice: {task: CITY, teach: Previous}
      - test: {task: City, questions: [{show: {at: [0, 0]}, ask: Q, choices: [A, B], correct: b}]}
    """
    protocol = Protocol(study := study_from(tmp_path, text), "a")
    protocol.absorb(protocol.present(0.0), Reply(0.0, True))
    basis, task = protocol.present(0.0).basis, study.tasks["city"]
    assert (basis.task, basis.taught, basis.correct) == ("city", task.names[task.previous], 1)
    assert study.arms["a"].method == "set_cover"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("steps: [quizes: {task: t}]", "line 2.*did you mean 'quizzes'"),
        ("steps: [quizzes: {task: u}]", "line 2.*unknown task 'u'"),
        ("steps: [notice: {task: t, show: {at: [4, 4]}}]", "line 2.*steps\\[0\\]"),
        ("steps: [notice: {task: t, teach: previus}]", "did you mean 'previous'"),
        ("steps: [notice: {teach: robot}]", "add `task`"),
        ("steps: [test: {task: t, questions: [{show: {at: [0, 0]}, ask: Why}]}]", "needs all of"),
        ("steps: [lesson: {task: t}]\narms: {a: {method: papr}}", "did you mean 'paper'"),
        ("steps: [lesson: {task: t}]\narms: {a: {method: paper, options: {n: 1}}}", "line 3"),
        ("steps: [lesson: {task: t}]\ndone: {link: 'javascript:alert(1)'}", "https"),
        ("steps: [lesson: {task: t}]\nformat: 3\nnovelty: 1", "upgrade"),
    ],
)
def test_bad_study_file_names_the_place_and_the_fix(tmp_path, line, message):
    with pytest.raises(InputError, match=message) as error:
        study_from(tmp_path, f"tasks: {{t: rescue}}\n{line}")
    assert "\n" not in str(error.value)


def test_copy_is_the_same_study_and_never_overwrites(tmp_path):
    file = tmp_path / "mine.yaml"
    assert pps("copy", "paper", file).returncode == 0
    copy, paper = load_study(file), load_study("paper")
    assert copy.text.endswith(paper.text) and copy.fingerprints() == paper.fingerprints()
    file.write_text("edited")
    assert pps("copy", "paper", file).returncode == 1
    assert file.read_text() == "edited"


@pytest.mark.parametrize("page", ["done: {%s}", "checks: {adult: {then: screen_out, %s}}"])
def test_a_code_must_be_the_one_that_its_link_sends_to_prolific(tmp_path, page):
    def loaded(link):
        last = page % f"code: 0123, link: '{link}'"
        return study_from(
            tmp_path, f"tasks: {{t: training}}\nsteps: [notice: {{text: Hi}}]\n{last}"
        )

    address = "https://app.prolific.com/submissions/complete"
    loaded(f"{address}?cc=0123")
    with pytest.raises(InputError, match=r"line 3: .*shows '0123', and its link sends 'C1AB'"):
        loaded(f"{address}?x=1&cc=C1AB")
    assert "after a second ?" in loaded("https://example.org/?cc=US?id={participant}").concerns[0]
