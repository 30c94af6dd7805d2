"""Groups, orders, shuffles, ratings and checks, as a participant meets them."""

from collections import Counter
from contextlib import closing
from itertools import pairwise, permutations

import pytest
from click.testing import CliRunner
from studies import any_value, play, study_from

from pps_core.cli import main
from pps_core.errors import InputError, Refusal
from pps_core.study.analysis import dataset
from pps_core.study.blocks.ordering import latin_square
from pps_core.study.definition import amendments
from pps_core.study.definition.loader import load_study
from pps_core.study.messages import Answer, Join
from pps_core.study.runtime.engine import Engine

TASK = "tasks: {t: training}\n"
PLACES = ", ".join(f"show: {{at: [{n % 2}, {n // 2}]}}" for n in range(4))
NESTED = f"""{TASK}
languages: [en, de]
arms: {{taught: {{method: paper}}, control: {{}}}}
steps:
  - consent: {{text: May we?}}
  - group:
      arms: taught
      task: t
      confidence: true
      steps:
        - quizzes: {{size: 2}}
        - demonstrations: {{count: 1, method: random}}
        - lesson: {{steps: 1, confidence: {{slider: [Low, {{en: High, de: Hoch}}]}}}}
  - test: {{task: t, order: shuffled, questions: [{PLACES}]}}
  - survey:
      name: s
      order: shuffled
      fields:
        - {{name: a, label: A}}
        - {{name: b, label: B}}
        - {{name: g, label: G, scale: [x, y], rows: [{{name: c, label: C}}, {{name: d, label: D}}]}}
"""
CHECKED = f"""{TASK}
login: prolific
checks:
  adult: {{then: screen_out, code: YOUNG}}
  attention: {{allow: 1, link: "https://example.org/?c=2&id={{participant}}"}}
steps:
  - survey:
      name: s
      fields:
        - {{name: age, label: Age, number: true, check: adult, correct: {{min: 18}}}}
        - {{name: word, label: Type blue, required: false, check: Attention, correct: blue}}
        - {{name: pick, label: Pick, options: [x, y, z], check: attention, correct: [y, z]}}
  - test:
      task: t
      check: attention
      questions: [{{show: {{at: [2, 2]}}, ask: Which?, choices: [this, that], correct: that}}]
done: {{code: FINE, link: "https://example.org/?id={{participant}}&s={{session_id}}"}}
"""


def sessions(data):
    return {record.member.participant: record for record in dataset.read(data).sessions}


def shown(record):
    return [(t.basis.states, [f.name for f in t.step.fields]) for t in record.turns]


@pytest.mark.parametrize("size", range(2, 9))
def test_each_entry_has_each_place_and_each_neighbour_equally_often(size):
    rows = latin_square(size)
    places = Counter(pair for row in rows for pair in enumerate(row))
    neighbours = Counter(pair for row in rows for pair in pairwise(row))
    assert (len(places), set(neighbours)) == (size**2, set(permutations(range(size), 2)))
    assert {*places.values(), *neighbours.values()} == {1 + size % 2}


def test_orders_stay_balanced_through_dropouts_and_a_restart(tmp_path):
    conditions = ", ".join(f"notice: {{title: {name}, condition: {name}}}" for name in "abc")
    steps = f"steps: [group: {{order: balanced, steps: [{conditions}]}}]"
    study = study_from(tmp_path, f"{TASK}arms: {{x: {{}}, y: {{}}}}\n{steps}")
    with closing(Engine(study, tmp_path / "data")) as engine:
        for number in range(5):
            play(engine, f"left{number}", steps=1)
            engine.mark(f"left{number}", "dropout")
        for number in range(12):
            play(engine, f"p{number}", steps=1)
    with closing(Engine(study, tmp_path / "data")) as engine:
        for number in reversed(range(12)):
            play(engine, f"p{number}")
    done = [r for r in sessions(tmp_path / "data").values() if r.member.status == "done"]
    taken = {(r.member.arm, *(turn.step.title for turn in r.turns[:3])) for r in done}
    assert taken == {(arm, *order) for arm in "xy" for order in permutations("abc")}


def test_balanced_groups_are_crossed_and_shuffled_ones_vary(tmp_path):
    pair = "group: {order: balanced, steps: [notice: {}, notice: {}]}"
    text = f"{TASK}steps: [group: {{order: shuffled, steps: [{pair}, {pair}]}}]"
    design = study_from(tmp_path, text).design
    courses = {tuple(design.course("all", o, str(n))) for o in range(4) for n in range(12)}
    assert (design.orders("all"), len(courses)) == (4, 8)


def test_arms_take_their_own_steps_and_blocks_their_own_methods(tmp_path):
    with closing(Engine(study_from(tmp_path, NESTED), tmp_path / "data")) as engine:
        for name in "ab":
            play(engine, name, lambda s: ("1",) if len(s.fields) == 1 else any_value(s))
    kept = dataset.read(tmp_path / "data")
    assert kept.study.arms == {"taught": "paper, random", "control": "none"}
    control, taught = sorted(kept.sessions, key=lambda record: record.member.arm)
    assert [t.basis.section for t in control.turns] == ["consent", *["action"] * 4, "s", "done"]
    lesson = taught.turns[1:8]
    assert [(t.basis.section, t.basis.method, t.basis.rates) for t in lesson] == [
        *(("quiz", "paper", 0), ("confidence", "", 2), ("quiz", "paper", 0), ("confidence", "", 4)),
        *(("demonstration", "random", 0), ("quiz", "paper", 0), ("confidence", "", 7)),
    ]
    assert lesson[1].step.translations["de"]["title"] == "Ihre letzte Antwort"
    assert lesson[-1].step.translations["de"]["fields.0.anchors.1"] == "Hoch"


@pytest.mark.parametrize(("conditions", "heard"), [(("a", "A"), True), (("a", "b"), False)])
def test_a_method_hears_earlier_steps_but_not_another_conditions(tmp_path, conditions, heard):
    first, second = conditions
    text = f"""{TASK}steps:
      - demonstrations: {{task: t, count: 1, method: highlights, condition: {first}}}
      - demonstrations: {{task: t, count: 1, method: highlights_div, condition: {second}}}"""
    with closing(Engine(study := study_from(tmp_path, text), tmp_path / "data")) as engine:
        _, (one, two, _) = play(engine, "p")
    assert (one.frames != two.frames) == heard
    assert any("carries over" in concern for concern in study.concerns) != heard


def test_shuffles_differ_between_people_and_outlast_a_restart_at_every_step(tmp_path):
    text = NESTED.replace(", control: {}", "").replace("slider", "scale")
    study, names = study_from(tmp_path, text), "abcd"
    with closing(Engine(study, tmp_path / "once")) as engine:
        for name in names:
            play(engine, name)
    for _ in range(13):
        with closing(Engine(study, tmp_path / "often")) as engine:
            play(engine, "a", steps=1)
    once = [shown(record) for record in sessions(tmp_path / "once").values()]
    assert shown(sessions(tmp_path / "often")["a"]) == once[0]
    assert len({str(each[-6:-2]) for each in once}) > 1 < len({str(each[-2]) for each in once})
    for each in once:
        assert sorted(each[-6:-2]) == sorted(once[0][-6:-2])
        assert abs(each[-2][1].index("c") - each[-2][1].index("d")) == 1


def test_feedback_waits_for_the_rating(tmp_path):
    text = f"{TASK}training: true\nsteps: [lesson: {{task: t, steps: 2, confidence: true}}]"
    with closing(Engine(study_from(tmp_path, text), tmp_path / "data")) as engine:
        _, steps = play(engine, "p")
    place = [step.kind for step in steps].index("survey")
    assert [bool(step.feedback) for step in steps[place - 1 : place + 2]] == [False, False, True]


@pytest.mark.parametrize(
    ("answers", "status", "code", "link"),
    [
        ([("18", " BLUE", "z"), 1], "done", "FINE", "?id=a%20%26%20b&s=s1"),
        ([("30", "", "y"), 1], "done", "FINE", "?id=a%20%26%20b&s=s1"),
        ([("30", "red", "y"), 0], "excluded", "", "?c=2&id=a%20%26%20b"),
        ([("17,5", "red", "x")], "screened", "YOUNG", ""),
    ],
)
def test_each_check_has_its_rule_and_its_last_page(tmp_path, answers, status, code, link):
    study = study_from(tmp_path, CHECKED)
    for value in answers:
        with closing(Engine(study, tmp_path / "data")) as engine:
            token, step = engine.start(Join("a & b", "key", session_id="s1"))
            assert not step.code and "blue" not in repr(step).replace("Type blue", "")
            step = engine.answer(token, Answer(step.number, value))
            member = engine.member("a & b")
    assert (step.kind, member.status, step.code) == ("done", status, code)
    assert step.link.removeprefix("https://example.org/") == link


def test_someone_screened_out_gives_back_their_place_and_overtakes_nobody(tmp_path):
    text = CHECKED + "arms: {a: {}, b: {}}"
    with closing(Engine(study_from(tmp_path, text), tmp_path / "data")) as engine:
        engine.start(Join("slow", "key"))
        for name in "wxyz":
            play(engine, name, lambda step: ("9", "", "x"))
        slow, *young = engine.snapshot().members
    assert slow.status == "active"
    assert {member.arm for member in young} == {"a", "b"} - {slow.arm}


def test_a_prolific_id_with_a_new_session_begins_a_pilot_and_is_erased_with_it(tmp_path):
    first, second = (Join("pid", f"prolific:s:{n}", False, "s", n) for n in "12")
    with closing(Engine(study_from(tmp_path, CHECKED), tmp_path / "data")) as engine:
        token, _ = engine.start(first)
        engine.answer(token, Answer(1, ("30", "blue", "y")))
        again, step = engine.start(second)
        assert (step.number, engine.start(first)[1].number) == (1, 2)
        assert engine.start(second)[0] == again != token
        assert [m.role for m in engine.snapshot().members] == ["participant", "pilot"]
        with pytest.raises(Refusal, match="in use"):
            engine.start(Join("pid", "another key", False, "s", "1"))
        engine.release("pid")
        assert engine.start(Join("pid", "prolific:s:3", False, "s", "3"))[1].number == 2
        engine.withdraw("pid")
        assert engine.snapshot().members == []


def test_what_should_not_be_served_is_named_with_its_line(tmp_path):
    assert "Warning: " in (said := CliRunner().invoke(main, ["check", "online"]).output)
    assert said.count("will be given CHANGEME") == 2
    text = CHECKED.replace("{session_id}", "{{%SESSION_ID%}}").replace("adult, c", "attention, c")
    unfilled, unused = study_from(tmp_path, f"# CHANGEME\n{text}").concerns
    assert "line 19: done.link: {%SESSION_ID%} is sent as it stands" in unfilled
    assert "line 6: checks.adult: no question" in unused
    assert load_study("quick").concerns == ()


@pytest.mark.parametrize(
    ("study", "old", "new", "accepted"),
    [
        (NESTED, "label: C", "label: Sea", True),
        (NESTED, "[Low,", "[Unsure,", True),
        (NESTED, "arms: taught", "arms: control", False),
        (NESTED, "method: random", "method: generic", False),
        (NESTED, "confidence: true", "confidence: false", False),
        (NESTED, "task: t, order: shuffled", "task: t, order: fixed", False),
        (NESTED, "label: C", "label: C, reverse: true", False),
        (NESTED.replace("random", "random, options: {budget: 1}"), "budget: 1", "budget: 2", False),
        (CHECKED, "code: YOUNG", "code: OTHER, text: Sorry", True),
        (CHECKED, "y, z]", "why, z]", True),
        (CHECKED, "correct: [y, z]", "correct: [x, z]", False),
        (CHECKED, "allow: 1", "allow: 2", False),
        (CHECKED, "then: screen_out", "then: exclude", False),
        (CHECKED, "min: 18", "min: 21", False),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_only_wording_is_an_amendment(study, old, new, accepted):
    substance, amended = amendments.compare(study, study.replace(old, new))
    assert (not substance, bool(amended)) == (accepted, accepted)


@pytest.mark.parametrize(
    ("study", "old", "new", "message"),
    [
        (NESTED, "size: 2", "sise: 2", r"line 12: steps\[1\].group.steps\[0\].*mean 'size'"),
        (NESTED, "- quizzes", "- quizes", "line 12.*mean 'quizzes'"),
        (NESTED, "arms: taught", "arms: [taugt]", "line 8.*mean 'taught'"),
        (NESTED, "      task: t\n", "", "line 11.*'task' is missing"),
        (NESTED, "      arms: taught\n", "", "line 11.*'control' takes this and has no `method`"),
        (NESTED, "method: random", "method: random, options: {n: 1}", "line 13.*option 'n'"),
        (NESTED, "method: random", "options: {budget: 1}", "line 13.*add the `method`"),
        (NESTED, "slider:", "slidr:", "line 14.*mean 'slider'"),
        (NESTED, "arms: taught", "arms: taught\n      order: balance", "line 9.*mean 'balanced'"),
        (NESTED, "label: A", "label: A, reverse: true", "line 20.*'a' has no score"),
        (NESTED, "task: t, order", "task: t, gain: pre, order", "line 15.*no such test"),
        (NESTED, "- quizzes: {size: 2}", f"- test: {{questions: [{PLACES}]}}", "each a `name`"),
        (NESTED, "languages", "training: true\nlanguages", "line 9.*same steps"),
        (CHECKED, "check: adult", "check: adlt", "line 11.*mean 'adult'"),
        (CHECKED, ", correct: blue", "", "'word' needs both"),
        (CHECKED, "correct: [y, z]", "correct: w", "unknown answer 'w'"),
        (CHECKED, "correct: {min: 18}", "correct: old", "would refuse its own"),
        (CHECKED, "screen_out", "screen", "line 5.*mean 'screen_out'"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_mistake_gets_its_line_and_its_fix(tmp_path, study, old, new, message):
    with pytest.raises(InputError, match=message):
        study_from(tmp_path, study.replace(old, new))
