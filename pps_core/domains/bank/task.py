"""A task whose states are the rows of a recording."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pps_core.discrete.bank import Bank
from pps_core.discrete.task import Task
from pps_core.domains.concerns import Review, review_policy
from pps_core.errors import InputError
from pps_core.media import Media
from pps_core.scene import Frame


class BankTask(Task):
    domain = "bank"

    view: Bank

    @property
    def bank(self) -> Bank:
        return self.view

    @property
    def media(self) -> Media:
        return self.view.media

    def table_digest(self) -> "hashlib._Hash":
        digest = super().table_digest()
        digest.update(self.view.digest.encode())
        return digest

    def frames(self, states: Sequence[int]) -> tuple[Frame, ...]:
        return self.view.frames(states)

    def locate(self, place: Mapping[str, Any], testing: bool = False) -> int:
        state = self.view.locate(place)
        if state not in self.states and not (testing and state in self.view.held_out):
            raise InputError(
                f"{dict(place)} is no situation of the lesson, and only a `test` may show one"
                " that is held out"
            )
        return state

    def require_runs(self, candidate: int) -> None:
        if candidate != self.robot:
            raise InputError(
                "a recording holds only the robot's own runs, so no other policy can be taught or"
                " run beside it; record that policy too, as a task of its own"
            )


def review(task: BankTask) -> Review:
    return replace(review_policy(task), notes=task.view.remarks)
