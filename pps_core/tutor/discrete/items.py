"""What must be known of a policy: each mistake, and each action in each part of its states."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix

from pps_core.discrete.task import Task
from pps_core.language import say
from pps_core.tutor.cache import per_task
from pps_core.tutor.mastery import Item

REGIONS = 4  # the most that an action's states are parted into
REGION = 6  # the fewest states in one, if there are several
MOST_STATES = 4000  # for one item; more are thinned out evenly
ACTION = say('The robot chooses "{action}" in the right situations ({number} of {count}).')

Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class PolicyItems:
    """I items, over the N states that can be asked about."""

    items: tuple[Item, ...]
    candidates: tuple[int, ...]  # of the first items; the others are about an action
    actions: tuple[int, ...]  # of those others
    tests: csc_matrix  # (N, I): 1 where a right answer is evidence on an item
    places: NDArray[np.float64]  # (N, D): states that are near here look alike

    @cached_property
    def by_state(self) -> csr_matrix:
        return self.tests.tocsr()

    @cached_property
    def columns(self) -> dict[str, int]:
        return {item.name: column for column, item in enumerate(self.items)}

    def rows(self, name: str) -> NDArray[np.integer]:
        column = self.columns[name]
        return self.tests.indices[slice(*self.tests.indptr[column : column + 2])]

    def action(self, name: str) -> int | None:
        """The one that an item is about, unless it is about a candidate."""
        index = self.columns.get(name, -1) - len(self.candidates)
        return self.actions[index] if index >= 0 else None

    def tested_in(self, row: int) -> list[int]:
        return self.by_state.indices[slice(*self.by_state.indptr[row : row + 2])].tolist()


@per_task
def policy_items(task: Task, taught: int) -> PolicyItems:
    good, places = task.good_actions(taught)[task.states], _places(task)
    items, candidates, rows = [], [], []
    for candidate, name in enumerate(task.names):
        theirs = task.candidates.policy(candidate)[task.states]
        if len(wrong := np.flatnonzero(~good[np.arange(len(good)), theirs])):
            truth = task.guide.rule(candidate) if taught == task.robot else ""
            items.append(Item(name, truth, task.descriptions[candidate], applied=2))
            candidates.append(candidate)
            rows.append(_plainest(task, candidate, wrong, good))
    actions: list[int] = []
    alone = good.sum(axis=1) == 1
    for action, choice in enumerate(task.choices):
        taken = task.candidates.policy(taught)[task.states] == action
        parts = _parted(np.flatnonzero(taken & (alone | ~(taken & alone).any())), places, REGIONS)
        actions += [action] * len(parts)
        for number, part in enumerate(parts, start=1):
            truth = say(ACTION, action=choice.label, number=number, count=len(parts))
            mistake = f'does not expect "{choice.label}" in some situations'
            items.append(Item(f"{choice.label}, part {number}", truth, mistake, applied=2))
            rows.append(part)
    rows = [part[:: -(-len(part) // MOST_STATES)] for part in rows]
    starts = np.cumsum([0, *map(len, rows)])
    indices = np.concatenate([np.empty(0, dtype=np.intp), *rows])
    tests = csc_matrix((np.ones(len(indices)), indices, starts), shape=(len(good), len(items)))
    return PolicyItems(tuple(items), tuple(candidates), tuple(actions), tests, places)


def _plainest(task: Task, candidate: int, wrong: Rows, good: NDArray[np.bool_]) -> Rows:
    """If there are any, the states in which no action is right that is good in its eyes."""
    if task.ties is None:
        return wrong
    plain = wrong[~(task.good_actions(candidate)[task.states[wrong]] & good[wrong]).any(axis=1)]
    return plain if len(plain) else wrong


def _places(task: Task) -> NDArray[np.float64]:
    if task.layout:
        return task.layout.cells[task.states].astype(np.float64)
    if task.bank and task.bank.feature_names:
        features = np.nan_to_num(task.bank.features[task.states])
        return features / np.where(spread := features.std(axis=0), spread, 1.0)
    return task.states[:, None].astype(np.float64)


def _parted(rows: Rows, places: NDArray[np.float64], most: int) -> list[Rows]:
    """Halved along their longest side, and again."""
    if most == 1 or len(rows) < 2 * REGION:
        return [rows] * bool(len(rows))
    order = np.argsort(places[rows, places[rows].std(axis=0).argmax()], kind="stable")
    halves = np.array_split(rows[order], 2)
    return [part for half in halves for part in _parted(np.sort(half), places, most // 2)]
