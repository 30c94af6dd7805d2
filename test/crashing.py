"""People who keep answering while a server or a node is killed at random moments."""

import csv
import itertools
import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.client import HTTPException

from serving import call, pps, wait_until

from pps_core.web.bots import random_value


@dataclass
class Survivor:
    """One session, as its tablet saw it."""

    participant: str
    token: str = ""
    confirmed: dict = field(default_factory=dict)  # step number -> value
    interruptions: int = 0


def answer_through_crashes(url, crash, *, seed, crashes=3, tablets=4):
    """Call `crash()`, which kills and restarts something, while people take the study at `url`.

    Each tablet serves one person after another until the last crash, and all of them finish.
    """
    rng = random.Random(seed)
    people, over = [], threading.Event()

    def tablet(index):
        for turn in itertools.count():
            people.append(person := Survivor(f"{seed}-{index}-{turn}"))
            _take_study(url, person)
            if over.is_set():
                return

    def answered():
        for task in tasks:
            if task.done():
                task.result()
        return sum(len(person.confirmed) for person in list(people))

    with ThreadPoolExecutor(tablets) as pool:
        tasks = [pool.submit(tablet, index) for index in range(tablets)]
        try:
            for _ in range(crashes):
                due = answered() + rng.randint(3, 8 * tablets)
                wait_until(lambda due=due: answered() >= due, "answers between crashes")
                time.sleep(rng.uniform(0, 0.02))
                crash()
        finally:
            over.set()
        for task in tasks:
            task.result()
    return people


def assert_stored_once(data, people, out):
    """`pps export` holds each confirmed answer exactly once, and no other of these people."""
    exported = pps("export", "--data", data, "--out", out)
    assert exported.returncode == 0, exported.stderr
    with (out / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for person in people:
        stored = [
            (int(row["step"]), json.loads(row["value"]))
            for row in rows
            if row["participant"] == person.participant
        ]
        assert stored == list(person.confirmed.items()), person.participant


def _take_study(url, person):
    def attempt(route, body=None):
        """The reply, or None if the study is away."""
        try:
            reply = call(url, route, body, person.token)
            if reply.status != 503:
                return reply.ok()
        except (OSError, HTTPException):
            pass
        person.interruptions += 1
        return None

    def insist(route, body=None):
        return wait_until(lambda: attempt(route, body), route)

    rng = random.Random(person.participant)
    session = insist("/api/sessions", {"participant": person.participant, "key": "k" * 32})
    person.token, step = session["token"], session["step"]
    while step["kind"] != "done":
        assert not step["busy"], "run this without a robot"
        answer = {"number": step["number"], "value": random_value(step, rng)}
        following = attempt("/api/answers", answer)
        if following is None:
            # The answer may or may not have been stored, but nothing before it may be lost.
            resumed = insist("/api/step")
            following = insist("/api/answers", answer)
            assert resumed in (step, following)
        assert following["number"] == step["number"] + 1
        person.confirmed[step["number"]] = answer["value"]
        step = following
