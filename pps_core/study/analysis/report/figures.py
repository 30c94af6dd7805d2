"""The paper's Figures 7 and 8 from a study's own data, as SVG."""

import base64
import io
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from pps_core.domains.drawing import draw_floor
from pps_core.domains.routes.preview import draw_site, placed
from pps_core.study.analysis.report import statistics
from pps_core.study.analysis.report.results import Results

COLOURS = "#8C8C8C", "#E69F00", "#0072B2", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"
MOST_LINES = 200
# Labels stay text, so the browser can draw any script.
STYLE: Any = {"svg.fonttype": "none", "font.size": 11, "text.usetex": False}


def scores(results: Results) -> str:
    """Figure 7: each arm's mean and interval, and a dot for each person."""
    most = max(map(len, results.tested.values()))
    with _figure(max(4.6, 1.3 * most) * len(results.tested), 4.2) as figure:
        panels = figure.subplots(1, len(results.tested), sharey=True, squeeze=False)[0]
        width = 0.8 / len(results.arms)
        for axes, (task, measures) in zip(panels, results.tested.items(), strict=True):
            bars = []
            for index, arm in enumerate(results.arms):
                centres = np.arange(len(measures)) - 0.4 + (index + 0.5) * width
                means = [statistics.mean(by_arm[arm]) for by_arm in measures.values()]
                heights = np.nan_to_num([mean.value for mean in means])
                bars.append(axes.bar(centres, heights, 0.92 * width, color=_colour(results, arm)))
                for centre, mean, by_arm in zip(centres, means, measures.values(), strict=True):
                    dots = centre + 0.75 * width * _side_by_side(by_arm[arm])
                    axes.plot(dots, by_arm[arm], "o", ms=4, mfc="white", mec="#333", mew=0.6)
                    ends = np.clip([mean.low, mean.high], 0, 100)
                    axes.plot([centre] * 2, ends, "_-", color="black", ms=10, lw=1.6, mew=1.6)
            axes.set_xticks(range(len(measures)), [_plain(m).replace(": ", "\n") for m in measures])
            axes.set(title=_title(results, results.study.tasks[task].title), ylim=(0, 104))
            axes.spines[["top", "right"]].set_visible(False)
        panels[0].set_ylabel("Score (%)")
        # With a space in front, a name that starts with an underscore is not hidden.
        names = [f" {_plain(arm)}" for arm in results.arms]
        figure.legend(bars, names, loc="center", bbox_to_anchor=(0.5, -0.05), ncol=3, frameon=False)
        return _data_url(figure)


def conditions(results: Results) -> str:
    """Each condition's mean and interval, and a line for each of the last people."""
    outcomes = results.scores
    with _figure(4.6 * len(outcomes.repeated), 4.2) as figure:
        panels = figure.subplots(1, len(outcomes.repeated), squeeze=False)[0]
        for axes, (measure, people) in zip(panels, outcomes.repeated.items(), strict=True):
            names, people = outcomes.conditions(measure), people[-MOST_LINES:]
            places = np.arange(len(names))
            for shift, person in zip(np.linspace(-0.1, 0.1, len(people)), people, strict=True):
                values = [person.values.get(name, np.nan) for name in names]
                axes.plot(places + shift, values, "o-", color=COLOURS[0], ms=3, lw=0.6, alpha=0.6)
            least = -100 if measure.since else 0
            for place, name in enumerate(names):
                mean = statistics.mean(outcomes.sample(measure, name))
                ends = np.clip([mean.low, mean.high], least, 100)
                axes.plot([place] * 2, ends, "_-", color="black", ms=10, lw=1.6, mew=1.6)
                axes.plot(place, mean.value, "D", ms=8, color=COLOURS[1], mec="black")
            axes.set_xticks(places, [*map(_plain, names)])
            axes.set_title(_title(results, outcomes.label(measure)).replace(": ", "\n"))
            axes.set(xlim=(-0.4, len(names) - 0.6), ylim=(least - 4, 104))
            axes.set_ylabel("Gain (points)" if measure.since else "Score (%)")
            axes.spines[["top", "right"]].set_visible(False)
        return _data_url(figure)


def starts(results: Results, task: str) -> str:
    """Figure 8: where the chosen demonstrations start. A dot's area is how often."""
    floor = results.study.tasks[task].floor
    assert floor
    counts = {arm: starts.cells for arm, starts in results.chosen[task].items()}
    most = max(max(count.values(), default=1) for count in counts.values())
    height = 0.6 + 4.2 * min(max(floor.rows / floor.columns, 0.4), 1.6)
    with _figure(4.6 * len(counts), height) as figure:
        panels = figure.subplots(1, len(counts), squeeze=False)[0]
        for axes, (arm, count) in zip(panels, counts.items(), strict=True):
            draw_floor(axes, floor)
            for item in results.landmarks[task]:  # as cells, so that only starts are dots
                axes.add_patch(Rectangle((item.column, item.row), 1, 1, fc=item.colour, alpha=0.3))
                place = item.column + 0.5, item.row
                axes.text(*place, _plain(item.label), size=7, ha="center", va="bottom", zorder=6)
            columns, rows = np.reshape(list(count), (-1, 2)).T
            sizes = 300 * np.array(list(count.values())) / max(most, 4)
            colour = _colour(results, arm)
            axes.scatter(columns + 0.5, rows + 0.5, sizes, colour, ec="black", lw=0.6, zorder=5)
            axes.set_title(_title(results, arm))
        return _data_url(figure)


def expected(results: Results, task: str) -> str:
    """A heat map of where people drew the robot, and it does not go."""
    summary = results.study.tasks[task]
    assert summary.floor
    floor, gallery = summary.floor, results.drawings[task]
    coarse, counts = gallery.coarse, gallery.heat
    with _figure(9.5, 1 + 8 * min(max(floor.rows / floor.columns, 0.3), 1.2)) as figure:
        axes = figure.subplots()
        draw_site(axes, floor)
        most = max(int(counts.max()), 1)
        shades = ListedColormap(matplotlib.colormaps["inferno_r"](np.linspace(0.25, 0.8, most)))
        shown = axes.imshow(
            np.ma.masked_equal(counts, 0),
            shades,
            vmin=0.5,
            vmax=most + 0.5,
            alpha=0.85,
            **placed(coarse),
        )
        figure.colorbar(
            shown, label="People", shrink=0.6, ticks=MaxNLocator(integer=True, min_n_ticks=1)
        )
        axes.set_title(_title(results, summary.title))
        return _data_url(figure)


def _side_by_side(values: list[float]) -> np.ndarray:
    """Offsets within a width of 1 that keep equal values apart."""
    counts, placed = Counter(values), Counter[float]()
    offsets = []
    for value in values:
        offsets.append((placed[value] - (counts[value] - 1) / 2) / max(counts[value], 7))
        placed[value] += 1
    return np.array(offsets)


def _colour(results: Results, arm: str) -> str:
    """Grey for the baseline and orange for the next, as in the paper."""
    if arm not in results.arms:  # a condition
        return COLOURS[1]
    return COLOURS[(results.arms.index(arm) + (len(results.arms) == 1)) % len(COLOURS)]


def _title(results: Results, text: str) -> str:
    """Marked in the picture itself, which may be copied out of the page."""
    return _plain(text) + " (simulated)" * results.simulated


def _plain(text: str) -> str:
    """A label that matplotlib will not read as mathematics."""
    return "".join(filter(str.isprintable, text))[:60].replace("$", r"\$")


@contextmanager
def _figure(width: float, height: float) -> Iterator[Figure]:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure((width, height), constrained_layout=True)


def _data_url(figure: Figure) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="svg", bbox_inches="tight", dpi=150, metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(file.getvalue()).decode()
