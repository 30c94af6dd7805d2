"""A study in several languages, from its file to its export."""

import csv
from contextlib import closing

import pytest
from click.testing import CliRunner
from sentences import PSEUDO, english_in, greek, write_pseudo_language
from studies import play, study_from

from pps_core.cli import main
from pps_core.errors import InputError, Refusal
from pps_core.study.definition.translation import texts_of
from pps_core.study.messages import Answer, Join
from pps_core.study.runtime.engine import Engine

ENGLISH = """
tasks: {site: training}
steps:
  - survey: {name: you, fields: [{name: hand, label: Hand, options: [Left, Right]}]}
  - ranking: {task: site, objectives: [Fast, Safe]}
"""
BOTH = """
languages: [es, en]
tasks: {site: training}
steps:
  - survey:
      name: you
      fields:
        - name: hand
          label: {en: Hand, es: Mano}
          options: [{en: Left, es: Izquierda}, {ES: Derecha, EN: Right}]
  - ranking: {task: site, objectives: [{en: Fast, es: Rápido}, {es: Seguro, en: Safe}]}
"""
HALL = """
floor: {drawing: ".........\\n.........\\n.........\\n.........\\n.........", cell: 0.5}
goals: [{name: charger, at: [4, 2], presence: always}]
zones:
"""
TRAINING = "training: true\ntasks: {site: task.yaml}\nsteps: [lesson: {task: site, steps: 6}]\n"


def read_in(language, step):
    translations = step.translations.get(language, {})
    return [translations.get(path, words) for path, words in texts_of(step)]


def table(folder, name):
    arguments = ["export", "--data", str(folder / "data"), "--out", str(folder / "out")]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    with (folder / "out" / f"{name}.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_study_resumes_with_a_translation_and_exports_the_same_ids(tmp_path):
    with closing(Engine(study_from(tmp_path, ENGLISH), tmp_path / "data")) as engine:
        token, step = engine.start(Join("early", "secret"))
        engine.answer(token, Answer(step.number, ("Right",)))
        with pytest.raises(Refusal, match="not in that language"):
            engine.answer(token, Answer(2, ("Fast", "Safe"), language="es"))
    with closing(Engine(study_from(tmp_path, BOTH), tmp_path / "data")) as engine:
        engine.answer(token, Answer(2, ("Fast", "Safe"), language="en"))
        token, step = engine.start(Join("late", "secret"))
        assert read_in("es", step) == ["Mano", "Izquierda", "Derecha"]
        assert read_in("en", step) == ["Hand", "Left", "Right"]
        engine.answer(token, Answer(1, (step.fields[0].options[1],), language="es"))
    survey = [(r["field"], r["option"], r["language"]) for r in table(tmp_path, "survey")]
    assert survey == [("hand", "2", "en"), ("hand", "2", "es")]
    assert [row["score"] for row in table(tmp_path, "scores")] == ["1.0"]


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("languages: [en, spanish]", "unknown language 'spanish'"),
        ("title: {en: Hi, sp: Hola}", "title: unknown language 'sp'"),
        ("title: {es: Hola}", "none of the study's `languages`"),
        ("done: {text: {No: never}}", "done.text: .*colon"),
    ],
)
def test_mistaken_language_is_refused_with_its_line(tmp_path, text, mention):
    with pytest.raises(InputError, match=f"line 6: .*{mention}"):
        study_from(tmp_path, ENGLISH + text)


@pytest.mark.parametrize("planner", ["", "planner: nav2"])
def test_refresher_is_translated_with_the_names_of_zones_that_have_gone(tmp_path, planner):
    def lesson(*zones):
        (tmp_path / "task.yaml").write_text(planner + HALL + "\n".join(zones), encoding="utf-8")
        study = study_from(tmp_path, f"{TRAINING}languages: [en, {PSEUDO}]")
        with closing(Engine(study, tmp_path / "data")) as engine:
            _, seen = play(engine, "ana")
            seen += [engine.floor("site")]
            return [words for step in seen for words in read_in(PSEUDO, step)]

    def zone(name, label, x, rule):
        box = [[x, 0.6], [x + 0.8, 1.9]] if planner else [[2 * x, 1], [2 * x + 1, 3]]
        return f"- {{name: {name}, label: {{el: {label}}}, box: {box}, rule: {rule}}}"

    write_pseudo_language(tmp_path)
    read = lesson(zone("ramp", "Ράμπα", 1, "keep_out"), zone("dock", "Μόλος", 2.5, "slow"))
    assert english_in(read) == []
    read = lesson(zone("dock", "Μόλος", 2.5, "keep_out"))
    assert english_in(read) == []
    assert any(greek("“{zone}” is gone.").format(zone="Ράμπα") in words for words in read)
