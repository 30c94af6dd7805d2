"""A robot that overtakes carts in an aisle of three lanes. It is scripted, so nothing is trained.

pps record Aisle-v0 --policy examples/aisle/aisle.py:values --allow-code --situations 900 --out DIR

For the green robot of examples/two_robots: aisle.py:green, with --options '{colour: "#009E73"}'.
"""

from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces
from PIL import Image, ImageDraw

SIGHT = 12.0  # metres
PACES = 0.0, 0.25, 0.5  # of the carts, in metres a step; the robot's is 1
METRE, LANE = 36, 64  # pixels
AHEAD, LEFT, RIGHT, BRAKE = range(4)


def values(seen: dict[str, float]) -> list[float]:
    """It leaves a lane earlier the faster it closes in, passes on the left, and then moves back."""
    steps = seen["room_ahead"] / max(seen["closing_speed"], 0.25)
    blocked = steps < 4
    worth = [0.0] * 4
    worth[AHEAD] = min(steps / 4, 1.5)
    worth[BRAKE] = 1.4 if blocked else 0.0
    worth[LEFT] = 3.0 if blocked and seen["room_on_the_left"] > 3 else -1.0
    worth[RIGHT] = 2.2 if seen["room_on_the_right"] > 6 else -1.0
    return worth


def green(seen: dict[str, float]) -> list[float]:
    """It goes by distance alone, follows a quick cart, and passes others on the roomier side."""
    left, right = seen["room_on_the_left"], seen["room_on_the_right"]
    blocked, passes = seen["room_ahead"] < 3, seen["closing_speed"] > 0.6
    worth = [0.0] * 4
    worth[AHEAD] = min(seen["room_ahead"] / 3, 1.5)
    worth[BRAKE] = 2.0 if seen["room_ahead"] < 1.5 or (blocked and passes) else 0.0
    worth[LEFT] = 3.0 if blocked and passes and left > max(right, 2) else -1.0
    worth[RIGHT] = 3.0 if blocked and passes and right >= max(left, 2) else -1.0
    return worth


class Aisle(gymnasium.Env):
    """Lane 0 is the robot's right, at the bottom of the picture. Carts are (lane, ahead, pace)."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["rgb_array"], "render_fps": 4}
    actions: ClassVar[dict[int, str]] = dict(
        enumerate(["keep going", "lane above", "lane below", "slow down"])
    )

    def __init__(self, render_mode: str | None = None, colour: str = "#0072B2") -> None:
        self.colour = colour
        self.render_mode, self.action_space = render_mode, spaces.Discrete(4)
        names = "room_ahead", "closing_speed", "room_on_the_left", "room_on_the_right"
        self.observation_space = spaces.Dict({n: spaces.Box(0, SIGHT, (), float) for n in names})

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[dict, dict]:
        super().reset(seed=seed)
        draw, self.driven = self.np_random, 0.0
        self.lane, paces = int(draw.integers(3)), np.sort(draw.choice(PACES, 3))
        places = np.cumsum(draw.integers(5, (14, 18, 28), size=(6, 3)).T, axis=1)
        self.carts = [[lane, float(x), paces[lane]] for lane in range(3) for x in places[lane]]
        return self._seen(), {}

    def step(self, action: int) -> tuple[dict, float, bool, bool, dict]:
        self.lane = int(np.clip(self.lane + (action == LEFT) - (action == RIGHT), 0, 2))
        pace = min(self._next_cart(self.lane)[1], 0.25) if action == BRAKE else 1.0
        self.driven += pace
        for cart in self.carts:
            cart[1] += cart[2] - pace
        return self._seen(), pace, False, False, {}

    def render(self) -> np.ndarray:
        picture = Image.new("RGB", (16 * METRE, 3 * LANE + 24), "#4B5563")
        pen = ImageDraw.Draw(picture)
        pen.rectangle((0, 12, picture.width, 3 * LANE + 11), "#F3F4F6")
        for y in 12 + LANE, 12 + 2 * LANE:
            for x in METRE * (np.arange(0, 20, 3) - self.driven % 3):
                pen.rectangle((x, y - 1, x + METRE, y + 1), "#9CA3AF")
        for lane, ahead, colour in [(c[0], c[1], "#E69F00") for c in self.carts]:
            x, y = METRE * (2.5 + ahead), 12 + LANE * (2.5 - lane)
            pen.rectangle((x - 16, y - 18, x + 16, y + 18), colour)
        x, y = METRE * 2.5, 12 + LANE * (2.5 - self.lane)
        pen.ellipse((x - 17, y - 17, x + 17, y + 17), self.colour)
        pen.polygon([(x + 11, y), (x - 6, y - 9), (x - 6, y + 9)], "white")
        return np.asarray(picture)

    def _next_cart(self, lane: int) -> tuple[float, float]:
        """The room before it, and its pace. A wall, or a cart alongside, leaves none."""
        near = [(max(x - 1, 0), pace) for at, x, pace in self.carts if at == lane and x > -1]
        return min([*near, (SIGHT, 1.0)]) if lane in range(3) else (0.0, 0.0)

    def _seen(self) -> dict[str, np.ndarray]:
        (room, pace), left, right = (self._next_cart(self.lane + side) for side in (0, 1, -1))
        return {
            "room_ahead": np.array(room, float),
            "closing_speed": np.array(1 - pace, float),
            "room_on_the_left": np.array(left[0], float),
            "room_on_the_right": np.array(right[0], float),
        }


gymnasium.register("Aisle-v0", Aisle, max_episode_steps=24)
