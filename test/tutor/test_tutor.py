"""What every method promises."""

import gc
import pickle
import weakref
from copy import copy

import numpy as np
import pytest
from random_tasks import for_random_seeds, random_task, site

from pps_core import Explanation, InputError, Question, Task, Tutor
from pps_core.tutor import METHODS
from pps_core.tutor.discrete.paper import Generic

every_method = pytest.mark.parametrize("method", METHODS)
ASKING_NOTHING = [name for name, method in METHODS.items() if issubclass(method, Generic)]


def outlook(tutor):
    """Everything that a caller can see, and what the tutor would do next."""
    seen = [tutor.belief.tolist(), tutor.comprehension, tutor.mastered, tutor.fits, tutor.seconds]
    seen += [tutor.describe(), tutor.mistakes]
    for choose in Tutor.ask, Tutor.show, Tutor.next:
        twin = copy(tutor)
        twin._model = copy(tutor._model)
        seen.append(choose(twin))
    return seen


def play(tutor, rng, length=14):
    """Put a tutor through random events, and return them as a study would record them."""
    record = []
    for kind in rng.choice(
        ["answer", "show", "start_quiz", "teach"], length, p=[0.6, 0.2, 0.1, 0.1]
    ):
        if kind == "answer":
            record.append(("ask", tutor.ask().state))
        if kind == "show":
            record.append(("show", tutor.show()))
            continue
        limit = {"answer": len(tutor.task.choices), "teach": len(tutor.belief), "start_quiz": 3}
        record.append((kind, int(rng.integers(limit[kind])) + (kind == "start_quiz")))
        getattr(tutor, kind)(record[-1][1])
    return record


def refuse(*_):
    raise AssertionError("a replay must not choose")


@every_method
@for_random_seeds(6)
def test_replay_gives_the_same_tutor_without_choosing(method, seed):
    dense = random_task(seed, probabilistic=seed % 2, slippery=True)
    live, replayed = Tutor(dense.task, method, seed), Tutor(dense.task, method, seed)
    record = play(live, dense.rng)
    with pytest.MonkeyPatch.context() as patch:
        for choice in "choose_question", "choose_demonstration":
            patch.setattr(METHODS[method], choice, refuse)
        for name, value in record:
            getattr(replayed, name)(value)
    assert outlook(replayed) == outlook(live)
    assert live.belief.min() >= 0
    assert live.belief.sum() == pytest.approx(1)


@every_method
@for_random_seeds(4)
def test_retract_restores_everything(method, seed):
    dense = random_task(seed)
    tutor = Tutor(dense.task, method, seed)
    play(tutor, dense.rng)
    before = outlook(tutor)
    run = tutor.show()
    after = outlook(tutor)
    tutor.retract()
    assert outlook(tutor) == before
    tutor.show(run)
    assert outlook(tutor) == after


@every_method
def test_retract_takes_back_a_demonstration_that_next_chose(method):
    task = random_task(3).task
    tutor = Tutor(task, method)
    while (before := outlook(tutor)) and isinstance(step := tutor.next(), Question):
        tutor.answer(task.actions[task.robot - 1, step.state])
    assert isinstance(step, Explanation)
    tutor.retract()
    assert outlook(tutor) == before
    with pytest.raises(InputError, match="no demonstration to take back"):
        tutor.retract()


@pytest.mark.parametrize("method", ["trace", "paper"])
def test_retract_keeps_the_answers_given_since(method):
    task = site()
    shown, unshown = Tutor(task, method), Tutor(task, method)
    shown.show()
    for _ in range(5):
        unshown.ask(shown.ask().state)
        shown.answer(1)
        unshown.answer(1)
    shown.retract()
    assert outlook(shown) == outlook(unshown)


@pytest.mark.parametrize("method", ASKING_NOTHING)
@for_random_seeds(5)
def test_answers_never_affect_a_baselines_demonstrations(method, seed):
    dense = random_task(seed)
    quizzed, silent = Tutor(dense.task, method, seed), Tutor(dense.task, method, seed)
    for name, value in play(quizzed, dense.rng, length=40):
        if name == "show":
            assert silent.show() == value
        elif name == "teach":
            silent.teach(value)
    assert np.array_equal(quizzed.belief, silent.belief)


def test_generic_asks_its_first_quiz_as_paper_does():
    task = site()
    paper, generic = Tutor(task, "paper", 5), Tutor(task, "generic", 5)
    for action in range(4):
        assert generic.ask() == paper.ask()
        generic.answer(action)
        paper.answer(action)


@pytest.mark.parametrize("restart", [False, True])
def test_generic_keeps_its_estimate_across_an_update_unless_it_restarts(restart):
    tutor = Tutor(site(), "generic", restart=restart)
    tutor.show()
    before = tutor.belief
    tutor.teach(1)
    assert np.allclose(tutor.belief, 1 / len(before) if restart else before)
    assert tutor.comprehension == 0.75


@pytest.mark.parametrize("method", ["trace", "paper"])
def test_ties_go_to_the_least_used_state_and_then_by_the_seed(method):
    task = Task.from_arrays(np.zeros((6, 2), int), [[0] * 6, [1] * 6])
    assert len({Tutor(task, method, seed).ask().state for seed in range(40)}) == 6
    tutor, asked = Tutor(task, method, quiz_size=2), []
    for _ in range(6):
        asked.append(tutor.ask().state)
        assert tutor.ask().state == tutor.next().state == asked[-1]
        tutor.answer(0)
    assert sorted(asked) == list(range(6))


@pytest.mark.parametrize("method", ["trace", "paper"])
def test_quiz_repeats_a_state_only_when_none_is_left(method):
    tutor = Tutor(Task.from_arrays(np.zeros((3, 2), int), [[0, 0, 0], [1, 0, 0]]), method)
    tutor.start_quiz(5)
    asked = []
    for _ in range(5):
        asked.append(tutor.ask().state)
        tutor.answer(1)
    assert sorted(asked[:3]) == [0, 1, 2]


def test_paper_still_ranks_demonstrations_when_nothing_was_answered_correctly():
    task = site()
    hopeless, hopeful = (Tutor(task, "paper", comprehension=p_c) for p_c in (0.0, 0.5))
    assert hopeless.show() == hopeful.show()
    assert np.allclose(hopeless.belief, 1 / len(task.candidates))


@pytest.mark.parametrize("method", ["trace", "paper"])
def test_answer_that_no_candidate_allows_leaves_a_distribution(method):
    tutor = Tutor(Task.from_arrays([[0, 0, 0]], [[[1.0, 0, 0]], [[0, 1.0, 0]]]), method)
    for _ in range(8):
        tutor.ask()
        tutor.answer(2)
    assert tutor.belief.sum() == pytest.approx(1)


@pytest.mark.parametrize("method", ["trace", "paper", "generic", "set_cover"])
@pytest.mark.parametrize("policies", [[[0]], [[0, 1, 1]], [[0, 1, 1], [1, 1, 0]]])
def test_lesson_ends_in_mastery_even_with_one_candidate_state_or_action(method, policies):
    moves = np.zeros((len(policies[0]), np.max(policies) + 1), int)
    tutor = Tutor(Task.from_arrays(moves, policies), method)
    for step in iter(tutor.next, None):
        if isinstance(step, Question):
            tutor.answer(policies[0][step.state])
    assert tutor.mastered
    assert tutor.mistakes == {}
    assert tutor.show().actions[0] in policies[0]


@pytest.mark.parametrize("method", ["trace", "paper", "generic"])
def test_lesson_uses_its_budget_and_never_more(method):
    task = site()
    tutor, spent = Tutor(task, method, budget=200, question_seconds=5), 0
    for step in iter(tutor.next, None):
        spent += 5 if isinstance(step, Question) else 45
        if isinstance(step, Question):
            tutor.answer(task.actions[1, step.state])
    assert 200 - 45 < spent == tutor.seconds <= 200


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "best"}, "use one of: trace, paper, generic"),
        ({"method": "paper", "smothing": 0.1}, "did you mean 'smoothing'"),
        ({"m": 2}, "unknown trace option 'm'; use one of: .*nearest"),
        ({"seed": -1}, "seed must be a whole number of at least 0"),
        ({"quiz_size": 0}, "quiz_size must be"),
        ({"horizon": 2.5}, "horizon must be a whole number from 1 to 1000"),
        ({"taught": 2}, "taught must be a whole number from 0 to 1"),
        ({"budget": "long"}, "budget must be a number"),
        ({"prior": [1.0]}, "prior must be 2 probabilities"),
        ({"prior": [np.nan, 1.0]}, "prior must be 2 probabilities"),
        ({"nearest": "no"}, "nearest must be true or false"),
        ({"nearest": True}, "needs a task with a floor"),
        ({"method": "paper", "nearest": True}, "unknown paper option 'nearest'"),
        ({"method": "paper", "comprehension": 1.5}, "comprehension must be a number from 0 to 1"),
    ],
)
def test_bad_option_is_refused_with_the_valid_ones(arguments, message):
    with pytest.raises(InputError, match=message):
        Tutor(Task.from_arrays([[0, 0]], [[0], [1]]), **arguments)


def test_bad_event_is_refused_and_changes_nothing():
    tutor = Tutor(Task.from_arrays([[0, 0], [1, 1]], [[0, 0], [1, 1]], states=[0]))
    with pytest.raises(InputError, match="call ask"):
        tutor.answer(0)
    tutor.ask()
    before = outlook(tutor)
    for action in -1, 2, 0.5, "0", None, True:
        with pytest.raises(InputError, match="an action must be a whole number from 0 to 1"):
            tutor.answer(action)
    events = [("ask", 1), ("ask", 2), ("rollout", 1), ("teach", 2), ("start_quiz", 0)]
    events += [("show", Explanation((0,), (), 0)), ("show", Explanation((0,), (5,), 0))]
    for name, value in events:
        with pytest.raises(InputError):
            getattr(tutor, name)(value)
    tutor.belief[:] = 0
    assert outlook(tutor) == before


def test_tutor_can_be_sent_to_another_process():
    dense = random_task(1)
    tutor = Tutor(dense.task)
    play(tutor, dense.rng)
    assert outlook(pickle.loads(pickle.dumps(tutor))) == outlook(tutor)


def test_tables_are_shared_and_do_not_keep_a_task_alive():
    task = site()
    assert Tutor(task)._model.runs is Tutor(task, "paper", seed=1)._model.runs
    outlook(Tutor(task))
    alive = weakref.ref(task)
    del task
    gc.collect()
    assert alive() is None
