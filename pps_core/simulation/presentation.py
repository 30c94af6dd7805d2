"""A comparison as a table and as a plot."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from textwrap import fill
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pps_core.domains.drawing import plain
from pps_core.estimates import Estimate
from pps_core.simulation.comparison import Result
from pps_core.simulation.lessons import Schedule
from pps_core.simulation.style import BLUE, RED, panels


def table(results: Sequence[Result], plan: Schedule) -> str:
    """A block for each kind of learner, and below them what the columns mean."""
    led = plan.questions is None
    header = ["demonstrations", "questions", "minutes", "ratio", "unfinished"]
    header += ["passed, wrong", "passed, right", "none fits"] if led else []
    rows: list[list[str]] = []
    for learner, group in groupby(results, lambda result: result.learner):
        rows += [[], [learner, *header], *(_row(result, led) for result in group)]
    notes = (
        "Means until the learner is right, with 95% intervals. ratio: "
        f"{'minutes' if led else 'demonstrations'} over those of {results[0].method}, with the "
        f"same learners. unfinished: still wrong after {plan.demonstrations} demonstrations; they "
        "count as that many, so a mean marked > is too low."
    )
    if led:
        notes += (
            " passed, wrong: learners called mastered while wrong, of all. passed, right: called "
            f"mastered within {plan.steps} steps, of those who were right by then."
        )
    return annotated(rows, notes)


def annotated(rows: Sequence[Sequence[str]], notes: str) -> str:
    """A table, and below it what its columns mean."""
    return f"{aligned(rows)}\n\n{fill(notes, 100)}"


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Columns of text, the first flush left and the others flush right. An empty row is a gap."""
    first, *widths = (max(map(len, cells)) for cells in zip(*filter(None, rows), strict=True))
    return "\n".join(
        "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) if row else ""
        for row in rows
    )


def plot(results: Sequence[Result], title: str) -> Figure:
    """Demonstrations and minutes until right, in a row of panels for each kind of learner."""
    measures = {
        "Demonstrations until right": lambda result: result.demonstrations,
        "Minutes until right, questions included": lambda result: _minutes(result.seconds),
    }
    return bar_panels(title, results, measures, lambda result: bool(result.unfinished))


def bar_panels(
    title: str,
    results: Sequence[Any],
    measures: Mapping[str, Callable[[Any], Estimate]],
    bounded: Callable[[Any], bool] = lambda result: False,
) -> Figure:
    """Two measures of each `method`, in a row for each `learner`. Lower bounds are hatched."""
    groups = [list(group) for _, group in groupby(results, lambda result: result.learner)]
    figure, axes = panels(len(groups), 2, 9, 0.9 + len(groups) * (0.7 + 0.24 * len(groups[0])))
    for group, (left, right) in zip(groups, axes, strict=True):
        for ax, measure in zip((left, right), measures.values(), strict=True):
            _bars(ax, group, list(map(measure, group)), bounded)
        left.set_yticklabels([result.method for result in group])
        right.set_yticklabels([])
        left.set_title(group[0].learner.replace("_", " "), loc="left", fontsize=10, weight="bold")
    for ax, label in zip(axes[-1], measures, strict=True):
        ax.set_xlabel(label)
    note = "Means and 95% intervals"
    if any(map(bounded, results)):
        note += "; a hatched bar has unfinished runs, and is a lower bound"
    figure.suptitle(plain(f"{title}\n{note}"), fontsize=11)
    return figure


def percent(share: Estimate) -> Estimate:
    return Estimate(100 * share.value, 100 * share.low, 100 * share.high)


def _bars(
    ax: Axes, group: Sequence[Any], estimates: Sequence[Estimate], bounded: Callable[[Any], bool]
) -> None:
    for place, (result, estimate) in enumerate(zip(group, estimates, strict=True)):
        colour = (RED if result.method.startswith("trace") else BLUE).colour
        hatch, bound = ("////", "> ") if bounded(result) else ("", "")
        ax.barh(place, estimate.value, 0.68, color=colour, hatch=hatch, edgecolor="white")
        ax.plot([estimate.low, estimate.high], [place] * 2, color="black", linewidth=1.2)
        ax.text(estimate.high, place, f"  {bound}{estimate.value:.1f}", va="center", fontsize=8)
    ax.set_yticks(range(len(group)))
    ax.set_ylim(len(group) - 0.4, -0.6)
    ax.set_xlim(0, 1.17 * max(estimate.high for estimate in estimates) or 1)
    ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.grid(False, axis="y")
    ax.tick_params(axis="y", length=0)


def _row(result: Result, led: bool) -> list[str]:
    bound = ">" if result.unfinished else ""
    ratio = result.seconds_ratio if led else result.demonstrations_ratio
    shares = [result.passed_wrong, result.passed_right, result.none_fits] if led else []
    return [
        f"  {result.method}",
        f"{bound}{result.demonstrations:.1f}",
        f"{result.questions.value:.0f}",
        f"{bound}{_minutes(result.seconds):.1f}",
        "-" if ratio is None else f"{ratio:.2f}",
        f"{result.unfinished}/{len(result.outcomes)}",
        *("-" if share is None else f"{share.value:.0%}" for share in shares),
    ]


def _minutes(seconds: Estimate) -> Estimate:
    return Estimate(seconds.value / 60, seconds.low / 60, seconds.high / 60)
