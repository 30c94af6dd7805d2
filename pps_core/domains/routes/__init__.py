"""Route tasks from files: a Nav2 map with its masks and parameters, or a drawing."""

from pathlib import Path

from pps_core.domains.routes.answers import with_answers
from pps_core.domains.routes.cache import cached_survey
from pps_core.domains.routes.lanes import lane_survey
from pps_core.domains.routes.reader import read_route_site
from pps_core.routes.lane_task import LaneTask
from pps_core.routes.task import RouteTask


def route_task(path: Path) -> RouteTask:
    site = read_route_site(path)
    if site.network:
        return LaneTask(site, lane_survey)
    return RouteTask(with_answers(site, path), cached_survey)
