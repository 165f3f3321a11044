"""Heights for a flat track, solved so that every crossing is clear.

Height is a cubic B-spline of distance. Its grade is a weighted mean of the differences between its
coefficients, so bounding those bounds the grade everywhere. A quadratic program then finds the
smoothest profile near the wanted terrain that keeps the grade, the clearances and the user's pins.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import clarabel
import numpy as np
from scipy import sparse
from scipy.interpolate import BSpline

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.track import car, polyline
from trainview.track.bridges import choose_levels, weave
from trainview.track.crossings import find_crossings
from trainview.track.spline import Track

MAX_GRADE = 0.15
MAX_CROSSINGS = 300
# The rise from rail to rail in car lengths, and the grade, tried in turn. The first lets a chase camera
# through; the last leaves 1.5 car heights under the deck.
STANDARDS = ((1.15, 0.11), (0.8, 0.13), (1.5 * car.HEIGHT + car.DECK_DEPTH + 0.02, 0.995 * MAX_GRADE))
SPAN = 1.25  # car lengths between coefficients: shorter ramps than this would jolt
MAX_SPANS = 4000
RAMP = 7.0  # car lengths over which the profile eases back to the terrain
HILL_HEIGHT = 2.6  # car lengths from valley to crest
HILL_SPACING = 95  # car lengths from crest to crest, which keeps the hills' own grade near 5%


def elevate(
    plan: Track,
    car_length: float,
    *,
    hills: bool,
    heights: Sequence[tuple[float, float]] = (),
    grades: Sequence[tuple[float, float]] = (),
    swap: Sequence[int] = (),
) -> Track:
    """Give a flat track bridges, and hills if asked.

    `heights` and `grades` pin values at distances along the plan. `swap` lists crossings, counted
    from 1, whose over and under change places.
    """
    crossings = find_crossings(plan)
    _check(plan, len(crossings), [*heights, *grades], swap)
    if not (crossings or hills or heights or grades):
        return plan
    profile = _Profile.along(plan, car_length)
    passes = np.reshape([(crossing.first, crossing.second) for crossing in crossings], (-1, 2))
    angles = np.array([crossing.angle for crossing in crossings])
    # The decks overlap for this far on either side of a crossing.
    reach = car.deck_width(plan, car_length) / 2 / np.tan(np.maximum(angles, 0.1) / 2)
    terrain = _hills(plan, profile.centres, car_length) if hills else np.zeros(profile.count)

    lap = plan.length if plan.closed else None
    for rise, grade in STANDARDS:
        rise *= car_length
        site = passes, reach + profile.span / 2, heights, lap, rise, grade
        over = choose_levels(*site, wish=weave(passes, rise), forced={})
        if over is not None and swap:
            over = choose_levels(*site, wish=over, forced={n - 1: not over[n - 1] for n in swap})
        if over is None:
            continue
        upper, lower = np.where(over[:, None], passes, passes[:, ::-1]).T
        sides = [side * reach for side in (-1, 0, 1)]
        gaps = sparse.vstack([profile.at(upper + a) - profile.at(lower + b) for a in sides for b in sides])
        solved = profile.solve(terrain, car_length, gaps, rise, grade, heights, grades)
        if solved is not None:
            at = np.union1d(plan.knots, np.linspace(0, plan.length, 2 * profile.count))
            at = at[np.r_[np.diff(at) > profile.span / 100, not plan.closed]]
            points = np.c_[plan.position(at)[:, :2], profile.at(at) @ solved]
            return Track.from_points(points, plan.closed, plan.width)
    raise InputError(
        f"no profile clears its crossings and meets its pins with grades of {MAX_GRADE:.0%} or less. "
        'Ease the pins or swaps, give a smaller car_length, or set elevation to "flat".'
    )


def _check(plan: Track, crossings: int, pins: Sequence[tuple[float, float]], swap: Sequence[int]) -> None:
    if crossings > MAX_CROSSINGS:
        raise InputError(
            f"it crosses itself {crossings} times, and bridges are solved for {MAX_CROSSINGS} at most. "
            'Keep one lap, or set elevation to "flat".'
        )
    for distance, _ in pins:
        if not 0 <= distance <= plan.length:
            raise InputError(f"a pin at {distance:g} m is off the line. Use 0 to {plan.length:.4g} m.")
    for number in swap:
        if number > crossings:
            raise InputError(
                f"swap names crossing {number}, but there are {crossings}. "
                "`trainview trace --overlay` shows their numbers."
            )


def _hills(plan: Track, at: Array, car_length: float) -> Array:
    """A rolling landscape under the track, so that neighbouring runs rise and fall together."""
    plan_view = plan.position(at)[:, :2]
    x, y = (plan_view - plan_view.mean(axis=0)).T * 2 * np.pi / (HILL_SPACING * car_length)
    land = np.sin(0.9 * x + 0.4 * y + 0.7) + np.sin(0.8 * y - 0.5 * x + 2.1)
    return (land - land.min()) * HILL_HEIGHT * car_length / 4


@dataclass(frozen=True)
class _Profile:
    """The space of uniform cubic B-splines along a track."""

    length: float
    spans: int
    closed: bool

    @classmethod
    def along(cls, plan: Track, car_length: float) -> "_Profile":
        return cls(plan.length, int(np.clip(plan.length / (SPAN * car_length), 8, MAX_SPANS)), plan.closed)

    @property
    def span(self) -> float:
        return self.length / self.spans

    @property
    def count(self) -> int:
        return self.spans + (0 if self.closed else 3)

    @property
    def centres(self) -> Array:
        return (np.arange(self.count) - 1) * self.span

    def at(self, s: Array) -> sparse.csr_array:
        """The matrix that turns coefficients into heights at distances `s`."""
        if not len(s):
            return sparse.csr_array((0, self.count))
        u = (s / self.span) % self.spans if self.closed else s / self.span
        basis = BSpline.design_matrix(np.clip(u, 0, self.spans), np.arange(-3.0, self.spans + 4), 3)
        return sparse.csr_array((basis.data, basis.indices % self.count, basis.indptr), (len(s), self.count))

    def solve(
        self,
        terrain: Array,
        scale: float,
        gaps: sparse.csr_array,
        rise: float,
        grade: float,
        heights: Sequence[tuple[float, float]],
        grades: Sequence[tuple[float, float]],
    ) -> Array | None:
        """The best coefficients, or None if there are none. The solver works in units of `scale`."""
        (height_at, height), (slope_at, slope) = (np.reshape(pins, (-1, 2)).T for pins in (heights, grades))
        before = np.clip(slope_at - self.span / 200, 0, self.length - self.span / 100)
        slopes = (self.at(before + self.span / 100) - self.at(before)) * (100 * scale / self.span)
        climb, bend = (polyline.differences(self.count, order, self.closed) for order in (1, 2))
        identity = sparse.eye_array(self.count)
        most = np.full(climb.shape[0], grade * self.span / scale)
        # Coefficients overshoot the curve that they shape, so a pinned low point needs room below it.
        floor = height.min() / scale - 0.25 if len(height) and height.min() <= 0 else 0
        equal = [(self.at(height_at), height / scale), (slopes, slope)]
        at_most = [
            (climb, most),
            (-climb, most),
            (-gaps, np.full(gaps.shape[0], -rise / scale)),
            (-identity, np.full(self.count, -floor)),
        ]
        rows, limits = zip(*equal, *at_most)
        pins, bounds = len(height) + len(slope), np.concatenate(limits)
        settings = clarabel.DefaultSettings()
        settings.verbose = False
        solution = clarabel.DefaultSolver(
            sparse.triu(identity + (RAMP * scale / self.span) ** 4 * (bend.T @ bend), format="csc"),
            -terrain / scale,
            sparse.vstack(rows, format="csc"),
            bounds,
            [clarabel.ZeroConeT(pins), clarabel.NonnegativeConeT(len(bounds) - pins)],
            settings,
        ).solve()
        return np.array(solution.x) * scale if solution.status == clarabel.SolverStatus.Solved else None
