"""The tutor of route lessons, with simulated workers."""

import json

import numpy as np
import pytest
from serving import pps

from pps_core import InputError, Tutor
from pps_core.maps import lines
from pps_core.simulation.learners.workers import make_worker
from pps_core.simulation.teachers import Teacher
from pps_core.simulation.verdicts import train
from pps_core.tutor import Query
from pps_core.tutor.events import UNSURE
from pps_core.tutor.routes import Correction, RuleQuestion, Trip, ZoneSelection
from pps_core.tutor.routes.trips import TripChooser


@pytest.fixture(scope="module")
def workshop(workshop):
    return workshop.with_facts(())


def lesson(task, worker, training=True, **options):
    tutor, steps = Tutor(task, training=training, **options), []
    while (step := tutor.next()) is not None:
        steps.append(step)
        tutor.answer(worker.answer(step)) if isinstance(step, Query) else worker.watch(step)
    return tutor, steps


def holder(task, name, **ways):
    """A worker who never lapses, and holds one mistake."""
    worker, mistake = (
        make_worker("already_right", task, 0, lapse=0, **ways),
        task.mistakes[task.names.index(name) - 1],
    )
    worker.beliefs = {mistake.zone: mistake.believed}
    return worker


def suspected(task):
    return [mistake.name for mistake in task.mistakes if mistake.suspected]


def test_someone_who_knows_the_site_passes_mostly_by_drawing_and_is_never_corrected(workshop):
    for seed in range(3):
        tutor, steps = lesson(
            workshop, make_worker("already_right", workshop, seed, lapse=0), seed=seed
        )
        kinds = [type(step) for step in steps]
        assert tutor.mastered and Correction not in kinds
        assert len(steps) < 2 * kinds.count(Trip) and tutor.seconds < 200
        whole = {s.rule for s in steps if len(getattr(s, "zones", ())) == len(workshop.site.zones)}
        assert whole >= {"keep_out", "slow", "none"}


def test_every_mistake_is_found_named_and_then_proved_gone(workshop):
    for name in suspected(workshop):
        worker = holder(workshop, name, learning=1)
        tutor, steps = lesson(workshop, worker)
        assert tutor.mastered and worker.right, name
        [zone] = workshop.zones_of(workshop.numbered([name]))
        assert any(zone.sentence in step.text for step in steps if isinstance(step, Correction))
        assert not isinstance(steps[-1], Correction)


KEPT = [
    {},
    {"lasts": 6},
    {"copies": 3},
    {"lasts": 6, "admits": True},
    {"copies": 3, "parrots": True},
]


def test_no_mistake_that_is_kept_is_passed(workshop):
    for index, name in enumerate(suspected(workshop)):
        traits = KEPT[index % (4 if name in ("misses crossing", "misses inspection") else 5)]
        tutor, _ = lesson(workshop, holder(workshop, name, learning=0, **traits))
        assert tutor.stuck and not tutor.mastered, (name, traits)


def test_a_kind_of_rule_that_the_site_lacks_is_found_where_it_is_imagined(hall):
    zones = [
        {"name": "bay", "box": [[0, 3], [2, 6]], "rule": "keep_out"},
        {"name": "rug", "box": [[4, 3], [7, 6]], "rule": "none"},
    ]
    task = hall.task(zones=zones)
    for name in (f"imagines {rule} in {z}" for rule in ("slow", "avoid") for z in ("bay", "rug")):
        tutor, _ = lesson(task, holder(task, name, learning=0))
        assert tutor.stuck and not tutor.mastered, name


def test_two_slips_in_words_refer_nobody_even_where_no_fresh_trip_is_left(workshop, monkeypatch):
    monkeypatch.setattr(TripChooser, "is_spent", lambda *_: True)
    for answer, referred in (0, False), (UNSURE, True):
        tutor = Tutor(workshop, training=True)
        for _ in range(2):
            tutor.ask(RuleQuestion("welding bay"))
            tutor.answer(answer)
        assert tutor.stuck is referred


def test_going_round_a_harmless_zone_is_corrected_within_two_trips(workshop):
    name = "imagines keep_out in break corner"
    tutor, _ = lesson(workshop, holder(workshop, name, learning=1, parrots=True))
    assert next(t for t in tutor.evidence if t.item.name == name).marks.startswith(("W!", "rW!"))


@pytest.mark.parametrize("kind", ["avoids_every_zone", "straight_lines", "guesses"])
def test_a_habit_does_not_pass_for_knowledge_however_often_it_is_tried(hall, kind):
    task = hall.task(zones=[{"name": "rug", "box": [[3, 3], [5, 6]]}])
    assert not train(task, Teacher.parse("trace"), make_worker(kind, task, 0), 0).passed


def test_a_correction_names_at_most_three_zones_and_reaches_its_goal(workshop):
    tutor = Tutor(workshop)
    tour = [(2, 10), (11, 10), (10.7, 5.7), (13, 4.2), (15.5, 4.2), (22, 8), (14.5, 14), (26, 14)]
    trip = tutor.ask(Trip(tour[0], tour[-1]))
    assert len(trip.evidence(workshop, tour).finding.shows) == 4
    tutor.answer(tour)
    correction = tutor.next()
    assert len(correction.corrects) == correction.text.count("The robot") == 3
    assert (correction.route[0], correction.route[-1], correction.drawn) == (
        tour[0],
        tour[-1],
        tuple(tour),
    )


def test_a_trip_that_was_shown_is_no_proof_and_is_not_asked(workshop):
    tutor, trip = Tutor(workshop, training=True), Trip((19.4, 7.9), (24.6, 7.9))
    tutor.ask(trip)
    tutor.answer([trip.start, trip.goal])
    shown, mistakes = np.array(tutor.next().route), tutor.mistakes
    knower = make_worker("already_right", workshop, 0, lapse=0)
    for zone in workshop.site.zones[4:]:  # so that the next answers are not too soon
        tutor.answer(knower.answer(tutor.ask(RuleQuestion(zone.name))))
    for ends, copy in (trip, shown), (Trip(trip.goal, trip.start), shown[::-1]):
        tutor.ask(ends)
        tutor.answer(copy)
        assert tutor.mistakes == mistakes == {workshop.names.index("misses welding bay"): 1}
    while (step := tutor.next()) is not None:
        if isinstance(step, Trip) and not step.obstacles:
            assert lines.distances(np.array([step.start, step.goal]), shown).max() > 2
        tutor.answer(knower.answer(step))
    assert tutor.mastered


def test_a_selection_tests_each_zone_on_offer(workshop):
    question = ZoneSelection("keep_out", ("north aisle", "welding bay", "crossing", "staging"))
    found = question.evidence(workshop, ["north aisle", "crossing"]).finding
    assert set(found.shows) == {"misses welding bay", "imagines keep_out in crossing"}
    assert "misses north aisle" in found.refutes
    assert all(name.endswith("north aisle") for name in found.refutes)  # and nothing of staging
    found = (
        ZoneSelection("none", ("crossing", "break corner")).evidence(workshop, ["crossing"]).finding
    )
    assert set(found.shows) == {"misses crossing", "imagines keep_out in break corner"}
    for answer in ["tool crib"], "north aisle", 1:
        with pytest.raises(InputError):
            question.evidence(workshop, answer)


def test_outside_a_training_there_are_only_plain_trips_and_questions_on_one_zone(workshop):
    worker = holder(workshop, "misses welding bay", learning=1)
    tutor, steps = lesson(workshop, worker, training=False)
    assert tutor.mastered and worker.right
    assert {type(step) for step in steps} == {Trip, RuleQuestion, Correction}
    assert not any(getattr(step, "obstacles", ()) for step in steps)


def test_proposing_changes_nothing_and_a_replay_goes_on_alike(workshop):
    live, replayed = Tutor(workshop, training=True), Tutor(workshop, training=True)
    worker = make_worker("several_mistakes", workshop, 1)
    while (step := live.propose()) is not None:
        assert step == live.propose() == replayed.propose()
        if isinstance(step, Correction):
            worker.watch(live.show(step))
            replayed.show(step)
        else:
            evidence = step.evidence(workshop, worker.answer(step))
            live.observe(evidence)
            replayed.observe(evidence)
    assert live.mastered and replayed.mastered
    assert live.belief.sum() == pytest.approx(1)


def test_a_site_with_no_zones_still_asks_for_drawings(hall):
    task = hall.task()
    tutor, steps = lesson(task, make_worker("already_right", task, 0))
    assert tutor.mastered and not tutor.certifies
    assert [bool(step.obstacles) for step in steps] == [True, True]


def test_calls_that_need_states_are_refused(workshop):
    for call in lambda: Tutor(workshop, "paper"), lambda: Tutor(workshop).rollout(0):
        with pytest.raises(InputError):
            call()


def test_simulate_compares_with_both_baselines(hall, tmp_path):
    rules = "keep_out", "none", "keep_out"
    zones = [
        {"name": f"z{n}", "box": [[3 * n, 3], [3 * n + 2, 6]], "rule": r}
        for n, r in enumerate(rules)
    ]
    result = pps(
        "simulate",
        hall.file(zones=zones),
        "--learner",
        "one_mistake",
        "--runs",
        2,
        "--jobs",
        1,
        "--out",
        tmp_path,
    )
    assert result.returncode == 0, result.stderr
    found = {
        r["method"]: r for r in json.loads((tmp_path / "comparison.json").read_text())["results"]
    }
    assert list(found) == ["trace", "direct", "random"]
    assert found["direct"]["drawn"] < found["trace"]["drawn"]
    assert found["trace"]["minutes"]["value"] < found["random"]["minutes"]["value"]
    assert f"{found['trace']['questions']:g}" in result.stdout


def test_slowly_is_not_the_answer_to_every_question(hall):
    rules = "slow", "none", "slow"
    zones = [
        {"name": f"z{x}", "box": [[x, 4], [x + 2, 6]], "rule": r}
        for x, r in zip((0, 3, 6), rules, strict=True)
    ]
    task = hall.task(zones=zones)
    _, steps = lesson(task, make_worker("already_right", task, 0, lapse=0))
    assert all("z3" in step.zones for step in steps if isinstance(step, ZoneSelection))
