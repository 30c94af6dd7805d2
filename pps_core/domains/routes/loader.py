"""Route tasks from files: a Nav2 map with its masks and parameters, or a drawing."""

from pps_core.domains.routes.answer_file import with_answers
from pps_core.domains.routes.graph.builder import lane_pool
from pps_core.domains.routes.graph.task import LaneTask
from pps_core.domains.routes.rasters import Rasters, read_rasters
from pps_core.domains.routes.reader import SCHEMA, route_site
from pps_core.domains.routes.task import RouteTask
from pps_core.domains.routes.trips.cache import cached_pool
from pps_core.files import Document


def read(document: Document, allow_code: bool = False) -> RouteTask:
    return route_task(document.typed(SCHEMA))


def route_task(document: Document, ground: Rasters | None = None) -> RouteTask:
    """From a file that has the reader's schema, and its floor if that has been read."""
    site = route_site(document, ground or read_rasters(document))
    if site.network:
        return LaneTask(site, lane_pool)
    return RouteTask(with_answers(site, document.path), cached_pool)
