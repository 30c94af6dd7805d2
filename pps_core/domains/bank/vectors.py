"""A Stable-Baselines3 `VecEnv` of one environment, as a Gymnasium environment."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import gymnasium
import numpy as np

from pps_core.errors import InputError


class _Watched(gymnasium.Wrapper):
    """Keeps what a `VecEnv` hides: the plain observation, and the picture before it resets."""

    plain: Any = None
    ending: Any = None

    def reset(self, **given: Any) -> Any:
        observation, info = self.env.reset(**given)
        self.plain = deepcopy(observation)
        return observation, info

    def step(self, action: Any) -> Any:
        observation, _, terminated, truncated, _ = result = self.env.step(action)
        self.plain = deepcopy(observation)
        self.ending = deepcopy(self.env.render()) if terminated or truncated else None
        return result


class Unbatched(gymnasium.Wrapper):
    """Its observations are the `VecEnv`'s. Its spaces and `plain` are from before that."""

    def __init__(self, vector: Any) -> None:
        inner = getattr(vector.unwrapped, "envs", [])
        if len(inner) != 1:
            raise InputError("--wrap must give a VecEnv of one, as DummyVecEnv([lambda: env])")
        inner[0] = self._watched = _Watched(inner[0])
        super().__init__(self._watched)
        self._vector = layer = vector
        while hasattr(layer, "venv"):
            if "training" in vars(layer):  # or VecNormalize would drift from what the agent knows
                layer.training = False
            layer = layer.venv

    @property
    def plain(self) -> Any:
        return self._watched.plain

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        self._vector.seed(seed)
        self._watched.ending = None
        return _first(self._vector.reset()), {}

    def step(self, action: Any) -> Any:
        observations, rewards, ended, infos = self._vector.step(np.array([action]))
        return _first(observations), rewards[0], bool(ended[0]), False, infos[0]

    def render(self) -> Any:
        return self.env.render() if self._watched.ending is None else self._watched.ending


def single(env: Any) -> Any:
    """Whatever `--wrap` gave, as one environment."""
    return Unbatched(env) if hasattr(env, "step_wait") and hasattr(env, "num_envs") else env


def _first(batch: Any) -> Any:
    if isinstance(batch, Mapping):
        return {key: _first(part) for key, part in batch.items()}
    return tuple(map(_first, batch)) if isinstance(batch, tuple) else batch[0]
