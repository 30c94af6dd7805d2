"""Nav2's global costmap, layer by layer, and what NavFn pays to cross each pixel of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

INSCRIBED, LETHAL, NO_INFORMATION = 253, 254, 255
NEUTRAL, FACTOR = 50, 0.8  # NavFn pays NEUTRAL + FACTOR x cost

Occupancy = NDArray[np.int8]  # 0 to 100, or -1 for unknown
Costs = NDArray[np.uint8]


@dataclass(frozen=True)
class Inflation:
    """cost = 252 exp(-scaling (d - inscribed radius)), out to d = `radius` from a lethal pixel."""

    radius: float = 0.7
    scaling: float = 3.0
    unknown: bool = False  # any cost replaces unknown space, and not only an inscribed one
    around_unknown: bool = False
    inscribed: float | None = None  # if not the robot's


@dataclass(frozen=True)
class Keepout:
    """The place of the keep-out mask among the layers."""


@dataclass(frozen=True)
class Container:
    """Layers that are laid on a costmap of their own. The higher cost of the two then holds."""

    layers: tuple["Layer", ...]
    mapped: bool  # whether they begin with the map


Layer = Inflation | Keepout | Container


def inscribed_radius(footprint: Sequence[Sequence[float]] | float, padding: float = 0.01) -> float:
    """Of a polygon, or of the 16-gon that Nav2 makes of a radius, once it is padded."""
    if isinstance(footprint, float | int):
        angles = np.arange(16) * math.tau / 16
        corners = footprint * np.column_stack([np.cos(angles), np.sin(angles)])
    else:
        corners = np.array(footprint, dtype=np.float64)
    corners += padding * np.sign(corners)
    sides = np.roll(corners, -1, axis=0) - corners
    along = -(corners * sides).sum(axis=1) / np.maximum((sides**2).sum(axis=1), 1e-12)
    return float(np.linalg.norm(corners + along.clip(0, 1)[:, None] * sides, axis=1).min())


@dataclass(frozen=True)
class Parameters:
    """What bears on routes in a `nav2_params.yaml`. The defaults are those of Jazzy's own file."""

    inscribed: float = inscribed_radius(0.22)  # metres
    layers: tuple[Layer, ...] = (Inflation(), Keepout())  # after the static layer
    track_unknown: bool = True
    allow_unknown: bool = True
    trinary: bool = True
    lethal: int = 100  # the least occupancy that is an obstacle


def static_layer(occupancy: Occupancy, parameters: Parameters) -> Costs:
    table = np.zeros(256, dtype=np.uint8)
    if not parameters.trinary:
        table[:101] = (np.arange(101) / parameters.lethal * LETHAL).clip(max=LETHAL)
    table[parameters.lethal : 101] = LETHAL
    table[-1] = NO_INFORMATION * parameters.track_unknown
    return table[occupancy]


def mask_costs(mask: Occupancy) -> Costs:
    """What a keep-out mask lays on each pixel. Grey is a cost, and unknown lays nothing."""
    table = np.full(256, NO_INFORMATION, dtype=np.uint8)
    table[:101] = np.floor(np.arange(101) * LETHAL / 100 + 0.5)
    return table[mask]


def _higher(costs: Costs, laid: Costs) -> Costs:
    known = laid != NO_INFORMATION
    return np.where(known & ((laid > costs) | (costs == NO_INFORMATION)), laid, costs)


def costmap(occupancy: Occupancy, mask: Occupancy, cell: float, parameters: Parameters) -> Costs:
    """(rows, columns): 0 to 255, as the planner server holds it before any laser has seen more."""
    static = static_layer(occupancy, parameters)

    def laid(costs: Costs, layers: Sequence[Layer]) -> Costs:
        for layer in layers:
            if isinstance(layer, Keepout):
                costs = _higher(costs, mask_costs(mask))
            elif isinstance(layer, Container):
                own = static if layer.mapped else np.full_like(static, NO_INFORMATION)
                costs = _higher(costs, laid(own, layer.layers))
            else:
                inscribed = parameters.inscribed if layer.inscribed is None else layer.inscribed
                costs = _inflated(costs, cell, inscribed, layer)
        return costs

    return laid(static, parameters.layers)


def prices(costs: Costs, parameters: Parameters) -> NDArray[np.float32]:
    """(rows, columns): what NavFn pays for a pixel, as a multiple of open floor; inf if barred.

    Lethal pixels grow by one, as a line of them bars the way however thin it is.
    """
    table = np.minimum(NEUTRAL + FACTOR * np.arange(256, dtype=np.float32), INSCRIBED) / NEUTRAL
    table[INSCRIBED : NO_INFORMATION + (not parameters.allow_unknown)] = np.inf
    paid = table[costs]
    paid[ndimage.maximum_filter(costs == LETHAL, 3)] = np.inf
    return paid.astype(np.float32, copy=False)


def _inflated(costs: Costs, cell: float, inscribed: float, layer: Inflation) -> Costs:
    unknown = costs == NO_INFORMATION
    sources = (costs == LETHAL) | (unknown & layer.around_unknown)
    if not sources.any():
        return costs
    away = ndimage.distance_transform_edt(~sources)
    near = away <= math.ceil(layer.radius / cell)
    metres, laid = away[near] * cell, np.zeros_like(costs)
    fading = (INSCRIBED - 1) * np.exp(-layer.scaling * np.maximum(metres - inscribed, 0))
    laid[near] = np.select([metres == 0, metres <= inscribed], [LETHAL, INSCRIBED], fading)
    replaces = unknown & (laid >= (1 if layer.unknown else INSCRIBED))
    return np.where(replaces, laid, np.maximum(costs, laid))
