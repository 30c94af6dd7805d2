"""A task of states and actions."""

import hashlib
import json
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pkgutil import resolve_name
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pps_core import likelihood
from pps_core.discrete import arrays
from pps_core.discrete.bank import Bank
from pps_core.discrete.candidates import Candidates
from pps_core.discrete.captions import Captions
from pps_core.discrete.dynamics import Dynamics
from pps_core.discrete.guide import Guide
from pps_core.discrete.policies import Policies
from pps_core.errors import InputError, unknown
from pps_core.language import say
from pps_core.scene import Choice, Frame, Layout
from pps_core.teachable import Page, Teachable

Kind = TypeVar("Kind", bound="Task")

FROM_GYMNASIUM = "pps_core.domains.table.gym:gym_task"  # an entry point, as in the registry
LARGEST_COPY = 64 * 2**20  # bytes; a larger array of action values is shared with the caller
MAX_PROBABILITIES = 30_000_000  # candidates x states x actions, under a likelihood rule
COMPUTED_VALUES = (
    "the policy gives only actions, so HIGHLIGHTS, DISAGREEMENTS and the likelihood rules use"
    " values that PPS computed from the transitions, not the agent's own; give those as the policy"
)


@dataclass(frozen=True, eq=False)
class Task(Policies, Teachable):
    """What is taught. Make one with `load_task`, `from_arrays` or `from_gymnasium`."""

    domain = "table"

    make_guide: Callable[["Task"], Guide] = Guide
    computed_values: bool = False  # the policy came without values, so PPS worked `values` out

    @property
    def bank(self) -> Bank | None:
        """The recorded episodes, if the states are their rows."""
        return None

    @cached_property
    def guide(self) -> Guide:
        """What a trainee is told."""
        return self.make_guide(self)

    def __repr__(self) -> str:
        sizes = len(self.candidates.base), len(self.choices), len(self.candidates)
        return "<Task {!r}: {} states, {} actions, {} candidates>".format(self.title, *sizes)

    @property
    def fingerprint(self) -> str:
        digest, candidates = self.table_digest(), self.candidates
        digest.update(_rounded(self.dynamics.chances))
        if not candidates.deterministic:
            for followed in candidates.base, candidates.departures.data - 1:
                digest.update(_rounded(candidates.distributions[followed]))
        return digest.hexdigest()

    def table_digest(self) -> "hashlib._Hash":
        """A hash of the candidates' actions and where those lead, without probabilities."""
        digest = hashlib.sha256(json.dumps([self.names, self.robot, self.previous]).encode())
        for array in (self.states, self.dynamics.successors):
            digest.update(array.astype("<i4").tobytes())
        for candidate in range(len(self.names)):
            digest.update(self.candidates.policy(candidate).astype("<i2").tobytes())
        return digest

    def behaviour(self) -> Mapping[str, object]:
        tables = self.states, self.dynamics.successors, self.candidates.policy(self.robot)
        joined = b"".join(table.astype("<i4").tobytes() for table in tables)
        return {"robot": hashlib.sha256(joined).hexdigest()}

    @property
    def layout(self) -> Layout | None:
        return self.view.layout

    def frames(self, states: Sequence[int]) -> tuple[Frame, ...]:
        """How a run through these states looks."""
        return tuple(map(self.view.frame, states))

    def still(self, state: int) -> Frame:
        """Without the pace, which would give a slow zone away."""
        return replace(self.view.frame(state), pace=1.0)

    def briefings(self) -> list[Page]:
        frame = self.still(int(self.states[-1]))
        frames = (replace(frame, robot=None) if self.layout else frame,)
        notes = (
            (say("What has changed"), self.guide.changes()),
            (say("What the robot does"), self.guide.briefing()),
        )
        return [Page(title, note, frames) for title, note in notes if note]

    def rules(self, candidates: Sequence[int]) -> list[str]:
        return list(dict.fromkeys(map(self.guide.rule, candidates)))

    def locate(self, place: Mapping[str, Any], testing: bool = False) -> int:
        if (state := self.view.locate(place)) not in self.states:
            raise InputError(f"the robot is never at {dict(place)}; choose a free place")
        return state

    def require_runs(self, candidate: int) -> None:
        """Every candidate's runs follow from the transitions."""

    def with_likelihood(self: Kind, rule: str) -> Kind:
        """This task with a model of how people answer and read runs: a rule in `likelihood.RULES`.

        The rule turns each candidate's action values into probabilities. `actions` stays the same.
        """
        if rule not in likelihood.RULES:
            raise InputError(unknown("likelihood rule", str(rule), likelihood.RULES))
        if self.values is None:
            raise InputError(f"the rule {rule} needs action values; give this task `values`")
        shape = len(self.candidates), len(self.candidates.base), len(self.choices)
        if math.prod(shape) > MAX_PROBABILITIES:
            raise InputError(
                f"the rule {rule} would need {math.prod(shape):,} probabilities, and the limit is "
                f"{MAX_PROBABILITIES:,}; use fewer states or candidates, or no rule"
            )
        table = np.empty(shape)
        for candidate, part in enumerate(table):
            part[:] = self.values(candidate)
        for start in range(0, shape[1], 256):  # in blocks, since a rule makes several copies
            block = table[:, start : start + 256]
            block[:] = likelihood.RULES[rule](block)
        candidates = Candidates.from_probabilities(table, self.robot, self.actions)
        return replace(self, candidates=candidates)

    def distinct(self: Kind) -> Kind:
        """This task with identical candidates merged, since no answer could tell them apart."""
        twins = self.candidates.twins(self.states)
        keeper = [self.robot if twin == twins[self.robot] else twin for twin in twins]
        kept = sorted(set(keeper))
        if len(kept) == len(keeper):
            return self
        return replace(
            self,
            candidates=self.candidates.select(kept),
            robot=kept.index(self.robot),
            previous=None if self.previous is None else kept.index(keeper[self.previous]),
            names=tuple(self.names[k] for k in kept),
            descriptions=tuple(self.descriptions[k] for k in kept),
            values=None if self.values is None else partial(_renumbered, self.values, kept),
            ties=None if self.ties is None else partial(_renumbered, self.ties, kept),
            merged=tuple((self.names[k], self.names[to]) for k, to in enumerate(keeper) if k != to),
        )

    @classmethod
    def from_arrays(
        cls,
        transitions: ArrayLike,
        candidates: ArrayLike,
        robot: int = 0,
        states: ArrayLike | None = None,
        values: ArrayLike | None = None,
    ) -> "Task":
        """Make a task from arrays. Identical candidates are merged, with a warning.

        Args:
            transitions: int (S, A) next states, or float (S, A, S) probabilities.
            candidates: int (K, S) actions, or float (K, S, A) probabilities, used as given.
            robot: The candidate that is true. The robot takes its most probable action.
            states: The states that may be asked about or shown; by default all.
            values: float (K, S, A) action values, for the rules and baselines that need them.
                Actions that share the best value are equally good.
                Past 64 MB it is not copied, so leave it unchanged. The other arrays are not kept.
        """
        moves = arrays.transitions(transitions)
        n_states, n_actions = moves.shape[:2]
        policies = arrays.candidates(candidates, n_states, n_actions)
        robot = arrays.robot(robot, len(policies))
        table = None
        if values is not None:
            table = arrays.values(values, (len(policies), n_states, n_actions))
            table = table.astype(np.float64) if table.nbytes <= LARGEST_COPY else table.view()
            table.flags.writeable = False
        made = (
            Candidates.from_actions(policies, policies[robot], n_actions)
            if policies.ndim == 2
            else Candidates.from_probabilities(policies, robot)
        )
        task = cls(
            Dynamics.from_next_states(moves)
            if moves.ndim == 2
            else Dynamics.from_probabilities(moves),
            made,
            robot,
            np.arange(n_states) if states is None else arrays.states(states, n_states),
            names=tuple(f"candidate {k}" for k in range(len(policies))),
            descriptions=tuple(f"expects candidate {k}" for k in range(len(policies))),
            choices=tuple(Choice(f"Action {a}") for a in range(n_actions)),
            view=Captions(n_states),
            values=None if table is None else table.__getitem__,
            ties=None if table is None else partial(_tied, table, made),
        ).distinct()
        if task.merged:
            pairs = ", ".join(f"{dropped} into {kept}" for dropped, kept in task.merged[:5])
            warnings.warn(f"merged {len(task.merged)} identical candidates: {pairs}", stacklevel=2)
        return task

    @classmethod
    def from_gymnasium(cls, env: Any, policy: ArrayLike | Callable[[int], int]) -> "Task":
        """Make a task from an environment with a transition table; candidates are generated."""
        return resolve_name(FROM_GYMNASIUM)(env, policy)


def tied(values: NDArray[np.floating], actions: NDArray[np.integer]) -> NDArray[np.bool_]:
    """(S, A): the best actions by `values`, in the states where `actions` takes one of them.

    Values that never tell two actions apart say nothing, and give no ties.
    """
    best = values == values.max(axis=1, keepdims=True)
    return best & best[np.arange(len(best)), actions][:, None] & ~best.all()


def _tied(values: NDArray[np.floating], policies: Candidates, candidate: int) -> NDArray[np.bool_]:
    return tied(values[candidate], policies.policy(candidate))


def _renumbered(table: Callable[[int], NDArray], originals: list[int], candidate: int) -> NDArray:
    return table(originals[candidate])


def _rounded(probabilities: np.ndarray) -> bytes:
    """To six places, so that another machine's last bits do not matter."""
    return np.rint(probabilities * 1e6).astype("<i4").tobytes()
