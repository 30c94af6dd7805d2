"""The teaching methods, by name. A new one needs a line here and nothing else."""

from pps_core.tutor.discrete import baselines
from pps_core.tutor.discrete.method import Method
from pps_core.tutor.discrete.paper import Generic, Paper
from pps_core.tutor.discrete.trace import Trace
from pps_core.tutor.routes.baselines import Direct, RandomTrips
from pps_core.tutor.routes.trace import RouteTrace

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
ROUTE_METHODS: dict[str, type[RouteTrace]] = {
    "trace": RouteTrace,
    "direct": Direct,
    "random": RandomTrips,
}
