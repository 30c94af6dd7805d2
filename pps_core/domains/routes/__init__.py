"""Route tasks from files: a Nav2 map with its masks and parameters, or a drawing."""

from pathlib import Path

from pps_core.domains.routes.cache import cached_survey
from pps_core.domains.routes.reader import read_route_site
from pps_core.routes.task import RouteTask


def route_task(path: Path) -> RouteTask:
    return RouteTask(read_route_site(path), cached_survey)
