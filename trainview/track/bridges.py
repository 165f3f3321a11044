"""Which pass of each crossing goes over.

A weave of over and under looks best, but packed crossings leave no room to climb between them. A
small integer program keeps as much of the weave as the grade allows.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from trainview.arrays import Array
from trainview.track import polyline

ROOMY = 12  # in rises: with this far between two passes, a change of level is an easy ramp
NODES = 2000  # the search gives up after this many branches, which bounds its time repeatably


def weave(passes: Array, rise: float) -> Array:
    """For (K, 2) pass distances, whether each first pass would go over if levels alternate where roomy."""
    first_over: dict[int, bool] = {}
    over, last = False, -np.inf
    for index in np.argsort(passes.ravel()):
        crossing, second = divmod(int(index), 2)
        here = passes[crossing, second]
        over ^= bool(here - last > ROOMY * rise)
        over, last = first_over.setdefault(crossing, over) != bool(second), here
    return np.array([first_over[crossing] for crossing in range(len(passes))], bool)


def choose_levels(
    passes: Array,
    reach: Array,
    pins: Sequence[tuple[float, float]],
    lap: float | None,
    rise: float,
    grade: float,
    wish: Array,
    forced: Mapping[int, bool],
) -> Array | None:
    """Whether each first pass goes over, as near to `wish` as can be built; None if nothing can.

    Each pass stays level for its crossing's `reach` on either side. `pins` are distances and their
    heights, and `lap` is the length of a closed track.
    """
    count = len(passes)
    if not count:
        return wish
    pinned = np.reshape(pins, (-1, 2))
    at, level_for = np.r_[passes.ravel(), pinned[:, 0]], np.r_[reach.repeat(2), np.zeros(len(pinned))]
    order = np.argsort(at)
    climbs = polyline.differences(len(at), 1, lap is not None)[:, np.argsort(order)]
    room = (climbs @ at) % (lap or np.inf) - abs(climbs) @ level_for
    most = grade * np.maximum(room, 0) / rise

    # Heights are in rises. With choice 1 the first pass is at least one above; with 0, one below.
    floor = pinned[:, 1].min(initial=0) / rise
    tall = 6 + np.abs(pinned[:, 1]).max(initial=0) / rise - floor
    gaps = sparse.kron(sparse.eye_array(count), [[1, -1]], format="csr")
    gaps.resize(count, len(at))
    system = sparse.block_array([[climbs, None], [gaps, -(tall + 1) * sparse.eye_array(count)]])
    fixed = pinned[:, 1] / rise
    low = np.r_[np.full(2 * count, floor), fixed, [forced.get(k, 0) for k in range(count)]]
    high = np.r_[np.full(2 * count, np.inf), fixed, [forced.get(k, 1) for k in range(count)]]
    result = milp(
        np.r_[np.zeros(len(at)), np.where(wish, -1, 1)],
        constraints=LinearConstraint(system, np.r_[-most, [-tall] * count], np.r_[most, [-1] * count]),
        integrality=np.r_[np.zeros(len(at)), np.ones(count)],
        bounds=Bounds(low, high),
        options={"node_limit": NODES},
    )
    return None if result.x is None else result.x[len(at) :] > 0.5
