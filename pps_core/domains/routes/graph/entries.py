"""The nodes at which a robot joins and leaves its route graph, as the route server picks them."""

import math

import numpy as np

from pps_core.domains.routes.graph.scoring import along
from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.domains.routes.site import RouteSite
from pps_core.maps.costmap import INSCRIBED, NO_INFORMATION, Costs
from pps_core.maps.lines import Floats


def entries(site: RouteSite, places: Floats) -> tuple[int, int]:
    """For a start and a goal. Nav2 limits only the search from the start."""
    return _entry(site, places[0], site.server.search), _entry(site, places[1], math.inf)


def _entry(site: RouteSite, place: Floats, most: float) -> int:
    """The nearest node. If a wall hides it, the first of the nearest few that a flood reaches."""
    assert site.network
    nodes = site.network.nodes
    nearest = np.argsort(np.hypot(*(nodes - place).T), kind="stable")[: site.server.nearest]
    if _open(along(site.floor, site.costs, place, nodes[nearest[0]])).all():
        return int(nearest[0])
    left = np.pad(_open(site.costs), 1)
    ends = np.add(pixels(site.floor, np.vstack([place, nodes[nearest]])), 1)
    front, targets = np.split(np.ravel_multi_index(tuple(ends), left.shape), [1])
    around = (np.arange(-1, 2)[:, None] * left.shape[1] + np.arange(-1, 2)).ravel()
    while len(front) and most > 0:
        if (reached := np.isin(targets, front)).any():
            return int(nearest[reached.argmax()])
        left.flat[front], most = False, most - len(front)
        front = np.unique(front[:, None] + around)
        front = front[left.flat[front]]
    return int(nearest[0])


def _open(costs: Costs) -> np.ndarray:
    return (costs < INSCRIBED) | (costs == NO_INFORMATION)
