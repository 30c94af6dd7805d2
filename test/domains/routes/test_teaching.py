"""The tutor of route lessons, with simulated workers."""

import json

import numpy as np
import pytest
from pps_core.simulation.route_lessons import teach
from pps_core.tutor.routes.mastery import SILENCES, Proof
from serving import pps

from pps_core import InputError, Tutor
from pps_core.maps import lines
from pps_core.simulation.learners.workers import make_worker
from pps_core.simulation.teachers import Teacher
from pps_core.tutor.events import Finding
from pps_core.tutor.routes import Correction, Evidence, RuleQuestion, Trip


def lesson(task, worker, **options):
    tutor, steps = Tutor(task, **options), []
    while (step := tutor.next()) is not None:
        steps.append(step)
        worker.watch(step) if isinstance(step, Correction) else tutor.answer(worker.answer(step))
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
    for seed in range(5):
        tutor, steps = lesson(
            workshop, make_worker("already_right", workshop, seed, lapse=0), seed=seed
        )
        kinds = [type(step) for step in steps]
        assert tutor.mastered and Correction not in kinds
        assert kinds.count(RuleQuestion) < kinds.count(Trip)
        assert len(steps) <= len(workshop.zones)


def test_every_mistake_is_found_named_and_then_proved_gone(workshop):
    for name in suspected(workshop):
        worker = holder(workshop, name, learning=1)
        tutor, steps = lesson(workshop, worker)
        assert tutor.mastered and worker.right, name
        [zone] = workshop.zones_of(workshop.numbered([name]))
        assert any(zone.sentence in step.text for step in steps if isinstance(step, Correction))
        assert not isinstance(steps[-1], Correction)


@pytest.mark.parametrize("copies", [0, 1, 3])
def test_no_mistake_that_is_kept_is_passed(workshop, copies):
    for name in suspected(workshop):
        tutor, steps = lesson(
            workshop, holder(workshop, name, learning=0, copies=copies, parrots=bool(copies))
        )
        assert tutor.stuck and not tutor.mastered, name
        assert len(steps) < 45


@pytest.mark.parametrize("kind", ["avoids_every_zone", "straight_lines"])
def test_a_habit_does_not_pass_for_knowledge(workshop, kind):
    outcomes = [
        teach(workshop, Teacher.parse("trace"), make_worker(kind, workshop, s), s) for s in range(4)
    ]
    assert not any(outcome.passed for outcome in outcomes)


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
    tutor, trip = Tutor(workshop), Trip((19.4, 7.9), (24.6, 7.9))
    tutor.ask(trip)
    tutor.answer([trip.start, trip.goal])
    shown, mistakes = np.array(tutor.next().route), tutor.mistakes
    for ends, copy in (trip, shown), (Trip(trip.goal, trip.start), shown[::-1]):
        tutor.ask(ends)
        tutor.answer(copy)
        assert tutor.mistakes == mistakes == {workshop.names.index("misses welding bay"): 1}
    while (step := tutor.next()) is not None:
        if isinstance(step, Trip):
            assert lines.distances(np.array([step.start, step.goal]), shown).max() > 2
        tutor.answer(make_worker("already_right", workshop, 0, lapse=0).answer(step))
    assert tutor.mastered


def test_a_zone_is_asked_about_only_where_no_trip_can_tell(workshop):
    _, steps = lesson(workshop, make_worker("already_right", workshop, 0, lapse=0))
    rules = {zone.name: zone.rule for zone in workshop.zones}
    assert sorted(rules[s.zone] for s in steps if isinstance(s, RuleQuestion)) == [
        "avoid",
        "slow",
        "slow",
    ]


def test_proposing_changes_nothing_and_a_replay_goes_on_alike(workshop):
    live, replayed = Tutor(workshop), Tutor(workshop)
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
    assert tutor.mastered
    assert [type(step) for step in steps] == [Trip, Trip]


def test_calls_that_need_states_are_refused(workshop):
    for call in lambda: Tutor(workshop, "paper"), lambda: Tutor(workshop).rollout(0):
        with pytest.raises(InputError):
            call()


def test_simulate_compares_with_both_baselines(tmp_path):
    result = pps(
        "simulate",
        "routes",
        "--learner",
        "one_mistake",
        "--runs",
        3,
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
    assert found["direct"]["drawn"] < 0.5 < found["trace"]["drawn"]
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
    assert {step.zone for step in steps if isinstance(step, RuleQuestion)} == {"z0", "z3", "z6"}


@pytest.mark.parametrize(
    "crossed, gone_round, let_go", [(2, 0, True), (1, 1, False), (2, 1, False), (3, 1, True)]
)
def test_words_are_no_crossing_and_going_round_a_slow_zone_costs_one(
    hall, crossed, gone_round, let_go
):
    boxes = [[[x, y], [x + 1.6, y + 1.8]] for y in (2.5, 5.7) for x in (0, 3.2, 6.4)]
    task = hall.task(
        zones=[{"name": f"z{n}", "box": b, "rule": "slow"} for n, b in enumerate(boxes)]
    )
    names = [f"imagines keep_out in z{n}" for n in range(6)]
    proof, [first, last] = Proof.start(task, 0.02), task.numbered([names[0], names[-1]])
    alone = np.setdiff1d(task.tests[:, first].indices, task.tests[:, last].indices)
    for trip in alone[: SILENCES * gone_round]:
        proof = proof.answered(Evidence(Trip(*task.pool.trip(trip)), Finding(True)))
    proof = proof.answered(Evidence(RuleQuestion("z0"), Finding(True, refutes=(names[0],))))
    for name in names[1 : 1 + crossed]:
        trips = task.tests[:, task.names.index(name)].indices
        trips = np.setdiff1d(trips[proof.novelty[trips] > 0], task.tests[:, last].indices)
        trip = Trip(*task.pool.trip(trips[0]))
        proof = proof.answered(Evidence(trip, Finding(True, refutes=(name,))))
    assert (proof.needed[last] == 0) == let_go


def test_one_wrong_tap_is_forgiven_where_going_round_is_never_wrong(workshop):
    zone = [zone.name for zone in workshop.zones].index("packing area")
    assert not workshop.pool.plain[:, zone].any()
    tutor = Tutor(workshop)
    tutor.ask(RuleQuestion("packing area"))
    tutor.answer([choice.rule for choice in workshop.choices].index("keep_out"))
    worker = holder(workshop, "imagines keep_out in packing area", learning=0, parrots=True)
    while (step := tutor.next()) is not None:  # they go round it, and say "as usual"
        worker.watch(step) if isinstance(step, Correction) else tutor.answer(worker.answer(step))
    assert tutor.mastered
