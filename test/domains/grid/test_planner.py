import math
import random

import numpy as np
import pytest

from pps_core import load_task
from pps_core.domains.grid.model import Rule
from pps_core.domains.grid.rule_layers import RuleLayers

STEPS = {"east": (1, 0), "north": (0, 1), "west": (-1, 0), "south": (0, -1)}
FACING = list(STEPS)
RULES = ["keep_out", "slow", *(f"one_way_{direction}" for direction in STEPS)]


def literal_moves(pose, actions, free, rules):
    """Each action's next pose and time; a blocked or forbidden action is left out."""
    cell, heading = pose
    time = 4 if "slow" in rules.get(cell, ()) else 1
    for action in actions:
        if action.startswith("turn"):
            yield action, (cell, (heading + (1 if action == "turn_left" else -1)) % 4), time
        elif action != "stay":
            way = action if action in STEPS else FACING[(heading + 2 * (action == "backward")) % 4]
            there = cell[0] + STEPS[way][0], cell[1] + STEPS[way][1]
            against = f"one_way_{FACING[(FACING.index(way) + 2) % 4]}"
            both = [*rules.get(cell, ()), *rules.get(there, ())]
            if there in free and against not in both and "keep_out" not in both:
                yield action, (there, heading), time


def literal_times(goal, moves):
    times = {pose: 0 if pose[0] == goal else math.inf for pose in moves}
    while True:
        before = dict(times)
        for pose, options in moves.items():
            times[pose] = min([times[pose], *(time + times[to] for _, to, time in options)])
        if times == before:
            return times


@pytest.mark.parametrize("seed", range(24))
def test_the_policy_its_ties_and_its_values_equal_a_literal_planner(seed, task_file):
    rng = random.Random(seed)
    heading, nearest = bool(seed % 2), bool(seed // 2 % 2)
    cells = [(column, row) for column in range(6) for row in range(5)]
    free = rng.sample(cells, 25)
    goals = dict(zip("abc", free, strict=False))
    zones, rules = [], {}
    for number, cell in enumerate(rng.choices(free[3:], k=9)):
        rule = rng.choice(RULES)
        zones.append({"name": f"z{number}", "box": [[*cell], [*cell]], "rule": rule, "pace": 0.25})
        rules.setdefault(cell, []).append(rule)
    actions = ["stay", *(["forward", "backward", "turn_left", "turn_right"] if heading else STEPS)]
    rng.shuffle(actions)
    rows = ["".join("." if (c, r) in free else "#" for c in range(6)) for r in reversed(range(5))]
    task = load_task(
        task_file(
            floor={"drawing": "\n".join(rows)},
            robot={"heading": heading, "actions": actions},
            goals=[{"name": name, "at": [*cell]} for name, cell in goals.items()],
            order="nearest" if nearest else "listed",
            zones=zones,
        )
    )
    poses = [(cell, way) for cell in free for way in range(4 if heading else 1)]
    moves = {pose: list(literal_moves(pose, actions, free, rules)) for pose in poses}
    times = {name: literal_times(cell, moves) for name, cell in goals.items()}
    assert len(task.states) > 0
    for state in task.states:
        frame = task.view.frame(state)
        pose = (frame.robot.column, frame.robot.row), (frame.robot.heading or 0) // 90
        pending = [times[item.label.lower()] for item in frame.items]
        pending = [time for time in pending if time[pose] < math.inf][: None if nearest else 1]
        best = min((time[pose] for time in pending), default=0)
        quickest = [a for a, to, cost in moves[pose] if any(cost + t[to] == best for t in pending)]
        expected = quickest if best else ["stay"]
        assert actions[task.actions[task.robot, state]] == expected[0], (pose, frame.items)
        assert [actions[a] for a in task.equally_good(task.robot, state)] == expected
    for candidate in range(len(task.names)):
        values = task.values(candidate)
        assert np.isfinite(values).all()
        preferred = np.take_along_axis(values, task.actions[candidate][:, None], axis=1)[:, 0]
        assert (preferred == values.max(axis=1))[task.states].all()


def test_repainting_a_few_rules_equals_painting_them_all():
    rng = np.random.default_rng(0)
    kinds = ["keep_out", "slow", "slow", "one_way_east", "one_way_south"]
    rules = [
        Rule(str(n), kinds[n % 5], tuple(map(tuple, rng.integers(1, 5, (2, 4)))), rng.random())
        for n in range(15)
    ]
    layers = RuleLayers((8, 8), frozenset(rules[:12]))
    for _ in range(50):
        some = frozenset(rule for rule in rules if rng.random() < 0.8)
        assert np.array_equal(layers.of(some), RuleLayers((8, 8), some).of(some))


def test_a_value_is_minus_the_steps_that_remain(drive):
    task = load_task("rescue")
    state = task.view.locate({"at": [0, 0]})
    assert task.values(task.robot)[state].max() == -len(drive(task, at=[0, 0]))
