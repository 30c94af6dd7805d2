"""The teaching methods, by name. A new one needs a line here and nothing else."""

from collections.abc import Mapping

from pps_core.discrete.task import Task
from pps_core.domains.routes.task import RouteTask
from pps_core.teachable import Teachable
from pps_core.tutor.discrete import baselines
from pps_core.tutor.discrete.method import Method
from pps_core.tutor.discrete.paper import Generic, Paper
from pps_core.tutor.discrete.trace import Trace
from pps_core.tutor.discrete.training import PolicyTraining
from pps_core.tutor.model import Model
from pps_core.tutor.routes.baselines import Direct, RandomTrips
from pps_core.tutor.routes.training import RouteTraining
from pps_core.tutor.training import Training

METHODS: dict[str, type[Method]] = {
    "trace": Trace,
    "paper": Paper,
    "generic": Generic,
    "highlights": baselines.Highlights,
    "highlights_div": baselines.DiverseHighlights,
    "disagreements": baselines.Disagreements,
    "random": baselines.Random,
    "set_cover": baselines.SetCover,
}
ROUTE_METHODS: dict[str, type[Model]] = {
    "trace": RouteTraining,
    "direct": Direct,
    "random": RandomTrips,
}


def methods_for(task: Teachable, training: bool) -> Mapping[str, type[Model]]:
    """In a training, `trace` goes by the mastery rule. Any kind of task can be taught by facts."""
    if isinstance(task, Task):
        return {**METHODS, "trace": PolicyTraining} if training else METHODS
    return ROUTE_METHODS if isinstance(task, RouteTask) else {"trace": Training}
