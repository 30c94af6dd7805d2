"""A world with episodes: where each action leads, what it earns, and when it is over."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components, dijkstra

from pps_core.discrete.captions import Captions
from pps_core.discrete.dynamics import Dynamics
from pps_core.errors import InputError
from pps_core.scene import Choice, View

MAX_STATES = 1_000_000
MAX_ACTIONS = 100
MAX_OUTCOMES = 20_000_000  # states x actions x the most outcomes of one action
ROUNDING = 0.011  # three chances typed as 0.33 still sum to one

States = NDArray[np.integer]


@dataclass(frozen=True, eq=False)
class Outcomes:
    """A transition table as equally long columns."""

    state: States
    action: NDArray[np.integer]
    chance: NDArray[np.floating]
    successor: States
    reward: NDArray[np.floating]
    ends: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class TabularWorld:
    dynamics: Dynamics
    rewards: NDArray[np.floating]  # (S, A, B)
    ends: NDArray[np.bool_]  # (S, A, B): this outcome ends the episode
    live: NDArray[np.bool_]  # (S,): an episode can be in this state and go on
    choices: tuple[Choice, ...]
    view: View
    where: Callable[[States], str]  # some states, in words such as "in row 2"
    state_names: Sequence[str] = ()
    columns: int = 0  # if the states are the cells of a board, row by row: its width
    introduction: str = ""  # for a trainee, as is each line of the legend
    legend: tuple[str, ...] = ()

    @property
    def moves(self) -> bool:
        """Whether the actions are steps across a picture, so that an unlikely outcome is a slip."""
        return any(choice.icon for choice in self.choices)

    @cached_property
    def intended(self) -> NDArray[np.integer]:
        """(S, A, 1): the likeliest outcome. Of equals it is the middle one, as Gymnasium lists
        a slip to one side, the intended move, and a slip to the other."""
        chances = self.dynamics.chances
        rank = np.isclose(chances, chances.max(axis=2, keepdims=True)).cumsum(axis=2)
        return (rank >= (rank[..., -1:] + 1) // 2).argmax(axis=2)[..., None]

    @cached_property
    def aims(self) -> States:
        """(S, A): where each action leads if nothing slips."""
        return np.take_along_axis(self.dynamics.successors, self.intended, 2)[..., 0]

    @cached_property
    def links(self) -> csr_matrix:
        return _links(self.dynamics, self.ends)

    def regions(self, chosen: NDArray[np.bool_]) -> list[States]:
        """The live states among `chosen`, in groups that single steps connect; largest first."""
        states = np.flatnonzero(chosen & self.live)
        _, labels = connected_components(self.links[states][:, states], directed=False)
        groups = np.split(states[np.argsort(labels, kind="stable")], np.bincount(labels).cumsum())
        return sorted(groups[:-1], key=lambda group: (-len(group), group[0]))

    def plan(self, discount: float, *, slips: bool = True, tremble: float = 0.0) -> NDArray:
        """(S, A) action values, by value iteration on

            Q(s, a) = sum over s' of T(s'|s, a) (r + discount V(s')),
            V(s) = (1 - tremble) max_a Q(s, a) + tremble mean_a Q(s, a), and 0 after the end.

        Without `slips`, each action has only its intended outcome.
        """
        chances = self.dynamics.chances
        n_states, n_actions, n_outcomes = chances.shape
        if not slips:
            chances = (np.arange(n_outcomes) == self.intended).astype(float)
        earned = np.ascontiguousarray((chances * self.rewards).sum(axis=2).T)  # (A, S)
        state, action, _ = going = np.nonzero((chances > 0) & ~self.ends & self.live[:, None, None])
        onward = csr_matrix(
            (
                discount * chances[going],
                (action * n_states + state, self.dynamics.successors[going]),
            ),
            shape=(n_actions * n_states, n_states),
        )
        settled = 1e-8 * (1 - discount) * np.abs(earned).max()
        worth = np.zeros(n_states)
        while True:
            values = earned + (onward @ worth).reshape(earned.shape)
            before, worth = worth, values.max(axis=0)
            if tremble:
                worth += tremble * (values.mean(axis=0) - worth)
            if np.abs(worth - before).max() <= settled:
                return values.T


def check_size(n_states: int, n_actions: int, n_outcomes: int = 1) -> None:
    for count, limit, what in (
        (n_states, MAX_STATES, "states"),
        (n_actions, MAX_ACTIONS, "actions"),
        (n_states * n_actions * n_outcomes, MAX_OUTCOMES, "states x actions x outcomes"),
    ):
        if count > limit:
            raise InputError(f"{count:,} {what} is over the limit of {limit:,}")


def build_world(
    table: Outcomes,
    choices: tuple[Choice, ...],
    captions: Captions,
    starts: States | None = None,
) -> TabularWorld:
    """A state with no rows is an end. Without `starts`, an episode may start in any state that
    no ending step leads into."""
    n_states, n_actions = captions.count, len(choices)
    check_size(n_states, n_actions)
    pairs = table.state * n_actions + table.action
    counts = np.bincount(pairs, minlength=n_states * n_actions)
    shape = n_states, n_actions, int(counts.max())
    check_size(*shape)
    order = np.argsort(pairs, kind="stable")
    slots = np.empty_like(pairs)
    slots[order] = np.arange(len(pairs)) - (counts.cumsum() - counts)[pairs[order]]

    def spread(column: NDArray, rest: Any) -> NDArray:
        array = np.full(shape, rest, dtype=column.dtype)
        array[table.state, table.action, slots] = column
        return array

    itself = np.arange(n_states)[:, None, None]
    successors, chances = spread(table.successor.astype(np.int32), itself), spread(table.chance, 0)
    listed = counts.reshape(n_states, n_actions).any(axis=1)
    chances[~listed, :, 0] = 1.0
    totals = chances.sum(axis=2)
    if len(wrong := np.argwhere(~(np.abs(totals - 1) <= ROUNDING) | (chances < 0).any(axis=2))):
        state, action = wrong[0]
        place = f"{choices[action].label!r} {captions.where(wrong[0, :1])}"
        more = f" (and {len(wrong) - 1:,} more)" * (len(wrong) > 1)
        if not counts[state * n_actions + action]:
            fix = "add one, back to the same state if the action does nothing"
            raise InputError(f"no transition for {place}{more}; {fix}")
        raise InputError(
            f"the probabilities of {place} must be positive and sum to 1, "
            f"not {totals[state, action]:.3g}{more}"
        )
    dynamics = Dynamics(successors, chances / totals[..., None])
    moves = (successors != itself) & (chances > 0)
    rewards, ends = spread(table.reward, 0), spread(table.ends, False)
    # In a state that nothing leaves, actions matter only if they differ in what they earn or end.
    stakes = np.ptp((chances * rewards).sum(axis=2), axis=1) + np.ptp((chances * ends).sum(2), 1)
    final = ~moves.any(axis=(1, 2)) & (stakes == 0)
    if starts is None:
        starts = np.setdiff1d(np.flatnonzero(~final), successors[moves & ends])
    live = np.zeros(n_states, dtype=bool)
    if len(starts):
        steps = dijkstra(_links(dynamics, ends), indices=starts, unweighted=True, min_only=True)
        live = np.isfinite(steps) & ~final
    if not live.any():
        raise InputError("every state ends the episode, so there is nothing to teach")
    return TabularWorld(
        dynamics, rewards, ends, live, choices, captions, captions.where, captions.names
    )


def _links(dynamics: Dynamics, ends: NDArray[np.bool_]) -> csr_matrix:
    """(S, S): whether an episode can go on from one state to another."""
    going = np.nonzero((dynamics.chances > 0) & ~ends)
    edges = going[0], dynamics.successors[going]
    return csr_matrix((np.ones(len(going[0]), dtype=bool), edges), shape=(len(ends),) * 2)
