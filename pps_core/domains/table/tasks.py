"""A task from a world and the policy that acts in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.candidates import Candidates
from pps_core.discrete.captions import Captions
from pps_core.discrete.dynamics import Dynamics
from pps_core.discrete.task import Task, tied
from pps_core.domains.table.guide import TableGuide
from pps_core.domains.table.mistakes import departures, generate, good_actions
from pps_core.domains.table.sources import Policy
from pps_core.domains.table.world import States, TabularWorld
from pps_core.errors import InputError
from pps_core.scene import Frame, Layout, View

DISCOUNT = 0.99


@dataclass(frozen=True, eq=False)
class _WithEnds:
    """A view in which each added end state looks like the state that it copies."""

    view: View
    originals: States
    layout: Layout | None = None

    def frame(self, state: int) -> Frame:
        return self.view.frame(int(self.originals[state]))

    def locate(self, place: Mapping[str, Any]) -> int:
        return self.view.locate(place)


def state_names(task: Task) -> Sequence[str]:
    """Those that its table of transitions gave, if any."""
    view = task.view.view if isinstance(task.view, _WithEnds) else task.view
    return view.names if isinstance(view, Captions) else ()


def build_task(
    world: TabularWorld,
    policy: Policy,
    title: str,
    previous: Policy | None = None,
    discount: float = DISCOUNT,
) -> Task:
    """Candidate 0 is the policy and, after a software update, candidate 1 the one before it."""
    robot, best = policy.actions, world.plan(discount)
    mistakes = generate(world, robot, best, discount)
    if previous is not None:
        belief = "expects the robot to act as it did before the update"
        changes = list(departures(world, robot, previous.actions, "previous", belief))
        if not changes:
            raise InputError("the previous policy is the same as the new one; nothing changed")
        mistakes = changes + mistakes
    dynamics, originals = _ending(world)
    policies = chain([robot], (mistake.policy(robot) for mistake in mistakes))
    candidates = Candidates.from_actions(
        (actions[originals] for actions in policies), robot[originals], len(world.choices)
    )
    versions = [policy, previous] if previous else [policy]
    tables = [(best if each.values is None else each.values)[originals] for each in versions]
    ties = [_ties(best, each)[originals] for each in versions]
    task = Task(
        dynamics,
        candidates,
        robot=0,
        states=np.flatnonzero(world.live),
        names=("robot", *(mistake.name for mistake in mistakes)),
        descriptions=("knows what the robot does", *(m.description for m in mistakes)),
        choices=world.choices,
        view=world.view if len(originals) == len(robot) else _WithEnds(world.view, originals),
        title=title,
        previous=None if previous is None else 1,
        values=partial(_values, candidates, tables),
        ties=partial(_ties_of, candidates, ties),
        make_guide=partial(TableGuide, world, originals),
        computed_values=policy.values is None,
    )
    return replace(task.distinct(), merged=())  # generated twins are nothing for a user to fix


def _ending(world: TabularWorld) -> tuple[Dynamics, States]:
    """Dynamics in which each ending step leaves the live states, and every state's original.

    A run stops when it leaves the task's states. So if an episode can both end in a state and
    pass through it, the ending steps are led to a copy of that state.
    """
    successors, chances = world.dynamics.successors, world.dynamics.chances
    count = len(successors)
    shared = world.ends & (chances > 0) & world.live[successors] & world.live[:, None, None]
    copied, copy = np.unique(successors[shared], return_inverse=True)
    originals = np.r_[np.arange(count), copied]
    if not len(copied):
        return world.dynamics, originals
    successors = successors[originals]
    successors[:count][shared] = count + copy
    successors[count:] = np.arange(count, len(originals))[:, None, None]
    return Dynamics(successors, chances[originals]), originals


def _ties(best: NDArray, policy: Policy) -> NDArray[np.bool_]:
    """(S, A): the actions as good as a policy's, in truth or by its own values.

    Where it takes a worse action than the best, it has reasons that the table does not give.
    """
    ties = tied(good_actions(best).astype(np.float64), policy.actions)
    return ties if policy.values is None else ties | tied(policy.values, policy.actions)


def _ties_of(candidates: Candidates, tables: list[NDArray], candidate: int) -> NDArray[np.bool_]:
    """The robot's ties (`tables` may add the previous policy's), where a candidate takes one."""
    ties, actions = tables[-1 if candidate == 1 else 0], candidates.policy(candidate)
    return ties & ties[np.arange(len(actions)), actions][:, None]


def _values(candidates: Candidates, tables: list[NDArray], candidate: int) -> NDArray[np.floating]:
    """The robot's action values (`tables` may add the previous policy's) as one candidate sees
    them: its action changes places with the best, and wins a tie by a hair."""
    values, actions = tables[-1 if candidate == 1 else 0], candidates.policy(candidate)
    states, favoured = np.arange(len(actions)), values.astype(np.float64)
    top = values.max(axis=1)
    tied = (values == top[:, None]).sum(axis=1) > 1
    favoured[states, values.argmax(axis=1)] = values[states, actions]
    favoured[states, actions] = top + tied * 1e-6 * (np.abs(values[values > -np.inf]).max() or 1.0)
    return favoured
