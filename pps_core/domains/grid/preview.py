"""The picture that `pps check` makes: the map, the robot's policy, and where each mistake shows."""

import base64
import io
import math
import textwrap
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray
from PIL import Image

from pps_core.discrete.task import Task
from pps_core.domains.drawing import draw_floor, draw_frame, plain
from pps_core.domains.grid.model import STEPS, Goal
from pps_core.domains.grid.view import GridView
from pps_core.maps.map_files import read_map
from pps_core.scene import ROBOT_COLOUR, Box, Layout, to_mask

WIDTH = 16  # inches
ACROSS = 6  # mistakes in a row
MOST_MISTAKES = 120
MOST_POLICIES = 5
MOST_ARROWS = 70  # along a side; a finer grid is thinned out
DIFFERENT = "#D55E00"


def draw_sheet(task: Task, path: Path) -> None:
    """Save the picture, in the format that the path's suffix names."""
    layout, view = task.layout, task.view
    tall = float(np.clip(layout.floor.rows / layout.floor.columns, 0.3, 1.7)) if layout else 0.9
    mistakes = [k for k in range(len(task.names)) if k != task.robot][:MOST_MISTAKES]
    goals = _legs(view) if isinstance(view, GridView) else []
    across = 2 if tall < 0.8 or (tall < 1.2 and len(goals) in (1, 3)) else 3
    upper = math.ceil((len(goals) + 1) / across) if isinstance(view, GridView) else 0
    heights = [WIDTH / across * 0.9 * tall + 0.8] * upper
    heights += [WIDTH / ACROSS * 0.9 * tall + 0.8] * math.ceil(len(mistakes) / ACROSS)
    figure = Figure(figsize=(WIDTH, sum(heights) + 0.6), dpi=110)
    shown = "Orange: where each mistake shows" if layout else "One state where each mistake shows"
    if len(mistakes) < len(task.names) - 1:
        shown += f" (the first {len(mistakes)} of {len(task.names) - 1})"
    figure.text(0.01, 1 - 0.35 / (sum(heights) + 0.6), plain(f"{task.title}. {shown}."), size=14)

    def panel(row: int, index: int, count: int) -> Axes:
        row, total = row + index // count, sum(heights) + 0.6
        bottom, height = sum(heights[row + 1 :]) + 0.3, heights[row] - 0.8
        left = (index % count + 0.08) / count
        return figure.add_axes((left, bottom / total, 0.9 / count, height / total))

    if isinstance(view, GridView):
        _overview(panel(0, 0, across), view)
        for index, goal in enumerate(goals, start=1):
            _arrows(panel(0, index, across), task, view, goal)
    truth = task.candidates.policy(task.robot)
    for index, candidate in enumerate(mistakes):
        ax = panel(upper, index, ACROSS)
        differs = task.candidates.policy(candidate) != truth
        states = task.states[differs[task.states]]
        if layout:
            _cells(ax, layout, states)
        elif len(states):
            _example(ax, task, candidate, int(states[len(states) // 2]))
        title = textwrap.fill(task.descriptions[candidate], 40, max_lines=3)
        ax.set_title(plain(title), size=8)
    figure.savefig(path)


def _legs(view: GridView) -> list[Goal | None]:
    """One panel for each goal that can be the only job, and one for when there is none."""
    visit = view.world.site.plan.visit
    jobs: list[Goal | None] = [goal for goal in visit if goal in view.world.bits]
    return (jobs + [None] * (len(jobs) < len(visit)))[:MOST_POLICIES]


def _overview(ax: Axes, view: GridView) -> None:
    """The grid over the map's own pixels, each zone's rule, and axes to read places from."""
    site, floor = view.world.site, view.layout.floor
    if site.map:
        source = read_map(site.map)
        left, low = site.grid.position((source.x, source.y))
        high, right = np.array(source.occupancy.shape) * source.resolution / floor.cell
        thin = math.ceil(max(source.occupancy.shape) / 2500)
        pixels = np.asarray(Image.fromarray(source.obstacles).convert("L").reduce(thin))
        extent = left, left + right, low, low + high
        ink = np.dstack([np.zeros_like(pixels)] * 3 + [pixels])
        ax.imshow(ink, origin="lower", extent=extent, zorder=0.2)
        pale = [replace(a, colour="#6B728060") if a.kind == "wall" else a for a in floor.areas]
        floor = replace(floor, areas=tuple(pale))
    draw_floor(ax, floor)
    draw_frame(ax, replace(view.frame((view.world.scenarios - 1) * view.world.poses), robot=None))
    labels: dict[tuple[Box, ...], list[str]] = defaultdict(list)  # zones may share their cells
    for zone in site.zones:
        rule = zone.kind.removeprefix("one_way_").replace("_", " ")
        labels[zone.area.boxes] += [zone.area.label, rule]
    for boxes, lines in labels.items():
        column, row, width, height = max(boxes, key=lambda box: box[2] * box[3])
        text = plain("\n".join(lines))
        centre, turn = (column + width / 2, row + height / 2), 90 * (height > 1.5 * width)
        ax.text(*centre, text, size=5.5, ha="center", va="center", rotation=turn)
    ends = zip(
        site.grid.place(0, 0), site.grid.place(floor.columns - 1, floor.rows - 1), strict=True
    )
    for index, (axis, (first, last)) in enumerate(zip((ax.xaxis, ax.yaxis), ends, strict=True)):
        ticks = MaxNLocator(12, steps=[1, 2, 5, 10], integer=True).tick_values(first, last)
        ticks = [tick for tick in ticks if first <= tick <= last]
        places = [site.grid.position((tick, tick))[index] for tick in ticks]
        axis.set_ticks(places, [f"{tick:g}" for tick in ticks], size=8)
    ax.set_title("Zones and goals, in " + ("metres" if site.grid.metres else "cells"))


def _arrows(ax: Axes, task: Task, view: GridView, goal: Goal | None) -> None:
    """With a heading, a cell has an arrow for each way of facing in which the robot drives on."""
    world, floor = view.world, view.layout.floor
    first = (world.bits[goal] if goal else 0) * world.poses
    actions = task.candidates.policy(task.robot)[first : first + world.poses]
    travel = world.travel[actions, np.arange(world.poses)]
    cells, thin = view.layout.cells[: world.poses], math.ceil(max(world.shape) / MOST_ARROWS)
    reverses = np.array([action == "backward" for action in world.site.actions])[actions]
    drawn = view.usable & (travel >= 0) & ~reverses & ~(cells % thin).any(axis=1)
    length, pivot = (0.45, "tail") if world.site.heading else (0.7, "mid")
    steps = np.array(STEPS)[travel[drawn]] * length * thin
    draw_floor(ax, floor)
    if drawn.any():
        style = {"units": "xy", "scale": 1, "width": length * thin / 8, "headwidth": 4}
        ax.quiver(*(cells[drawn] + 0.5).T, *steps.T, color=ROBOT_COLOUR, pivot=pivot, **style)
    draw_frame(ax, replace(view.frame(first), robot=None))
    ax.set_title(plain(f"The robot's moves: {goal.label if goal else 'no job pending'}"))


def _cells(ax: Axes, layout: Layout, states: NDArray[np.integer]) -> None:
    image = np.ones((*layout.drivable.shape, 3))
    for area in layout.floor.areas:
        image[to_mask(area.boxes, layout.drivable.shape)] = 0.6 + 0.4 * np.array(
            to_rgb(area.colour)
        )
    columns, rows = layout.cells[states].T
    image[rows, columns] = to_rgb(DIFFERENT)
    ax.imshow(image, origin="lower")
    ax.set(xticks=[], yticks=[])


def _example(ax: Axes, task: Task, candidate: int, state: int) -> None:
    frame = task.view.frame(state)
    if frame.image.startswith("data:image/png;base64,"):
        ax.imshow(Image.open(io.BytesIO(base64.b64decode(frame.image.partition(",")[2]))))
    elif task.bank:
        with task.bank.media[frame.image].open() as file:
            ax.imshow(Image.open(file).convert("RGB"))
    else:
        ax.text(0.5, 0.5, plain(textwrap.fill(frame.caption, 30)), ha="center", va="center")
    does, expects = (
        task.choices[task.candidates.policy(k)[state]] for k in (task.robot, candidate)
    )
    ax.set(xticks=[], yticks=[])
    ax.set_xlabel(plain(f"Robot: {does.label}. Expected: {expects.label}."), size=8)
