import numpy as np
import pytest

from pps_core import Task

STAY, EAST, WEST = range(3)


@pytest.fixture(scope="session")
def corridor():
    """The robot goes east along 60 cells. Candidate k stays put in cells 6k - 3 and 6k - 2."""
    cells = np.arange(60)
    moves = np.stack([cells, np.minimum(cells + 1, 59), np.maximum(cells - 1, 0)], axis=1)
    policies = np.full((10, 60), EAST)
    for k in range(1, 10):
        policies[k, 6 * k - 3 : 6 * k - 1] = STAY
    values = np.eye(3)[policies] + cells[:, None]
    values[:, :, WEST] -= np.where(cells == 30, 9, np.where(cells == 33, 5, cells / 100))
    return Task.from_arrays(moves, policies, values=values)
