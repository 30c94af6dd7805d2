"""Candidate policies, stored as one base policy and each candidate's departures from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix


@dataclass(frozen=True, eq=False)
class Candidates:
    """K policies over S states and A actions.

    In each state a policy follows one of R action distributions. On a real site most candidates
    agree with the base almost everywhere, so only the states where they depart are kept.
    """

    distributions: NDArray[np.float64]  # (R, A); the identity if all candidates are deterministic
    base: NDArray[np.integer]  # (S,) the base policy's distribution in each state
    departures: csr_matrix  # (K, S) 1 + the distribution, where it is not the base's
    preferred: NDArray[np.integer]  # (R,) the action that a robot takes under each distribution
    deterministic: bool

    @classmethod
    def from_actions(
        cls, policies: Iterable[NDArray[np.integer]], base: NDArray[np.integer], n_actions: int
    ) -> "Candidates":
        """From int (S,) policies. They are read one at a time, so a generator saves memory."""
        departures = _departures(policies, base)
        return cls(np.eye(n_actions), base.astype(np.int32), departures, np.arange(n_actions), True)

    @classmethod
    def from_probabilities(
        cls,
        probabilities: NDArray[np.floating],
        base: int,
        actions: NDArray[np.integer] | None = None,
    ) -> "Candidates":
        """From float (K, S, A), with the candidate `base` as the base policy.

        Each prefers its (K, S) `actions`; by default the most probable, and the first of equals.
        """

        def table(k: int) -> NDArray[np.float64]:
            preferred = probabilities[k].argmax(axis=1) if actions is None else actions[k]
            return np.column_stack([probabilities[k], preferred]) + 0.0  # also turns -0.0 into 0.0

        rows, states = [table(base)], []
        for own in map(table, range(len(probabilities))):
            states.append(np.flatnonzero((own != rows[0]).any(axis=1)))
            rows.append(own[states[-1]])
        distinct, index = distinct_rows(np.concatenate(rows))
        n_states = len(rows[0])
        departures = sparse_rows(states, index[n_states:] + 1, n_states)
        preferred = distinct[:, -1].astype(np.intp)
        return cls(distinct[:, :-1], index[:n_states].copy(), departures, preferred, False)

    def __len__(self) -> int:
        return int(self.departures.shape[0])

    @cached_property
    def by_state(self) -> csc_matrix:
        """`departures`, ordered for looking up a state."""
        return self.departures.tocsc()

    def policy(self, candidate: int) -> NDArray[np.integer]:
        """(S,): the action that one candidate prefers in each state."""
        return self.preferred[self._followed(candidate)]

    def table(self, candidate: int) -> NDArray[np.float64]:
        """(S, A): one candidate's action probabilities."""
        return self.distributions[self._followed(candidate)]

    def departing(self, state: int) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
        """The candidates that depart from the base in one state, and their distributions."""
        span = slice(*self.by_state.indptr[state : state + 2])
        return self.by_state.indices[span], self.by_state.data[span] - 1

    def probabilities(self, state: int) -> NDArray[np.float64]:
        """(K, A): every candidate's action probabilities in one state."""
        departing, followed = self.departing(state)
        chosen = np.full(len(self), self.base[state])
        chosen[departing] = followed
        return self.distributions[chosen]

    def twins(self, states: NDArray[np.integer]) -> list[int]:
        """For each candidate, the first that is identical to it on `states`; often itself."""
        counted = np.zeros(len(self.base), dtype=bool)
        counted[states] = True
        first: dict[bytes, int] = {}
        twins = []
        for candidate in range(len(self)):
            span = slice(*self.departures.indptr[candidate : candidate + 2])
            where, what = self.departures.indices[span], self.departures.data[span]
            signature = where[counted[where]].tobytes() + what[counted[where]].tobytes()
            twins.append(first.setdefault(signature, candidate))
        return twins

    def select(self, kept: Sequence[int]) -> "Candidates":
        """Only the candidates `kept`, in that order."""
        return replace(self, departures=self.departures[list(kept)])

    def around(self, candidate: int) -> "Candidates":
        """The same policies, with one of them as the base."""
        base = self._followed(candidate)
        if np.array_equal(base, self.base):
            return self
        departures = _departures(map(self._followed, range(len(self))), base)
        return replace(self, base=base, departures=departures)

    def _followed(self, candidate: int) -> NDArray[np.integer]:
        span = slice(*self.departures.indptr[candidate : candidate + 2])
        chosen = self.base.copy()
        chosen[self.departures.indices[span]] = self.departures.data[span] - 1
        return chosen


def _departures(policies: Iterable[NDArray[np.integer]], base: NDArray[np.integer]) -> csr_matrix:
    states, values = [], []
    for policy in policies:
        where = np.flatnonzero(policy != base).astype(np.int32)
        states.append(where)
        values.append(policy[where].astype(np.int32) + 1)
    return sparse_rows(states, np.concatenate(values), len(base))


def sparse_rows(
    states: Sequence[NDArray[np.integer]], values: NDArray[np.integer], n_states: int
) -> csr_matrix:
    """A table with a row for each array of `states`, which hold the `values` in turn."""
    starts = np.cumsum([0, *map(len, states)])
    return csr_matrix((values, np.concatenate(states), starts), shape=(len(states), n_states))


def distinct_rows(rows: NDArray) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
    """Like np.unique(axis=0) with its inverse, but several times faster, as it compares bytes."""
    rows = np.ascontiguousarray(rows, dtype=np.float64)
    whole = rows.view(np.dtype((np.void, rows[0].nbytes))).ravel()
    _, firsts, index = np.unique(whole, return_index=True, return_inverse=True)
    return rows[firsts], index.astype(np.int32)
