"""Workers are due when the robot's routes or speeds change, and not when only its files do."""

from contextlib import closing

import numpy as np
import pytest
from mapped_sites import BAY, RUG, write_site
from studies import study_from

from pps_core.study.definition.changes import Changes
from pps_core.study.messages import Join
from pps_core.study.runtime.engine import Engine

TRAINING = "training: true\ntasks: {t: task.yaml}\nsteps: [lesson: {task: t}]"


def changes(folder, before, after):
    for keys in before, before | after:
        write_site(folder, **keys)
        with closing(Engine(study_from(folder, TRAINING), folder / "data")) as engine:
            engine.start(Join("ann", "key"))
            versions = engine.writer.versions
    found = Changes.since([versions[0].tasks["t"]], versions[-1].tasks["t"])
    return [*found.aspects, *(pair.zone.name for pair in found.zones)]


HALVES = BAY | {"box": [[3, 2], [4.5, 5]]}, BAY | {"name": "bay 2", "box": [[4.5, 2], [6, 5]]}
POLYGON = {"name": "bay", "polygon": [[3, 2], [6, 2], [6, 5], [3, 5]], "rule": "keep_out"}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({}, {"zones": (BAY, RUG | {"cost": 5})}, ["routes"]),
        ({}, {"inflation": 2.0}, ["routes"]),
        ({"grey": 200}, {"grey": 20}, ["routes"]),
        ({"graph": {}}, {"graph": {"penalty": 40}}, ["routes"]),
        ({}, {"dots": [np.s_[1:60, 70]]}, ["floor"]),
        ({}, {"zones": (BAY | {"box": [[3, 2], [7, 5]]}, RUG)}, ["bay"]),
        ({"graph": {}}, {"graph": {"shuffle": 1}}, []),
        ({}, {"dots": [(59, 40)]}, []),
        ({}, {"radius": 0.221}, []),
        ({}, {"zones": (*HALVES, RUG)}, []),
        ({}, {"zones": (POLYGON, RUG)}, []),
    ],
    ids=str,
)
def test_what_there_is_to_learn_of_a_change(tmp_path, before, after, expected):
    assert changes(tmp_path, before, after) == expected
