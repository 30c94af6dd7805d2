from contextlib import closing
from types import SimpleNamespace

import pytest
from studies import play, study_from

from pps_core.study.messages import Join
from pps_core.study.runtime.engine import Engine

STUDY = r"""
title: Trial <b>one</b>
arms:
  _$\own$ 机器人: {method: paper}
  control: {method: generic}
tasks: {room: training}
steps:
  - consent: {text: May we?}
  - survey:
      name: about
      fields:
        - {name: age, label: Age, number: true}
        - {name: use, label: Useful, options: [1, 2, 3]}
        - {name: remark, label: Remark}
  - quizzes: {task: room, size: 2}
  - demonstrations: {task: room, count: 2}
  - test:
      task: room
      questions:
        - {show: {at: [2, 2]}, ask: Which?, choices: [this, that], correct: that}
        - {show: {at: [2, 2]}, ask: And now?, choices: [this, that], correct: that}
  - ranking: {task: room, objectives: [first, second], wrong: [never]}
"""
REMARKS = {
    "007": "Zoë 机器人",
    "=1+1": "=1+1",
    "<script>alert(1)</script>": '<img src=x onerror="alert(2)">',
    "ann": "-1",
    "bea": ' @SUM(A1), "two"\nlines',
    "cy": "-2+3",
}


@pytest.fixture(scope="session")
def trial(tmp_path_factory):
    """Six people who finish, a dropout, one before consent, a pilot and two bots.

    `sent` holds each one's values. Pilots and bots get the whole test wrong.
    """
    folder = tmp_path_factory.mktemp("trial")
    study = study_from(folder, STUDY)
    sent = {}

    def take_part(engine, name, right, **options):
        def choose(step):
            value = True
            if step.kind == "survey":
                value = "-1,5", "2", REMARKS.get(name, f"said by {name}")
            elif step.kind == "ranking":
                value = ("first", "second", f"idea of {name}")[: 1 + right]
            elif step.kind == "question":
                value = int(right >= {"Which?": 1, "And now?": 2}.get(step.title, 3))
            sent.setdefault(name, []).append(value)
            return value

        play(engine, name, choose, **options)

    with closing(Engine(study, folder / "data")) as engine:
        for index, name in enumerate(REMARKS):
            take_part(engine, name, (2, 2, 1, 2, 1, 1)[index])
        take_part(engine, "leaver", 0, steps=4)
        engine.mark("leaver", "dropout")
        engine.start(Join("reader", "key", study_id="prolific-study", session_id="prolific-visit"))
        take_part(engine, "pilot-1", 0)
        take_part(engine, "bot-1", 0, simulated=True)
        take_part(engine, "bot-2", 0, simulated=True)
    return SimpleNamespace(data=folder / "data", sent=sent, remarks=REMARKS, study=study)
