"""States drawn by a Gymnasium environment's own renderer."""

import base64
import copy
import io
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from PIL import Image

from pps_core.domains.table.world import States
from pps_core.scene import Frame, Layout, View

LONGEST_SIDE = 800  # pixels
HEADLESS = {
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    "SDL_NO_SIGNAL_HANDLERS": "1",  # or SDL would swallow SIGTERM
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
}

_drawing = threading.Lock()  # pygame's state is global


class Pictures:
    """Draws on a copy of the environment, whose state is its attribute `s`."""

    layout: Layout | None = None

    def __init__(self, env: Any, plain: View, caption: Callable[[int], str]) -> None:
        self._plain, self._caption = plain, caption
        self._env = copy.copy(env)
        self._env.render_mode = "rgb_array"
        for name in ("window", "window_surface", "screen", "clock"):
            if hasattr(env, name):
                setattr(self._env, name, None)
        self._image = lru_cache(maxsize=1024)(self._draw)

    def __reduce__(self) -> tuple[Any, ...]:
        """A renderer cannot be sent to another process, and simulations there draw nothing."""
        return copy.copy, (self._plain,)

    def frame(self, state: int) -> Frame:
        return Frame(caption=self._caption(state), image=self._image(int(state)))

    def locate(self, place: Mapping[str, Any]) -> int:
        return self._plain.locate(place)

    def start(self, states: States) -> bool:
        """Start the renderer, and tell whether its pictures show the state."""
        try:
            with _headless():
                images = {self._image(int(state)) for state in (states[0], states[-1])}
        except Exception as error:  # a missing pygame, or anything in the user's renderer
            warnings.warn(f"states are shown as text, since drawing failed: {error}", stacklevel=2)
            return False
        return len(images) > 1 or len(states) == 1

    def _draw(self, state: int) -> str:
        with _drawing:
            # A sprite that faced the way of the last action would hint at the answer.
            self._env.s, self._env.lastaction, self._env.taxi_orientation = state, None, 0
            image = Image.fromarray(self._env.render()).convert("RGB")
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        file = io.BytesIO()
        image.quantize(256).save(file, "PNG")
        return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


@contextmanager
def _headless() -> Iterator[None]:
    """Let a renderer start with no screen or sound, and leave pygame as it was found."""
    started = "pygame" in sys.modules and sys.modules["pygame"].display.get_init()
    before = {name: os.environ[name] for name in HEADLESS if name in os.environ}
    os.environ.update(HEADLESS)
    try:
        yield
    finally:
        if not started and "pygame" in sys.modules:
            sys.modules["pygame"].display.quit()
        for name in HEADLESS:
            del os.environ[name]
        os.environ.update(before)
