"""The mastery rule, by counting."""

import numpy as np
import pytest

from pps_core.study.participants.follow_ups import DAY, next_follow_up
from pps_core.tutor.mastery import BETWEEN, PATIENCE, Item, Tally

DRAWN = Item("a", "", "", applied=1)


def after(marks, item=DRAWN):
    """A dot is a question on something else, and a comma is as many as must come between."""
    tally = Tally(item, (2, item.applied))
    for number, mark in enumerate(marks.replace(",", "." * BETWEEN)):
        tally = tally if mark == "." else tally.marked(mark, number)
    return tally


@pytest.mark.parametrize(
    ("marks", "met"),
    [
        ("R", False),
        ("rR", True),
        ("rrrr", False),  # it can be applied, so words are not enough
        ("rRw", False),
        ("w,rrR", False),
        ("w,rrrR", True),
        ("w,rrrrrr", False),
        ("wRRRR", False),  # too soon
        ("W,rrrrrrRRR", False),  # words do not make up for a drawing
        ("W,RRRR", True),
        ("W,RRRW,RRRR", False),
        ("W,RRRW,RRRRR", True),
        ("?,rR", False),
        ("?,rrR", True),
        ("?,?,?,rrR", True),  # "Not sure" never makes the run longer
    ],
)
def test_what_meets_the_rule(marks, met):
    assert after(marks).met is met


@pytest.mark.parametrize(
    ("marks", "met"), [("RRRR", False), ("Rr", True), ("W,RRRRR", False), ("W,RRrRR", True)]
)
def test_an_item_that_must_be_said_is_not_met_by_drawings_alone(marks, met):
    assert after(marks, Item("a", "", "", applied=1, said=True)).met is met


def test_misses_of_either_kind_lead_to_the_trainer():
    marks = ("w?" * PATIENCE)[:PATIENCE]
    assert (after(marks[:-1]).refers, after(marks).refers) == (False, True)


@pytest.mark.parametrize(
    ("right", "low", "high"), [(0.95, 0.99, 1), (0.5, 0.29, 0.37), (0.05, 0, 0.01)]
)
def test_shares_that_pass_are_as_worked_out_on_paper(right, low, high):
    rng, passed = np.random.default_rng(0), 0
    for _ in range(1500):
        tally, number = Tally(DRAWN, (2, 1)), 0
        while not (tally.met or tally.refers):
            tally = tally.marked(
                "R" if rng.random() < right else "W", number := number + BETWEEN + 1
            )
        passed += tally.met
    assert low <= passed / 1500 <= high


@pytest.mark.parametrize(
    ("passes", "opens", "overdue"),
    [
        ([0], 1, 4),
        ([0, 0.5], 1, 4),  # a refresher before it opened is no check
        ([0, 1.1], 7, 10),
        ([0, 1.1, 7.2], 30, 41.5),
        ([0, 1.1, 7.2, 30], 53, 64.5),  # the last gap repeats
        ([0, 40], 43, 46),  # a late one puts the next off
    ],
)
def test_follow_ups_come_at_growing_intervals(passes, opens, overdue):
    found = next_follow_up([1, 7, 30], [DAY * day for day in passes], 0)
    assert (found.opens / DAY, found.overdue / DAY) == pytest.approx((opens, overdue))


def test_a_pass_from_before_there_were_follow_ups_is_not_overdue_at_once():
    assert next_follow_up([1], [0], 100 * DAY).overdue == 103 * DAY
    assert next_follow_up([], [0], 0) is None
