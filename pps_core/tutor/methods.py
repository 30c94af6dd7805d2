"""The teaching methods, by name. A new one needs a line here and nothing else."""

from pps_core.tutor import baselines
from pps_core.tutor.method import Method
from pps_core.tutor.paper import Generic, Paper
from pps_core.tutor.routes.baselines import Direct, RandomTrips
from pps_core.tutor.routes.trace import RouteTrace
from pps_core.tutor.trace import Trace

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
