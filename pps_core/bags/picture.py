"""Draws where a robot's recorded trips leave the routes that its task teaches."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from pps_core.bags import report
from pps_core.bags.comparison import ComparedTrip, TripComparison
from pps_core.bags.findings import Discrepancy
from pps_core.domains.routes.preview import Sheet
from pps_core.domains.routes.site import RouteSite
from pps_core.scene import ROBOT_COLOUR

AGREES: dict[str, Any] = {"color": "#009E73", "linewidth": 1, "alpha": 0.6}
DIFFERS: dict[str, Any] = {"color": "#B91C1C", "linewidth": 1.8}
TAUGHT: dict[str, Any] = {"color": ROBOT_COLOUR, "linewidth": 1.5, "linestyle": "--"}
KEYS = {"driven, and agrees": AGREES, "driven, and differs": DIFFERS, "taught instead": TAUGHT}


def draw_comparison(
    site: RouteSite, comparison: TripComparison, findings: Sequence[Discrepancy], path: Path
) -> None:
    """The site with every trip and finding, and below it the trips that differ most."""
    floor, worst = site.floor, comparison.differing[: report.LISTED]
    sheet = Sheet(floor, site.zones, floor.rows / floor.columns, len(worst), dpi=80)
    ax = sheet.top
    _draw_pairs(ax, comparison.pairs)
    for number, finding in enumerate(findings, 1):
        ax.plot(*finding.at, "o", color="black", markerfacecolor="none", ms=20, mew=2)
        label = f"{number}. {'always avoided' if finding.kind == 'avoided' else 'keep-out entered'}"
        box = {"facecolor": "white", "alpha": 0.9, "boxstyle": "round"}
        ax.annotate(label, finding.at, (14, 14), textcoords="offset points", bbox=box)
    sheet.legend([Line2D([], [], label=label, **style) for label, style in KEYS.items()], 3)
    ax.set_title(report.headline(comparison))
    for index, pair in enumerate(worst):
        held = np.vstack([pair.trip.line, *([] if pair.taught is None else [pair.taught])])
        ax = sheet.panel(index, held, 1)
        _draw_pairs(ax, [pair])
        ax.plot(*pair.trip.line[0], "o", color="black", ms=4)
        ax.set_title(textwrap.fill(f"Trip {pair.number}: {report.outcome(pair)}", 44), size=8)
    sheet.figure.savefig(path)


def _draw_pairs(ax: Axes, pairs: Sequence[ComparedTrip]) -> None:
    for some, style in (
        ([pair.trip.line for pair in pairs if pair.agrees], AGREES),
        ([pair.taught for pair in pairs if not pair.agrees and pair.taught is not None], TAUGHT),
        ([pair.trip.line for pair in pairs if not pair.agrees], DIFFERS),
    ):
        ax.add_collection(LineCollection(some, **style), autolim=False)
