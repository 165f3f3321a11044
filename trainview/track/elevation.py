"""Heights for a flat track, solved so that every crossing is clear.

`bridges` chooses which pass of each crossing goes over. `height_profile` then finds the smoothest
heights that keep those choices. If either fails, both are tried again with lower, steeper bridges.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from trainview.arrays import Array
from trainview.errors import InputError, NoRoomError
from trainview.track import car
from trainview.track.bridges import BridgeProblem, alternating_levels, choose_levels
from trainview.track.crossings import find_crossings
from trainview.track.height_profile import Pins, ProfileBasis, ProfileLimits, solve_profile
from trainview.track.spline import Track

MAX_GRADE = 0.15
MAX_CROSSINGS = 300  # more take too long to solve, and are usually several laps of one course
MIN_CROSSING_RAD = 0.1  # a shallower crossing is taken as this, or its bridge would have no end
# The rise from rail to rail in car lengths, and the grade. They are tried in turn.
BRIDGE_STANDARDS = (
    (1.15, 0.11),  # lets a chase camera through
    (0.8, 0.13),
    (1.5 * car.HEIGHT + car.DECK_DEPTH + 0.02, 0.995 * MAX_GRADE),  # 1.5 car heights under the deck
)
HILL_HEIGHT_CARS = 2.6  # from valley to crest
HILL_SPACING_CARS = 95  # from crest to crest, which keeps the hills' own grade near 5%
OVERLAP_SAMPLES = 33  # of the edges round a crossing; an odd number has one on the crossing itself
MIN_POINT_SPACING_SPANS = 0.01  # closer points would make the raised track's spline ripple


def elevate(
    plan: Track,
    car_length: float,
    *,
    hills: bool,
    heights: Pins = (),
    grades: Pins = (),
    swap: Sequence[int] = (),
) -> Track:
    """Give a flat track bridges, and hills if asked.

    `heights` and `grades` pin values at distances along the plan. `swap` lists crossings, counted
    from 1, whose over and under change places.
    """
    crossings = find_crossings(plan)
    _validate(plan, len(crossings), [*heights, *grades], swap)
    if not (crossings or hills or heights or grades):
        return plan
    basis = ProfileBasis.from_track(plan, car_length)
    terrain = _hills(plan, basis.centres, car_length) if hills else np.zeros(basis.count)
    passes = np.reshape([(crossing.first, crossing.second) for crossing in crossings], (-1, 2))
    angles = np.maximum([crossing.angle for crossing in crossings], MIN_CROSSING_RAD)
    overlaps = _overlaps(plan, car_length, passes, angles)

    for rise_cars, max_grade in BRIDGE_STANDARDS:
        problem = BridgeProblem(
            passes=passes,
            level_reach=overlaps + basis.span / 2,
            height_pins=heights,
            lap_length=plan.length if plan.closed else None,
            rise=rise_cars * car_length,
            max_grade=max_grade,
        )
        first_is_over = _levels(problem, swap)
        if first_is_over is None:
            continue
        limits = ProfileLimits(
            clearances=_clearance_matrix(basis, passes, first_is_over, overlaps),
            min_clearance=problem.rise,
            max_grade=max_grade,
            height_pins=heights,
            grade_pins=grades,
        )
        coefficients = solve_profile(basis, terrain, limits, car_length)
        if coefficients is not None:
            return _raised(plan, basis, coefficients)
    raise NoRoomError(
        f"no profile clears its crossings and meets its pins with grades of {MAX_GRADE:.0%} or less. "
        'Ease the pins or swaps, give a smaller car_length, or set elevation to "flat".'
    )


def _validate(plan: Track, crossing_count: int, pins: Pins, swap: Sequence[int]) -> None:
    if crossing_count > MAX_CROSSINGS:
        raise InputError(
            f"it crosses itself {crossing_count} times, and bridges are solved for {MAX_CROSSINGS} at most. "
            'Keep one lap, or set elevation to "flat".'
        )
    for distance, _ in pins:
        if not 0 <= distance <= plan.length:
            raise InputError(f"a pin at {distance:g} m is off the line. Use 0 to {plan.length:.4g} m.")
    for number in swap:
        if number > crossing_count:
            raise InputError(
                f"swap names crossing {number}, but there are {crossing_count}. "
                "`trainview trace --overlay` shows their numbers."
            )


def _overlaps(plan: Track, car_length: float, passes: Array, angles: Array) -> Array:
    """How far (K,) the decks overlap on either side of each crossing, by the widest edge within that reach."""
    reach_per_edge = 1 / np.tan(angles / 2)
    furthest = car.deck_edges(plan, car_length, plan.knots).max() * reach_per_edge
    offsets = furthest[:, None] * np.linspace(-1, 1, OVERLAP_SAMPLES)
    edges = car.deck_edges(plan, car_length, passes[:, :, None] + offsets[:, None]).max(axis=(1, 3))
    reaches = edges * reach_per_edge[:, None]
    return np.where(np.abs(offsets) <= reaches, reaches, 0).max(axis=1)


def _hills(plan: Track, s: Array, car_length: float) -> Array:
    """The heights, at distances `s`, of a landscape made of two plane waves.

    Height depends on the place and not on the distance, so neighbouring parts rise and fall together.
    """
    points = plan.position(s)[:, :2]
    x, y = (points - points.mean(axis=0)).T * 2 * np.pi / (HILL_SPACING_CARS * car_length)
    waves = np.sin(0.9 * x + 0.4 * y + 0.7) + np.sin(0.8 * y - 0.5 * x + 2.1)  # from −2 to 2
    return (waves - waves.min()) * HILL_HEIGHT_CARS * car_length / 4


def _levels(problem: BridgeProblem, swap: Sequence[int]) -> Array | None:
    """Whether each first pass goes over. A swap reverses what would have been chosen without it."""
    first_is_over = choose_levels(problem, preferred=alternating_levels(problem), forced={})
    if first_is_over is None or not swap:
        return first_is_over
    forced = {number - 1: not first_is_over[number - 1] for number in swap}
    return choose_levels(problem, preferred=first_is_over, forced=forced)


def _clearance_matrix(
    basis: ProfileBasis, passes: Array, first_is_over: Array, overlaps: Array
) -> sparse.csr_array:
    """The matrix that turns coefficients into the upper passes' heights above the lower ones.

    Each crossing has nine rows: both ends and the middle of its overlap, on each pass.
    """
    upper, lower = np.where(first_is_over[:, None], passes, passes[:, ::-1]).T
    offsets = [side * overlaps for side in (-1, 0, 1)]
    upper_heights = [basis.height_matrix(upper + offset) for offset in offsets]
    lower_heights = [basis.height_matrix(lower + offset) for offset in offsets]
    return sparse.vstack([above - below for above in upper_heights for below in lower_heights], format="csr")


def _raised(plan: Track, basis: ProfileBasis, coefficients: Array) -> Track:
    """The plan at the profile's heights, through its own knots and two more points for each coefficient."""
    s = np.union1d(plan.knots, np.linspace(0, plan.length, 2 * basis.count))
    is_apart = np.diff(s) > MIN_POINT_SPACING_SPANS * basis.span
    s = s[np.r_[is_apart, not plan.closed]]
    points = np.c_[plan.position(s)[:, :2], basis.height_matrix(s) @ coefficients]
    return plan.resampled(s, points)
