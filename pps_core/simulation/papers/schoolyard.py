"""The schoolyard of Ito, Pynadath and Marsella: a bully works out what kind of teacher he has."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from pps_core.likelihood import RULES, posterior, softmax
from pps_core.simulation.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, Pen, panels

TEACHERS = ("Lax", "Fair", "Strict")
LAX, FAIR, STRICT = range(3)
PUNISH_BULLY, PUNISH_CLASS, PUNISH_ONLOOKER, DO_NOTHING = range(4)

# (teacher, action) expected values, from the slides' three tables.
VALUES = np.array([[0.5, 0.4, 0.3, 0.8], [0.75, 0.6, 0.4, 0.25], [0.75, 0.5, 0.6, 0.3]])
NO_PREFERENCE = np.array([[0.6, 0.9, 0.4, 0.9], [0.75, 0.6, 0.4, 0.3], [0.8, 0.2, 0.4, 0.7]])
NO_CLOSENESS = np.array([[0.6, 0.8, 0.4, 0.9], [0.7, 0.9, 0.65, 0.3], [0.88, 0.89, 0.87, 0.86]])

OBSERVATIONS = 40
RUNS = 100
PENS = {"ratio": BLUE, "linear_rank": ORANGE, "exp_rank": GREEN, "softmax": RED}
MEMORIES = {1.0: GREY, 0.9: PURPLE, 0.8: RED}

Curves = dict[str, NDArray[np.float64]]


def convergence(
    chances: NDArray[np.float64], logs: NDArray[np.integer], teacher: int, memory: float = 1.0
) -> NDArray[np.float64]:
    """(T + 1,): the belief in one teacher after 0 to T actions, averaged over (runs, T) logs."""
    lengths = range(logs.shape[1] + 1)
    beliefs = [[posterior(chances.T[log[:n]], memory=memory) for n in lengths] for log in logs]
    return np.mean(beliefs, axis=0)[:, teacher]


def experiments(seed: int = 0) -> dict[str, Curves]:
    """For each of the figure's panels in turn, the belief in the true teacher under each rule."""
    rng = np.random.default_rng(seed)
    found = {}
    for teacher, name in enumerate(TEACHERS):
        curves = found[f"{name} teacher, who acts as the rule predicts"] = dict[str, NDArray]()
        for label, rule in RULES.items():
            logs = rng.choice(4, (RUNS, OBSERVATIONS), p=rule(VALUES)[teacher])
            curves[label] = convergence(rule(VALUES), logs, teacher)
    for teacher, name in enumerate(TEACHERS):
        best = [int(VALUES[teacher].argmax())]
        found[f"{name} teacher, who takes her best action"] = _repeating(VALUES, best, teacher)
    found["Ratio fails: lax teacher does nothing"] = _repeating(NO_PREFERENCE, [DO_NOTHING], LAX)
    in_turn = [PUNISH_CLASS, PUNISH_BULLY, PUNISH_ONLOOKER, DO_NOTHING]
    found["Ranks fail: strict teacher is nearly indifferent"] = _repeating(
        NO_CLOSENESS, in_turn, STRICT
    )
    chances, half = softmax(VALUES), (RUNS, OBSERVATIONS // 2)
    logs = np.hstack([rng.choice(4, half, p=chances[teacher]) for teacher in (STRICT, LAX)])
    found[f"Fading memory: teacher turns lax after {half[1]}"] = {
        f"memory {memory:g}": convergence(chances, logs, LAX, memory) for memory in MEMORIES
    }
    return found


def figure(found: dict[str, Curves]) -> Figure:
    """The slides' curves, their two failure cases, and what fixes them."""
    drawing, axes = panels(3, 3, 11, 8)
    for ax, (title, curves) in zip(axes.flat, found.items(), strict=True):
        pens = PENS if curves.keys() == PENS.keys() else MEMORIES
        _draw(ax, curves, list(pens.values()))
        ax.set_title(title, fontsize=10)
    for ax in axes[:, 0]:
        ax.set_ylabel("Belief in that teacher")
    for ax in axes[-1]:
        ax.set_xlabel("Actions observed")
    axes[0, 0].legend(frameon=False, fontsize=9, loc="lower right")
    axes[-1, -1].legend(frameon=False, fontsize=9, loc="upper left")
    drawing.suptitle("The schoolyard: how fast each rule finds the teacher's model (simulated)")
    return drawing


def _repeating(values: NDArray[np.float64], actions: list[int], teacher: int) -> Curves:
    log = np.resize(actions, (1, OBSERVATIONS))
    return {label: convergence(rule(values), log, teacher) for label, rule in RULES.items()}


def _draw(ax: Axes, curves: Curves, pens: list[Pen]) -> None:
    for place, ((label, curve), pen) in enumerate(zip(curves.items(), pens, strict=True)):
        marks = slice(2 * place, None, 8)  # staggered, so that lines that coincide all show
        ax.plot(curve, color=pen.colour, marker=pen.marker, ms=5, markevery=marks, label=label)
    ax.set(xlim=(0, OBSERVATIONS), ylim=(-0.03, 1.03))
