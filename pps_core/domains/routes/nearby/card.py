"""Draws the robot with its zones, and the one-page card that hangs beside it."""

import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Polygon
from matplotlib.ticker import MultipleLocator

from pps_core.domains.routes.nearby import closeups
from pps_core.domains.routes.nearby.briefing import UNCERTIFIED, with_zones
from pps_core.domains.routes.nearby.conduct import Conduct
from pps_core.domains.routes.nearby.encounters import Encounter
from pps_core.domains.routes.nearby.facts import HEADINGS
from pps_core.language import say
from pps_core.scene import DRAWN_COLOUR, ROBOT_COLOUR, SHAPE_COLOURS, CloseUp, Shape
from pps_core.teachable import Fact

Spell = Callable[[str], str]  # gives a text in one language

A4 = 8.27, 11.69  # inches
TEXT = 0.07, 0.585, 0.86, 0.50  # its left, top, width and height, as shares of the page


def draw_robot(axes: Sequence[Axes], conduct: Conduct, spell: Spell = str) -> list[Patch]:
    """On four axes, at one scale: each motion that it makes, and stuck. Gives the legend."""
    scenes = {
        motion: with_zones(conduct, motion)
        for motion in ("forwards", "backwards", "turning")
        if any(Encounter.of(conduct, motion).velocity)
    }
    scenes["stuck"] = closeups.stuck(conduct)
    sides = np.array([np.ptp(np.reshape(s.window, (2, 2)), axis=0) for s in scenes.values()])
    for ax in axes[len(scenes) :]:
        ax.set_axis_off()
    for ax, (name, scene) in zip(axes, scenes.items(), strict=False):
        _draw(ax, scene, sides.max() / 2)
        ax.set_title(plain(spell(HEADINGS[name])), size=10, weight="bold")
    shapes = {shape.kind: shape for scene in scenes.values() for shape in scene.shapes}
    keys = [Patch(label=spell(shape.label), **_style(shape)) for shape in shapes.values()]
    return [*keys, Patch(fc="none", ec="0.8", label=spell(say("A square is half a metre")))]


def write_card(
    title: str, conduct: Conduct, facts: Sequence[Fact], path: Path, spells: Sequence[Spell]
) -> None:
    """A PDF with one page in each language."""
    with PdfPages(path) as pages:
        for spell in spells:
            pages.savefig(card(title, conduct, facts, spell))


def card(title: str, conduct: Conduct, facts: Sequence[Fact], spell: Spell) -> Figure:
    figure = Figure(figsize=A4)
    figure.text(0.07, 0.93, spell(say("Near the robot")), size=26, weight="bold")
    figure.text(0.07, 0.9, plain(spell(title)), size=13, color="0.3")
    axes = figure.subplots(
        1, 4, gridspec_kw={"left": 0.07, "right": 0.93, "bottom": 0.68, "top": 0.87, "wspace": 0.06}
    )
    keys = draw_robot(axes, conduct, spell)
    figure.legend(
        handles=keys, loc="upper center", bbox_to_anchor=(0.5, 0.69), ncol=3, frameon=False
    )
    truths = list(dict.fromkeys(spell(fact.truth) for fact in facts))
    left, top, width, height = TEXT
    for size in np.arange(14, 1, -0.5):  # the largest type in which they all fit
        letters = int(width * A4[0] * 72 / (0.56 * size))
        wrapped = [
            textwrap.wrap(t, letters, initial_indent="•  ", subsequent_indent="    ")
            for t in truths
        ]
        line = 1.25 * size / 72 / A4[1]
        if line * sum(len(lines) + 0.5 for lines in wrapped) <= height:
            break
    for lines in wrapped:
        figure.text(
            left, top + 0.03, plain("\n".join(lines)), size=size, va="top", linespacing=1.25
        )
        top -= line * (len(lines) + 0.5)
    figure.text(left, 0.05, spell(UNCERTIFIED), size=10, weight="bold", wrap=True)
    return figure


def _draw(ax: Axes, scene: CloseUp, half: float) -> None:
    for shape in scene.shapes:
        ax.add_patch(Polygon(shape.corners, **_style(shape)))
    ax.add_patch(Polygon(scene.body, color=ROBOT_COLOUR))
    front = max(x for x, _ in scene.body)
    ax.add_patch(Polygon(front * np.array([(0.8, 0), (0.2, 0.3), (0.2, -0.3)]), fc="white"))
    if scene.arrow:
        ax.plot(*np.transpose(scene.arrow), color=DRAWN_COLOUR)
        head = {"arrowstyle": "-|>", "color": DRAWN_COLOUR, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", scene.arrow[-1], scene.arrow[-2], arrowprops=head)
    x, y = np.reshape(scene.window, (2, 2)).mean(axis=0)
    ax.set(xlim=(x - half, x + half), ylim=(y - half, y + half), aspect="equal", axisbelow=True)
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_locator(MultipleLocator(0.5))
    ax.tick_params(length=0, labelleft=False, labelbottom=False)
    ax.grid(color="0.88", lw=0.6)


def _style(shape: Shape) -> dict:
    colour, unsure = SHAPE_COLOURS[shape.kind], shape.kind == "unsure"
    return {
        "fc": to_rgba(colour, 0.05 if unsure else 0.4),
        "ec": colour,
        "ls": "--" if unsure else "-",
    }


def plain(text: str) -> str:
    """Text that matplotlib will not read as mathematics."""
    return text.replace("$", r"\$")
