"""Which pass of each crossing goes over.

Alternating over and under looks best, but packed crossings leave no room to climb between them. A
mixed-integer linear program (MILP) keeps as much of the alternation as the grade allows. It can take minutes
for a tangle, so that gets a greedy search instead.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from trainview.arrays import Array
from trainview.track import polyline
from trainview.track.level_search import greedy_levels

EASY_RAMP_RISES = 12  # with this far between two passes, a change of level is an easy ramp
MAX_STACK_RISES = 6  # between the two passes of one crossing; more decks than this are never stacked
MAX_EXACT_CROSSINGS = 40  # more than any contest course has, and the MILP takes a fraction of a second
MAX_SEARCH_NODES = 2000  # branch and bound gives up here, which limits its time repeatably


@dataclass(frozen=True, eq=False, kw_only=True)
class BridgeProblem:
    """K crossings to separate, and the limits on doing so. Distances and heights are in metres."""

    passes: Array
    """(K, 2) distances along the track of each crossing's first and second pass."""
    level_reach: Array
    """(K,) how far each pass stays level on either side of its crossing."""
    height_pins: Sequence[tuple[float, float]]
    """Distances along the track, and the heights that are fixed there."""
    lap_length: float | None
    """None for an open track."""
    rise: float
    """The least difference in height between the two passes of a crossing."""
    max_grade: float


def alternating_levels(problem: BridgeProblem) -> Array:
    """Whether each first pass goes over, (K,), if the level changes wherever there is room for a ramp."""
    passes = problem.passes
    first_is_over: dict[int, bool] = {}
    is_over = False
    previous = -np.inf
    for index in np.argsort(passes.ravel()):
        crossing, which = divmod(int(index), 2)
        distance = passes[crossing, which]
        if distance - previous > EASY_RAMP_RISES * problem.rise:
            is_over = not is_over
        if which == 0:
            first_is_over[crossing] = is_over
        else:
            is_over = not first_is_over[crossing]
        previous = distance
    return np.array([first_is_over[crossing] for crossing in range(len(passes))], bool)


def choose_levels(problem: BridgeProblem, preferred: Array, forced: Mapping[int, bool]) -> Array | None:
    """Whether each first pass goes over, (K,), or None if no choice can be built.

    The MILP's variables are a height for each pass and each pin, in rises, and then a binary choice
    for each crossing. It minimises the number of choices that differ from `preferred`. `forced`
    fixes the choices of some crossings, by index.
    """
    count = len(problem.passes)
    if not count:
        return preferred
    pin_distances, pin_heights = np.reshape(problem.height_pins, (-1, 2)).T
    height_count = 2 * count + len(pin_heights)
    fixed_heights = pin_heights / problem.rise
    floor = fixed_heights.min(initial=0)
    max_gap = MAX_STACK_RISES + np.abs(fixed_heights).max(initial=0) - floor

    climbs, max_climbs = _grade_constraints(problem, pin_distances)
    if count > MAX_EXACT_CROSSINGS:
        limits = _climb_limits(climbs, max_climbs, fixed_heights, floor, max_gap)
        return greedy_levels(limits, preferred, dict(forced))
    # Big-M constraints on the gap, which is the first pass's height minus the second's:
    # choice 1 keeps it between 1 and max_gap, and choice 0 between −max_gap and −1.
    heights = sparse.eye_array(height_count, format="csr")
    first_passes = 2 * np.arange(count)
    gaps = heights[first_passes] - heights[first_passes + 1]
    choices = -(max_gap + 1) * sparse.eye_array(count)
    constraints = LinearConstraint(
        sparse.block_array([[climbs, None], [gaps, choices]]),
        lb=np.r_[-max_climbs, np.full(count, -max_gap)],
        ub=np.r_[max_climbs, np.full(count, -1)],
    )

    min_choices = [forced.get(crossing, 0) for crossing in range(count)]
    max_choices = [forced.get(crossing, 1) for crossing in range(count)]
    bounds = Bounds(
        lb=np.r_[np.full(2 * count, floor), fixed_heights, min_choices],
        ub=np.r_[np.full(2 * count, np.inf), fixed_heights, max_choices],
    )
    result = milp(
        np.r_[np.zeros(height_count), np.where(preferred, -1, 1)],
        constraints=constraints,
        integrality=np.r_[np.zeros(height_count), np.ones(count)],
        bounds=bounds,
        options={"node_limit": MAX_SEARCH_NODES},
    )
    return None if result.x is None else result.x[height_count:] > 0.5


def _climb_limits(
    climbs: sparse.csr_array, max_climbs: Array, fixed_heights: Array, floor: float, max_gap: float
) -> Array:
    """The MILP's constraints as how far each place may be above each other one. The last place is at height 0."""
    place_count = climbs.shape[1]
    pins = np.arange(place_count - len(fixed_heights), place_count)
    passes = np.arange(place_count - len(fixed_heights))
    limits = np.full((place_count + 1, place_count + 1), np.inf)
    limits[passes, passes ^ 1] = max_gap
    starts, ends = climbs.argmin(axis=1), climbs.argmax(axis=1)
    np.minimum.at(limits, (np.r_[starts, ends], np.r_[ends, starts]), np.tile(max_climbs, 2))
    limits[passes, -1] = -floor
    limits[-1, pins] = fixed_heights
    limits[pins, -1] = -fixed_heights
    return limits


def _grade_constraints(problem: BridgeProblem, pin_distances: Array) -> tuple[sparse.csr_array, Array]:
    """The matrix that gives the climb from each pass or pin to the next, and each climb's limit in rises."""
    distances = np.r_[problem.passes.ravel(), pin_distances]
    level_reach = np.r_[problem.level_reach.repeat(2), np.zeros(len(pin_distances))]
    rank = np.argsort(np.argsort(distances))
    climbs = polyline.differences(len(distances), 1, problem.lap_length is not None)[:, rank]
    spacings = (climbs @ distances) % (problem.lap_length or np.inf)
    ramp_lengths = np.maximum(spacings - abs(climbs) @ level_reach, 0)
    return climbs, problem.max_grade * ramp_lengths / problem.rise
