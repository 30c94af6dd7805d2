"""A stand-in for the server's replies, for steps that are too rare or too large to wait for."""

import json
from dataclasses import asdict

from pps_core.scene import (
    AREA_COLOURS,
    RULE_COLOURS,
    Area,
    Choice,
    CloseUp,
    Floor,
    Frame,
    Item,
    Mark,
    Moment,
    Shape,
    Spot,
)
from pps_core.study.messages import Step

# 30 m by 15 m, with a shelf between the start and the goal.
WALLS = ((0, 0, 600, 2), (0, 298, 600, 2), (0, 0, 2, 300), (598, 0, 2, 300), (280, 60, 40, 180))
ZONES = {
    "Packing": ((100, 180, 100, 80),),
    "Ramp": tuple((400 + row, 40 + row, 80, 1) for row in range(60)),
}
HALL = Floor(
    600,
    300,
    (
        Area("wall", "Wall", AREA_COLOURS["wall"], WALLS),
        *(Area("zone", name, AREA_COLOURS["zone"], boxes) for name, boxes in ZONES.items()),
    ),
    cell=0.05,
    x=-5.0,
    y=-2.0,
    radius=0.3,
)
START, GOAL = (-2.0, 5.0), (22.0, 5.0)
AROUND = (START, (8.0, 11.0), (12.0, 11.0), GOAL)
GOALS = (Frame(items=(Item("goal", "Dock", "#009E73", 540, 140),)),)


def on_hall(kind, **fields):
    return Step(1, kind, **{"title": "A step", "task": "hall", "frames": GOALS, **fields})


MARKS = (
    Mark("Packing", ZONES["Packing"], "keep_out", "The robot never enters Packing."),
    Mark("Ramp", ZONES["Ramp"], "slow", "The robot slows down in Ramp, and does not go round it."),
)
BAYS = tuple(
    Mark(f"Bay {n}", ((20 + 58 * (n % 10), 15 + 70 * (n // 10), 40, 40),), rule, f"Rule {n}.")
    for n, rule in enumerate([*RULE_COLOURS] * 4)
)
BODY = (0.4, 0.3), (-0.4, 0.3), (-0.4, -0.3), (0.4, -0.3)
CLOSE_UP = CloseUp(
    (-1.0, -1.5, 3.0, 1.5),
    BODY,
    (Moment(0.0, caption="It drives."), Moment(0.5, 1.0, 0.0, 0.5, (2.0, 0.5), "It stops.")),
    (Shape("stop", "It stops here", tuple((x + 0.5, y) for x, y in BODY), carried=True),),
    (Spot("A", 0.0, 1.0), Spot("B", 2.0, -1.0)),
    ((0.5, 0.0), (1.0, 0.0)),
)
CELLS = tuple(
    Mark(f"Cell {n}", ((15 + 29 * (n % 20), 12 + 56 * (n // 20), 20, 30),)) for n in range(100)
)
BLOCKED = (((4.0, -1.0), (4.4, 9.0)),)
SCREENS = {
    "selection": on_hall(
        "select", rule="slow", zones=tuple(f"c{n}" for n in range(100)), marks=CELLS, unsure=True
    ),
    "blocked route": on_hall("route", start=START, goal=GOAL, obstacles=BLOCKED, unsure=True),
    "close-up": Step(1, "question", "Where?", choices=(Choice("A"), Choice("B")), closeup=CLOSE_UP),
    "words alone": Step(1, "question", "Is it?", choices=(Choice("A"), Choice("B")), unsure=True),
    "animation": Step(1, "notice", "It stops", closeup=CLOSE_UP),
    "briefing": on_hall("notice", marks=BAYS),
    "route": on_hall("route", start=START, goal=GOAL, feedback="That was right."),
    "zone": on_hall(
        "question",
        zone="Ramp",
        marks=(Mark("Ramp", ZONES["Ramp"]),),
        window=(10, -2, 24, 8),
        choices=tuple(Choice(f"It is {rule}", rule=rule) for rule in list(RULE_COLOURS)[:5]),
    ),
    "correction": on_hall(
        "demonstration",
        text=" ".join(mark.text for mark in MARKS),
        start=START,
        goal=GOAL,
        route=(START, (8.0, 0.0), (12.0, 0.0), GOAL),
        paces=(1.0, 1.0, 0.1, 1.0),
        drawn=AROUND,
        marks=MARKS,
    ),
    "not yet": on_hall("done", marks=MARKS, ready=False, again=True),
    "ready": Step(1, "done", "Ready", ready=True),
}


class Stage:
    """Shows `step` on a tablet. `sent` gathers its answers, which `reply` answers."""

    def __init__(self, tablet, step, floor=HALL):
        self.tablet, self.floor, self.sent = tablet, asdict(floor), []
        self.reply = 200, asdict(Step(step.number + 1, "notice", "Next"))
        page = tablet.page
        page.route("**/api/floors/*", lambda route: route.fulfill(json=self.floor))
        page.route("**/api/step", lambda route: route.fulfill(json=asdict(step)))
        page.route("**/api/answers", self._answer)
        session = json.dumps({"participant": "staged", "token": "staged"})
        page.add_init_script(
            f"""if (!sessionStorage.staged) sessionStorage["pps.session"] = {json.dumps(session)};
            sessionStorage.staged = true;"""
        )
        page.goto(tablet.url)
        assert tablet.ready() == step.kind

    def _answer(self, route):
        self.sent.append(route.request.post_data_json)
        route.fulfill(status=self.reply[0], json=self.reply[1])

    def pixels(self, places):
        return self.tablet.pixels(self.floor, places)
