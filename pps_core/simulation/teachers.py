"""Who teaches in an experiment: any method with its options, or an oracle."""

from dataclasses import dataclass, replace
from typing import Any

import yaml

from pps_core.discrete.task import Task
from pps_core.errors import InputError
from pps_core.simulation.learners.policies import Learner
from pps_core.spelling import one_of
from pps_core.tutor import METHODS, Explanation, Question, Tutor
from pps_core.tutor.discrete.baselines import refutations
from pps_core.tutor.discrete.runs import runs
from pps_core.tutor.methods import ROUTE_METHODS


class Oracle(Tutor):
    """Reads the learner's mind, and shows the run that refutes most of what is wrong in it.

    No real teacher can, so it marks the limit. It knows of no mistake that is not a candidate.
    """

    def __init__(self, task: Task, learner: Learner, seed: int, horizon: int) -> None:
        super().__init__(task, "random", seed, horizon=horizon)
        self._learner, self._horizon = learner, horizon

    def show(self, explanation: Explanation | None = None) -> Explanation:
        gains = refutations(self.task, self.taught, self._horizon) @ self._learner.belief
        if explanation is None and gains.any():
            explanation = runs(self.task, self.taught, self._horizon).explanation(gains.argmax())
        return super().show(explanation)

    def next(self) -> Question | Explanation | None:
        return None if self.mastered else self.show()

    @property
    def mastered(self) -> bool:
        return self._learner.right


@dataclass(frozen=True)
class Teacher:
    """A method with its options, written as `paper` or `paper:m=4,every_step=true`."""

    label: str
    method: str
    options: tuple[tuple[str, Any], ...] = ()

    @classmethod
    def parse(cls, label: str) -> "Teacher":
        name, _, settings = label.partition(":")
        method = one_of("method", name, (*METHODS | ROUTE_METHODS, "oracle"))
        options = tuple(_option(setting) for setting in settings.split(",") if setting)
        if method == "oracle" and options:
            raise InputError("the oracle has no options")
        return cls(label, method, options)

    def with_options(self, **options: Any) -> "Teacher":
        return replace(self, options=(*self.options, *options.items()))

    @property
    def asks(self) -> bool:
        """Whether answers make any difference to it."""
        return self.method in METHODS and METHODS[self.method].listens

    def tutor(self, task: Any, learner: Any, seed: int, horizon: int = 15) -> Tutor:
        """A tutor for one learner, with no budget unless an option sets one."""
        if self.method == "oracle" and not self.options:
            return Oracle(task, learner, seed, horizon)
        options: dict[str, Any] = {"seed": seed, "horizon": horizon, "budget": None}
        return Tutor(task, **{**options, **dict(self.options), "method": self.method})


def _option(setting: str) -> tuple[str, Any]:
    name, equals, value = setting.partition("=")
    try:
        if equals:
            return name.strip(), yaml.safe_load(value)
    except yaml.YAMLError:
        pass
    raise InputError(f"expected an option such as every_step=true, got {setting!r}")
