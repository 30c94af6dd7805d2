"""Names for an environment's actions, and for the numbers in its observations."""

from collections.abc import Mapping, Sequence
from enum import EnumMeta
from typing import Any

import numpy as np

MOST_NUMBERS = 64  # in one array; a larger one is an image or a scan, of which no rule can speak

# By the environment's class: its actions, and its features.
KNOWN = {
    "CartPoleEnv": (
        "Push left, Push right",
        "cart position, cart speed, pole angle, pole turning speed",
    ),
    "MountainCarEnv": ("Push left, Coast, Push right", "position, speed"),
    "LunarLander": (
        "No engine, Tilt left, Main engine, Tilt right",
        "distance right of the pad, height, speed to the right, speed upwards, tilt to the left,"
        " turning speed to the left, left leg contact, right leg contact",
    ),
}


def actions(env: Any) -> list[str]:
    """As the environment has them, if it does, in the manner of Atari, MiniGrid or highway-env."""
    inner, count = env.unwrapped, int(env.action_space.n)
    own = getattr(getattr(inner, "action_type", inner), "actions", None)
    if type(inner).__name__ in KNOWN:
        found = KNOWN[type(inner).__name__][0].split(", ")
    elif hasattr(inner, "get_action_meanings"):
        found = inner.get_action_meanings()
    elif isinstance(own, EnumMeta):
        found = list(own.__members__)
    else:
        found = list(own.values()) if isinstance(own, Mapping) else []
    if len(found) != count or env.action_space is not inner.action_space:
        return [f"Action {action}" for action in range(count)]
    return [str(name).replace("_", " ").capitalize() for name in found]


def features(env: Any, found: Mapping[str, float]) -> Sequence[str]:
    """Better names for what `numbers` found in an observation, if any are known."""
    known = KNOWN.get(type(env.unwrapped).__name__, ("", ""))[1].split(", ")
    same = env.observation_space is env.unwrapped.observation_space
    return known if same and known[0] and len(known) == len(found) else ()


def numbers(observation: Any, name: str = "") -> dict[str, float]:
    """Each number in a dictionary, tuple or array, named by its keys and places."""
    if isinstance(observation, Mapping | tuple):
        parts = observation.items() if isinstance(observation, Mapping) else enumerate(observation)
        named = (numbers(part, f"{name} {key}".strip().replace("_", " ")) for key, part in parts)
        return {key: number for part in named for key, number in part.items()}
    array, name = np.asarray(observation), name or "observation"
    if array.dtype.kind not in "biuf" or array.size > MOST_NUMBERS:
        return {}
    return {" ".join([name, *map(str, at)]): float(array[at]) for at in np.ndindex(array.shape)}
