"""The paper's Figures 4, 5 and 8, from simulated users on our own maps."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, astuple, dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from pps_core import estimates, load_task
from pps_core.domains.drawing import draw_floor, draw_frame
from pps_core.scene import Frame
from pps_core.simulation.learners.kinds import PRIORS
from pps_core.simulation.papers import paper, schoolyard
from pps_core.simulation.style import BLUE, GREY, ORANGE, PURPLE, RED, Pen, panels
from pps_core.simulation.teachers import Teacher

TASKS = ("rescue", "navigation")
PENS = {"paper": RED, "generic": PURPLE, "generic:restart=true": GREY, "trace": BLUE}
PARTICIPANTS = 15  # in each arm of Figure 8, as in the paper's study


@dataclass(frozen=True)
class Reproduction:
    figure: Figure
    numbers: dict[str, Any]  # what the figure shows, for JSON


def belief_estimation(runs: int, seed: int) -> Reproduction:
    """Figure 4: does the estimate find a probabilistic user's fixed belief?"""
    figure, axes = panels(3, len(PRIORS), 13, 6.4)
    numbers: dict[str, Any] = {}
    for name, row in zip(TASKS, axes[1:], strict=True):
        task = load_task(name)
        for prior, top, ax in zip(PRIORS, axes[0], row, strict=True):
            belief = paper.User(prior, seed).learner(task).belief
            if name == TASKS[0]:
                _prior(top, belief, task.robot, prior)
            curves = np.array(
                [paper.estimation(task, paper.User(prior, seed + n)) for n in range(runs)]
            )
            _estimates(ax, curves, belief.max())
            numbers[f"{name}, {prior}"] = {
                "true": belief.max(),
                "mean": curves.mean(axis=0).tolist(),
                "spread": curves.std(axis=0, ddof=1).tolist(),
            }
        row[0].set_ylabel(f"{name.capitalize()}:\nestimated belief")
    axes[0, 0].set_ylabel(f"{TASKS[0].capitalize()}:\nprior belief")
    for ax in axes[-1]:
        ax.set_xlabel("Quizzes")
    axes[0, 0].legend(frameon=False, fontsize=8, loc="upper left", ncol=2, columnspacing=0.8)
    _finish(
        figure, axes[1, 0], f"Figure 4: belief estimation, {runs} simulated users in each panel"
    )
    return Reproduction(figure, numbers)


def learning_curves(runs: int, seed: int) -> Reproduction:
    """Figure 5: does personalization teach a software update faster?"""
    figure, axes = panels(len(TASKS), len(paper.READINGS), 12, 7)
    users, update = paper.users(runs * len(PRIORS), seed), paper.DEMONSTRATIONS
    numbers: dict[str, Any] = {}
    for name, row in zip(TASKS, axes, strict=True):
        task = load_task(name)
        for reading, ax in zip(paper.READINGS, row, strict=True):
            learnt = {}
            for label, pen in PENS.items():
                teacher = Teacher.parse(label)
                lessons = [paper.software_update(task, teacher, u, reading, u.seed) for u in users]
                beliefs = np.array([curves for curves, _ in lessons])
                _learning(ax, beliefs, range(update, 2 * update + 1), label, pen)
                learnt[label] = beliefs[:, update + 1 :, 1].T
            _learning(ax, beliefs, range(update + 1), "the same for all", Pen("black", ""))
            numbers[f"{name}, {reading.title}"] = {
                label: {
                    "belief_in_new_policy": [
                        asdict(estimates.mean(step, least=0)) for step in steps
                    ],
                    "lead_of_paper": asdict(
                        estimates.difference(learnt["paper"].mean(axis=0), steps.mean(axis=0))
                    ),
                }
                for label, steps in learnt.items()
            }
            ax.vlines(update, 0, 1.01, color="black", linewidth=0.8, linestyle=":")
            ax.text(update, 1.03, "update", ha="center", fontsize=8)
            ax.set(xlim=(0, 2 * update + 0.2), ylim=(0, 1.08))
            ax.set_title(f"{name.capitalize()}: {reading.title}", fontsize=10)
        row[0].set_ylabel("The user's belief in the\nold (dashed) and new (solid) policy")
    for ax in axes[-1]:
        ax.set_xlabel("Demonstrations")
    title = f"Figure 5: learning a software update, {len(users)} simulated users, 95% intervals"
    _finish(figure, axes[0, 0], title)
    return Reproduction(figure, numbers)


def explanation_places(runs: int, seed: int) -> Reproduction:
    """Figure 8: where demonstrations start. All share one seed, so only answers tell them apart."""
    task = load_task("navigation")
    layout = task.layout
    assert layout is not None
    figure, axes = panels(2, 3, 11, 8)
    numbers: dict[str, Any] = {}
    arms = {"generic": GREY, "generic:restart=true": GREY, "paper": ORANGE}
    for reading, row in zip(paper.READINGS[::2], axes, strict=True):
        for (label, pen), ax in zip(arms.items(), row, strict=True):
            starts = Counter(
                tuple(layout.cells[run.states[0]].tolist())
                for user in paper.users(PARTICIPANTS, seed)
                for run in paper.software_update(task, Teacher.parse(label), user, reading, seed)[1]
            )
            ax.grid(False)
            ax.spines[:].set_visible(True)
            draw_floor(ax, layout.floor)
            draw_frame(ax, Frame(items=task.view.frame(task.states[0]).items))
            places, counts = np.array(list(starts)) + 0.5, np.array(list(starts.values()))
            ax.scatter(*places.T, 16 * counts, pen.colour, edgecolors="black", alpha=0.85, zorder=3)
            scored = reading.title.partition(",")[0]
            ax.set_title(f"{label}\n{scored}: {len(starts)} places", fontsize=10)
            numbers[f"{label}, {scored}"] = [[*place, n] for place, n in sorted(starts.items())]
    figure.suptitle(
        f"Figure 8: where the demonstrations after the update start, for {PARTICIPANTS} simulated "
        "users\nA dot's area is its number of demonstrations"
    )
    return Reproduction(figure, numbers)


def mental_models(runs: int, seed: int) -> Reproduction:
    """The slides' curves."""
    found = schoolyard.experiments(seed)
    numbers = {title: {k: v.tolist() for k, v in curves.items()} for title, curves in found.items()}
    return Reproduction(schoolyard.figure(found), numbers)


FIGURES: dict[str, Callable[[int, int], Reproduction]] = {
    "figure4": belief_estimation,
    "figure5": learning_curves,
    "figure8": explanation_places,
    "schoolyard": mental_models,
}


def _prior(ax: Axes, belief: NDArray[np.float64], robot: int, name: str) -> None:
    ax.bar(range(len(belief)), belief, color=BLUE.colour, label="other")
    ax.bar(robot, belief[robot], color=ORANGE.colour, label="the robot's")
    ax.set(ylim=(0, 1), xticks=[], xlabel="Candidates")
    ax.set_title(name.replace("_", " ").capitalize(), fontsize=10)


def _estimates(ax: Axes, curves: NDArray[np.float64], truth: float) -> None:
    quizzes, red = np.arange(curves.shape[1]), RED.colour
    low, high = np.percentile(curves, [10, 90], axis=0)
    ax.plot(curves.mean(axis=0), color=red, linewidth=2, label="mean estimate")
    ax.plot(curves[0], color=GREY.colour, linewidth=0.6, label="one user")
    ax.axhline(truth, color=BLUE.colour, linestyle="--", label="true belief")
    ax.fill_between(quizzes, low, high, color=red, alpha=0.15, lw=0, label="80% of users")
    ax.set(xlim=(0, quizzes[-1]), ylim=(0, 1.02))


def _learning(ax: Axes, beliefs: NDArray[np.float64], steps: range, label: str, pen: Pen) -> None:
    old, new = (
        beliefs[:, steps, 0].mean(axis=0),
        [estimates.mean(beliefs[:, n, 1], least=0) for n in steps],
    )
    means, low, high = zip(*map(astuple, new), strict=True)
    ax.plot(steps, old, color=pen.colour, linestyle="--", lw=1, alpha=0.5)
    ax.plot(steps, means, color=pen.colour, marker=pen.marker, mfc="none", lw=1.5, label=label)
    ax.fill_between(steps, low, high, color=pen.colour, alpha=0.15, linewidth=0)


def _finish(figure: Figure, source: Axes, title: str) -> None:
    """Put the title above the panels, and the legend of one of them between the two."""
    figure.suptitle(f"{title}\n\n")
    entries = source.get_legend_handles_labels()
    figure.legend(*entries, loc="upper center", bbox_to_anchor=(0.5, 0.965), ncol=5, frameon=False)
