"""The newest transform between two frames, from what /tf and /tf_static have carried."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation


@dataclass(frozen=True)
class Link:
    """A frame's pose in its parent. A static one has no stamp, and never grows old."""

    parent: str
    translation: Sequence[float]  # x, y, z
    rotation: Sequence[float]  # x, y, z, w
    stamp: float | None = None  # ROS time
    heard_at: float = math.inf  # on the steady clock

    @classmethod
    def of(cls, message: Any, stamp: float | None = None, heard_at: float = math.inf) -> "Link":
        """From a TransformStamped, whether rclpy or a recording gave it."""
        at, turn = message.transform.translation, message.transform.rotation
        rotation = turn.x, turn.y, turn.z, turn.w
        return cls(message.header.frame_id, (at.x, at.y, at.z), rotation, stamp, heard_at)

    @cached_property
    def matrix(self) -> NDArray[np.float64]:
        matrix = np.eye(4)
        matrix[:3, :3] = Rotation.from_quat(self.rotation).as_matrix()
        matrix[:3, 3] = self.translation
        return matrix


@dataclass(frozen=True)
class Chain:
    """A frame as another sees it from above."""

    pose: tuple[float, float, float]  # x, y, yaw
    upside_down: bool
    stamp: float | None  # of the moving link nearest to the frame
    heard_at: float  # of the link that has been silent longest


class Transforms:
    """It keeps only each frame's newest link. A localiser's link is dated ahead and changes slowly,
    so a chain from the map to a base is as recent as the base's own link."""

    def __init__(self) -> None:
        self._links: dict[str, Link] = {}

    def hear(self, frame: str, link: Link) -> None:
        """A link that is not finite, or is no rotation, is ignored, as by tf2."""
        if math.isfinite(sum(link.translation)) and abs(math.hypot(*link.rotation) - 1) < 0.01:
            self._links[frame.lstrip("/")] = link

    def lookup(self, target: str, frame: str) -> Chain | None:
        """`frame` as seen from `target`; None if nothing joins them."""
        up, down = self.ancestors(frame), self.ancestors(target)
        common = next((name for name in up if name in down), None)
        if common is None:
            return None
        rising, falling = ([self._links[n] for n in way[: way.index(common)]] for way in (up, down))
        matrix: NDArray[np.floating] = np.eye(4)
        for link in rising:
            matrix = link.matrix @ matrix
        for link in reversed(falling):
            matrix = np.linalg.solve(link.matrix, matrix)
        (xx, _, _, x), (yx, _, _, y), (_, _, zz, _), _ = matrix.tolist()
        links = rising + falling
        stamp = next((link.stamp for link in links if link.stamp is not None), None)
        heard_at = min((link.heard_at for link in links), default=math.inf)
        return Chain((x, y, math.atan2(yx, xx)), zz < 0, stamp, heard_at)

    def frames(self) -> list[str]:
        return list(dict.fromkeys(name for frame in self._links for name in self.ancestors(frame)))

    def carrier(self, frame: str) -> str | None:
        """The nearest frame that moves and takes this one along; perhaps itself."""
        above = self.ancestors(frame)[:-1]
        return next((name for name in above if self._links[name].stamp is not None), None)

    def trees(self) -> dict[str, list[str]]:
        """The frames that hang from each root."""
        trees: dict[str, list[str]] = {}
        for frame in sorted(self._links, key=lambda frame: len(self.ancestors(frame))):
            trees.setdefault(self.ancestors(frame)[-1], []).append(frame)
        return trees

    def ancestors(self, frame: str) -> list[str]:
        """The frame, its parent and so on, up to the root or to where they loop."""
        names = [frame.lstrip("/")]
        while (link := self._links.get(names[-1])) and link.parent.lstrip("/") not in names:
            names.append(link.parent.lstrip("/"))
        return names
